"""The `train` command: a model of any number of sources, for any later question."""

from dataclasses import replace

import numpy as np

from gitblame_attrib.attribution.audit.baseline import Baseline
from gitblame_attrib.attribution.known_work import code_passages
from gitblame_attrib.attribution.many_sources import read_sources
from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.attribution.training import fit
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source
from gitblame_attrib.errors import InputError
from gitblame_attrib.model.classifier import channel_sets
from gitblame_attrib.snippet import CODE, text_channels


def train(*sources: Source, options: Options | None = None) -> Model:
    """Learn the authors of repositories or author folders, for any later question."""
    options = options or Options()
    if not sources:
        raise InputError("There is nothing to train on; name a repository.")
    with read_sources([], sources, options) as read:
        options = options if read.corpus.has_commits else replace(options, channels=[CODE])
        wanted = channel_sets(text_channels(options.channels))
        fitted = fit(read.corpus, options, channel_sets=wanted, batches=read.batches)
    commits = {snippet.commit for each in fitted.samples for snippet in each.snippets} - {""}
    passages, families = [code_passages(fitted.samples)], []
    for theirs, fingerprints, columns in (batch.seen() for batch in read.batches):
        commits.update(theirs)
        passages.append(fingerprints)
        families += columns
    return replace(
        fitted.model,
        commits=frozenset(commits),
        passages=np.unique(np.concatenate(passages)),
        baseline=Baseline.of(fitted.classifier, fitted.work, wanted, families),
    )
