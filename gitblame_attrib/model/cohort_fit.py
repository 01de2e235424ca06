"""A cohort whose training is still in memory, so that any of its samples can be held out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gitblame_attrib.model.arrays import Indices
from gitblame_attrib.model.cohort import Cohort
from gitblame_attrib.model.holdout import KnownSamples
from gitblame_attrib.model.ridge.scorer import RidgeFit
from gitblame_attrib.model.work import Work, averaging, membership
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers


@dataclass(frozen=True)
class CohortFit:
    """A cohort with what is known of its training while that is still in memory."""

    known: KnownSamples
    fits: Sequence[RidgeFit]
    channels: tuple[str, ...]
    sources: int
    vectors: Callable[[Indices], Sequence[Vectors]]
    """Of some of its samples."""

    @cached_property
    def rows(self) -> list[Indices]:
        """Each author's samples."""
        return self.known.by_author()

    @cached_property
    def samples(self) -> Work:
        """A row for each sample, with no scores."""
        sizes = np.stack([fit.sizes for fit in self.fits], axis=1)
        return Work.of_samples(
            np.empty((*sizes.shape, 0), np.float32), sizes, self.known.histograms()
        )

    @cached_property
    def cohort(self) -> Cohort:
        counts = [np.bincount(self.known.sources[own], minlength=self.sources) for own in self.rows]
        return Cohort(
            self.channels,
            tuple(fit.ridge for fit in self.fits),
            self.firsts.authors,
            np.transpose(counts),
            self.samples.pooled(self.rows).activity,
        )

    @cached_property
    def firsts(self) -> KnownSamples:
        """Each author's first sample, whose source is taken for that of all their work here."""
        return self.known[np.array([own[0] for own in self.rows])]

    def held_out(self, hidden: Indices) -> Work:
        """Some of one author's samples, scored by ridges that were fitted without them."""
        scores = np.stack([fit.held_out(hidden) for fit in self.fits], axis=1)
        return replace(self.samples[hidden], scores=scores)

    @cached_property
    def accounts(self) -> Work:
        """Each author's whole work, held out and pooled."""
        return Work.join([self.held_out(own).pooled() for own in self.rows])

    def scored_by(self, other: Cohort, groups: Sequence[Indices], workers: Workers) -> Work:
        """Groups of these samples, pooled, with the scores of another cohort."""
        used = np.unique(np.concatenate(groups))
        members = membership([np.searchsorted(used, each) for each in groups], len(used))
        scores = [
            ridge.predict(each, workers, averaging(members, each.sizes.astype(np.float32)))
            for ridge, each in zip(other.ridges, self.vectors(used), strict=True)
        ]
        return replace(self.samples.pooled(groups), scores=np.stack(scores, axis=1))
