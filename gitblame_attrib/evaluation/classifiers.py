"""Which classifier an evaluation uses. Light enough for the command line's help to import."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from gitblame_attrib.errors import InputError
from gitblame_attrib.evaluation.trees import TREE_MODELS

DEFAULT = "default"
LSTM, ONE_WAY_LSTM = LSTMS = ("lstm", "lstm-one-way")
CLASSIFIERS = (DEFAULT, *TREE_MODELS, *LSTMS)


@dataclass(frozen=True)
class ComparedClassifier:
    name: str
    estimator: Any = None
    """The caller's own scikit-learn classifier."""
    reads_text: bool = False
    """Whether that starts with a vectorizer, and so takes text in place of the measures."""


def choose_classifier(asked: object, *, explain: bool, run: bool) -> ComparedClassifier:
    """The classifier to use, if it suits the other options and what it needs is installed."""
    if asked is None:
        asked = "forest" if explain or run else DEFAULT
    chosen = _named(asked) if isinstance(asked, str) else _of_estimator(asked)
    remedy = f"use --classifier {' or '.join(TREE_MODELS)}"
    if explain and chosen.name not in TREE_MODELS:
        raise InputError(f"--explain is for the tree models; {remedy}.")
    if run and (chosen.name in (DEFAULT, *LSTMS) or chosen.reads_text):
        raise InputError(
            f"--run adds measures, which the classifier {chosen.name} does not read; {remedy}."
        )
    for extra, package, needed in (
        ("xgboost", "xgboost", chosen.name == "xgboost"),
        ("lstm", "torch", chosen.name in LSTMS),
        ("shap", "shap", explain),
    ):
        if needed and not find_spec(package):
            raise InputError(
                f"This needs the extra `{extra}`, which is not installed;"
                f" run `pip install {package}`."
            )
    return chosen


def _named(name: str) -> ComparedClassifier:
    if name.lower() not in CLASSIFIERS:
        raise InputError(f"There is no classifier {name!r}; use one of {', '.join(CLASSIFIERS)}.")
    return ComparedClassifier(name.lower())


def _of_estimator(estimator: Any) -> ComparedClassifier:
    from sklearn.base import is_classifier
    from sklearn.utils import get_tags

    if isinstance(estimator, type):
        raise InputError(f"The classifier is a class; pass an instance, {estimator.__name__}().")
    name = type(estimator).__name__
    if not hasattr(estimator, "__sklearn_tags__") or not is_classifier(estimator):
        raise InputError(
            f"A {name} is no scikit-learn classifier; pass one, or one of {', '.join(CLASSIFIERS)}."
        )
    tags = get_tags(_first_step(estimator)).input_tags
    return ComparedClassifier(name, estimator, reads_text=tags.string and not tags.two_d_array)


def _first_step(estimator: Any) -> Any:
    """What gets the input, inside pipelines, unions and wrappers such as a grid search."""
    if steps := getattr(estimator, "steps", None) or getattr(estimator, "transformer_list", None):
        inner = steps[0][1]
    else:
        inner = getattr(estimator, "estimator", None)
    return _first_step(inner) if hasattr(inner, "__sklearn_tags__") else estimator
