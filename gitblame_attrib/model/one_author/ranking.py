"""Gives questioned work its likelihood ratio, and ranks it among the reference authors' work.

The work is set beside each run of as many samples by one reference author. A run is calibrated as
if it had the work's amount of text, and hid its UTC offset where the work does.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gitblame_attrib.model import activity
from gitblame_attrib.model.arrays import Floats, Indices, Mask, Reals
from gitblame_attrib.model.calibration import Calibrator
from gitblame_attrib.model.one_author.author import KnownAuthor
from gitblame_attrib.model.one_author.samples import ScoredSamples
from gitblame_attrib.model.predictors import LARGE_COHORT
from gitblame_attrib.model.ridge.formulas import LENGTH_WEIGHT

FALSE_ALARMS = 0.05
"""Work stands out when at most this share of the reference authors' work ranks as high."""
_RANK_SUFFICES = 18
_FEWEST_SAMPLES = 5
_SECOND_ACCOUNT = 1 / FALSE_ALARMS
"""A reference author whose style has this likelihood ratio may well be the known author."""
_LEAST_ACTIVITY = -2
"""Activity is easy to forge, so in the ranking its log ratio is at least this."""


class Rank(NamedTuple):
    style: float
    activity: float | None
    """The two log likelihood ratios. None where a side has no times."""
    score: float
    """Their sum, in standard deviations of the runs'."""
    share: float
    """Of the runs that are at least as high, with one vote for each author."""
    outranks: int
    compared: Indices
    """The reference authors who have a run."""
    stands_out: bool


class _Runs(NamedTuple):
    authors: Indices
    z_scores: Reals
    activity: dict[str, Floats]


