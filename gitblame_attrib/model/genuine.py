"""Is this work its claimed author's? Its p-value is its rank among genuine held-out changes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model import activity, holdout
from gitblame_attrib.model.arrays import Floats, Indices, Mask, Reals
from gitblame_attrib.model.calibration import Calibrator
from gitblame_attrib.model.cohort_fit import CohortFit
from gitblame_attrib.model.fitting import MOST_CALIBRATED, FittedClassifier
from gitblame_attrib.model.threads import one_thread_for_sums
from gitblame_attrib.model.work import Work
from gitblame_attrib.storage.archive import Archive, require

FEWEST_COMMITS, FEWEST_FILES = 5, 2
"""The known work that an author needs."""
_SIZES = (1, 2, 4, 8, 16)
_SIZE_BANDS, _KNOWN_BANDS = (2, 3, 6, 12), (10,)
"""Where a band starts. A change is ranked among those in its own bands."""
_BLOCK, _BLOCKS, _FILE_WINDOWS, _MOST_AUTHORS = 4, 6, 8, 250
_NEWEST_SINGLES = 8
_NEW_OFFSET_WEIGHT, _HOUR_WEIGHT, _LEAD_WEIGHT = 0.5, 0.4, 0.4
_HALF_LIFE, _AVERAGE_SAMPLES = 12, 4
"""An author's lead is taken mostly from their nearest samples, and a few imagined average ones."""
_DEFAULT_CHANGES = 20
"""The default distribution counts as this many held-out changes."""
_HEAVY_TAIL = -4


@dataclass(frozen=True)
class GenuineChanges:
    """One entry for each, scored against its own author by ridges that had not seen it."""

    author: Reals
    place: Reals
    """Of its first sample among the author's."""
    first_hidden: Reals
    last_hidden: Reals
    """The places of the author's samples that were held out with it."""
    samples: Reals
    known: Reals
    """The samples that its author was left with."""
    style: Reals
    activity: Reals
    """Log likelihood ratios."""

    @classmethod
    def of(cls, tables: Iterable[Reals] = ()) -> "GenuineChanges":
        """Each table has the fields as its rows."""
        return cls(*np.hstack([np.empty((len(fields(cls)), 0)), *tables]))

    def __len__(self) -> int:
        return len(self.samples)

    def without_activity(self) -> "GenuineChanges":
        return replace(self, activity=np.zeros(len(self)))

    def p_values(self, log_ratios: Floats, samples: Indices, author: int, known: int) -> Reals:
        """The share of changes of like size, by authors as well known, that score no higher.

        A low ratio says more where the author's own work usually scores high, so each score is
        taken less a part of that lead.
        """
        newest = np.array([self.place[self.author == author].max(initial=0) + 1])
        scores = log_ratios - self._leads(author, newest, newest)
        as_low, alike = np.zeros((2, len(scores)))
        as_known = np.digitize(self.known, _KNOWN_BANDS) == np.digitize(known, _KNOWN_BANDS)
        ours, theirs = (np.digitize(each, _SIZE_BANDS) for each in (samples, self.samples))
        for band in np.unique(ours):
            ranked = np.sort(self._scores[as_known & self._is_ranked & (theirs == band)])
            as_low[ours == band] = np.searchsorted(ranked, scores[ours == band], side="right")
            alike[ours == band] = len(ranked)
        expected = _DEFAULT_CHANGES * default_p_values(scores, samples)
        return np.asarray((as_low + expected) / (alike + _DEFAULT_CHANGES))

    @cached_property
    def _is_ranked(self) -> Mask:
        """Single samples are plenty, so only the newest count. Older ones are mostly a busy
        author's, amid a run of like work, and would make the rest look too unusual."""
        numbers = np.unique(self.author, return_inverse=True)[1]
        newest = np.zeros(len(self))
        np.maximum.at(newest, numbers, self.place)
        return np.asarray((self.samples > 1) | (newest[numbers] - self.place < _NEWEST_SINGLES))

    @cached_property
    def _scores(self) -> Reals:
        scores = self.style + self.activity
        for author in np.unique(self.author):
            own = self.author == author
            scores[own] -= self._leads(author, self.first_hidden[own], self.last_hidden[own])
        return scores

    def _leads(self, author: float, first: Reals, last: Reals) -> Reals:
        """By how much the author's single samples outside each span outscore everybody's."""
        single = self.samples == 1
        if not (own := single & (self.author == author)).any():
            return np.zeros(len(first))
        distances = np.maximum(first[:, None] - self.place[own], self.place[own] - last[:, None])
        weights = 0.5 ** (distances / _HALF_LIFE) * (distances > 0)
        leads = weights @ (self.style[own] - self.style[single].mean())
        return np.asarray(_LEAD_WEIGHT * leads / (weights.sum(axis=1) + _AVERAGE_SAMPLES))

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}/{name}": values for name, values in vars(self).items() if len(self)}

    @classmethod
    def load(cls, archive: Archive, prefix: str) -> "GenuineChanges":
        if f"{prefix}/samples" not in archive:
            return cls.of()
        found = [archive.array(f"{prefix}/{each.name}", np.float64, None) for each in fields(cls)]
        require(len(set(map(len, found))) == 1)
        return cls(*found)


def default_p_values(log_ratios: Reals, samples: Indices) -> Reals:
    """For a project with too few changes of its own to hold out.

    A true likelihood ratio falls to r or less for at most a share r of genuine work. Measured, the
    share is under half of that, and less for several samples; but far out it shrinks more slowly.
    """
    tempered = np.maximum(log_ratios, (log_ratios + _HEAVY_TAIL) / 2)
    return np.asarray(np.exp(np.minimum(tempered - np.log(2 * samples.clip(max=4)), 0)))


