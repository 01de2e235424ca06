"""The trials of the models to compare with, on the same folds as the default classifier's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gitblame_attrib.attribution.candidates import candidates_samples
from gitblame_attrib.attribution.training import require_authors
from gitblame_attrib.corpus.binaries.programs import require_source
from gitblame_attrib.corpus.gathering import Corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError
from gitblame_attrib.evaluation.classifiers import LSTMS, ComparedClassifier
from gitblame_attrib.evaluation.metrics import Importance, Trial
from gitblame_attrib.evaluation.scorers import LstmScorer, MeasureScorer, Scorer, TextScorer
from gitblame_attrib.evaluation.splits import Fold
from gitblame_attrib.evaluation.trees import TREE_MODELS
from gitblame_attrib.evaluation.trials import RANKED, accounts_of
from gitblame_attrib.features.languages import LANGUAGES
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.runtime.measures import Runner, run_notes
from gitblame_attrib.memory import memory_limit
from gitblame_attrib.snippet import Sample, by_author

_BYTES_PER_CELL = 20
_TABLE_BYTES_PER_BYTE = 20


class Comparison(NamedTuple):
    folds: list[Fold]
    """Without the samples that the classifier can't read."""
    trials: list[Trial]
    explanation: list[Importance]
    notes: list[str]


def compare(
    corpus: Corpus,
    folds: Sequence[Fold],
    classifier: ComparedClassifier,
    explain: bool,
    runner: Runner | None,
    options: Options,
) -> Comparison:
    """An account's samples vote with their scores, which are not calibrated."""
    require_source(corpus.samples, f"The classifier {classifier.name}")
    readable, notes = _with_syntax_trees(folds) if classifier.name in LSTMS else (list(folds), [])
    folds = [Fold(candidates_samples(fold.training), fold.test) for fold in readable]
    for fold in folds:
        require_authors(corpus, len(by_author(fold.training)))
        if classifier.name in TREE_MODELS:
            _require_memory(fold, classifier.name, explain)
    samples, masker = _samples_of(folds), Masker(corpus.names)
    scorer: Scorer
    if classifier.name in LSTMS:
        scorer = LstmScorer(samples, classifier, options)
    elif classifier.reads_text:
        scorer = TextScorer(classifier, masker)
    else:
        runs = runner.run_all(samples, masker, options.workers) if runner else []
        notes += run_notes(runs)
        scorer = MeasureScorer(samples, runs, classifier, masker, options, len(folds) * explain)
    trials: list[Trial] = []
    for fold in options.workers.counting(folds, len(folds), "Testing folds"):
        learned = by_author(fold.training)
        tested, accounts = accounts_of(fold.test, learned)
        if not tested:
            continue
        authors = list(learned)
        votes = scorer.scores(fold.training, tested, {a: n for n, a in enumerate(authors)})
        for rows, whole in accounts:
            best = np.argsort(-votes[rows].mean(axis=0).round(9), kind="stable")[:RANKED]
            author, ranking = tested[rows.start].author, [authors[number] for number in best]
            own = learned[author]
            trials.append(Trial(author, ranking, None, tested[rows], whole, own, len(authors)))
    return Comparison(readable, trials, scorer.explanation(), notes)


def _with_syntax_trees(folds: Sequence[Fold]) -> tuple[list[Fold], list[str]]:
    """The folds without the samples that no grammar reads, and a note that counts those."""
    treeless = {
        sample
        for sample in _samples_of(folds)
        if not any(LANGUAGES[snippet.language].grammar for snippet in sample.snippets)
    }
    kept = [Fold(*([s for s in part if s not in treeless] for part in fold)) for fold in folds]
    if not any(fold.test for fold in kept):
        raise InputError(
            "The LSTM reads syntax trees, and no test sample is in a language that has a grammar;"
            " use another classifier."
        )
    note = f"Samples left out, as their language has no grammar: {len(treeless):,}."
    return [fold for fold in kept if fold.test], [note] * bool(treeless)


def _samples_of(folds: Sequence[Fold]) -> list[Sample]:
    return list(dict.fromkeys(each for fold in folds for part in fold for each in part))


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
