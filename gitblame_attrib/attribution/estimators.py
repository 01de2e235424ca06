"""The features and the ridge regression as scikit-learn estimators."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.extmath import row_norms, safe_sparse_dot
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from gitblame_attrib.errors import InputError
from gitblame_attrib.features.blocks import FILE_WEIGHTS
from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.languages import OTHER, language_named
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.model.ridge.cholesky import spans
from gitblame_attrib.model.ridge.exact import dual_weights
from gitblame_attrib.model.ridge.scorer import PENALTY, SHARED
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.snippet import CODE, Sample, Snippet
from gitblame_attrib.text import split_lines
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

Texts = Iterable[str | bytes]


class StyleVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns the texts of source files into a sparse TF-IDF matrix of their style.

    `language` is a name or an extension. Without one there are no features of syntax.
    """

    def __init__(self, language: str | None = None) -> None:
        self.language = language

    def fit(self, X: Texts, y: object = None) -> Self:
        self.index_ = TfidfIndex.of(self._vectors(X), FILE_WEIGHTS)
        if not len(self.index_.keys):
            raise InputError("There is no text to learn from; pass the content of source files.")
        return self

    def fit_transform(self, X: Texts, y: object = None) -> Any:
        index = self.fit(X).index_
        return sparse.csr_matrix(index.known(np.arange(len(index.keys))).T)

    def transform(self, X: Texts) -> Any:
        check_is_fitted(self)
        columns, values = self.index_.weigh(self._vectors(X))
        found = values.T.tocsr()
        cells = found.data, columns[found.indices], found.indptr
        return sparse.csr_matrix(cells, shape=(found.shape[0], len(self.index_.keys)))

    def _vectors(self, texts: Texts) -> Vectors:
        if isinstance(texts, str | bytes) or getattr(texts, "ndim", 1) != 1:
            raise InputError("StyleVectorizer takes a list or one column of texts; pass one.")
        language = OTHER if self.language is None else language_named(self.language)
        samples = []
        for text in texts:
            if not isinstance(text, str | bytes):
                raise InputError(f"A {type(text).__name__} is no text; pass each file's content.")
            content = text.encode(errors="replace") if isinstance(text, str) else text
            whole = Snippet(b"\n".join(split_lines(content)), language.name, whole_file=True)
            samples.append(Sample("", "", (whole,) if content.strip() else ()))
        return extract(samples, CODE, Masker(), Workers(1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class AuthorClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Ridge regression with one output for each author, and the penalty `alpha`.

    Its scores rank the authors, and are no probabilities.
    """

    def __init__(self, alpha: float = PENALTY) -> None:
        self.alpha = alpha

    def fit(self, X: Any, y: Any) -> Self:
        if not isinstance(self.alpha, int | float | np.number) or not 0 < self.alpha < np.inf:
            raise InputError(f"The alpha {self.alpha!r} is no penalty; give a number above 0.")
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=(np.float64, np.float32))
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        order = np.argsort(labels, kind="stable")
        # The penalty is meant for samples of length 1, as StyleVectorizer gives them.
        self.scale_ = float(row_norms(X, squared=True).max()) or 1.0
        self.known_ = X[order]
        kernel = self._kernel(self.known_).astype(np.float32, copy=False)
        bands, filled = [kernel[rows, : rows.stop] for rows in spans(len(y))], kernel.any(axis=1)
        self.dual_coef_ = dual_weights(bands, filled, labels[order], self.alpha)
        return self

    def decision_function(self, X: Any) -> Any:
        """By sample and author. With two authors, how far the second leads."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> Any:
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def _scores(self, X: Any) -> Any:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=(np.float64, np.float32), reset=False)
        return (self._kernel(X) + SHARED) @ self.dual_coef_

    def _kernel(self, X: Any) -> Any:
        return safe_sparse_dot(X, self.known_.T, dense_output=True) / self.scale_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
