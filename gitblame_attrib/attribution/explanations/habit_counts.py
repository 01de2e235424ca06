"""The habits of a model's authors. They are counted only when asked for, or when it is saved."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.attribution.candidates import cap_within
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.snippet import Sample
from gitblame_attrib.storage.archive import Archive, require

if TYPE_CHECKING:
    from gitblame_attrib.features.habits.rates import Rates

_BUDGET, _FEWEST, _MOST = 1_500, 8, 60
"""Samples that are counted: in all, and the limits for each author."""


@dataclass(frozen=True)
class HabitCounts:
    samples: Sequence[Sample] = field(default=(), repr=False)
    """Author by author in the model's order, oldest first."""
    names: Sequence[str] = field(default=(), repr=False)
    stored: tuple[list[str], NDArray[np.float32]] | None = field(default=None, repr=False)

    @cached_property
    def _votes(self) -> NDArray[np.float32]:
        from gitblame_attrib.features.habits.rates import count_votes, in_table_order

        if self.stored:
            return in_table_order(*self.stored)
        work = [list(own) for _, own in groupby(self.samples, lambda sample: sample.author)]
        masker, each = Masker(self.names), cap_within(_BUDGET, work, _MOST, _FEWEST)
        return np.array([count_votes(own[-each:], masker) for own in work])

    def of(self, author: int) -> Rates:
        from gitblame_attrib.features.habits.rates import Rates

        return Rates(self._votes[author])

    def without(self, *authors: int) -> Rates:
        from gitblame_attrib.features.habits.rates import Rates

        left_out = [author for author in authors if author >= 0]
        return Rates(np.delete(self._votes, left_out, axis=0).sum(axis=0))

    def arrays(self) -> dict[str, NDArray[Any]]:
        from gitblame_attrib.features.habits.table import KEYS

        keys = np.frombuffer("\n".join(KEYS).encode(), np.uint8)
        return {"habits/keys": keys, "habits/votes": self._votes}

    @classmethod
    def load(cls, archive: Archive, authors: int) -> HabitCounts:
        keys = archive.array("habits/keys", np.uint8, None).tobytes().decode().split("\n")
        votes = archive.array("habits/votes", np.float32, authors, len(keys))
        require((votes >= 0).all())
        return cls(stored=(keys, votes))
