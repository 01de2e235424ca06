"""Turns a pair's statistics into a likelihood ratio: a conditional logistic model.

The outcomes of a trial are its candidates and "nobody", at even odds, so that any prior can be
applied afterwards. The fit starts from default coefficients, and leaves them as far as the user's
own trials call for. It is cross-fitted by person: nobody's account is scored by coefficients that
saw that person's trials.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.activity import STATISTICS as ACTIVITY
from gitblame_attrib.model.arrays import Floats, Indices, Reals, Statistics
from gitblame_attrib.model.predictors import predictors
from gitblame_attrib.model.validation import Validation
from gitblame_attrib.storage.archive import Archive

if TYPE_CHECKING:  # it needs SciPy, and default coefficients must serve without
    from gitblame_attrib.model.trials import Trials

FOLDS = 3
MIN_PEOPLE = 5
"""With fewer authors in the trials, the default coefficients serve as they are."""
_PEOPLE_TO_CHECK = 10
"""With fewer than this they do too, unless the trials clearly call for others."""
DEFAULTS_FILE = "default_coefficients.json"
_STEPS = (0, 0.125, 0.25, 0.5, 1)
_MOST_ROUNDS, _FLAT = 100, 0.05
_PENALTY = 0.3
"""On the size of each change, in units of its predictor's."""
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
    def default(cls, channels: tuple[str, ...], *, away: bool) -> Calibrator:
        named = _defaults()[setting_name(channels, away=away)]
        return cls(channels, tuple(named), np.tile(list(named.values()), (FOLDS + 1, 1)))

    def fitted(self, trials: Trials, only_tested: Sequence[int] = ()) -> Calibrator:
        """With coefficients that give way to the trials, where there are enough.

        The trials of the people who are `only_tested` have no say in them.
        """
        trials = trials.having(self.channels)
        used = ~np.isin(trials.person, only_tested)
        if trials[used].people < MIN_PEOPLE or not trials.stranger[used].any():
            return self
        table, fold = self._table(trials.statistics), trials.person % FOLDS
        defaults = self.coefficients[-1]
        parts = (used & (fold != n) for n in range(FOLDS + 1))
        changes = [self.change_for(trials[part], table[part]) for part in parts]
        before, moved = table @ defaults, np.einsum("tcp,tp->tc", table, np.array(changes)[fold])
        share = _share_of_change(trials[used], before[used], moved[used])
        if trials.people < _PEOPLE_TO_CHECK and share < 0.5:
            return self
        validation = Validation.of(trials, before + share * moved)
        return replace(
            self, coefficients=defaults + share * np.array(changes), validation=validation
        )

    def change_for(self, trials: Trials, table: Floats | None = None) -> Reals:
        """How the trials would change the coefficients. Only a few directions are free."""
        table = self._table(trials.statistics) if table is None else table
        directions, fixed = self._adjustments(), table @ self.coefficients[-1]
        return fit_coefficients(table @ directions.T, trials, _PENALTY, fixed) @ directions

    def _adjustments(self) -> Reals:
        """Changes of the coefficients: the strength of each channel, and the intercept."""
        groups = [[name for name in self.names if name.startswith(f"{c}:")] for c in self.channels]
        scaled = [
            np.isin(self.names, group) * self.coefficients[-1] for group in (*groups, ACTIVITY)
        ]
        return np.array([*scaled, np.equal(self.names, "intercept")], float)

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

    def loaded(self, archive: Archive, prefix: str) -> Calibrator:
        if f"{prefix}/intercept" not in archive:
            return self
        columns = [archive.array(f"{prefix}/{name}", np.float64, FOLDS + 1) for name in self.names]
        validation = Validation.load(archive, prefix)
        return Calibrator(self.channels, self.names, np.transpose(columns), validation)


def fit_coefficients(
    table: Floats | Reals, trials: Trials, penalty: float, fixed: Reals | float = 0
) -> Reals:
    """The likeliest coefficients for log ratios of `fixed + table @ coefficients`."""
    weights = trials.weights
    scale = np.sqrt(np.mean(table[trials.chances > 0] ** 2, axis=0)).clip(0.1)
    scaled = np.asarray(table / scale, float)
    flat = scaled.reshape(-1, len(scale))

    def outcomes(values: Reals) -> tuple[Reals, Reals, Reals]:
        return _outcomes(trials, fixed + (flat @ values).reshape(trials.chances.shape))

    def loss(values: Reals) -> tuple[float, Reals]:
        stated, given_label, likelihood = outcomes(values)
        slope = ((stated - given_label) * weights[:, None]).ravel() @ flat
        misfit = -weights @ np.log(likelihood)
        return float(misfit + penalty * values @ values / 2), slope + penalty * values

    def curvature(values: Reals) -> Reals:
        stated = outcomes(values)[0]
        means = np.einsum("tc,tcp->tp", stated, scaled)
        squares = (flat.T * (stated * weights[:, None]).ravel()) @ flat
        return np.asarray(squares - (means.T * weights) @ means + penalty * np.eye(len(scale)))

    # Newton's method. Importing SciPy's would take longer than all the fits of a report.
    values = np.zeros(len(scale))
    least, slope = loss(values)
    for _ in range(_MOST_ROUNDS):
        if np.linalg.norm(slope) < _FLAT:
            break
        step = np.linalg.solve(curvature(values), slope)
        while (tried := loss(values - step))[0] > least:
            step /= 2
        values, (least, slope) = values - step, tried
    return np.asarray(values / scale)


def _share_of_change(trials: Trials, before: Reals, change: Reals) -> float:
    """How far the defaults give way, from what a change of log ratios gains on held-out trials.

    They rest on thousands of authors. So the gain must stand clear of the noise, which grows with
    the loss and with how much the gain differs between people. That takes a large corpus, or one
    of another kind, such as contest code.
    """
    person = np.unique(trials.person, return_inverse=True)[1]
    losses = [
        np.bincount(person, -trials.weights * np.log(_outcomes(trials, before + step * change)[2]))
        for step in _STEPS
    ]
    best = int(np.sum(losses, axis=1).argmin())
    gains = losses[0] - losses[best]
    noise = 0.6 * losses[best].sum() + 10 * len(gains) * gains.var() + 1
    return float(_STEPS[best] * gains.sum() ** 2 / (gains.sum() ** 2 + noise))


def _outcomes(trials: Trials, log_ratios: Reals) -> tuple[Reals, Reals, Reals]:
    """The candidates' probabilities, the same given each trial's label, and the label's own."""
    with np.errstate(divide="ignore"):
        odds = np.pad(np.log(trials.chances) + log_ratios, ((0, 0), (0, 1)))
    stated = np.exp(odds - odds.max(axis=1, keepdims=True))
    stated /= stated.sum(axis=1, keepdims=True)
    fits_label = np.zeros(stated.shape)  # the last outcome is "nobody"
    fits_label[trials.stranger] = _MISLABELLED
    fits_label[np.arange(len(trials)), -trials.stranger.astype(int)] = 1
    labelled = (stated + 1e-300) * fits_label
    likelihood = labelled.sum(axis=1)
    return stated[:, :-1], labelled[:, :-1] / likelihood[:, None], likelihood


@cache
def _defaults() -> dict[str, dict[str, float]]:
    text = (files(__package__) / DEFAULTS_FILE).read_text(encoding="utf-8")
    return dict(json.loads(text)["coefficients"])
