"""The one classifier: how much likelier is this work if that author wrote it than if not?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.arrays import Floats, Indices
from gitblame_attrib.model.calibration import Calibrator, setting_name
from gitblame_attrib.model.cohort import Cohort
from gitblame_attrib.model.ridge.cholesky import spans
from gitblame_attrib.model.ridge.scorer import Ridge
from gitblame_attrib.model.threads import one_thread_for_sums
from gitblame_attrib.model.work import Work
from gitblame_attrib.storage.archive import Archive, Opener, require
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

MOST_WITHOUT_SHORTLIST = 3_000
"""With more candidates from many repositories, only a shortlist is scored exactly."""
_PAIRS_AT_ONCE = 200_000
_AWAY_WEIGHT = 0.25
"""Where an author is known from several repositories, a sample from another counts for this."""


@dataclass(frozen=True)
class LogRatios:
    """By questioned work and known author. All are NaN for a pair that can't be compared."""

    values: Floats
    """The log likelihood ratio of style, that of activity, and each text channel's z-score."""

    @classmethod
    def empty(cls, channels: int, rows: int, authors: int) -> "LogRatios":
        return cls(np.full((2 + channels, rows, authors), np.nan, np.float32))

    def __getitem__(self, pairs: Any) -> "LogRatios":
        return LogRatios(self.values[(slice(None), *np.index_exp[pairs])])

    @property
    def style(self) -> Floats:
        return np.asarray(self.values[0])

    @property
    def activity(self) -> Floats:
        return np.asarray(self.values[1])

    @property
    def z_scores(self) -> Floats:
        return self.values[2:]

    @property
    def score(self) -> Floats:
        return np.asarray(self.z_scores.mean(axis=0))

    @property
    def total(self) -> Floats:
        return self.style + self.activity

    def transposed(self) -> "LogRatios":
        return LogRatios(self.values.swapaxes(1, 2))

    def averaged_with(
        self, reverse: "LogRatios", known: Indices | int, reverse_known: Indices | int
    ) -> "LogRatios":
        """Both directions as one. That in which the known side is larger is the better measured."""
        weights = [
            np.where(np.isnan(each.style), 0, np.square(size, dtype=np.float32))
            for each, size in ((self, known), (reverse, reverse_known))
        ]
        total = np.nan_to_num(self.values) * weights[0] + np.nan_to_num(reverse.values) * weights[1]
        with np.errstate(invalid="ignore"):
            return LogRatios(total / (weights[0] + weights[1]))


