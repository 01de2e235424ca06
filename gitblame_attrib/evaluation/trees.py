"""The tree models to compare with. Each has one class for each author."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

_TREES, _ROUNDS = 300, 60


@dataclass(frozen=True)
class TreeModel:
    make: Callable[[int], Any]
    """An estimator for this many jobs."""
    columns: int
    """How many it is given, chosen by information gain."""
    bytes_per_pair: int
    """Its memory for each pair of a training sample and an author."""


def _forest(jobs: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(_TREES, n_jobs=jobs, random_state=0)


def _boosting(_jobs: int) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        max_iter=_ROUNDS,
        learning_rate=0.2,
        max_depth=3,
        min_samples_leaf=2,
        l2_regularization=1,  # or a class of a few samples takes steps without bound
        max_features=0.1,
        max_bins=16,
        early_stopping=False,
        random_state=0,
    )


def _xgboost(jobs: int) -> Any:
    from xgboost import XGBClassifier

    return XGBClassifier(
        n_estimators=_ROUNDS,
        learning_rate=0.2,
        max_depth=3,
        min_child_weight=0.05,
        colsample_bytree=0.1,
        max_bin=16,
        n_jobs=jobs,
        random_state=0,
    )


TREE_MODELS = {
    # A full tree has up to 1.26 nodes for each sample, and each node has a double for each author.
    "forest": TreeModel(_forest, 1_500, _TREES * 10),
    "boosting": TreeModel(_boosting, 500, 40),
    "xgboost": TreeModel(_xgboost, 500, 40),
}
