"""How each model to compare with reads samples, learns a fold, and scores its test samples."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.feature_extraction import DictVectorizer
from threadpoolctl import threadpool_limits

from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError
from gitblame_attrib.evaluation.classifiers import LSTM, ComparedClassifier
from gitblame_attrib.evaluation.metrics import Importance
from gitblame_attrib.evaluation.selection import information_gain
from gitblame_attrib.evaluation.trees import TREE_MODELS
from gitblame_attrib.features.code import masked
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.measures import measure
from gitblame_attrib.features.runtime.measures import Execution
from gitblame_attrib.features.subtrees import subtrees
from gitblame_attrib.snippet import Sample
from gitblame_attrib.text import to_text

Array = NDArray[Any]
EXPLAINED_SAMPLES = 48
"""Exact SHAP values cost far more than training, so they are taken for this many in all."""


class Scorer(ABC):
    @abstractmethod
    def scores(
        self, training: Sequence[Sample], test: Sequence[Sample], numbers: Mapping[str, int]
    ) -> Array:
        """By test sample and author, from a new model. `numbers` has each author's column."""

    def explanation(self) -> list[Importance]:
        return []


class LstmScorer(Scorer):
    def __init__(
        self, samples: Sequence[Sample], classifier: ComparedClassifier, options: Options
    ) -> None:
        from gitblame_attrib.evaluation.neural.training import LstmClassifier

        parsed = options.workers.counting(samples, len(samples), "Parsing")
        self._trees = {sample: subtrees(sample.snippets) for sample in parsed}
        progress = partial(options.progress or (lambda *_: None), "Training the LSTM")
        two_way = classifier.name == LSTM
        self._model = LstmClassifier(two_way=two_way, seed=options.seed, progress=progress)

    def scores(
        self, training: Sequence[Sample], test: Sequence[Sample], numbers: Mapping[str, int]
    ) -> Array:
        self._model.fit([self._trees[sample] for sample in training], _labels(training, numbers))
        return self._model.predict_proba([self._trees[sample] for sample in test])


class TextScorer(Scorer):
    """The caller's pipeline, on masked text."""

    def __init__(self, classifier: ComparedClassifier, masker: Masker) -> None:
        self._estimator, self._masker = classifier.estimator, masker

    def scores(
        self, training: Sequence[Sample], test: Sequence[Sample], numbers: Mapping[str, int]
    ) -> Array:
        known, asked = ([self._text(sample) for sample in part] for part in (training, test))
        return _fit_and_score(clone(self._estimator), known, _labels(training, numbers), asked)

    def _text(self, sample: Sample) -> str:
        texts = (masked(each, self._masker, sample.own_names)[0] for each in sample.snippets)
        return to_text(b"\n".join(texts))


class MeasureScorer(Scorer):
    """A tree model or the caller's classifier, on the measures with most information gain."""

    def __init__(
        self,
        samples: Sequence[Sample],
        runs: Sequence[Execution],
        classifier: ComparedClassifier,
        masker: Masker,
        options: Options,
        explained_folds: int,
    ) -> None:
        """`runs` is empty, or has one for each sample. A measure that is missing reads as zero."""
        self._estimator, self._jobs = classifier.estimator, options.workers.count
        self._model = TREE_MODELS.get(classifier.name, TREE_MODELS["forest"])
        self._row_of = {sample: row for row, sample in enumerate(samples)}
        vectorizer = DictVectorizer(dtype=np.float32)
        self._table = vectorizer.fit_transform(
            measure(each.snippets, masker, each.own_names, terms=True)
            | (run.measures if run else {})
            for each, run in zip_longest(samples, runs)
        )
        self._names = vectorizer.feature_names_
        self._explained_per_fold = explained_folds and -(-EXPLAINED_SAMPLES // explained_folds)
        self._shap_sums, self._explained, self._folds = np.zeros(len(self._names)), 0, 0

    def scores(
        self, training: Sequence[Sample], test: Sequence[Sample], numbers: Mapping[str, int]
    ) -> Array:
        known, asked = (self._table[[self._row_of[s] for s in part]] for part in (training, test))
        labels = _labels(training, numbers)
        columns = np.argsort(-information_gain(known, labels), kind="stable")[: self._model.columns]
        known, asked = known[:, columns].toarray(), asked[:, columns].toarray()
        own = self._estimator
        estimator = self._model.make(self._jobs) if own is None else clone(own)
        with threadpool_limits(self._jobs):
            scores = _fit_and_score(estimator, known, labels, asked)
        if self._explained_per_fold:
            order = np.random.default_rng(self._folds).permutation(len(test))
            drawn = order[: self._explained_per_fold]
            sizes = _shap_sizes(estimator, asked[drawn], _labels(test, numbers)[drawn])
            self._shap_sums[columns] += sizes.sum(axis=0)
            self._explained += len(drawn)
        self._folds += 1
        return scores

    def explanation(self) -> list[Importance]:
        means = (self._shap_sums / max(self._explained, 1)).round(6)
        ranked = np.argsort(-means, kind="stable")[: np.count_nonzero(means)]
        return [Importance(self._names[column], float(means[column])) for column in ranked]


def _labels(samples: Sequence[Sample], numbers: Mapping[str, int]) -> Array:
    return np.array([numbers[sample.author] for sample in samples])


def _fit_and_score(estimator: Any, known: Any, labels: Array, asked: Any) -> Array:
    """Probabilities, else margins, else a one for the predicted author."""
    authors = labels.max() + 1
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            estimator.fit(known, labels)
        if hasattr(estimator, "predict_proba"):
            return np.asarray(estimator.predict_proba(asked))
        predicted = np.ravel(estimator.predict(asked))
        if hasattr(estimator, "decision_function"):
            margins = np.asarray(estimator.decision_function(asked))
            margins = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
            # A one-against-one SVM has a margin for each pair of authors, which ranks nobody.
            if margins.shape[1] == authors and (margins.argmax(axis=1) == predicted).all():
                return margins
        return np.asarray(predicted[:, None] == np.arange(authors), float)
    except ValueError as error:
        raise InputError(
            f"{type(estimator).__name__} failed on {len(labels):,} samples of {authors:,} authors;"
            f" change its parameters, or use another classifier: {error}"
        ) from error


def _shap_sizes(estimator: Any, rows: Array, truth: Array) -> Array:
    """By sample and column, how far the column moves the score of the sample's true author."""
    import shap

    values = shap.TreeExplainer(estimator).shap_values(rows, check_additivity=False)
    # Between two authors, boosting has only one score.
    return np.asarray(np.abs(values if values.ndim == 2 else values[range(len(rows)), :, truth]))
