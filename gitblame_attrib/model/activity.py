"""The activity channel: at which UTC offset, hour and kind of day somebody commits.

It has only what repeats every week, and never the calendar.
"""

import numpy as np

from gitblame_attrib.model.arrays import Floats, Indices, Mask, Reals

_DAY, _HOUR = 86_400, 3_600
_UTC = 28
"""The place of UTC among the offsets, which run in half hours from -14 to +14."""
_OFFSET, _UTC_HOUR, _LOCAL_HOUR, _WEEKEND = (
    slice(0, 57),
    slice(57, 81),
    slice(81, 105),
    slice(105, 107),
)
WIDTH = _WEEKEND.stop
STATISTICS = ("offset", "local hour", "UTC hour", "UTC hour, no offset", "weekend")
_SAME_DAY = 0.7
"""Commits of one day tell less than those of different days: n of them count as n ** (1 - this)."""
_UNIFORM_AUTHORS = 3
"""The population is taken to have this many more authors, who commit evenly at all times."""
_FLOOR = 0.02
"""People travel and work at odd hours, so no difference counts for more than 1 to 50."""


def histograms(times: Reals, offsets: Reals, authors: Indices | int = 0) -> Floats:
    """A row for each sample, to be summed over an author's. It is zero where the offset is NaN."""
    rows = np.zeros((len(times), WIDTH), np.float32)
    dated = np.flatnonzero(np.isfinite(times + offsets))
    utc, local = times[dated], times[dated] + 60 * offsets[dated]
    rows[dated, np.round(offsets[dated] / 30).astype(int).clip(-_UTC, _UTC) + _UTC] = 1
    rows[dated, _UTC_HOUR], rows[dated, _LOCAL_HOUR] = _around(utc, 8), _around(local, 5)
    rows[dated, _WEEKEND.start + ((local // _DAY + 3) % 7 >= 5)] = 1  # day 0 was a Thursday
    days = np.c_[np.broadcast_to(authors, len(times))[dated], utc // _DAY]
    _, day, commits = np.unique(days, axis=0, return_inverse=True, return_counts=True)
    rows[dated] *= commits[day.ravel(), None] ** -_SAME_DAY
    return rows


def compare(questioned: Floats, known: Floats, population: Floats) -> dict[str, Floats]:
    """For pairs of summed histograms, the log of how much more they overlap than by chance.

    `known` has a row for each author, or a one-row matrix for each questioned row. An account with
    nothing but UTC may be hiding its offset: then that and its local hours are no evidence.
    """
    questioned = questioned[:, None]
    if not questioned.any():
        shape = np.broadcast_shapes(questioned.shape, known.shape)[:-1]
        return {name: np.zeros(shape, np.float32) for name in STATISTICS}
    ours, theirs = (each[..., _WEEKEND].sum(axis=-1) for each in (questioned, known))
    amount = ours * theirs / np.maximum(ours + theirs, 1e-6)
    shown = _shows_offset(questioned) & _shows_offset(known)

    def overlap(part: slice, doubt: float) -> Floats:
        ours, theirs, others = (_shares(each, part) for each in (questioned, known, population))
        usual = others.sum(axis=0) + _UNIFORM_AUTHORS / others.shape[1]
        ratio = (ours * (usual.sum() / usual) @ theirs.swapaxes(-1, -2))[:, 0]
        trust = amount / (amount + doubt) * (1 - _FLOOR)
        return np.asarray(np.log1p(trust * (ratio - 1)), np.float32)

    utc_hour = overlap(_UTC_HOUR, 2)
    return {
        "offset": overlap(_OFFSET, 0.1) * shown,
        "local hour": overlap(_LOCAL_HOUR, 2) * shown,
        "UTC hour": utc_hour * shown,
        "UTC hour, no offset": utc_hour * ~shown,
        "weekend": overlap(_WEEKEND, 2),
    }


def _around(times: Reals, concentration: float) -> Reals:
    """A von Mises distribution over the hours, around each time of day."""
    hours = times[:, None] % _DAY / _HOUR - np.arange(24)
    density = np.exp(concentration * np.cos(hours * np.pi / 12))
    return np.asarray(density / density.sum(axis=1, keepdims=True))


def _shares(sums: Floats, part: slice) -> Floats:
    counts = sums[..., part]
    if part == _OFFSET:  # also an hour earlier and later, since the season is not known
        counts = 2 * counts + np.roll(counts, 2, axis=-1) + np.roll(counts, -2, axis=-1)
    return np.asarray(counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-6))


def _shows_offset(sums: Floats) -> Mask:
    return np.asarray(np.delete(sums[..., _OFFSET], _UTC, axis=-1).any(axis=-1))


def offsets(sums: Floats) -> Floats:
    """The part of histograms that counts each UTC offset."""
    return sums[..., _OFFSET]


def utc_hours(sums: Floats) -> Floats:
    return sums[..., _UTC_HOUR]
