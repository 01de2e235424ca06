"""Cosines between documents: common features are multiplied as dense matrices, rare ones sparse."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.arrays import Floats, Indices
from gitblame_attrib.model.ridge.cholesky import BAND, span_of, spans
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.workers import Workers, chunks

_DENSE_SHARE = 1 / 16
"""A feature in more of the documents than this is multiplied faster as a dense column."""
_AT_ONCE = 1024
_NEIGHBOURS = 5
_NARROWINGS = 4
"""So often the sparse factor is cut down to the columns that the remaining bands have."""


def cosines_to(index: TfidfIndex, columns: Indices, new: Any, workers: Workers) -> Floats:
    """Each new document's cosine to each known one. The new ones come from `index.weigh`."""
    result = np.zeros((new.shape[1], len(index)), np.float32)
    frequent = np.diff(new.indptr) * index.frequency[columns] > result.size * _DENSE_SHARE**2
    frequent &= len(result) * _DENSE_SHARE > 1

    def product(part: Indices) -> Floats:
        left, right = new[part].T, index.known(columns[part])
        if frequent[part[0]]:
            return np.asarray(left.toarray() @ right.toarray())
        return np.asarray((left.tocsr() @ right).toarray())

    rare = np.array_split(np.flatnonzero(~frequent), 2)
    parts = [*filter(len, rare), *_parts(np.flatnonzero(frequent))]
    for some in chunks(parts, workers.count):
        for each in workers.map(product, some):
            result += each
    return result


def kernel_bands(index: TfidfIndex, workers: Workers) -> list[Floats]:
    """The lower half of the kernel."""
    frequent = index.frequency > max(len(index) * _DENSE_SHARE, 1)
    rare = index.known(np.flatnonzero(~frequent & (index.frequency > 1)))
    by_document = rare.T.tocsr()
    bands: list[Floats] = []
    for group in chunks(spans(len(index))[::-1], len(index) // (BAND * _NARROWINGS) + 1):
        rare = rare[:, : group[0].stop] if bands else rare
        bands += workers.map(partial(_sparse_band, by_document, rare), group)
    del rare, by_document
    pairs = list(chunks(list(_parts(np.flatnonzero(frequent))), 2))
    for parts in workers.counting(pairs, len(pairs), "Comparing"):
        for dense in workers.map(lambda part: index.known(part).toarray(), parts):
            workers.map(partial(_add_dense_product, dense), bands)
    for band in bands:
        np.fill_diagonal(band[:, span_of(band)], index.filled[span_of(band)])
    return bands[::-1]


def kernel_rows(index: TfidfIndex, documents: Indices, their_keys: NDArray[np.uint32]) -> Floats:
    """The cosines of a few known documents to all."""
    known = index.known(np.searchsorted(index.keys, np.unique(their_keys)))
    return np.ascontiguousarray((known.T @ known[:, documents].toarray()).T)


def nearness(
    index: TfidfIndex, documents: Indices, their_keys: NDArray[np.uint32], owners: Indices
) -> Floats:
    """For a few known documents, the mean cosine to the nearest ones that have another owner."""
    others = kernel_rows(index, documents, their_keys) * (owners[documents, None] != owners)
    return np.asarray(np.sort(others, axis=1)[:, -_NEIGHBOURS:].mean(axis=1))


def _sparse_band(by_document: Any, by_feature: Any, rows: slice) -> Floats:
    return np.ascontiguousarray((by_document[rows] @ by_feature).toarray()[:, : rows.stop])


def _add_dense_product(by_feature: Floats, band: Floats) -> None:
    band += by_feature[:, span_of(band)].T @ by_feature[:, : band.shape[1]]


def _parts(columns: Indices) -> Iterator[Indices]:
    return (columns[part] for part in spans(len(columns), _AT_ONCE))
