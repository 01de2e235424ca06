"""Cosines between documents: common features are multiplied as dense matrices, rare ones sparse."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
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
_TERMS_AT_ONCE = 500_000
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
        return _sparse_product(left.tocsr(), right)

    rare = np.flatnonzero(~frequent)
    shares = np.cumsum(index.frequency[columns[rare]]) // max(_TERMS_AT_ONCE, result.size)
    rare_parts = np.split(rare, np.flatnonzero(np.diff(shares)) + 1)
    parts = [*filter(len, rare_parts), *_parts(np.flatnonzero(frequent))]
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
    return np.ascontiguousarray(_sparse_product(by_document[rows], by_feature)[:, : rows.stop])


def _sparse_product(left: Any, right: Any) -> Floats:
    """Of two CSR arrays. SciPy's takes twice as long, as it makes a sparse result first.

    Here each row lists all its terms, and `toarray` sums those that are in one column.
    """
    from scipy import sparse

    result = np.zeros((left.shape[0], right.shape[1]), np.float32)
    counts = np.diff(right.indptr)[left.indices]
    terms_before = np.append(0, np.cumsum(counts))[left.indptr]
    starts = np.unique(terms_before[:-1] // _TERMS_AT_ONCE, return_index=True)[1]
    for start, stop in pairwise([*starts.tolist(), len(result)]):
        own = slice(left.indptr[start], left.indptr[stop])
        terms, rows = right[left.indices[own]], result[start:stop]
        terms.data *= np.repeat(left.data[own], counts[own])
        bounds = (terms_before[start : stop + 1] - terms_before[start]).astype(terms.indices.dtype)
        sparse.csr_array((terms.data, terms.indices, bounds), shape=rows.shape).toarray(out=rows)
    return result


def _add_dense_product(by_feature: Floats, band: Floats) -> None:
    band += by_feature[:, span_of(band)].T @ by_feature[:, : band.shape[1]]


def _parts(columns: Indices) -> Iterator[Indices]:
    return (columns[part] for part in spans(len(columns), _AT_ONCE))
