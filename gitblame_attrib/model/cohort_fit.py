"""A cohort whose training is still in memory, so that any of its samples can be held out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gitblame_attrib.model.arrays import Indices
from gitblame_attrib.model.cohort import Cohort, filled_samples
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
        sources, places = np.unique(self.known.sources, return_inverse=True)
        counts = [np.bincount(places[own], minlength=len(sources)) for own in self.rows]
        ridges = [fit.ridge for fit in self.fits]
        return Cohort(
            self.channels,
            ridges,
            self.firsts.authors,
            sources,
            np.transpose(counts),
            filled_samples(ridges),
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
        return pooled_scores(other, self.samples, self.vectors, groups, workers)


def pooled_scores(
    cohort: Cohort,
    samples: Work,
    vectors: Callable[[Indices], Sequence[Vectors]],
    groups: Sequence[Indices],
    workers: Workers,
) -> Work:
    """A row for each group of samples that the cohort has not learned."""
    used = np.unique(np.concatenate(groups))
    members = membership([np.searchsorted(used, each) for each in groups], len(used))
    scores = [
        scorer.predict(each, workers, averaging(members, each.sizes.astype(np.float32)))
        for scorer, each in zip(cohort.scorers, vectors(used), strict=True)
    ]
    return replace(samples.pooled(groups), scores=np.stack(scores, axis=1))
