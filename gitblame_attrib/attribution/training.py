"""Trains a model on a corpus's samples."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from operator import attrgetter

import numpy as np

from gitblame_attrib.attribution.audit.baseline import Baseline
from gitblame_attrib.attribution.candidates import into_cohorts, settled_and_recent
from gitblame_attrib.attribution.explanations.habit_counts import HabitCounts
from gitblame_attrib.attribution.extraction import Extraction, times_and_offsets
from gitblame_attrib.attribution.known_work import code_passages, known_work
from gitblame_attrib.attribution.trained import Model, home_source
from gitblame_attrib.corpus.gathering import Corpus, read_corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source
from gitblame_attrib.corpus.refusals import too_little
from gitblame_attrib.corpus.targets import Target
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.blocks import FILE_WEIGHTS, WEIGHTS
from gitblame_attrib.features.languages import OTHER, family_of
from gitblame_attrib.model.arrays import Indices, Mask
from gitblame_attrib.model.classifier import channel_sets as every_channel_set
from gitblame_attrib.model.fitting import CohortSamples, FittedClassifier, fit_classifier
from gitblame_attrib.model.holdout import KnownSamples
from gitblame_attrib.snippet import CODE, Sample, sample_order, text_channels
from gitblame_attrib.vectors import Vectors

_LEAST_LANGUAGE_SHARE = 0.02


@dataclass(frozen=True)
class Fitted:
    """A model, and what is known of its training while that is still in memory."""

    model: Model
    classifier: FittedClassifier
    work: list[list[Sample]]
    """The samples of each column."""

    @property
    def samples(self) -> list[Sample]:
        return sorted((sample for own in self.work for sample in own), key=sample_order)

    @cached_property
    def columns(self) -> dict[str, int]:
        """For each author, the column with their work in the first source that has any."""
        by_source = sorted(enumerate(self.work), key=lambda each: -each[1][0].source)
        return {own[0].author: column for column, own in by_source}

    def without(self, column: int, channels: Sequence[str]) -> Model:
        """The model that has not seen a column's samples in these channels."""
        return replace(self.model, classifier=self.classifier.without(column, channels))


def train(*sources: Source, options: Options | None = None) -> Model:
    """Learn the authors of repositories or author folders, for any later question."""
    options = options or Options()
    if not sources:
        raise InputError("There is nothing to train on; name a repository.")
    corpus = read_corpus(sources, options)
    options = options if corpus.has_commits else replace(options, channels=[CODE])
    wanted = every_channel_set(text_channels(options.channels))
    fitted = fit(corpus, options, channel_sets=wanted)
    model = replace(fitted.model, baseline=Baseline.of(fitted.classifier, fitted.work, wanted))
    samples = fitted.samples
    commits = frozenset(snippet.commit for each in samples for snippet in each.snippets)
    return replace(model, commits=commits - {""}, passages=code_passages(samples))


def fit(
    corpus: Corpus,
    options: Options,
    *,
    questioned: Sequence[Target] = (),
    asked: Collection[str] = (),
    channel_sets: Iterable[tuple[str, ...]] = (),
    extraction: Extraction | None = None,
) -> Fitted:
    """Fit to the corpus without the `questioned` work, calibrated for each set of text channels.

    Accounts that are `asked` about are learned like all others, however little they have. Each is
    scored with its own work held out, so the model does not depend on the question.
    """
    samples = known_work(corpus.samples, questioned)
    if questioned and len({s.author for s in samples}) < 2 <= len(
        {s.author for s in corpus.samples}
    ):
        raise InputError(
            "With the work in question held out, too little is left to learn from;"
            " name a smaller target, or add other people's work with --known."
        )
    groups = [
        settled_and_recent(each, corpus.recent, asked)
        for each in into_cohorts(samples, corpus.sources)
    ]
    work = [list(own) for each, _ in groups for _, own in groupby(each, attrgetter("author"))]
    authors = sorted({own[0].author for own in work})
    require_authors(corpus, len(set(authors).difference(asked)), 1 if asked else 2)
    numbers = {author: number for number, author in enumerate(authors)}
    extraction, channels = (
        extraction or Extraction(corpus.names, options),
        text_channels(options.channels),
    )

    def cohort(own: list[Sample], recent: Mask | None) -> CohortSamples:
        def vectors(rows: Indices) -> list[Vectors]:
            return extraction.vectors([own[row] for row in rows], channels)

        known = KnownSamples(
            np.array([numbers[sample.author] for sample in own]),
            np.array([home_source(corpus.sources, sample.source) for sample in own]),
            *times_and_offsets(own, options.channels),
        )
        has_commits = any(corpus.sources[sample.source].revision for sample in own)
        return CohortSamples(known, vectors, recent, WEIGHTS if has_commits else FILE_WEIGHTS)

    cohorts, wanted = [cohort(*each) for each in groups], list(channel_sets) or [channels]
    fitted = fit_classifier(cohorts, channels, wanted, len(corpus.sources), options.workers)
    learned = sorted((sample for own in work for sample in own), key=sample_order)
    languages = Counter(part.language for sample in learned for part in sample.channel(CODE))
    model = Model(
        classifier=fitted.classifier,
        channels=tuple(options.channels),
        authors=tuple(authors),
        names=tuple(corpus.names),
        language=max(languages, key=languages.__getitem__, default=OTHER.name),
        families=_families(learned),
        sources=tuple(corpus.sources),
        habits=HabitCounts(learned, corpus.names),
        notes=tuple(corpus.notes),
    )
    return Fitted(model, fitted, work)


def require_authors(corpus: Corpus, authors: int, least: int = 2) -> None:
    if authors < least:
        raise too_little(corpus, authors)


def _families(samples: Sequence[Sample]) -> frozenset[str]:
    """The families of languages that enough of the samples with code have."""
    found = [{family_of(part.language) for part in sample.channel(CODE)} for sample in samples]
    counts = Counter(family for own in found for family in own)
    least = _LEAST_LANGUAGE_SHARE * sum(map(bool, found))
    return frozenset(family for family, count in counts.items() if count >= least)
