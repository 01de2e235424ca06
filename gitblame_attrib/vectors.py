"""What features give to models: for each document, the set of its features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

HASH_BITS = 27
BLOCKS = 1 << (32 - HASH_BITS)


@dataclass(frozen=True, slots=True)
class Vectors:
    """Binary sparse rows. Row i has the sorted keys `keys[starts[i]:starts[i + 1]]`.

    The top bits of a key are its block, a family of features that is normalized on its own.
    """

    starts: NDArray[np.int64]
    keys: NDArray[np.uint32]

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    @property
    def rows(self) -> NDArray[np.int32]:
        """The row of each key."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    def row(self, index: int) -> NDArray[np.uint32]:
        return self.keys[self.starts[index] : self.starts[index + 1]]

    def take(self, indices: Sequence[int] | NDArray[np.intp]) -> "Vectors":
        return Vectors.of_rows([self.row(index) for index in indices])

    @classmethod
    def of_rows(cls, rows: Sequence[NDArray[np.uint32]]) -> "Vectors":
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int64)
        return cls(starts, np.concatenate([np.empty(0, np.uint32), *rows]))


def block_of(keys: NDArray[np.uint32]) -> NDArray[np.uint32]:
    return keys >> np.uint32(HASH_BITS)


def sorted_pairs(high: NDArray[np.integer], low: NDArray[np.integer]) -> NDArray[np.uint64]:
    """Pairs of 32-bit numbers, each as the halves of one number."""
    pairs = np.empty(len(high), "<u8")
    high_half, low_half = halves(pairs)
    high_half[:], low_half[:] = high, low
    pairs.sort()
    return pairs


def halves(pairs: NDArray[np.uint64]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Views of the high ones and of the low ones."""
    both = pairs.view("<u4")
    return both[1::2], both[::2]
