"""Turns a pair's statistics into a likelihood ratio: a conditional logistic model.

The outcomes of a trial are its candidates and "nobody", at even odds, so that any prior can be
applied afterwards. The fit starts from default coefficients, and leaves them as far as the user's
own trials call for. It is cross-fitted by person: nobody's account is scored by coefficients that
saw that person's trials.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.activity import STATISTICS as ACTIVITY
from gitblame_attrib.model.arrays import Floats, Indices, Reals
from gitblame_attrib.model.cohort import Statistics
from gitblame_attrib.model.predictors import predictors
from gitblame_attrib.model.trials import Trials
from gitblame_attrib.model.validation import Validation
from gitblame_attrib.storage.archive import Archive

FOLDS = 3
MIN_PEOPLE = 8
"""With fewer authors in the trials, the default coefficients serve as they are."""
DEFAULTS_FILE = "default_coefficients.json"
_ADJUSTED = ("z", "questioned", "known")
_PENALTY = 3.0
"""On the distance from the defaults, in units of each predictor's size."""
_MISLABELLED = 0.02
"""The share of strangers who are taken to have a second account among the candidates after all."""


def setting_name(channels: Sequence[str], *, away: bool) -> str:
    """Each kind of question has coefficients of its own."""
    return f"{' and '.join(channels)}, {'another' if away else 'the same'} repository"


@dataclass(frozen=True)
class Calibrator:
    channels: tuple[str, ...]
    names: tuple[str, ...]
    """Of the predictors."""
    coefficients: Reals
    """One row without each fold, and a last one from all."""
    validation: Validation | None = None
    """How it did on held-out trials. None where it has the default coefficients."""

    @classmethod
    def default(cls, channels: tuple[str, ...], *, away: bool) -> "Calibrator":
        named = _defaults()[setting_name(channels, away=away)]
        return cls(channels, tuple(named), np.tile(list(named.values()), (FOLDS + 1, 1)))

    def fitted(self, trials: Trials) -> "Calibrator":
        """With coefficients that give way to the trials, where there are enough."""
        trials = trials.having(self.channels)
        if trials.people < MIN_PEOPLE or not trials.stranger.any():
            return self
        # A few adjustments are fitted, and not each coefficient, so that few trials are enough.
        table, fold = self._table(trials.statistics), trials.person % FOLDS
        defaults, directions = self.coefficients[-1], self._adjustments()
        fixed, free = table @ defaults, table @ directions.T
        rows = defaults + [
            fit_coefficients(free[kept], trials[kept], _PENALTY, fixed[kept]) @ directions
            for kept in (fold != n for n in range(FOLDS + 1))
        ]
        held_out = np.einsum("tcp,tp->tc", table, rows[fold])
        return Calibrator(self.channels, self.names, rows, Validation.of(trials, held_out))

    def _adjustments(self) -> Reals:
        """Changes of the coefficients: the strength of each channel, and a few single terms."""
        groups = [[name for name in self.names if name.startswith(f"{c}:")] for c in self.channels]
        scaled = [
            np.isin(self.names, group) * self.coefficients[-1] for group in (*groups, ACTIVITY)
        ]
        single = ["intercept", *(f"{c}: {term}" for c in self.channels for term in _ADJUSTED)]
        return np.array([*scaled, *(np.equal(self.names, name) for name in single)], float)

    def log_ratios(self, statistics: Statistics, authors: Indices) -> tuple[Floats, Floats]:
        """From style and from activity, by row and candidate. `authors` has each row's own."""
        rows = self.coefficients[np.where(authors < 0, FOLDS, authors % FOLDS)].astype(np.float32)
        found = predictors(statistics, self.channels)
        style, activity = np.zeros((2, *statistics["cohort"].shape), np.float32)
        for name, weights in zip(self.names, rows.T, strict=True):
            total = activity if name in ACTIVITY else style
            total += found[name] * weights[:, None]
        return style, activity

    def _table(self, statistics: Statistics) -> Floats:
        found = predictors(statistics, self.channels)
        return np.stack([found[name] for name in self.names], axis=-1)

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        """Nothing for the defaults, so that a saved model gains when they improve."""
        if not self.validation:
            return {}
        named = zip(self.names, self.coefficients.T, strict=True)
        return {f"{prefix}/{name}": each for name, each in named} | self.validation.arrays(prefix)

    def loaded(self, archive: Archive, prefix: str) -> "Calibrator":
        if f"{prefix}/intercept" not in archive:
            return self
        columns = [archive.array(f"{prefix}/{name}", np.float64, FOLDS + 1) for name in self.names]
        validation = Validation.load(archive, prefix)
        return Calibrator(self.channels, self.names, np.transpose(columns), validation)


def fit_coefficients(
    table: Floats | Reals, trials: Trials, penalty: float, fixed: Reals | float = 0
) -> Reals:
    """The likeliest coefficients for log ratios of `fixed + table @ coefficients`."""
    from scipy.optimize import minimize
    from scipy.special import softmax

    stranger, weights = trials.stranger, trials.weights
    scale = np.sqrt(np.mean(table[trials.chances > 0] ** 2, axis=0)).clip(0.1)
    # "Nobody" is one more outcome, whose predictors are zero.
    scaled = np.pad(table / scale, ((0, 0), (0, 1), (0, 0))).astype(float)
    flat = scaled.reshape(-1, len(scale))
    with np.errstate(divide="ignore"):
        offsets = np.c_[np.log(trials.chances) + fixed, np.zeros(len(trials))]
    fits_label = np.zeros(offsets.shape)
    fits_label[~stranger, 0], fits_label[stranger], fits_label[stranger, -1] = 1, _MISLABELLED, 1

    def outcomes(change: Reals) -> Reals:
        return np.asarray(softmax(offsets + (flat @ change).reshape(offsets.shape), axis=1))

    def loss(change: Reals) -> tuple[float, Reals]:
        stated = outcomes(change)
        labelled = stated * fits_label + 1e-300 * (fits_label > 0)
        likelihood = labelled.sum(axis=1, keepdims=True)
        slope = ((stated - labelled / likelihood) * weights[:, None]).ravel() @ flat
        value = penalty * change @ change / 2 - weights @ np.log(likelihood[:, 0])
        return value, slope + penalty * change

    def curvature(change: Reals) -> Reals:
        stated = outcomes(change)
        means = np.einsum("tc,tcp->tp", stated, scaled)
        squares = (flat.T * (stated * weights[:, None]).ravel()) @ flat
        return np.asarray(squares - (means.T * weights) @ means + penalty * np.eye(len(scale)))

    found = minimize(
        loss, np.zeros(len(scale)), jac=True, hess=curvature, method="trust-exact", tol=0.05
    )
    return np.asarray(found.x / scale)


@cache
def _defaults() -> dict[str, dict[str, float]]:
    text = (files(__package__) / DEFAULTS_FILE).read_text(encoding="utf-8")
    return dict(json.loads(text)["coefficients"])
