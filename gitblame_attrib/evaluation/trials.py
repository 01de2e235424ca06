"""The trials of one fold: each test sample alone, and in accounts of several sizes."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gitblame_attrib.attribution.accounts import Inquiry
from gitblame_attrib.attribution.candidates import candidates_samples
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.questions import Comparer, Question
from gitblame_attrib.attribution.trained import home_source
from gitblame_attrib.attribution.training import fit
from gitblame_attrib.attribution.verdicts import Posterior
from gitblame_attrib.corpus.gathering import Corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.evaluation.metrics import Evaluation, Trial, summarize
from gitblame_attrib.evaluation.splits import SPLITS, Fold
from gitblame_attrib.snippet import Sample, by_author
from gitblame_attrib.workers import chunks

ACCOUNT_SIZES = (1, 2, 4, 8, 15)
RANKED = 5
_ACCOUNTS_AT_ONCE = 2_000


class TestAccount(NamedTuple):
    rows: slice
    """Its samples, among those tested."""
    whole: bool


def accounts_of(
    test: Sequence[Sample], known: Container[str]
) -> tuple[list[Sample], list[TestAccount]]:
    """The test samples of the known authors, and the accounts that are made of them."""
    tested: list[Sample] = []
    accounts = []
    for author, own in by_author(test).items():
        if author in known:
            first, end = len(tested), len(tested) + len(own)
            tested += own
            accounts.append(TestAccount(slice(first, end), True))
            for size in ACCOUNT_SIZES:
                starts = range(first, end - size + 1, size)
                accounts += [TestAccount(slice(start, start + size), False) for start in starts]
    return tested, accounts


def trials_of(
    corpus: Corpus, fold: Fold, options: Options, extraction: Extraction | None = None
) -> Iterator[Trial]:
    """By the default classifier."""
    extraction = extraction or Extraction(corpus.names, options)
    model = fit(replace(corpus, samples=fold.training), options, extraction=extraction).model
    known = [
        sample for sample in candidates_samples(fold.training) if sample.author in model.authors
    ]
    comparer, learned = Comparer(model, extraction, options.channels), by_author(known)
    tested, accounts = accounts_of(fold.test, learned)
    work = model.score(list(by_author(tested).values()), extraction, options.channels)
    everybody = np.ones(len(model.authors), bool)
    for batch in chunks(accounts, _ACCOUNTS_AT_ONCE):
        groups = [range(rows.start, rows.stop) for rows, _ in batch]
        sources = (tested[rows.start].source for rows, _ in batch)
        homes = (home_source(corpus.sources, each) for each in sources)
        ratios = comparer.compare_pooled(
            work.pooled(groups), [Question((), each) for each in homes]
        )
        for row, (rows, whole) in enumerate(batch):
            author, found = tested[rows.start].author, Posterior.of(ratios[row], everybody, 1.0)
            ranking = [model.authors[each] for each in found.ranking[:RANKED]]
            stated = float(found.probabilities[found.ranking[0]]) if found.compared else None
            yield Trial(
                author, ranking, stated, tested[rows], whole, learned[author], len(model.authors)
            )


def evaluation_for_page(inquiry: Inquiry) -> Evaluation | None:
    """The candidates' newest commits, or some of their files, attributed by a second model."""
    if not inquiry.comparer.fitted:
        return None
    identities = inquiry.corpus.identities
    samples = [s for s in inquiry.comparer.fitted.samples if not identities[s.author].selected]
    if len(by_author(samples)) < 2:
        return None
    split = "commit" if any(sample.time is None for sample in samples) else "time"
    folds = [fold for fold in SPLITS[split](samples) if fold.test]
    corpus, options, extraction = inquiry.corpus, inquiry.options, inquiry.comparer.extraction
    trials = [each for fold in folds for each in trials_of(corpus, fold, options, extraction)]
    return summarize(trials, split) if trials else None
