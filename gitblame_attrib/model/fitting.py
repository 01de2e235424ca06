"""Fits the classifier, and scores its own authors' work as if it had not seen it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from gitblame_attrib.model.arrays import Floats, Indices, Mask
from gitblame_attrib.model.calibration import Calibrator
from gitblame_attrib.model.classifier import (
    Classifier,
    LogRatios,
    channel_sets,
    compare_with_cohort,
)
from gitblame_attrib.model.cohort import Cohort
from gitblame_attrib.model.cohort_fit import CohortFit
from gitblame_attrib.model.cross_validation import away_trials, home_trials
from gitblame_attrib.model.holdout import GAP_SECONDS, KnownSamples
from gitblame_attrib.model.ridge.solvers import fit_ridge
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.model.second_accounts import calibrate
from gitblame_attrib.model.threads import one_thread_for_sums
from gitblame_attrib.model.work import Work
from gitblame_attrib.storage.archive import pack, require, unpack
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Codec, Workers

_COMMITS_IN_GAP = 3


@dataclass(frozen=True)
class FittedClassifier:
    classifier: Classifier
    cohorts: Sequence[CohortFit]
    workers: Workers

    def compare_known(self, columns: Indices, channels: tuple[str, ...]) -> LogRatios:
        """The whole work of some columns against each column, scored in both directions."""
        classifier, spans = self.classifier, self.classifier.spans
        calibrators = [classifier.calibrator(channels, away=away) for away in (False, True)]
        asked = [np.flatnonzero((span.start <= columns) & (columns < span.stop)) for span in spans]

        @cache
        def block(questioned: int, known: int) -> Floats:
            """Between two cohorts. Only the rows that are needed are filled in."""
            fit, cohort = self.cohorts[questioned], classifier.cohorts[known]
            rows = np.arange(len(fit.rows))
            if not len(asked[known]):
                rows = columns[asked[questioned]] - spans[questioned].start
            if questioned == known:
                work = fit.accounts
            else:
                work = fit.scored_by(cohort, [fit.rows[row] for row in rows], self.workers)
            values, own = (
                LogRatios.empty(len(channels), len(fit.rows), len(cohort)).values,
                fit.firsts[rows],
            )
            values[:, rows] = compare_with_cohort(
                cohort, calibrators, work, own.sources, own.authors
            ).values
            return values

        shape = len(channels), len(columns), len(classifier.authors)
        forward, reverse = LogRatios.empty(*shape).values, LogRatios.empty(*shape).values
        with one_thread_for_sums():
            for one, rows in enumerate(asked):
                inside = columns[rows] - spans[one].start
                for other, span in enumerate(spans if len(rows) else ()):
                    forward[:, rows, span] = block(one, other)[:, inside]
                    reverse[:, rows, span] = block(other, one)[:, :, inside].transpose(0, 2, 1)
        counts = classifier.counts
        return LogRatios(forward).averaged_with(LogRatios(reverse), counts, counts[columns, None])

    def held_out(self, column: int) -> Work:
        """A row for each of a column's samples, scored by ridges that have not seen them."""
        number, place = self.classifier.locate(column)
        fit, rows = self.cohorts[number], self.cohorts[number].rows[place]
        with one_thread_for_sums():
            own, singly = fit.held_out(rows), list(rows[:, None])
            scores = [
                (own if other is fit else fit.scored_by(other.cohort, singly, self.workers)).scores
                for other in self.cohorts
            ]
        return replace(own, scores=np.concatenate(scores, axis=2))

    def without(self, column: int, channels: Sequence[str]) -> Classifier:
        """The classifier whose ridges for these channels have not seen one column's samples."""
        number, place = self.classifier.locate(column)
        cohorts, fits = list(self.classifier.cohorts), self.cohorts[number].fits
        with one_thread_for_sums():
            ridges = tuple(
                fit.without(place) if channel in channels else fit.ridge
                for channel, fit in zip(self.classifier.channels, fits, strict=True)
            )
        cohorts[number] = replace(cohorts[number], ridges=ridges)
        return replace(self.classifier, cohorts=tuple(cohorts))


