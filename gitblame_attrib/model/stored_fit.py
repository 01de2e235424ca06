"""A cohort's fit in a file, so that one machine can fit it and another can calibrate on it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.arrays import Indices
from gitblame_attrib.model.cohort import Cohort
from gitblame_attrib.model.cohort_fit import CohortFit
from gitblame_attrib.model.holdout import KnownSamples
from gitblame_attrib.model.on_demand import OnDemand
from gitblame_attrib.model.ridge.exact import ExactFit
from gitblame_attrib.model.ridge.scorer import RidgeFit
from gitblame_attrib.model.ridge.summary import Summary
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.storage.archive import Opener
from gitblame_attrib.vectors import Vectors, halves, sorted_pairs


@dataclass(frozen=True)
class StoredFit(CohortFit):
    stored: Cohort

    @cached_property
    def cohort(self) -> Cohort:
        return self.stored


def fit_arrays(fit: CohortFit, prefix: str) -> dict[str, NDArray[Any]]:
    """Of a cohort that was solved exactly, with its summaries."""
    arrays = replace(fit.cohort, summaries=list(map(Summary.of, fit.cohort.ridges))).arrays(prefix)
    for channel, each in zip(fit.channels, fit.fits, strict=True):
        arrays |= cast(ExactFit, each).arrays(f"{prefix}/{channel}")
    table = np.array(list(vars(fit.known).values()), float)
    return arrays | {f"{prefix}/known": np.nan_to_num(table), f"{prefix}/unset": np.isnan(table)}


def load_fit(
    opener: Opener, prefix: str, channels: tuple[str, ...], sources: Indices, numbers: Indices
) -> StoredFit:
    """`sources` and `numbers` have the classifier's numbers for the file's, in rising order."""
    with opener() as archive:
        cohort = Cohort.load(archive, prefix, channels, len(sources), opener)
        table = archive.array(f"{prefix}/known", float, 4, None)
        unset = archive.array(f"{prefix}/unset", bool, *table.shape)
    authors, homes, times, offsets = np.where(unset, np.nan, table)

    def fits() -> list[RidgeFit]:
        with opener() as archive:
            ridges = zip(channels, cohort.ridges, strict=True)
            return [ExactFit.load(archive, f"{prefix}/{name}", ridge) for name, ridge in ridges]

    return StoredFit(
        KnownSamples(
            numbers[authors.astype(np.intp)], sources[homes.astype(np.intp)], times, offsets
        ),
        OnDemand(fits, len(channels)),
        channels,
        lambda rows: [_vectors(each.index, rows) for each in cohort.ridges],
        replace(cohort, authors=numbers[cohort.authors], sources=sources[cohort.sources]),
    )


def _vectors(index: TfidfIndex, documents: Indices) -> Vectors:
    """Some of an index's documents, whose numbers rise."""
    places = np.flatnonzero(np.isin(np.arange(len(index)), documents)[index.rows])
    keys = np.repeat(index.keys, np.diff(index.starts))[places]
    rows, keys = halves(sorted_pairs(index.rows[places], keys))
    starts = np.searchsorted(rows, np.append(documents, len(index)))
    return Vectors(starts.astype(np.int64), keys.copy())
