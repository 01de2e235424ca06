"""Blocked Cholesky inversion. A symmetric matrix is kept as bands of rows that end at the diagonal.

SciPy's LAPACK holds the GIL, and its last digits depend on its number of threads. NumPy's products
of fixed tiles run side by side and give the same digits on any number of cores.
"""

from collections.abc import Sequence

import numpy as np

from gitblame_attrib.model.arrays import Floats
from gitblame_attrib.workers import Workers

BAND = 256


def spans(size: int, step: int = BAND) -> list[slice]:
    """The rows of each band."""
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def span_of(band: Floats) -> slice:
    return slice(band.shape[1] - len(band), band.shape[1])


def whiten(band: Floats, earlier: Sequence[Floats], workers: Workers) -> None:
    """Turn a band of A into that of W, the inverse of its Cholesky factor, from W's earlier bands.

    The inverse of A is then the sum of each band's transpose times itself. More rows of A leave
    the earlier bands as they are.
    """
    corner = band[:, span_of(band)]

    def of_factor(white: Floats) -> tuple[Floats, Floats]:
        tile = band[:, : white.shape[1]] @ white.T
        return tile, tile @ tile.T

    tiles = workers.map(of_factor, earlier[::-1])[::-1]
    left = corner - sum(square for _, square in tiles)
    corner[:] = np.linalg.inv(np.linalg.cholesky(left))

    def finish(number: int) -> None:
        columns = span_of(earlier[number])
        later = zip(tiles[number:], earlier[number:], strict=True)
        band[:, columns] = -corner @ sum(tile @ white[:, columns] for (tile, _), white in later)

    workers.map(finish, range(len(earlier)))
