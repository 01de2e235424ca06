"""The trials of the tree models, on the same folds as the default classifier's."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from threadpoolctl import threadpool_limits

from gitblame_attrib.attribution.candidates import candidates_samples
from gitblame_attrib.attribution.training import require_authors
from gitblame_attrib.corpus.binaries.programs import require_source
from gitblame_attrib.corpus.gathering import Corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError
from gitblame_attrib.evaluation.metrics import Importance, Trial
from gitblame_attrib.evaluation.selection import information_gain
from gitblame_attrib.evaluation.splits import Fold, by_author
from gitblame_attrib.evaluation.trees import TREE_MODELS
from gitblame_attrib.evaluation.trials import RANKED, accounts_of
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.measures import measure
from gitblame_attrib.memory import memory_limit
from gitblame_attrib.model.space import Floats, Indices

EXPLAINED_SAMPLES = 48
"""Exact SHAP values cost far more than training, so they are taken for this many in all."""
_BYTES_PER_CELL = 20
_TABLE_BYTES_PER_BYTE = 20


def compare(
    corpus: Corpus, folds: Sequence[Fold], classifier: str, explain: bool, options: Options
) -> tuple[list[Trial], list[Importance]]:
    """An account's samples vote with their probabilities, which are not calibrated."""
    require_source(corpus.samples, f"The classifier {classifier}")
    folds = [Fold(candidates_samples(fold.training), fold.test) for fold in folds]
    for fold in folds:
        require_authors(corpus, len(by_author(fold.training)))
        _require_memory(fold, classifier, explain)
    samples = dict.fromkeys(each for fold in folds for part in fold for each in part)
    row_of, masker = {sample: row for row, sample in enumerate(samples)}, Masker(corpus.names)
    vectorizer, model = DictVectorizer(dtype=np.float32), TREE_MODELS[classifier]
    table = vectorizer.fit_transform(
        measure(each.snippets, masker, each.own_names, terms=True) for each in samples
    )
    trials: list[Trial] = []
    shap_sums, explained = np.zeros(table.shape[1]), 0
    for done, fold in enumerate(folds):
        if options.progress:
            options.progress("Growing trees", done, len(folds))
        learned = by_author(fold.training)
        tested, accounts = accounts_of(fold.test, learned)
        if not tested:
            continue
        authors = list(learned)
        numbers = {author: number for number, author in enumerate(authors)}
        labels = np.array([numbers[sample.author] for sample in fold.training])
        known = table[[row_of[sample] for sample in fold.training]]
        columns = np.argsort(-information_gain(known, labels), kind="stable")[: model.columns]
        asked = table[[row_of[sample] for sample in tested]][:, columns].toarray()
        estimator = model.make(options.workers.count)
        with threadpool_limits(options.workers.count), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            votes = estimator.fit(known[:, columns].toarray(), labels).predict_proba(asked)
        for rows, whole in accounts:
            best = np.argsort(-votes[rows].mean(axis=0).round(9), kind="stable")[:RANKED]
            author, ranking = tested[rows.start].author, [authors[number] for number in best]
            own = learned[author]
            trials.append(Trial(author, ranking, None, tested[rows], whole, own, len(authors)))
        if explain:
            share = -(-EXPLAINED_SAMPLES // len(folds))
            drawn = np.random.default_rng(done).permutation(len(tested))[:share]
            truth = np.array([numbers[tested[row].author] for row in drawn])
            shap_sums[columns] += _shap_sizes(estimator, asked[drawn], truth).sum(axis=0)
            explained += len(drawn)
    means = (shap_sums / max(explained, 1)).round(6)
    ranked = np.argsort(-means, kind="stable")[: np.count_nonzero(means)]
    return trials, [Importance(vectorizer.feature_names_[n], float(means[n])) for n in ranked]


def _shap_sizes(estimator: Any, rows: Floats, truth: Indices) -> NDArray[np.float64]:
    """By sample and column, how far the column moves the score of the sample's true author."""
    import shap

    values = shap.TreeExplainer(estimator).shap_values(rows, check_additivity=False)
    # Between two authors, boosting has only one score.
    return np.asarray(np.abs(values if values.ndim == 2 else values[range(len(rows)), :, truth]))


def _require_memory(fold: Fold, classifier: str, explain: bool) -> None:
    model, authors = TREE_MODELS[classifier], len(by_author(fold.training))
    # SHAP makes two copies of the trees.
    trees = authors * model.bytes_per_pair * (3 if explain else 1)
    text = sum(len(snippet.text) for part in fold for each in part for snippet in each.snippets)
    needed = len(fold.training) * (trees + model.columns * _BYTES_PER_CELL)
    needed += text * _TABLE_BYTES_PER_BYTE
    if needed > (limit := memory_limit()):
        raise InputError(
            f"The classifier {classifier} needs about {needed / 1e9:,.1f} GB for {authors:,}"
            f" authors and {len(fold.training):,} samples, and there are {limit / 1e9:,.1f} GB;"
            " use the default classifier, or less of the source (--authors, --files, --include)."
        )
