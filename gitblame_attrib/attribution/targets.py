"""Puts targets before a model, and trains one that has not seen them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.questions import Comparer, Question
from gitblame_attrib.attribution.results import Attribution
from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.attribution.training import fit
from gitblame_attrib.corpus.binaries.programs import kind_of, kinds_of, require_source
from gitblame_attrib.corpus.gathering import gather
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Reader
from gitblame_attrib.corpus.targets import Target
from gitblame_attrib.errors import InputError
from gitblame_attrib.model.work import ANYWHERE
from gitblame_attrib.snippet import (
    ACTIVITY,
    CODE,
    LINES_PER_COMMIT,
    Sample,
    Snippet,
    cap_lines,
    text_channels,
)

_STRETCHES = 10
_FAR_LONGER = 2.5
"""In features, against the mean of the known files."""


def attribute_targets(
    model: Model,
    targets: Sequence[Target],
    odds: verdicts.Odds,
    options: Options,
    *,
    untracked: int = ANYWHERE,
    explained: bool = False,
) -> list[Attribution]:
    """Each is calibrated for just the channels that it has.

    `untracked` is the source that code of no repository is taken to be from.
    """
    for target in targets:
        if other := kinds_of(target.samples) - {kind := kind_of(model.language)}:
            raise InputError(
                f"The model learned from {kind}, so it can't judge {target.name};"
                f" train one on {other.pop()} and give it with --model."
            )
    repositories = {id(each.repository): each.repository for each in targets}
    homes = {
        key: model.source_of(each) if each else untracked for key, each in repositories.items()
    }
    by_channels = defaultdict(list)
    for number, target in enumerate(targets):
        by_channels[channels_of(target.samples, options.channels) or options.channels].append(
            number
        )
    extraction, everybody = Extraction(model.names, options), np.ones(len(model.authors), bool)
    found = {}
    for channels, numbers in by_channels.items():
        comparer = Comparer(model, extraction, channels)
        whole = [
            [as_trained(model, each).only(comparer.text_channels) for each in targets[n].samples]
            for n in numbers
        ]
        questions = [
            Question(
                [part for each in own for part in _like_known_files(comparer, each)],
                homes[id(targets[number].repository)],
            )
            for number, own in zip(numbers, whole, strict=True)
        ]
        ratios = comparer.compare(questions)
        for row, (number, own) in enumerate(zip(numbers, whole, strict=True)):
            question = replace(questions[row], samples=own)
            posterior = verdicts.Posterior.of(ratios[row], everybody, odds.prior)
            seen = bool(targets[number].commits & model.commits) or any(map(model.has_seen, own))
            answer = verdicts.attribution(comparer, question, posterior, odds.threshold, seen=seen)
            if explained and answer.candidates:
                from gitblame_attrib.attribution.explanations.explanation import explain  # slow

                require_source(own, "--explain")
                why = explain(model, own, posterior.ranking[0], options.workers)
                answer = replace(answer, explanation=why)
            found[number] = answer
    return [found[number] for number in range(len(targets))]


def as_trained(model: Model, sample: Sample) -> Sample:
    """A target's sample in the form that the model's own had."""
    return in_form(sample, model.language, whole_files=model.whole_files)


def in_form(sample: Sample, language: str, *, whole_files: bool) -> Sample:
    """As a file of an author folder or as a commit, and in `language` if it has none."""
    snippets = tuple(
        replace(s, language=s.language or language, whole_file=whole_files and s.channel == CODE)
        for s in sample.snippets
    )
    if not whole_files:
        snippets = cap_lines([stretch for each in snippets for stretch in _stretches(each)])
    return replace(sample, snippets=snippets)


def _like_known_files(comparer: Comparer, sample: Sample) -> list[Sample]:
    """A file far longer than the known ones, in parts. Whole, its cosine to each would be low."""
    if not comparer.model.whole_files or sample.code_lines <= LINES_PER_COMMIT:
        return [sample]
    known = comparer.model.classifier.cohorts[0].ridges[0].index
    (vectors,) = comparer.extraction.vectors([sample], [CODE])
    if len(vectors.keys) < _FAR_LONGER * len(known.rows) / len(known):
        return [sample]
    parts = (part for each in sample.snippets for part in _stretches(each))
    return [replace(sample, snippets=(part,)) for part in parts]


def _stretches(snippet: Snippet) -> list[Snippet]:
    """A long text in parts, so that the cap takes lines from all over it and not its head alone."""
    if snippet.channel != CODE or snippet.line_count <= LINES_PER_COMMIT:
        return [snippet]
    lines = snippet.text.split(b"\n")
    edges = [len(lines) * number // _STRETCHES for number in range(_STRETCHES + 1)]
    return [
        replace(snippet, text=b"\n".join(lines[start:end]), line=snippet.line + start)
        for start, end in pairwise(edges)
    ]


def channels_of(samples: Iterable[Sample], allowed: Sequence[str]) -> tuple[str, ...]:
    """Those that the samples have; none where they have no text."""
    present: set[str] = set()
    for sample in samples:
        present.update(snippet.channel for snippet in sample.snippets)
        present.update([ACTIVITY] * (sample.utc_offset is not None))
    found = tuple(channel for channel in allowed if channel in present)
    return found if text_channels(found) else ()


def train_without(readers: Sequence[Reader], targets: Sequence[Target], options: Options) -> Model:
    """A model that saw neither the targets' commits nor their code."""
    found = [each for target in targets if (each := channels_of(target.samples, options.channels))]
    if not found:
        raise InputError(f"The target has no {options.channels[0]}; leave out --channels.")
    options = replace(options, channels=[channel for each in found for channel in each])
    corpus = gather(readers, options, checkpoint=options.history)
    if not corpus.has_commits:
        options, found = replace(options, channels=[CODE]), [(CODE,)]
    channel_sets = dict.fromkeys(map(text_channels, found))
    return fit(corpus, options, questioned=targets, channel_sets=channel_sets).model
