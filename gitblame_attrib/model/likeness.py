"""How alike two bodies of work are, in what everybody else's work does not explain.

Two people who solve one problem, or edit one module, share much that is no style. Regressing on
all other accounts removes it, and likeness is the correlation of what remains. That takes no
labels, and one matrix inversion serves every pair.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from gitblame_attrib.model.bands import inverse_of, whiten
from gitblame_attrib.model.calibration import Reals
from gitblame_attrib.model.kernel import kernel_bands
from gitblame_attrib.model.ridge import PENALTY, penalize
from gitblame_attrib.model.space import Floats, Indices, Space
from gitblame_attrib.workers import Workers

_LOOKALIKES = 2
"""This many nearest accounts may be the same person, and are left out of a part's usual level."""
_NEIGHBOURS = 5
_LEAST_SPREAD = 0.005


@dataclass(frozen=True)
class Part:
    """Some of one account's samples, numbered within the account."""

    account: int
    samples: Indices


@dataclass(frozen=True)
class Placed:
    """Parts in one channel, with the mean and spread of each one's likeness to other accounts."""

    parts: Sequence[Part]
    loads: Any
    """A sparse row for each part: the samples' weights that give its remainder, of length 1."""
    mean: Reals
    spread: Reals
    lengths: Reals
    """Of each remainder; 0 for a part that has nothing in the channel."""


class Likeness:
    """One channel's scores, in standard deviations above a part's usual likeness to others."""

    def __init__(self, space: Space, counts: Indices, workers: Workers) -> None:
        """The samples come by account, `counts` for each."""
        self._filled = space.filled
        self._starts = np.concatenate([[0], np.cumsum(counts)])
        bands = kernel_bands(space, workers)
        for number, band in enumerate(workers.counting(bands, len(bands), "Solving")):
            whiten(penalize(band, self._filled), bands[:number], workers)
        self._inverse = inverse_of(bands, workers)
        self._blocks = [
            np.linalg.inv(self._inverse[rows, rows]) for rows in map(self._rows, range(len(counts)))
        ]
        loads, lengths = self._loads(wholes(counts))
        self._cohort = np.flatnonzero(lengths)
        self._toward_cohort = np.ascontiguousarray((loads[self._cohort] @ self._inverse).T)

    def place(self, parts: Sequence[Part]) -> Placed:
        loads, lengths = self._loads(parts)
        found = -(loads @ self._toward_cohort)
        found[np.array([part.account for part in parts])[:, None] == self._cohort] = np.inf
        usual = np.sort(found, axis=1)[:, : max(len(self._cohort) - 1 - _LOOKALIKES, 0)]
        if not usual.size:
            return Placed(parts, loads, 0 * lengths, 1 + lengths, 0 * lengths)
        spread = np.maximum(usual.std(axis=1), _LEAST_SPREAD)
        return Placed(parts, loads, usual.mean(axis=1), spread, lengths)

    def across(self, left: Placed, right: Placed) -> Reals:
        """Each part against each. It means nothing for two parts of one account."""
        found = -(right.loads @ (left.loads @ self._inverse).T).T
        scores = (found - left.mean[:, None]) / left.spread[:, None]
        scores += (found - right.mean) / right.spread
        return np.asarray(scores / 2 * np.outer(left.lengths > 0, right.lengths > 0))

    def within(self, left: Placed, right: Placed) -> Reals:
        """The n-th part against the n-th, of one account, as if it had no other samples."""
        found = np.array(
            [
                self._chosen(one) @ self._blocks[one.account] @ self._chosen(other)
                for one, other in zip(left.parts, right.parts, strict=True)
            ]
        )
        lengths = left.lengths * right.lengths
        found = found / np.where(lengths > 0, lengths, 1)
        scores = (found - left.mean) / left.spread + (found - right.mean) / right.spread
        return np.asarray(scores / 2 * (lengths > 0))

    def _rows(self, account: int) -> slice:
        return slice(self._starts[account], self._starts[account + 1])

    def _chosen(self, part: Part) -> Floats:
        filled = self._filled[self._rows(part.account)]
        chosen = np.zeros(len(filled), np.float32)
        chosen[part.samples] = filled[part.samples]
        return chosen

    def _loads(self, parts: Sequence[Part]) -> tuple[Any, Reals]:
        values, lengths = [], np.zeros(len(parts))
        for number, part in enumerate(parts):
            chosen = self._chosen(part)
            load = self._blocks[part.account] @ chosen
            if chosen.any():
                lengths[number] = max(load @ chosen - PENALTY * chosen.sum(), 1e-3) ** 0.5
            values.append(load / np.float32(lengths[number] or 1))
        columns = [np.arange(*self._starts[part.account : part.account + 2]) for part in parts]
        bounds = np.cumsum([0, *map(len, values)])
        shape = len(parts), len(self._filled)
        cells = np.concatenate(values), np.concatenate(columns), bounds
        return sparse.csr_array(cells, shape=shape), lengths


def familiarity(kernel: Floats, owners: Indices) -> Reals:
    """For each document, its mean cosine to the few nearest that have another owner."""
    others = np.where(owners[:, None] != owners, kernel, 0)
    return np.asarray(np.partition(others, -_NEIGHBOURS, axis=1)[:, -_NEIGHBOURS:].mean(axis=1))


def wholes(counts: Indices) -> list[Part]:
    return [Part(account, np.arange(count)) for account, count in enumerate(counts)]
