"""The habits of a model's authors. They are counted only when asked for, or when it is saved."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.attribution.candidates import cap_within
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.model.holdout import evenly
from gitblame_attrib.snippet import Sample
from gitblame_attrib.storage.archive import Archive, require
from gitblame_attrib.workers import Workers, chunks

if TYPE_CHECKING:
    from gitblame_attrib.features.habits.rates import Rates

_BUDGET, _FEWEST, _MOST = 1_500, 8, 60
"""Samples that are counted: in all, and the limits for each author."""
_OTHERS = 64
"""Of more authors, so many stand for everyone else."""
_AUTHORS_AT_ONCE = 16


@dataclass(frozen=True)
class HabitCounts:
    samples: Sequence[Sample] = field(default=(), repr=False)
    """Author by author in the model's order, oldest first."""
    names: Sequence[str] = field(default=(), repr=False)
    stored: tuple[list[str], NDArray[np.float32]] | None = field(default=None, repr=False)
    workers: Workers = field(default=Workers(1), repr=False, compare=False)
    _counted: dict[int, NDArray[np.float32]] = field(default_factory=dict, repr=False)

    @cached_property
    def _work(self) -> list[list[Sample]]:
        work = [list(own) for _, own in groupby(self.samples, lambda sample: sample.author)]
        each = cap_within(_BUDGET, work, _MOST, _FEWEST)
        return [own[-each:] for own in work]

    @cached_property
    def _masker(self) -> Masker:
        return Masker(self.names)

    @property
    def _authors(self) -> range:
        return range(len(self.stored[1] if self.stored else self._work))

    def _votes(self, authors: Sequence[int]) -> NDArray[np.float32]:
        from gitblame_attrib.features.habits.rates import count_votes, in_table_order
        from gitblame_attrib.features.habits.table import KEYS

        if self.stored:
            return in_table_order(self.stored[0], self.stored[1][list(authors)])
        new, work, masker = sorted(set(authors) - self._counted.keys()), self._work, self._masker
        parts = self.workers.in_processes(
            lambda some: [count_votes(work[author], masker) for author in some],
            list(chunks(new, _AUTHORS_AT_ONCE)),
        )
        self._counted.update(zip(new, chain(*parts), strict=True))
        return np.array([self._counted[n] for n in authors], np.float32).reshape(-1, len(KEYS))

    def of(self, author: int) -> Rates:
        from gitblame_attrib.features.habits.rates import Rates

        return Rates(self._votes([author])[0])

    def without(self, *authors: int) -> Rates:
        """The rates of everyone else."""
        from gitblame_attrib.features.habits.rates import Rates

        others = [each for each in evenly(list(self._authors), _OTHERS) if each not in authors]
        return Rates(self._votes(others).sum(axis=0))

    def arrays(self) -> dict[str, NDArray[Any]]:
        from gitblame_attrib.features.habits.table import KEYS

        keys = np.frombuffer("\n".join(KEYS).encode(), np.uint8)
        return {"habits/keys": keys, "habits/votes": self._votes(self._authors)}

    @classmethod
    def load(cls, archive: Archive, authors: int) -> HabitCounts:
        keys = archive.array("habits/keys", np.uint8, None).tobytes().decode().split("\n")
        votes = archive.array("habits/votes", np.float32, authors, len(keys))
        require((votes >= 0).all())
        return cls(stored=(keys, votes))
