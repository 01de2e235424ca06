"""A ridge's summary: each author's weights for a few thousand features. It estimates the scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gitblame_attrib.model.arrays import Floats
from gitblame_attrib.model.ridge.scorer import Ridge
from gitblame_attrib.storage.archive import Archive, require
from gitblame_attrib.vectors import BLOCKS, Vectors, block_of
from gitblame_attrib.workers import Workers

FEATURES = 4096
_TRIED = 4 * FEATURES


@dataclass(frozen=True)
class Summary:
    keys: NDArray[np.uint32]
    weights: NDArray[np.float16]
    """By feature and author."""
    block_weights: Floats

    @classmethod
    def of(cls, ridge: Ridge) -> "Summary":
        """Of the most common features, those that move the scores most."""
        index, blocks = ridge.index, block_of(ridge.index.keys)
        idf = index.idf(index.frequency)
        # The block's usual IDF stands for each feature's own in the length of a new document.
        squares, uses = (np.bincount(blocks, index.frequency * each) for each in (idf**2, 1))
        common = np.sort(np.argsort(-index.frequency, kind="stable")[:_TRIED])
        frequency, usual = index.frequency[common], np.sqrt(squares / uses.clip(1))[blocks[common]]
        weights = index.known(common) @ ridge.weights
        weights *= (idf[common] / usual)[:, None]
        kept = np.sort(np.argsort(-frequency * weights.var(axis=1), kind="stable")[:FEATURES])
        return cls(index.keys[common[kept]], weights[kept].astype(np.float16), index.weights)

    def predict(self, vectors: Vectors, workers: Workers, averaging: Any = None) -> Floats:
        """As a ridge's."""
        cells = vectors.rows * BLOCKS + block_of(vectors.keys).astype(np.int32)
        sizes = np.bincount(cells, minlength=len(vectors) * BLOCKS).reshape(-1, BLOCKS)
        shares = self.block_weights * (sizes > 0)
        scales = np.sqrt(shares / (shares.sum(axis=1, keepdims=True) * sizes).clip(1e-9))
        shared = np.flatnonzero(np.isin(vectors.keys, self.keys))
        places = cells[shared] // BLOCKS, np.searchsorted(self.keys, vectors.keys[shared])
        shape = len(vectors), len(self.keys)
        values = sparse.csr_array((scales.ravel()[cells[shared]], places), shape, np.float32)
        values = values if averaging is None else averaging @ values
        return np.asarray(values @ self.weights.astype(np.float32), np.float32)

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}/summary/{name}": values for name, values in vars(self).items()}

    @classmethod
    def load(cls, archive: Archive, prefix: str, authors: int) -> "Summary":
        keys = archive.array(f"{prefix}/summary/keys", np.uint32, None)
        blocks = archive.array(f"{prefix}/summary/block_weights", np.float32, BLOCKS)
        require((keys[1:] > keys[:-1]).all() and (blocks > 0).all())
        weights = archive.array(f"{prefix}/summary/weights", np.float16, len(keys), authors)
        return cls(keys, weights, blocks)
