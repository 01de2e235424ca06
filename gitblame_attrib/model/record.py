"""How a judge did in rehearsal: the source of every curve and error rate that users see."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.calibration import NOBODY, OTHER, Reals, softmax, with_prior
from gitblame_attrib.storage.archive import Archive, require

_IMPOSSIBLE = -1e4


@dataclass(frozen=True)
class Record:
    """One entry for each rehearsal account."""

    log_odds: Reals
    truth: NDArray[np.int64]
    person: NDArray[np.int64]
    sizes: NDArray[np.int64]
    weights: Reals

    @cached_property
    def stranger(self) -> NDArray[np.bool_]:
        return np.asarray(self.truth == NOBODY)

    @cached_property
    def right(self) -> NDArray[np.bool_]:
        """Whether the best candidate is the author."""
        return np.asarray(self.log_odds[:, :OTHER].argmax(axis=1) == self.truth)

    def stated(self, prior: float) -> tuple[Reals, Reals]:
        """Each best candidate's probability, and weights that make strangers as common as said."""
        weights = self.weights * np.where(self.stranger, 1 - prior, prior)
        return with_prior(self.log_odds, prior)[:, :OTHER].max(axis=1), weights

    def recognized(self, person: int) -> float | None:
        """The share of a person's rehearsal accounts for which they were the best candidate."""
        own = (self.person == person) & ~self.stranger
        return round(float(self.right[own].mean()), 4) if own.any() else None

    def strangers_as_high(self, log_odds: Reals) -> float:
        """The share of strangers whose best candidate was as likely as this account's."""
        return float((self._strangers_best >= softmax(log_odds)[:OTHER].max()).mean())

    @cached_property
    def _strangers_best(self) -> Reals:
        return np.asarray(softmax(self.log_odds[self.stranger])[:, :OTHER].max(axis=1))

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        arrays = {f"{prefix}/{field.name}": getattr(self, field.name) for field in fields(self)}
        return arrays | {f"{prefix}/log_odds": np.maximum(self.log_odds, _IMPOSSIBLE)}

    @classmethod
    def load(cls, archive: Archive, prefix: str) -> "Record":
        log_odds = archive.array(f"{prefix}/log_odds", np.float64, None, NOBODY + 1)
        truth, person, sizes = (
            archive.array(f"{prefix}/{name}", np.int64, len(log_odds))
            for name in ("truth", "person", "sizes")
        )
        weights = archive.array(f"{prefix}/weights", np.float64, len(log_odds))
        require(sizes.min() > 0 and weights.min() > 0 and truth.max() == NOBODY)
        return cls(log_odds, truth, person, sizes, weights)
