"""The trials of one fold: each test sample alone, and in accounts of several sizes."""

from collections.abc import Container, Iterator, Mapping, Sequence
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
from gitblame_attrib.evaluation.metrics import Trial
from gitblame_attrib.evaluation.splits import SPLITS, Fold
from gitblame_attrib.model.holdout import evenly
from gitblame_attrib.model.work import Work
from gitblame_attrib.snippet import Sample, by_author
from gitblame_attrib.workers import chunks

ACCOUNT_SIZES = (1, 2, 4, 8, 15)
RANKED = 5
_ACCOUNTS_AT_ONCE = 2_000
_MOST_TESTED = 200
"""Authors, for the plots of a report."""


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
    return _trials(corpus, comparer, work, tested, accounts, learned)


def held_out_trials(inquiry: Inquiry) -> Iterator[Trial]:
    """Of a report's own model, from which each author's test samples are taken out in turn.

    Ridge allows that in closed form, so no second model is fitted.
    """
    if not (fitted := inquiry.comparer.fitted) or fitted.model.classifier.has_shortlist:
        return
    corpus, classifier = inquiry.corpus, fitted.model.classifier
    samples = [
        sample
        for author, column in fitted.columns.items()
        if not corpus.identities[author].selected
        for sample in fitted.work[column]
    ]
    if len(by_author(samples)) < 2:
        return
    (fold,) = SPLITS["commit" if any(each.time is None for each in samples) else "time"](samples)
    learned = by_author(fold.training)
    tests = dict(evenly(list(by_author(fold.test).items()), _MOST_TESTED))
    tested, accounts = accounts_of([each for own in tests.values() for each in own], learned)
    if not tested:
        return
    kept, parts = [list(fit.rows) for fit in fitted.classifier.cohorts], []
    for author, own in by_author(tested).items():
        number, place = classifier.locate(column := fitted.columns[author])
        fit = fitted.classifier.cohorts[number]
        rows = dict(zip(fitted.work[column], fit.rows[place], strict=True))
        kept[number][place] = np.array([rows[each] for each in learned[author]])
        hidden = np.setdiff1d(fit.rows[place], kept[number][place])
        work = fitted.classifier.held_out(column, only=hidden)
        parts.append(work[np.searchsorted(hidden, [rows[each] for each in own])])
    cohorts = tuple(  # whose activity must not hold the tested commits either
        replace(fit.cohort, activity=fit.samples.pooled(rows).activity)
        for fit, rows in zip(fitted.classifier.cohorts, kept, strict=True)
    )
    model = replace(fitted.model, classifier=replace(classifier, cohorts=cohorts))
    comparer = Comparer(model, inquiry.comparer.extraction, inquiry.comparer.channels)
    yield from _trials(corpus, comparer, Work.join(parts), tested, accounts, learned)


def _trials(
    corpus: Corpus,
    comparer: Comparer,
    work: Work,
    tested: Sequence[Sample],
    accounts: Sequence[TestAccount],
    learned: Mapping[str, list[Sample]],
) -> Iterator[Trial]:
    """`work` has a row for each tested sample. Selected accounts are no candidates."""
    authors = comparer.model.authors
    rivals = np.array([not corpus.identities[each].selected for each in authors])
    for batch in chunks(accounts, _ACCOUNTS_AT_ONCE):
        groups = [range(rows.start, rows.stop) for rows, _ in batch]
        sources = (tested[rows.start].source for rows, _ in batch)
        homes = (home_source(corpus.sources, each) for each in sources)
        ratios = comparer.compare_pooled(
            work.pooled(groups), [Question((), each) for each in homes]
        )
        for row, (rows, whole) in enumerate(batch):
            author, found = tested[rows.start].author, Posterior.of(ratios[row], rivals, 1.0)
            ranking = [authors[each] for each in found.ranking[:RANKED]]
            stated = float(found.probabilities[found.ranking[0]]) if found.compared else None
            samples = list(tested[rows])
            yield Trial(
                author, ranking, stated, samples, whole, learned[author], len(found.ranking)
            )