def unusual_times(questioned: Floats, known: Floats, population: Floats) -> Floats:
    """Added to activity's log ratio, for pairs of summed histograms.

    The classifier makes little of another offset or hour, and nothing of UTC, which a pseudonym
    may hide behind. Under a person's own name they are unusual, the more so the steadier they were.
    """
    ours, theirs = activity.offsets(questioned), activity.offsets(known)
    commits, earlier = ours.sum(axis=-1).clip(1e-6), theirs.sum(axis=-1, keepdims=True)
    new = (ours * (theirs == 0)).sum(axis=-1) / commits
    steadiness = np.log1p(earlier[..., 0] / (theirs > 0).sum(axis=-1).clip(1))
    hours = activity.utc_hours(population)
    usual = (hours / hours.sum(axis=1, keepdims=True).clip(1e-6)).sum(axis=0) + 1 / 24
    usual /= usual.sum()
    likelier = np.log((activity.utc_hours(known) / usual + 2) / (earlier + 2))
    at_own_hours = (activity.utc_hours(questioned) * likelier).sum(axis=-1) / np.sqrt(commits)
    return np.asarray(_HOUR_WEIGHT * at_own_hours - _NEW_OFFSET_WEIGHT * new * steadiness)


def hold_out_genuine(
    fitted: FittedClassifier, channel_sets: Sequence[tuple[str, ...]]
) -> dict[tuple[str, ...], GenuineChanges]:
    """For each set of text channels, the newest work of some authors of some cohorts."""
    calibrators = {each: fitted.classifier.calibrator(each, away=False) for each in channel_sets}
    fits = holdout.evenly(list(fitted.cohorts), MOST_CALIBRATED)
    most = _MOST_AUTHORS // len(fits) + 1
    with one_thread_for_sums():
        parts = [found for fit in fits if (found := _of_cohort(fit, calibrators, most))]
    return {each: GenuineChanges.of(part[each] for part in parts) for each in channel_sets}


def _of_cohort(
    fit: CohortFit, calibrators: Mapping[tuple[str, ...], Calibrator], most: int
) -> dict[tuple[str, ...], Reals]:
    """The fields of `GenuineChanges`, as the rows of a matrix."""
    cohort, gap = fit.cohort, holdout.gap_for(fit.known.times)
    splits = [list(_splits(own, fit.known.times[own], gap)) for own in fit.rows]
    pooled, changes, kept, places = [], [], [], []
    for hidden, groups in (s for own in holdout.evenly([*filter(None, splits)], most) for s in own):
        own = fit.rows[np.searchsorted(cohort.authors, fit.known.authors[hidden[0]])]
        pooled.append(fit.held_out(hidden).pooled([each - hidden[0] for each in groups]))
        changes += groups
        places += [np.array([each[0], hidden[0], hidden[-1]]) - own[0] for each in groups]
        kept += [own[(own < hidden[0]) | (own > hidden[-1])]] * len(groups)
    if not changes or len(cohort) < 2:
        return {}
    work, first = Work.join(pooled), fit.known[np.array([each[0] for each in changes])]
    column = np.searchsorted(cohort.authors, first.authors)[:, None]
    samples, known = (np.array(list(map(len, each))) for each in (changes, kept))
    everybody = np.ones((len(work), len(cohort)), bool)
    found = cohort.statistics(replace(work, activity=0 * work.activity), first.sources, everybody)
    found = {name: np.take_along_axis(values, column, axis=1) for name, values in found.items()}
    for channel in cohort.channels:
        found[f"{channel} known"] *= known[:, None] / cohort.counts.sum(axis=0)[column]
    # A change's commits are discounted for sharing a day with each other, and not with the rest.
    asked = fit.known[np.concatenate(changes)]
    histograms = activity.histograms(
        asked.times, asked.offsets, np.repeat(range(len(work)), samples)
    )
    ours = np.add.reduceat(histograms, np.cumsum(samples) - samples)
    theirs = fit.samples.pooled(kept).activity
    found |= activity.compare(ours, theirs[:, None], cohort.activity)
    extra, rows = unusual_times(ours, theirs, cohort.activity), {}
    for channels, calibrator in calibrators.items():
        style, times = (each[:, 0] for each in calibrator.log_ratios(found, first.authors))
        has_text = sum(found[f"{name} questioned"][:, 0] for name in channels) > 0
        table = np.vstack(
            [first.authors, np.transpose(places), samples, known, style, times + extra]
        )
        rows[channels] = table[:, has_text]
    return rows


def _splits(own: Indices, times: Reals, gap: float) -> Iterator[holdout.Split]:
    """Of one author. Commits are set against earlier ones only, and files against all others."""
    if np.isnan(times).any():
        for size in (each for each in _SIZES if len(own) - each >= FEWEST_FILES):
            for start in range(0, len(own) - size + 1, size)[:_FILE_WINDOWS]:
                yield holdout.Split(own[start : start + size], [own[start : start + size]])
        return
    for end in range(len(own), FEWEST_COMMITS, -_BLOCK)[:_BLOCKS]:
        start = max(end - _BLOCK, FEWEST_COMMITS)
        if (kept := holdout.known_before(times, start, gap)) >= FEWEST_COMMITS:
            windows = (
                own[at : at + n]
                for n in _SIZES
                for at in range(start, end, n)
                if at + n <= len(own)
            )
            yield holdout.Split(own[kept:], list(windows))
