"""The pair scorer: pairs of accounts, and rehearsal pairs for which the answer is known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.calibration import Reals
from gitblame_attrib.model.likeness import Likeness, Part, Placed, wholes
from gitblame_attrib.model.rehearsal import GAP_SECONDS
from gitblame_attrib.model.space import Indices

Sizes = tuple[int, int]
"""The numbers of samples on the two sides of a pair."""

_SPLITS_PER_SIZE = 300
_SPLITS_PER_ACCOUNT = 4


@dataclass(frozen=True)
class Pairs:
    accounts: Indices
    """By pair and side."""
    scores: Reals
    """By pair and channel."""
    amounts: Reals
    """The logarithm of the harmonic mean of the two sides' amounts."""

    def __len__(self) -> int:
        return len(self.amounts)

    def __getitem__(self, which: NDArray[np.bool_] | Indices) -> "Pairs":
        return Pairs(self.accounts[which], self.scores[which], self.amounts[which])

    @property
    def same(self) -> NDArray[np.bool_]:
        return np.asarray(self.accounts[:, 0] == self.accounts[:, 1])

    @property
    def total(self) -> Reals:
        return np.asarray(self.scores.mean(axis=1))

    @classmethod
    def join(cls, groups: Sequence["Pairs"]) -> "Pairs":
        return cls(*map(np.concatenate, zip(*(vars(g).values() for g in groups), strict=True)))


@dataclass(frozen=True)
class _Side:
    accounts: Indices
    amounts: Reals
    placed: list[Placed]


@dataclass(frozen=True)
class PairScorer:
    channels: Sequence[Likeness]
    amounts: Sequence[Reals]
    """For each account, what each sample counts for: 1, or less if it is short."""
    times: Sequence[Reals]
    """For each account, its samples' dates in rising order, or NaN."""

    def among(self, accounts: Sequence[int] | Indices) -> Pairs:
        """Every pair of these accounts, in the order of `numpy.triu_indices`."""
        everybody = wholes(np.array([len(own) for own in self.times]))
        side = self._side([everybody[account] for account in accounts])
        return self._across(side, side, *np.triu_indices(len(accounts), 1))

    def rehearse(self, accounts: Sequence[int] | Indices, sizes: Sequence[Sizes]) -> Pairs:
        """Accounts cut in two: each part with its own other part, and with everybody else's."""
        groups = [Pairs(np.empty((0, 2), np.intp), np.empty((0, len(self.channels))), np.empty(0))]
        for size in sizes:
            cuts = [
                (turn, cut) for each in accounts for turn, cut in enumerate(self._cuts(each, size))
            ]
            cuts.sort(key=lambda entry: entry[0])
            if not (chosen := [cut for _, cut in cuts[:_SPLITS_PER_SIZE]]):
                continue
            early, late = (self._side(parts) for parts in zip(*chosen, strict=True))
            sides = zip(self.channels, early.placed, late.placed, strict=True)
            scores = np.stack([channel.within(a, b) for channel, a, b in sides], axis=1)
            accounts_twice = np.stack([early.accounts, late.accounts], axis=1)
            groups.append(Pairs(accounts_twice, scores, _amount(early.amounts, late.amounts)))
            strangers = np.nonzero(early.accounts[:, None] != late.accounts)
            groups.append(self._across(early, late, *strangers))
        return Pairs.join(groups)

    def _cuts(self, account: int, size: Sizes) -> Iterator[tuple[Part, Part]]:
        """A later part and an earlier one, a gap in time apart, and each as large as can be."""
        times, (fewer, more) = self.times[account], sorted(size)
        later = min(fewer, len(times) // 2)
        if not later or later < fewer / 2:
            return
        for end in range(len(times), later, -later)[:_SPLITS_PER_ACCOUNT]:
            start = end - later
            before = np.flatnonzero(~(times[:start] > times[start] - GAP_SECONDS))
            if len(before) >= later:
                yield Part(account, before[-more:]), Part(account, np.arange(start, end))

    def _side(self, parts: Sequence[Part]) -> _Side:
        return _Side(
            np.array([part.account for part in parts]),
            np.array([self.amounts[part.account][part.samples].sum() for part in parts]),
            [channel.place(parts) for channel in self.channels],
        )

    def _across(self, left: _Side, right: _Side, rows: Indices, columns: Indices) -> Pairs:
        sides = zip(self.channels, left.placed, right.placed, strict=True)
        return Pairs(
            np.stack([left.accounts[rows], right.accounts[columns]], axis=1),
            np.stack([channel.across(a, b)[rows, columns] for channel, a, b in sides], axis=1),
            _amount(left.amounts[rows], right.amounts[columns]),
        )


def _amount(left: Reals, right: Reals) -> Reals:
    return np.asarray(np.log(2 / (1 / left + 1 / right)))