@dataclass(frozen=True)
class Ranker:
    author: KnownAuthor
    reference: ScoredSamples
    """Author by author, oldest first, and by a model that has not seen them."""
    owners: Indices
    away: bool
    """Whether the known work is from another repository than the questioned."""
    _runs: dict[object, _Runs] = field(default_factory=dict, init=False)

    def similarity(self, samples: ScoredSamples) -> Reals:
        """Each sample's z-scores, summed with less weight for a channel of below average size."""
        mean, deviation, _ = self._scale
        usual = self.reference.sizes.sum(axis=0) / (self.reference.sizes > 0).sum(axis=0).clip(1)
        weights = np.minimum(samples.sizes / usual.clip(1), 1) ** LENGTH_WEIGHT
        return np.asarray(((samples.scores - mean) / deviation * weights).sum(axis=1))

    def rank(self, work: ScoredSamples) -> Rank | None:
        """Of the samples as one whole. None with nobody to compare them with."""
        used = work.sizes.any(axis=0) & np.isfinite(self._scale[1])
        work = work[work.sizes @ used > 0]
        if not len(work):
            return None
        runs = self._runs_of(len(work), used, hides_offset=not work.shows_offset)
        compared, owners, counts = np.unique(runs.authors, return_inverse=True, return_counts=True)
        if len(compared) < 2:
            return None
        whole = np.array([0]), np.array([len(work)])
        amounts = _amounts(work, *whole) * used
        is_dated = bool(work.times.any() and self.author.activity.any())
        own_activity = self._activity(_sums(work.histograms(), *whole))
        z_scores = np.vstack([self._z_scores(work, *whole), runs.z_scores])
        overlaps = {name: np.r_[own_activity[name], runs.activity[name]] for name in own_activity}
        style, by_activity = self._log_ratios(z_scores, amounts, overlaps)
        # A few authors do not show how common an offset or an hour is.
        are_many = len(compared) >= _RANK_SUFFICES
        total = style + by_activity.clip(_LEAST_ACTIVITY) * (is_dated and are_many)
        mine, theirs, votes = total[0], total[1:], 1 / counts[owners]
        ahead = float(votes[theirs >= mine].sum())
        mean = np.average(theirs, weights=votes)
        deviation = np.sqrt(np.average((theirs - mean) ** 2, weights=votes))
        score = float((mine - mean) / max(deviation, self._least_deviation(amounts)))
        share = (ahead + 0.5) / (len(compared) + 1)
        if are_many:
            stands_out = share <= FALSE_ALARMS
        else:  # among so few a stranger often comes first, so they must be left far behind
            stands_out = not ahead and score >= 1.5 + 8 / len(compared)
        # A likelihood ratio averages 1 over strangers. The work counts as one more of them, so that
        # the ratio of style claims no more than their number can show.
        level = np.log(np.average(np.exp(style.astype(float)), weights=np.r_[1, votes]))
        ratios = float(style[0] - level), float(by_activity[0]) if is_dated else None
        return Rank(*ratios, score, share, round(len(compared) - ahead), compared, stands_out)

    def _least_deviation(self, amounts: Reals) -> float:
        """Half of how widely the log ratio of style varies where each z-score varies by 1."""
        channels = len(self.author.channels)
        style, _ = self._log_ratios(np.eye(channels + 1, channels, -1), amounts)
        return max(float(np.linalg.norm(style - style[0])) / 2, 1e-9)

    def _log_ratios(
        self, z_scores: Reals, amounts: Reals, overlaps: dict[str, Floats] | None = None
    ) -> tuple[Floats, Floats]:
        """Of style and of activity, for each row.

        Each text channel is calibrated on its own. Their joint coefficients discount code as mostly
        topic, which it is not among authors who all share the topic.
        """
        row, styles, activities = np.zeros((1, len(z_scores)), np.float32), [], []
        for number, channel in enumerate(self.author.channels):
            samples, features = amounts[..., number]
            found: dict[str, Any] = {
                "cohort": LARGE_COHORT,
                f"{channel} z": z_scores[:, number],
                f"{channel} margin": 0,  # which counts only in a small cohort
                f"{channel} questioned": samples,
                f"{channel} size": features,
                f"{channel} known": self.author.samples[number],
                **(overlaps or dict.fromkeys(activity.STATISTICS, 0)),
            }
            statistics = {name: np.add(row, each, dtype=np.float32) for name, each in found.items()}
            calibrator = Calibrator.default((channel,), away=self.away)
            style, by_activity = calibrator.log_ratios(statistics, np.array([-1]))
            styles.append(style[0] * (samples > 0))
            activities.append(by_activity[0])
        return np.sum(styles, axis=0), np.mean(activities, axis=0)

    @cached_property
    def _by_strangers(self) -> Mask:
        """Which reference samples count. A second account of the author's would hide a link."""
        _, *spans = np.unique(self.owners, return_index=True, return_counts=True)
        amounts = _amounts(self.reference, *spans) * np.isfinite(self._scale[1])
        style, _ = self._log_ratios(self._z_scores(self.reference, *spans), amounts)
        return np.repeat(style < np.log(_SECOND_ACCOUNT), spans[1])

    @cached_property
    def _scale(self) -> Reals:
        """By channel: the reference scores' mean, deviation, and correlation within an author."""
        columns = []
        for scores, present in zip(
            self.reference.scores.T, self.reference.sizes.T > 0, strict=True
        ):
            scores = scores[present]
            if len(scores) < _FEWEST_SAMPLES or scores.std() < 1e-9:
                columns.append((0.0, np.inf, 0.0))
            else:
                correlation = _intraclass_correlation(scores, self.owners[present])
                columns.append((scores.mean(), scores.std(ddof=1), correlation))
        return np.array(columns, float).T

    def _z_scores(self, samples: ScoredSamples, starts: Indices, lengths: Indices) -> Reals:
        """Each run's mean score, by how widely a mean of so many varies between strangers."""
        mean, deviation, correlation = self._scale
        weights = samples.sizes**LENGTH_WEIGHT
        weighted, total, squares = (
            _sums(each, starts, lengths)
            for each in ((samples.scores - mean) / deviation * weights, weights, weights**2)
        )
        variance = correlation * total**2 + (1 - correlation) * squares
        return np.asarray(weighted / np.sqrt(variance.clip(1e-9)))

    def _activity(self, sums: Reals) -> dict[str, Floats]:
        found = activity.compare(sums.astype(np.float32), self.author.activity[None], self._usual)
        return {name: each[:, 0] for name, each in found.items()}

    @cached_property
    def _usual(self) -> Floats:
        """Each reference author's histograms."""
        firsts = np.unique(self.owners, return_index=True)[1]
        return np.add.reduceat(self.reference.histograms(self.owners), firsts)

    def _runs_of(self, length: int, used: Mask, *, hides_offset: bool) -> _Runs:
        """Each run of `length` samples by one author, or all that they have."""
        if (key := (length, used.tobytes(), hides_offset)) not in self._runs:
            kept = (self.reference.sizes @ used > 0) & self._by_strangers
            samples, owners = self.reference[kept], self.owners[kept]
            if hides_offset:
                samples = replace(samples, offsets=np.zeros(len(samples)))
            counts, rows = np.bincount(owners), np.arange(len(owners))
            lengths = np.minimum(counts, length)[owners]
            starts = np.flatnonzero(rows + lengths <= np.cumsum(counts)[owners])
            spans = starts, lengths[starts]
            histograms = _sums(samples.histograms(owners if length > 1 else rows), *spans)
            histograms *= length / spans[1][:, None]
            found = self._z_scores(samples, *spans), self._activity(histograms)
            self._runs[key] = _Runs(owners[starts], *found)
        return self._runs[key]


def _intraclass_correlation(scores: Reals, owners: Indices) -> float:
    """Between two samples of one author. No averaging takes this part of the variance away."""
    _, owners, counts = np.unique(owners, return_inverse=True, return_counts=True)
    if len(scores) < 2 * len(counts):
        return 0.3
    within = ((scores - (np.bincount(owners, scores) / counts)[owners]) ** 2).sum()
    return float(np.clip(1 - within / (len(scores) - len(counts)) / scores.var(), 0.1, 0.9))


def _amounts(samples: ScoredSamples, starts: Indices, lengths: Indices) -> Reals:
    """The numbers of samples and those of features, each by run and channel."""
    return np.stack(
        [_sums(each, starts, lengths) for each in (np.sign(samples.sizes), samples.sizes)]
    )


def _sums(rows: Reals | Floats, starts: Indices, lengths: Indices) -> Reals:
    running = np.zeros((len(rows) + 1, rows.shape[1]))
    np.cumsum(rows, axis=0, out=running[1:])
    return np.asarray(running[starts + lengths] - running[starts])
