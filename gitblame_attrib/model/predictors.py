"""The predictors of the calibration: a pair's log likelihood ratio is their weighted sum."""

from collections.abc import Sequence

import numpy as np

from gitblame_attrib.model import activity
from gitblame_attrib.model.arrays import Floats, Statistics
from gitblame_attrib.model.ridge.formulas import BALANCE

_MOST_QUESTIONED, _MOST_KNOWN = 24, 60
"""More samples than validation has on a side get no credit."""
LARGE_COHORT = 100
_USUAL_FEATURES = 600
_SATURATION = 8
"""Beyond this, a z-score adds less and less: it is as often a shared topic as a shared author."""


def predictors(statistics: Statistics, channels: Sequence[str]) -> dict[str, Floats]:
    """Those of style in the text channels, then those of activity.

    "questioned" and "known" are the logs of the two sides' numbers of samples, and "length" that of
    a questioned sample's size. "few" grows from 0 as the cohort shrinks. A z-score among a few
    authors is coarse, so there the raw margin counts too.
    """
    few = np.log(LARGE_COHORT / statistics["cohort"].clip(2, LARGE_COHORT)) / 3
    found = {"intercept": np.ones_like(few), "few": few}
    for channel in channels:
        score, margin, asked, size, learned = (
            statistics[f"{channel} {name}"]
            for name in ("z", "margin", "questioned", "size", "known")
        )
        z = _SATURATION * np.arcsinh(score / _SATURATION)
        questioned = np.log(asked.clip(1, _MOST_QUESTIONED))
        known = np.log(learned.clip(1, _MOST_KNOWN))
        length = np.log(np.where(asked > 0, size / asked.clip(1) / _USUAL_FEATURES, 1)).clip(-2, 2)
        terms = {
            "z": z,
            "z * questioned": z * questioned,
            "z * known": z * known,
            "z * length": z * length,
            "z * few": z * few,
            "margin * few": 5 * margin * learned**BALANCE * few,
            "questioned": questioned,
            "known": known,
            "length": length,
            "questioned * known": questioned * known,
            "questioned * few": questioned * few,
            "known * few": known * few,
        }
        found |= {f"{channel}: {name}": values for name, values in terms.items()}
    return found | {name: statistics[name] for name in activity.STATISTICS}