@dataclass(frozen=True)
class CohortSamples:
    """What one cohort is fitted to."""

    known: KnownSamples
    vectors: Callable[[Indices], list[Vectors]]
    """Of some of the samples, for each channel."""
    recent: Mask | None
    """Samples that count at once, and leave the costly work as it is in the cache."""
    weights: Floats
    """Of the blocks of features."""


def fit_classifier(
    cohorts: Sequence[CohortSamples],
    channels: tuple[str, ...],
    wanted: Iterable[tuple[str, ...]],
    sources: int,
    workers: Workers,
) -> FittedClassifier:
    """Calibrated for each set of channels that is `wanted`."""
    with one_thread_for_sums():
        fitted = [_fit_cohort(each, channels, sources, workers) for each in cohorts]
        fits, settled, keys = zip(*fitted, strict=True)
        home = cache(lambda: home_trials(settled))
        away = cache(lambda: away_trials(fits, workers))

        def calibrated(used: tuple[str, ...], is_away: bool) -> Calibrator:
            default = Calibrator.default(used, away=is_away)
            if is_away:
                return default.fitted(trials) if (trials := away()) else default
            codec: Codec[None, Calibrator] = Codec(
                lambda _: ("calibration", used, *keys),
                lambda calibrator: pack(calibrator.arrays("")),
                lambda value: default.loaded(unpack(value), ""),
            )

            def compute() -> Calibrator:
                return calibrate(default, trials, settled)[0] if (trials := home()) else default

            return workers.remember(compute, codec)

        settings = [(used, is_away) for used in wanted for is_away in (False, True)]
        steps = workers.counting(settings, len(settings), "Calibrating")
        calibrators = {setting: calibrated(*setting) for setting in steps}
    return FittedClassifier(Classifier(tuple(f.cohort for f in fits), calibrators), fits, workers)


def _fit_cohort(
    samples: CohortSamples, channels: tuple[str, ...], sources: int, workers: Workers
) -> tuple[CohortFit, CohortFit, bytes]:
    """The fit, that of the samples that are not recent, and a key that stands for the latter."""
    known, recent = samples.known, samples.recent
    labels = np.unique(known.authors, return_inverse=True)[1]
    vectors = samples.vectors(np.arange(len(labels)))
    indexes = workers.map(lambda each: TfidfIndex.of(each, samples.weights, recent), vectors)
    steps = workers.counting(indexes, len(indexes), "Learning")
    solved = [fit_ridge(vectors.pop(0), index, labels, workers) for index in steps]
    fits, settled_fits, keys = zip(*solved, strict=True)
    fit = settled = CohortFit(known, fits, channels, sources, samples.vectors)
    if recent is not None and recent.any():
        settled = replace(fit, known=known[~recent], fits=settled_fits)
    return fit, settled, b"".join([*keys, *(a.tobytes() for a in vars(settled.known).values())])


def refit(classifier: Classifier, *, dated: bool, workers: Workers) -> Classifier:
    """A classifier fitted and calibrated anew, from the samples in its own ridges' indexes.

    Only their order is known, so commits are taken to be a few days apart.
    """

    def samples_of(cohort: Cohort) -> CohortSamples:
        labels, vectors = cohort.ridges[0].labels, [each.index.vectors() for each in cohort.ridges]
        sources = np.repeat(
            np.tile(range(len(cohort.counts)), len(cohort)), cohort.counts.T.ravel()
        )
        require(len(sources) == len(labels) and all(len(each) == len(labels) for each in vectors))
        nothing = np.full(len(labels), np.nan)
        times = np.arange(len(labels)) * GAP_SECONDS / _COMMITS_IN_GAP if dated else nothing
        known = KnownSamples(cohort.authors[labels], sources, times, nothing)
        weights = cohort.ridges[0].index.weights
        return CohortSamples(known, lambda rows: [v.take(rows) for v in vectors], None, weights)

    cohorts, channels = list(map(samples_of, classifier.cohorts)), classifier.channels
    sources = len(classifier.cohorts[0].counts)
    return fit_classifier(cohorts, channels, channel_sets(channels), sources, workers).classifier
