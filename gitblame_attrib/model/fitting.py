"""Fits the classifier, and scores its own authors' work as if it had not seen it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product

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
from gitblame_attrib.model.holdout import GAP_SECONDS, KnownSamples, evenly
from gitblame_attrib.model.ridge.solvers import fit_ridge
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.model.second_accounts import calibrate
from gitblame_attrib.model.shortlist import compare_shortlisted
from gitblame_attrib.model.threads import one_thread_for_sums
from gitblame_attrib.model.work import Work
from gitblame_attrib.storage.archive import pack, require, unpack
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Codec, Workers

_COMMITS_IN_GAP = 3
MOST_CALIBRATED, _MOST_PAIRED = 8, 200
"""The cohorts that give trials at home, and those that are searched for people in common."""


@dataclass(frozen=True)
class FittedClassifier:
    classifier: Classifier
    cohorts: Sequence[CohortFit]
    workers: Workers

    def compare_known(self, columns: Indices, channels: tuple[str, ...]) -> LogRatios:
        """The whole work of some columns against each column, scored in both directions."""
        classifier, spans = self.classifier, self.classifier.spans
        calibrators = [classifier.calibrator(channels, away=away) for away in (False, True)]
        shape = len(channels), len(columns), len(classifier.authors)
        forward, reverse = LogRatios.empty(*shape).values, LogRatios.empty(*shape).values
        exact, row_of = np.zeros(shape[1:], bool), np.full(shape[2], -1)
        row_of[columns] = range(len(columns))
        asked = [
            (fit, rows, columns[rows] - span.start)
            for fit, span in zip(self.cohorts, spans, strict=True)
            if len(rows := np.flatnonzero((span.start <= columns) & (columns < span.stop)))
        ]

        def compared(own: tuple[CohortFit, Indices, Indices]) -> tuple[LogRatios, Mask]:
            fit, _, places = own
            scored_by, first = partial(self._scored_by, fit, places), fit.firsts[places]
            return compare_shortlisted(
                classifier, scored_by, first.sources, first.authors, channels
            )

        with one_thread_for_sums():
            results = self.workers.each_in_processes(compared, asked, "Comparing")
            for (_, rows, _), (found, is_exact) in zip(asked, results, strict=True):
                forward[:, rows], exact[rows] = found.values, is_exact
            # A column that was asked about has been compared already.
            reverse[:, :, columns] = forward[:, :, columns].transpose(0, 2, 1)
            for (fit, rows, places), (other, span) in product(
                asked, zip(self.cohorts, spans, strict=True)
            ):
                if len(new := np.flatnonzero(exact[rows, span].any(axis=0) & (row_of[span] < 0))):
                    work, own = self._scored_by(other, new, fit.cohort), other.firsts[new]
                    found = compare_with_cohort(
                        fit.cohort, calibrators, work, own.sources, own.authors
                    )
                    reverse[:, rows[:, None], span.start + new] = (
                        found[:, places].transposed().values
                    )
        reverse[:, ~exact] = np.nan
        counts = classifier.counts
        return LogRatios(forward).averaged_with(LogRatios(reverse), counts, counts[columns, None])

    def _scored_by(
        self, fit: CohortFit, places: Indices, cohort: Cohort, rows: Indices | slice = slice(None)
    ) -> Work:
        """The whole work of those of a fit's authors who are at `places[rows]`, pooled."""
        if cohort is fit.cohort:
            return fit.accounts[places[rows]]
        return fit.scored_by(cohort, [fit.rows[each] for each in places[rows]], self.workers)

    def held_out(self, column: int, focus: Sequence[int] = (), only: Indices | None = None) -> Work:
        """A row for each of a column's samples, scored by ridges that have not seen them.

        With `only`, just these rows of its cohort are held out and scored.
        """
        number, place = self.classifier.locate(column)
        fit = self.cohorts[number]
        rows = fit.rows[place] if only is None else only
        with one_thread_for_sums():
            own, singly = fit.held_out(rows), list(rows[:, None])
            scores = [
                (own if n == number else fit.scored_by(other, singly, self.workers)).scores
                for n, other in enumerate(self.classifier.focused_on(focus).cohorts)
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
    workers: Workers,
    stored: Sequence[CohortFit] = (),
) -> FittedClassifier:
    """Calibrated for each set of channels that is `wanted`. The `stored` cohorts come last."""
    with one_thread_for_sums():
        fitted = [_fit_cohort(each, channels, workers) for each in cohorts]
        fitted += [(each, each, b"") for each in stored]
        fits = [fit for fit, _, _ in fitted]
        _, settled, keys = zip(*evenly(fitted, MOST_CALIBRATED), strict=True)
        home = cache(lambda: home_trials(settled))
        away = cache(lambda: away_trials(evenly(fits, _MOST_PAIRED), workers))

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

            return compute() if stored else workers.remember(compute, codec)

        settings = [(used, is_away) for used in wanted for is_away in (False, True)]
        steps = workers.counting(settings, len(settings), "Calibrating")
        calibrators = {setting: calibrated(*setting) for setting in steps}
    return FittedClassifier(Classifier(tuple(f.cohort for f in fits), calibrators), fits, workers)


def _fit_cohort(
    samples: CohortSamples, channels: tuple[str, ...], workers: Workers
) -> tuple[CohortFit, CohortFit, bytes]:
    """The fit, that of the samples that are not recent, and a key that stands for the latter."""
    known, recent = samples.known, samples.recent
    labels = np.unique(known.authors, return_inverse=True)[1]
    vectors = samples.vectors(np.arange(len(labels)))
    indexes = workers.map(lambda each: TfidfIndex.of(each, samples.weights, recent), vectors)
    steps = workers.counting(indexes, len(indexes), "Learning")
    solved = [fit_ridge(vectors.pop(0), index, labels, workers) for index in steps]
    fits, settled_fits, keys = zip(*solved, strict=True)
    fit = settled = CohortFit(known, fits, channels, samples.vectors)
    if recent is not None and recent.any():
        settled = replace(fit, known=known[~recent], fits=settled_fits)
    return fit, settled, b"".join([*keys, *(a.tobytes() for a in vars(settled.known).values())])


def refit(classifier: Classifier, *, dated: bool, workers: Workers) -> Classifier:
    """A classifier fitted and calibrated anew, from the samples in its own ridges' indexes.

    Only their order is known, so commits are taken to be a few days apart.
    """

    def samples_of(cohort: Cohort) -> CohortSamples:
        labels, vectors = cohort.ridges[0].labels, [each.index.vectors() for each in cohort.ridges]
        sources = np.repeat(np.tile(cohort.sources, len(cohort)), cohort.counts.T.ravel())
        require(len(sources) == len(labels) and all(len(each) == len(labels) for each in vectors))
        nothing = np.full(len(labels), np.nan)
        times = np.arange(len(labels)) * GAP_SECONDS / _COMMITS_IN_GAP if dated else nothing
        known = KnownSamples(cohort.authors[labels], sources, times, nothing)
        weights = cohort.ridges[0].index.weights
        return CohortSamples(known, lambda rows: [v.take(rows) for v in vectors], None, weights)

    cohorts, channels = list(map(samples_of, classifier.cohorts)), classifier.channels
    return fit_classifier(cohorts, channels, channel_sets(channels), workers).classifier
