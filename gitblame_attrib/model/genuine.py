"""Is this work its claimed author's? Its p-value is its rank among genuine held-out changes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model import activity, holdout
from gitblame_attrib.model.arrays import Floats, Indices, Reals
from gitblame_attrib.model.calibration import Calibrator
from gitblame_attrib.model.cohort_fit import CohortFit
from gitblame_attrib.model.fitting import FittedClassifier
from gitblame_attrib.model.threads import one_thread_for_sums
from gitblame_attrib.model.work import Work
from gitblame_attrib.storage.archive import Archive, require

FEWEST_COMMITS, FEWEST_FILES = 5, 2
"""The known work that an author needs."""
_SIZES = (1, 2, 4, 8, 16)
_SIZE_BANDS, _KNOWN_BANDS = (2, 3, 6, 12), (10,)
"""Where a band starts. A change is ranked among those in its own bands."""
_BLOCK, _BLOCKS, _FILE_WINDOWS, _MOST_AUTHORS = 4, 4, 8, 150
_NEW_OFFSET_WEIGHT = 0.6
_DEFAULT_CHANGES = 20
"""The default distribution counts as this many held-out changes."""
_HEAVY_TAIL = -4


@dataclass(frozen=True)
class GenuineChanges:
    """One entry for each, scored against its own author by ridges that had not seen it."""

    samples: Reals
    known: Reals
    """The samples that its author was left with."""
    style: Reals
    activity: Reals
    """Log likelihood ratios."""

    @classmethod
    def none(cls) -> "GenuineChanges":
        return cls(*np.empty((4, 0)))

    def __len__(self) -> int:
        return len(self.samples)

    def without_activity(self) -> "GenuineChanges":
        return replace(self, activity=np.zeros(len(self)))

    def p_value(self, log_ratio: float, samples: int, known: int) -> float:
        """The share of changes of like size, by authors as well known, that score no higher."""
        alike = np.digitize(self.samples, _SIZE_BANDS) == np.digitize(samples, _SIZE_BANDS)
        alike &= np.digitize(self.known, _KNOWN_BANDS) == np.digitize(known, _KNOWN_BANDS)
        as_low = ((self.style + self.activity)[alike] <= log_ratio).sum()
        expected = _DEFAULT_CHANGES * default_p_value(log_ratio, samples)
        return float((as_low + expected) / (alike.sum() + _DEFAULT_CHANGES))

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}/{name}": values for name, values in vars(self).items() if len(self)}

    @classmethod
    def load(cls, archive: Archive, prefix: str) -> "GenuineChanges":
        if f"{prefix}/samples" not in archive:
            return cls.none()
        found = [archive.array(f"{prefix}/{each.name}", np.float64, None) for each in fields(cls)]
        require(len(set(map(len, found))) == 1)
        return cls(*found)


def default_p_value(log_ratio: float, samples: int) -> float:
    """For a project with too few changes of its own to hold out.

    A true likelihood ratio falls to r or less for at most a share r of genuine work. Measured, the
    share is under half of that, and less for several samples; but far out it shrinks more slowly.
    """
    tempered = max(log_ratio, (log_ratio + _HEAVY_TAIL) / 2)
    return min(float(np.exp(min(tempered, 9)) / 2 / np.sqrt(min(samples, 4))), 1.0)


def new_offset_term(questioned: Floats, known: Floats) -> Floats:
    """Added to activity's log ratio, for pairs of summed histograms.

    The classifier makes little of another offset, and nothing of UTC, which a pseudonym may hide
    behind. Under a person's own name it is unusual, the more so the steadier they have been.
    """
    ours, theirs = activity.offsets(questioned), activity.offsets(known)
    new = (ours * (theirs == 0)).sum(axis=-1) / ours.sum(axis=-1).clip(1e-6)
    steadiness = np.log1p(theirs.sum(axis=-1) / (theirs > 0).sum(axis=-1).clip(1))
    return np.asarray(-_NEW_OFFSET_WEIGHT * new * steadiness)


def hold_out_genuine(
    fitted: FittedClassifier, channel_sets: Sequence[tuple[str, ...]]
) -> dict[tuple[str, ...], GenuineChanges]:
    """For each set of text channels, the newest work of some authors of each cohort."""
    calibrators = {each: fitted.classifier.calibrator(each, away=False) for each in channel_sets}
    most = _MOST_AUTHORS // len(fitted.cohorts) + 1
    with one_thread_for_sums():
        parts = [found for fit in fitted.cohorts if (found := _of_cohort(fit, calibrators, most))]
    return {
        each: GenuineChanges(*np.hstack([np.empty((4, 0)), *(part[each] for part in parts)]))
        for each in channel_sets
    }


def _of_cohort(
    fit: CohortFit, calibrators: Mapping[tuple[str, ...], Calibrator], most: int
) -> dict[tuple[str, ...], Reals]:
    """The fields of `GenuineChanges`, as the rows of a matrix."""
    cohort, gap = fit.cohort, holdout.gap_for(fit.known.times)
    splits = [list(_splits(own, fit.known.times[own], gap)) for own in fit.rows]
    pooled, changes, kept = [], [], []
    for hidden, groups in (s for own in holdout.evenly([*filter(None, splits)], most) for s in own):
        own = fit.rows[np.searchsorted(cohort.authors, fit.known.authors[hidden[0]])]
        pooled.append(fit.held_out(hidden).pooled([each - hidden[0] for each in groups]))
        changes += groups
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
    rows = {}
    for channels, calibrator in calibrators.items():
        style, times = (each[:, 0] for each in calibrator.log_ratios(found, first.authors))
        has_text = sum(found[f"{name} questioned"][:, 0] for name in channels) > 0
        table = np.array([samples, known, style, times + new_offset_term(ours, theirs)], float)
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
