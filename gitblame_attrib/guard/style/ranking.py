"""Ranks a change among the other authors' changes of like size, with one vote for each author."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.guard.style.reference import ReferenceAuthors
from gitblame_attrib.guard.style.scorer import Floats, Scores

FALSE_ALARMS = 0.05
"""A change is linkable when at most this share of other authors' changes are as like me."""
FEWEST_TO_RANK = 8
"""With fewer authors, finding nothing means too little to be told as a result."""

_RANK_SUFFICES = 18
_FEWEST_CHANGES = 5
# For code, then messages: its weight, and the size in bytes from which it has all of it.
_WEIGHT = np.array([1.0, 1.1])
_FULL_SIZE = np.array([2400.0, 120.0])
_LIKE_SIZE = 0.2


@dataclass(frozen=True)
class Standing:
    score: float
    share: float
    outranks: int
    compared: NDArray[np.intp]
    """The people who have a change to compare with."""
    linkable: bool


class Scale:
    """Turns the channels' scores into one value for each sample, 0 for the crowd's average."""

    def __init__(self, reference: Scores) -> None:
        present = reference.sizes > 0
        count = present.sum(axis=0)
        self.mean = (reference.values * present).sum(axis=0) / np.maximum(count, 1)
        squares = (((reference.values - self.mean) * present) ** 2).sum(axis=0)
        deviation = np.sqrt(squares / np.maximum(count - 1, 1))
        self.usable = (count >= _FEWEST_CHANGES) & (deviation > 1e-9)
        self.deviation = np.where(self.usable, deviation, 1.0)

    def weights(self, scores: Scores) -> Floats:
        return np.asarray(_WEIGHT * np.minimum(scores.sizes / _FULL_SIZE, 1) ** 0.25 * self.usable)

    def parts(self, scores: Scores) -> Floats:
        return np.asarray((scores.values - self.mean) / self.deviation * self.weights(scores))


def rank(change: Scores, reference: ReferenceAuthors) -> Standing | None:
    """Where the samples, taken as one whole, stand. None with nobody to compare them with."""
    scale = Scale(reference.scores)
    channels = scale.weights(change).sum(axis=0) > 0
    value, size = _values(change, scale, channels)
    values, sizes = _values(reference.scores, scale, channels)
    if not size.any():
        return None
    value, size = value[size > 0], size[size > 0]
    values, owners, sizes = values[sizes > 0], reference.owners[sizes > 0], sizes[sizes > 0]
    compared, owners = np.unique(owners, return_inverse=True)
    if len(compared) < 2:
        return None

    alike = _alike(values, owners)
    mine = value.mean() / _spread(alike, len(value))
    starts, lengths = _windows(owners, len(value))
    theirs = _window_means(values, starts, lengths) / _spread(alike, lengths)
    distance = _window_means(sizes, starts, lengths) - size.mean()
    votes = 1 / (1 + (distance / _LIKE_SIZE) ** 2)
    votes /= np.bincount(owners[starts], votes)[owners[starts]]

    ahead = float(votes[theirs >= mine].sum())
    mean = np.average(theirs, weights=votes)
    deviation = np.sqrt(np.average((theirs - mean) ** 2, weights=votes))
    score = float((mine - mean) / max(deviation, values.std() / 2, 1e-9))
    share = (ahead + 0.5) / (len(compared) + 1)
    if len(compared) >= _RANK_SUFFICES:
        linkable = share <= FALSE_ALARMS
    else:  # among so few a stranger often comes first, so they must be left far behind
        linkable = not ahead and score >= 1.5 + 8 / len(compared)
    return Standing(score, share, round(len(compared) - ahead), compared, linkable)


def _values(scores: Scores, scale: Scale, channels: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Each sample's value in these channels, and the amount of its evidence."""
    size = np.sqrt((scale.weights(scores)[:, channels] ** 2).sum(axis=1))
    return scale.parts(scores)[:, channels].sum(axis=1), size


def _alike(values: Floats, owners: NDArray[np.intp]) -> float:
    """The correlation between two commits of one author, which no averaging takes away."""
    counts = np.bincount(owners)
    within = ((values - (np.bincount(owners, values) / counts)[owners]) ** 2).sum()
    if len(values) < 2 * len(counts) or not values.var():
        return 0.3
    return float(np.clip(1 - within / (len(values) - len(counts)) / values.var(), 0.1, 0.9))


def _spread(alike: float, commits: int | NDArray[np.intp]) -> Floats:
    """How widely the mean of this many commits varies between strangers, if one varies by 1."""
    return np.asarray(np.sqrt(alike + (1 - alike) / commits))


def _windows(owners: NDArray[np.intp], length: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each run of `length` commits by one author, or all that they have: its start and length."""
    counts = np.bincount(owners)
    lengths = np.minimum(counts, length)[owners]
    starts = np.flatnonzero(np.arange(len(owners)) + lengths <= np.cumsum(counts)[owners])
    return starts, lengths[starts]


def _window_means(values: Floats, starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> Floats:
    sums = np.concatenate([[0.0], np.cumsum(values)])
    return np.asarray((sums[starts + lengths] - sums[starts]) / lengths)