def compare_with_cohort(
    cohort: Cohort, calibrators: Sequence[Calibrator], work: Work, sources: Indices, own: Indices
) -> LogRatios:
    """`calibrators` are for authors at home and away. A row's `own` author is no candidate."""
    channels = calibrators[0].channels
    ratios = LogRatios.empty(len(channels), len(work), len(cohort))
    for rows in spans(len(work), _PAIRS_AT_ONCE // len(cohort) + 1):
        found = cohort.statistics(work[rows], sources[rows], cohort.authors != own[rows, None])
        away, values = cohort.away(sources[rows]), ratios.values[:, rows]
        for calibrator, inside in zip(calibrators, (~away, away), strict=True):
            if inside.any():
                np.copyto(values[:2], calibrator.log_ratios(found, own[rows]), where=inside)
        values[2:] = [found[f"{name} z"] for name in channels]
        in_common = sum(found[f"{name} known"] for name in channels)
        values[:, (found["cohort"] < 2) | (in_common == 0)] = np.nan
    return ratios


@dataclass(frozen=True)
class Classifier:
    """Scores have a column for each author of each cohort in turn. An author may be in several."""

    cohorts: tuple[Cohort, ...]
    calibrators: Mapping[tuple[tuple[str, ...], bool], Calibrator]
    """By text channels and whether the candidate is away. One that is missing has the defaults."""

    @property
    def channels(self) -> tuple[str, ...]:
        return self.cohorts[0].channels

    @cached_property
    def spans(self) -> list[slice]:
        """Each cohort's columns."""
        return list(starmap(slice, pairwise(np.cumsum([0, *map(len, self.cohorts)]).tolist())))

    @cached_property
    def authors(self) -> Indices:
        """Of each column."""
        return np.concatenate([each.authors for each in self.cohorts])

    @cached_property
    def counts(self) -> Indices:
        """The known samples of each column."""
        return np.concatenate([each.counts.sum(axis=0) for each in self.cohorts])

    @cached_property
    def main_columns(self) -> Indices:
        """For each author, the column that has most of their samples."""
        order = np.lexsort((-self.counts, self.authors))
        return order[np.flatnonzero(np.diff(self.authors[order], prepend=-1))]

    @cached_property
    def has_shortlist(self) -> bool:
        return sum(len(each) for each in self.cohorts if each.summaries) > MOST_WITHOUT_SHORTLIST

    def focused_on(self, authors: Sequence[int]) -> "Classifier":
        """Among very many candidates, one that only estimates the cohorts without these authors."""
        if not self.has_shortlist or not authors:
            return self
        cohorts = (c if np.isin(c.authors, authors).any() else c.summarized() for c in self.cohorts)
        return replace(self, cohorts=tuple(cohorts))

    def locate(self, column: int) -> tuple[int, int]:
        """The number of a column's cohort, and its place there."""
        number = next(n for n, span in enumerate(self.spans) if column < span.stop)
        return number, column - self.spans[number].start

    def calibrator(self, channels: tuple[str, ...], *, away: bool) -> Calibrator:
        return self.calibrators.get((channels, away)) or Calibrator.default(channels, away=away)

    def is_away(self, source: int) -> NDArray[np.bool_]:
        """For each author, whether they are known only from other sources."""
        at_home = ~np.concatenate([each.away(np.array([source]))[0] for each in self.cohorts])
        return np.asarray(np.bincount(self.authors, at_home) == 0)

    def ridge_of(self, author: int, channel: str) -> tuple[Ridge, Indices]:
        """The ridge that has most of an author's samples, and the author of each of its samples."""
        cohort = self.cohorts[self.locate(self.main_columns[author])[0]]
        ridge = cohort.ridges[self.channels.index(channel)]
        return ridge, cohort.authors[ridge.labels]

    def predict(self, vectors: Vectors, channel: str, workers: Workers) -> Floats:
        """Ridge's scores in one channel, by sample and column."""
        number = self.channels.index(channel)
        return np.hstack([each.scorers[number].predict(vectors, workers) for each in self.cohorts])

    def score(self, vectors: Sequence[Vectors], activity: Floats, workers: Workers) -> Work:
        """A row for each sample, from its vectors in each channel and its histograms."""
        with one_thread_for_sums():
            scores = [
                self.predict(*each, workers) for each in zip(vectors, self.channels, strict=True)
            ]
        sizes = np.stack([each.sizes for each in vectors], axis=1, dtype=np.float32)
        return Work.of_samples(np.stack(scores, axis=1), sizes, activity)

    def compare(
        self, work: Work, sources: Indices, own: Indices, channels: tuple[str, ...]
    ) -> LogRatios:
        """Each row of pooled work against each column."""
        calibrators = [self.calibrator(channels, away=away) for away in (False, True)]
        with one_thread_for_sums():
            parts = [
                compare_with_cohort(cohort, calibrators, work.columns(span), sources, own).values
                for cohort, span in zip(self.cohorts, self.spans, strict=True)
            ]
        return LogRatios(np.concatenate(parts, axis=2))

    def by_author(self, ratios: LogRatios, sources: Indices) -> LogRatios:
        """From columns to authors: the mean of an author's, weighted by their samples."""
        away = np.hstack([each.away(sources) for each in self.cohorts])
        weights = np.where(away, _AWAY_WEIGHT, 1) * self.counts * ~np.isnan(ratios.style)
        order = np.argsort(self.authors, kind="stable")
        starts = np.flatnonzero(np.diff(self.authors[order], prepend=-1))
        sums = np.add.reduceat((np.nan_to_num(ratios.values) * weights)[..., order], starts, axis=2)
        with np.errstate(invalid="ignore"):
            means = sums / np.add.reduceat(weights[:, order], starts, axis=1)
        return LogRatios(means.astype(np.float32))

    def arrays(self) -> Iterator[tuple[str, NDArray[Any]]]:
        for number, cohort in enumerate(self.cohorts):
            yield from cohort.arrays(f"cohort-{number}").items()
        for (channels, away), calibrator in self.calibrators.items():
            yield from calibrator.arrays(setting_name(channels, away=away)).items()

    @classmethod
    def load(
        cls,
        archive: Archive,
        later: Opener,
        cohorts: int,
        channels: tuple[str, ...],
        sources: int,
        authors: int,
    ) -> "Classifier":
        calibrators = {
            (used, away): Calibrator.default(used, away=away).loaded(
                archive, setting_name(used, away=away)
            )
            for used, away in product(channel_sets(channels), (False, True))
        }
        loaded = (
            Cohort.load(archive, f"cohort-{n}", channels, sources, later) for n in range(cohorts)
        )
        classifier = cls(tuple(loaded), calibrators)
        require(np.array_equal(np.unique(classifier.authors), np.arange(authors)))
        return classifier


def channel_sets(channels: tuple[str, ...]) -> list[tuple[str, ...]]:
    """All the channels together, and each alone."""
    return list(dict.fromkeys([channels, *((each,) for each in channels)]))
