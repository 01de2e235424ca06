"""Trains a model on a corpus's samples."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby
from operator import attrgetter

import numpy as np

from gitblame_attrib.attribution.batches import Batch
from gitblame_attrib.attribution.candidates import into_cohorts
from gitblame_attrib.attribution.explanations.habit_counts import HabitCounts
from gitblame_attrib.attribution.extraction import Extraction, times_and_offsets
from gitblame_attrib.attribution.known_work import known_work
from gitblame_attrib.attribution.trained import Model, home_source
from gitblame_attrib.corpus.gathering import Corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.refusals import too_little
from gitblame_attrib.corpus.targets import Target
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.blocks import FILE_WEIGHTS, WEIGHTS
from gitblame_attrib.features.languages import OTHER, family_of
from gitblame_attrib.model.arrays import Indices, Mask
from gitblame_attrib.model.fitting import CohortSamples, FittedClassifier, fit_classifier
from gitblame_attrib.model.holdout import KnownSamples
from gitblame_attrib.snippet import CODE, Sample, by_author, sample_order, text_channels
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

_LEAST_LANGUAGE_SHARE = 0.02


@dataclass(frozen=True)
class Fitted:
    """A model, and what is known of its training while that is still in memory."""

    model: Model
    classifier: FittedClassifier
    work: list[list[Sample]]
    """The samples of each column. The columns of batches, which come last, have none here."""
    batches: Sequence[Batch] = ()

    @property
    def samples(self) -> list[Sample]:
        return sorted((sample for own in self.work for sample in own), key=sample_order)

    @cached_property
    def columns(self) -> dict[str, int]:
        """For each author, the column with their work in the first source that has any."""
        by_source = sorted(enumerate(self.work), key=lambda each: -each[1][0].source)
        return {own[0].author: column for column, own in by_source}

    def samples_of(self, author: str) -> list[Sample]:
        own = [sample for each in self.work if each[0].author == author for sample in each]
        others = (each.samples_of(author) for each in self.batches if author in each.authors)
        return sorted(chain(own, *others), key=sample_order)

    def without(self, column: int, channels: Sequence[str]) -> Model:
        """The model that has not seen a column's samples in these channels."""
        return replace(self.model, classifier=self.classifier.without(column, channels))


def fit(
    corpus: Corpus,
    options: Options,
    *,
    questioned: Sequence[Target] = (),
    asked: Collection[str] = (),
    channel_sets: Iterable[tuple[str, ...]] = (),
    extraction: Extraction | None = None,
    batches: Sequence[Batch] = (),
    is_batch: bool = False,
) -> Fitted:
    """Fit to the corpus without the `questioned` work, calibrated for each set of text channels.

    Accounts that are `asked` about are learned like all others, however little they have. Each is
    scored with its own work held out, so the model does not depend on the question. `batches` are
    fitted already, and join the model. A corpus that `is_batch` is calibrated only then.
    """
    samples = known_work(corpus.samples, questioned)
    if questioned and len({s.author for s in samples}) < 2 <= len(
        {s.author for s in corpus.samples}
    ):
        raise InputError(
            "With the work in question held out, too little is left to learn from;"
            " name a smaller target, or add other people's work with --known."
        )
    groups = list(into_cohorts(corpus, samples, asked))
    work = [list(own) for each, _ in groups for _, own in groupby(each, attrgetter("author"))]
    authors = sorted({own[0].author for own in work}.union(*(each.authors for each in batches)))
    require_authors(corpus, len(set(authors).difference(asked)), 1 if asked or is_batch else 2)
    numbers = {author: number for number, author in enumerate(authors)}
    extraction, channels = (
        extraction or Extraction(corpus.names, options),
        text_channels(options.channels),
    )

    extraction.keep |= len(groups) > 1 and not is_batch  # each cohort scores the others' samples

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
    stored = [each for batch in batches for each in batch.fits(channels, numbers)]
    fitted = fit_classifier(cohorts, channels, [] if is_batch else wanted, options.workers, stored)
    learned = sorted((sample for own in work for sample in own), key=sample_order)
    languages = Counter(part.language for sample in learned for part in sample.channel(CODE))
    for batch in batches:
        languages[batch.language] += batch.samples
    habits = HabitCounts(learned, corpus.names, workers=Workers(options.jobs))
    model = Model(
        classifier=fitted.classifier,
        channels=tuple(options.channels),
        authors=tuple(authors),
        names=tuple(corpus.names),
        language=max(languages, key=languages.__getitem__, default=OTHER.name),
        families=_families(learned).union(*(each.families for each in batches)),
        sources=tuple(corpus.sources),
        habits=_joined(habits, batches, numbers) if batches else habits,
        notes=tuple(corpus.notes),
    )
    return Fitted(model, fitted, work, batches)


def require_authors(corpus: Corpus, authors: int, least: int = 2) -> None:
    if authors < least:
        raise too_little(corpus, authors)


def _joined(own: HabitCounts, batches: Sequence[Batch], numbers: Mapping[str, int]) -> HabitCounts:
    if not all(each.has_habits for each in batches):
        return HabitCounts()
    from gitblame_attrib.features.habits.table import KEYS

    votes = np.zeros((len(numbers), len(KEYS)), np.float32)
    here = [(list(by_author(own.samples)), own)] if own.samples else []
    for authors, habits in chain(here, ((each.authors, each.habits()) for each in batches)):
        votes[[numbers[author] for author in authors]] += habits.arrays()["habits/votes"]
    return HabitCounts(stored=(list(KEYS), votes))


def _families(samples: Sequence[Sample]) -> frozenset[str]:
    """The families of languages that enough of the samples with code have."""
    found = [{family_of(part.language) for part in sample.channel(CODE)} for sample in samples]
    counts = Counter(family for own in found for family in own)
    least = _LEAST_LANGUAGE_SHARE * sum(map(bool, found))
    return frozenset(family for family, count in counts.items() if count >= least)
