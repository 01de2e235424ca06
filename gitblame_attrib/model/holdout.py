"""Hold-out validation: accounts made from known authors' own samples, so the answer is known."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from gitblame_attrib.model import activity
from gitblame_attrib.model.arrays import Floats, Indices, Mask, Reals

Item = TypeVar("Item")
GAP_SECONDS = 14 * 86_400
"""Known work ends this long before questioned work, or a patch series would pass for style."""
_WINDOWS = (8, 4, 16, 8, 2, 24, 8)
_PARTS = (1, 2, 1, 4, 1, 3)
_WINDOWS_PER_AUTHOR = 4
_LEAST_KEPT, _KEPT_SHARE = 2, 0.5
"""An author who is left with much less than they have would be harder to find than in earnest."""


@dataclass(frozen=True)
class KnownSamples:
    """Sorted by author, source and time."""

    authors: Indices
    sources: Indices
    times: Reals
    """NaN for a sample that has no date."""
    offsets: Reals
    """From UTC, in minutes. NaN for a sample whose activity is not used."""

    def __getitem__(self, rows: Indices | Mask) -> "KnownSamples":
        return KnownSamples(*(each[rows] for each in vars(self).values()))

    def by_author(self) -> list[Indices]:
        return np.split(np.arange(len(self.authors)), np.flatnonzero(np.diff(self.authors)) + 1)

    def histograms(self) -> Floats:
        return activity.histograms(self.times, self.offsets, self.authors)


class Split(NamedTuple):
    """Rows of one author's known samples."""

    hidden: Indices
    accounts: list[Indices]
    """Made of hidden ones."""


def gap_for(times: Reals) -> float:
    """Two weeks, or a tenth of a history so young that no account in it is that far away."""
    dated = times[~np.isnan(times)]
    return min(GAP_SECONDS, float(np.ptp(dated)) / 10) if len(dated) else 0.0


def known_before(times: Reals, start: int, gap: float) -> int:
    """How many of one author's samples stay known, where the questioned ones begin at `start`."""
    return int((~(times[:start] >= times[start] - gap)).sum())  # all, where there are no dates


def splits_by_time(known: KnownSamples) -> list[Split]:
    """Windows of each author's work in a source, from the newest back to the middle."""
    gap = gap_for(known.times)
    splits: list[Split] = []
    for turn, own in enumerate(known.by_author()):
        here = own[known.sources[own] == known.sources[own[-1]]]
        least, times = max(_LEAST_KEPT, int(np.ceil(len(here) * _KEPT_SHARE))), known.times[here]
        if np.isnan(times[0]):
            splits += _splits_of_files(here, least, turn)
            continue
        kept = [known_before(times, start, gap) for start in range(len(here))]
        for start, accounts in windows(here, turn, first=bisect_left(kept, least)):
            splits.append(Split(here[kept[start] :], accounts))
    return splits


def _splits_of_files(files: Indices, half: int, turn: int) -> Iterator[Split]:
    """Files need no gap. The last is set beside all others, beside half, and beside one or two."""
    for kept in sorted({len(files) - 1, half, 1 + turn % 2} - {0}):
        for _, accounts in islice(windows(files, turn, first=kept), 1):
            yield Split(files[kept:], accounts)


def windows(rows: Indices, turn: int, first: int = 0) -> Iterator[tuple[int, list[Indices]]]:
    """Where each window starts, with the accounts that it gives: itself, and its last few rows."""
    end = len(rows)
    for number in range(turn, turn + _WINDOWS_PER_AUTHOR):
        start = max(first, end - _WINDOWS[number % len(_WINDOWS)])
        if start >= end:
            return
        window, part = rows[start:end], _PARTS[number % len(_PARTS)]
        yield start, [window, window[-part:]] if part < len(window) else [window]
        end = start


def evenly(items: list[Item], most: int) -> list[Item]:
    """At most so many, from all over the list."""
    if len(items) <= most:
        return items
    return [items[index * len(items) // most] for index in range(most)]
