"""A cohort: the authors whom one ridge per channel learns to tell apart.

Each large repository has its own, so that its topic is no sign of any of its authors.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model import activity
from gitblame_attrib.model.arrays import Floats, Indices, Mask, Statistics
from gitblame_attrib.model.on_demand import OnDemand, Part
from gitblame_attrib.model.ridge.hashed import HashedRidge
from gitblame_attrib.model.ridge.scorer import Ridge
from gitblame_attrib.model.ridge.summary import Summary
from gitblame_attrib.model.work import ANYWHERE, Work
from gitblame_attrib.storage.archive import Archive, Opener, require


@dataclass(frozen=True)
class Cohort:
    channels: tuple[str, ...]
    ridges: Sequence[Ridge]
    authors: Indices
    """The classifier's number for each of the ridges' outputs."""
    sources: Indices
    counts: Indices
    """The known samples, by each of those sources and by author."""
    samples: Floats
    """The known samples that have anything in a channel, by channel and author."""
    activity: Floats
    """The sum of each author's histograms."""
    summaries: Sequence[Summary] = ()
    """For each channel, where the cohort is one of many."""
    is_summarized: bool = False

    def __len__(self) -> int:
        return len(self.authors)

    @property
    def scorers(self) -> Sequence[Ridge | Summary]:
        return self.summaries if self.is_summarized else self.ridges

    def summarized(self) -> "Cohort":
        """The cohort whose scores are only estimated, if it has summaries."""
        return replace(self, is_summarized=True) if self.summaries else self

    def away(self, sources: Indices) -> Mask:
        """By row and author: whether the author is known only from other sources than the row's."""
        at_home = (sources[:, None] == self.sources) @ (self.counts > 0)
        return np.asarray(~at_home & (sources != ANYWHERE)[:, None])

    def statistics(self, work: Work, sources: Indices, rivals: Mask) -> Statistics:
        """By row and author. Only the `rivals` of a row are candidates for it.

        A score is standardized among the rivals who are at home, or among those who are away, since
        all who share the row's topic score higher. "cohort" counts those, and is 0 for no rival.
        """
        away = self.away(sources)
        groups = rivals & away, rivals & ~away
        found: dict[str, Any] = {"cohort": sum(each * _row_sums(each) for each in groups)}
        for number, channel in enumerate(self.channels):
            known, present = self.samples[number], work.samples[:, number, None] > 0
            margins, z_scores = _standardize(
                work.scores[:, number], [each & present & (known > 0) for each in groups]
            )
            found |= {
                f"{channel} z": z_scores,
                f"{channel} margin": margins,
                f"{channel} questioned": work.samples[:, number, None] * (known > 0),
                f"{channel} size": work.sizes[:, number, None] * (known > 0),
                f"{channel} known": known * present,
            }
        found |= activity.compare(work.activity, self.activity, self.activity)
        return {name: values.astype(np.float32, copy=False) for name, values in found.items()}

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        arrays: dict[str, NDArray[Any]] = {
            f"{prefix}/authors": self.authors.astype(np.int64),
            f"{prefix}/sources": self.sources.astype(np.int64),
            f"{prefix}/counts": self.counts.astype(np.int64),
        }
        if self.activity.any():
            arrays[f"{prefix}/activity"] = self.activity
        for channel, ridge in zip(self.channels, self.ridges, strict=True):
            arrays |= ridge.arrays(f"{prefix}/{channel}")
        for channel, summary in zip(self.channels, self.summaries, strict=False):
            arrays |= summary.arrays(f"{prefix}/{channel}") | {f"{prefix}/samples": self.samples}
        return arrays

    @classmethod
    def load(
        cls, archive: Archive, prefix: str, channels: tuple[str, ...], sources: int, later: Opener
    ) -> "Cohort":
        """One that has summaries reads those and its ridges `later`, when they are needed."""
        authors = archive.array(f"{prefix}/authors", np.int64, None)
        homes = archive.array(f"{prefix}/sources", np.int64, None)
        counts = archive.array(f"{prefix}/counts", np.int64, len(homes), len(authors))
        histograms = np.zeros((len(authors), activity.WIDTH), np.float32)
        if f"{prefix}/activity" in archive:
            histograms = archive.array(f"{prefix}/activity", np.float32, *histograms.shape)
        require(counts.min() >= 0 and counts.any(axis=0).all() and histograms.min() >= 0)
        require(homes.min() >= 0 and homes.max() < sources)
        names = [f"{prefix}/{channel}" for channel in channels]

        def on_demand(load: Callable[[Archive, str, int], Part]) -> Sequence[Part]:
            def parts() -> list[Part]:
                with later() as opened:
                    return [load(opened, name, len(authors)) for name in names]

            return OnDemand(parts, len(names))

        if f"{prefix}/samples" not in archive:
            ridges = [_load_ridge(archive, name, len(authors)) for name in names]
            return cls(channels, ridges, authors, homes, counts, filled_samples(ridges), histograms)
        samples = archive.array(f"{prefix}/samples", np.float32, len(channels), len(authors))
        require(samples.min() >= 0)
        known = authors, homes, counts, samples, histograms
        return cls(channels, on_demand(_load_ridge), *known, on_demand(Summary.load))


def filled_samples(ridges: Sequence[Ridge]) -> Floats:
    return np.array([np.bincount(each.labels, each.index.filled) for each in ridges], np.float32)


def _load_ridge(archive: Archive, name: str, authors: int) -> Ridge:
    return (HashedRidge if f"{name}/buckets" in archive else Ridge).load(archive, name, authors)


def _standardize(scores: Floats, groups: Sequence[Mask]) -> tuple[Floats, Floats]:
    """Each score less the mean of its group in the row, and that in standard deviations."""
    margins, z_scores = np.zeros_like(scores), np.zeros_like(scores)
    for group in filter(np.any, groups):
        size = np.maximum(_row_sums(group), 1)
        centred = (scores - _row_sums(scores * group) / size) * group
        margins += centred
        z_scores += centred / (np.sqrt(_row_sums(centred**2) / size) + 1e-6)
    return margins, z_scores


def _row_sums(values: NDArray[Any]) -> Floats:
    return np.asarray(values.sum(axis=1, keepdims=True, dtype=np.float32))
