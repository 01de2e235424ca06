"""An account's ballot: what the experts say of each of its samples and each likely candidate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.space import Floats, Indices

SHORTLIST = 8
_ENOUGH_EVIDENCE = 20
"""An author with more known samples than this is no likelier to have a second account."""


@dataclass(frozen=True)
class Scores:
    """The experts' word on some samples."""

    values: Floats
    """By sample, channel, expert and author."""
    sizes: Floats
    """The number of features, by sample and channel."""

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, samples: Indices | slice) -> "Scores":
        return Scores(self.values[samples], self.sizes[samples])

    def channels(self, channels: Sequence[int]) -> "Scores":
        """The scores in these channels, of the samples that have any."""
        if len(channels) == self.sizes.shape[1] and self.sizes.any(axis=1).all():
            return self
        sizes = self.sizes[:, channels]
        kept = sizes.any(axis=1)
        return Scores(self.values[kept][:, channels], sizes[kept])

    @property
    def joint(self) -> Floats:
        """Ridge's score over all channels, by sample and author."""
        return np.asarray(self.values[:, :, 0].sum(axis=1))


@dataclass(frozen=True)
class Ballot:
    candidates: Indices
    """The shortlist, best first by the experts alone."""
    pairs: Floats
    """What the forest sees, by sample, candidate and feature."""
    others: int
    """How many candidates are not on the shortlist."""
    summary: Floats
    """What the experts say of the whole account, by candidate and feature."""

    @classmethod
    def of(cls, scores: Scores, evidence: NDArray[np.intp]) -> "Ballot":
        """`evidence` counts each author's known samples. An author with none is no candidate."""
        allowed = np.flatnonzero(evidence)
        values = scores.values.take(allowed, axis=3)
        ridge = values[:, :, 0]
        ridge = np.concatenate([ridge, ridge.sum(axis=1, keepdims=True)], axis=1)
        cosine = values[:, :, 1] - values[:, :, 1].mean(axis=2, keepdims=True)
        whole = ridge.mean(axis=0)
        best = np.argsort(-whole[-1], kind="stable")[:SHORTLIST]
        samples, channels = scores.sizes.shape
        known = np.log(np.minimum(evidence[allowed[best]], _ENOUGH_EVIDENCE))
        standing = _standing(ridge, best)
        columns = (
            ridge[:, -1:, best],
            standing,
            lead(ridge, best),
            cosine[:, :, best],
            np.broadcast_to(np.log1p(scores.sizes)[:, :, None], (samples, channels, len(best))),
            np.broadcast_to(known, (samples, 1, len(best))),
        )
        pairs = np.concatenate(columns, axis=1, dtype=np.float32).transpose(0, 2, 1)
        summary = (
            whole[:-1, best],
            _standing(whole, best),
            np.tanh(standing / 3).mean(axis=0),  # so that no one commit decides
            lead(whole[-1:], best),
            cosine[:, :, best].mean(axis=0),
            [known],
        )
        others = len(allowed) - len(best)
        return cls(allowed[best], pairs, others, np.concatenate(summary, dtype=np.float32).T)

    @property
    def joint(self) -> Floats:
        """Ridge's score over all channels, by sample and candidate."""
        return self.pairs[:, :, 0]


def pair_features(channels: int) -> int:
    return 4 * channels + 4


def summary_features(channels: int) -> int:
    return 4 * channels + 4


def _standing(values: Floats, chosen: Indices) -> Floats:
    """The chosen values on the last axis, in units of the spread of all."""
    spread = np.sqrt(np.square(values).mean(axis=-1, keepdims=True))
    return np.asarray(values[..., chosen] / (spread + 1e-6))


def lead(values: Floats, chosen: Indices | slice) -> Floats:
    """How far each chosen value on the last axis is above the best of the others, or of zero."""
    if values.shape[-1] == 1:
        return values[..., chosen]
    top = np.partition(values, -2, axis=-1)[..., -2:]
    own = values[..., chosen]
    return own - np.where(own == top[..., 1:], top[..., :1], top[..., 1:])
