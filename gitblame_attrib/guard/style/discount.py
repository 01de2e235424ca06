"""The part of a score that a project's own ways explain, and which is thus no sign of me."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.guard.style.scorer import Weights
from gitblame_attrib.storage.archive import Archive, require


@dataclass(frozen=True)
class Discount:
    """Linear models of one channel."""

    keys: NDArray[np.uint32]
    rarity: NDArray[np.float32]
    weights: NDArray[np.float32]
    """A row learned without each person of the project's crowd, then one learned from all."""

    @classmethod
    def none(cls, people: int) -> "Discount":
        weights = np.empty((people + 1, 0), np.float32)
        return cls(np.empty(0, np.uint32), weights[0], weights)

    def without(self, people: Sequence[int]) -> Weights:
        """Exact for one person. For an author who passes as several, their effects are added."""
        whole = self.weights[-1]
        weights = whole + (self.weights[list(people)] - whole).sum(axis=0)
        return Weights(self.keys, np.pad(self.rarity, (0, 1)), np.pad(weights, (0, 1)))

    def arrays(self, channel: str) -> dict[str, NDArray[np.generic]]:
        return {f"{channel}-{name}": array for name, array in vars(self).items()}

    @classmethod
    def read(cls, archive: Archive, channel: str, people: int) -> "Discount":
        keys = archive.array(f"{channel}-keys", np.uint32, None)
        require((keys[1:] > keys[:-1]).all())
        rarity = archive.array(f"{channel}-rarity", np.float32, len(keys))
        weights = archive.array(f"{channel}-weights", np.float32, people + 1, len(keys))
        return cls(keys, rarity, weights)
