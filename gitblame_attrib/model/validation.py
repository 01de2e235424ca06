"""How the calibration did on held-out trials: the source of each error rate that users see."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.arrays import Mask, Reals
from gitblame_attrib.model.priors import ratios_of
from gitblame_attrib.storage.archive import Archive, require

if TYPE_CHECKING:
    from gitblame_attrib.model.trials import Trials

_TYPES = {"stranger": np.bool_, "right": np.bool_, "person": np.int64, "samples": np.int64}


@dataclass(frozen=True)
class Validation:
    """One entry for each trial."""

    best: Reals
    """The highest likelihood ratio of any candidate."""
    best_share: Reals
    """That ratio divided by the number of candidates."""
    mean: Reals
    """The candidates' mean ratio."""
    own: Reals
    """The true author's ratio. It means nothing for a stranger."""
    weights: Reals
    stranger: Mask
    right: Mask
    """Whether the best candidate is the author."""
    person: NDArray[np.int64]
    samples: NDArray[np.int64]

    @classmethod
    def of(cls, trials: "Trials", log_ratios: Reals) -> "Validation":
        ratios = ratios_of(log_ratios) * (trials.shares > 0)
        best = ratios.argmax(axis=1)
        rows, parts = np.arange(len(trials)), ratios * trials.shares
        return cls(
            ratios[rows, best],
            parts[rows, best],
            parts.sum(axis=1),
            ratios[:, 0],
            trials.weights,
            trials.stranger,
            (best == 0) & ~trials.stranger,
            trials.person.astype(np.int64),
            trials.samples.astype(np.int64),
        )

    @property
    def people(self) -> int:
        return len(np.unique(self.person))

    def stated(self, prior: float) -> tuple[Reals, Reals]:
        """Each best candidate's probability, and weights that make strangers as common as said."""
        probabilities = prior * self.best_share / (prior * self.mean + 1 - prior)
        return probabilities, self.weights * np.where(self.stranger, 1 - prior, prior)

    def recognized(self, person: int) -> float | None:
        """The share of a person's held-out accounts for which they were the best candidate."""
        own = (self.person == person) & ~self.stranger
        return round(float(self.right[own].mean()), 4) if own.any() else None

    def strangers_as_high(self, ratio: float) -> float:
        """The share of strangers whose best candidate had at least this likelihood ratio."""
        return float((self.best[self.stranger] >= ratio).mean())

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}/trials/{name}": values for name, values in vars(self).items()}

    @classmethod
    def load(cls, archive: Archive, prefix: str) -> "Validation":
        found = {
            f.name: archive.array(f"{prefix}/trials/{f.name}", _TYPES.get(f.name, np.float64), None)
            for f in fields(cls)
        }
        require(len(set(map(len, found.values()))) == 1 and found["stranger"].any())
        require(all(values.min() >= 0 for values in found.values()))
        return cls(**found)
