"""The trials of one fold: each test sample alone, and in accounts of several sizes."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.training import fit
from gitblame_attrib.corpus.gathering import Corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.evaluation.metrics import Trial
from gitblame_attrib.evaluation.splits import Fold, by_author
from gitblame_attrib.model.panel import Question
from gitblame_attrib.snippet import Sample

ACCOUNT_SIZES = (1, 2, 4, 8, 15)
RANKED = 5


class Account(NamedTuple):
    rows: slice
    """Its samples, among those tested."""
    whole: bool


def accounts_of(
    test: Sequence[Sample], known: Container[str]
) -> tuple[list[Sample], list[Account]]:
    """The test samples of the known authors, and the accounts that are made of them."""
    tested: list[Sample] = []
    accounts = []
    for author, own in by_author(test).items():
        if author in known:
            first, end = len(tested), len(tested) + len(own)
            tested += own
            accounts.append(Account(slice(first, end), True))
            for size in ACCOUNT_SIZES:
                starts = range(first, end - size + 1, size)
                accounts += [Account(slice(start, start + size), False) for start in starts]
    return tested, accounts


def trials_of(
    corpus: Corpus, fold: Fold, options: Options, extraction: Extraction | None = None
) -> Iterator[Trial]:
    """By the default classifier."""
    extraction = extraction or Extraction(corpus.names, options)
    fitted = fit(corpus, fold.training, options, extraction=extraction)
    model, learned = fitted.model, by_author(fitted.samples)
    del fitted  # what only rehearsal needs is most of the memory
    tested, accounts = accounts_of(fold.test, learned)
    scores = model.panel.score(extraction.vectors(tested), options.workers)
    spans = list(dict.fromkeys((rows.start, rows.stop) for rows, _ in accounts))
    questions = [Question(scores[start:stop], tested[start].source) for start, stop in spans]
    channels = model.channel_numbers(options.channels)
    given = model.panel.answer(questions, channels, 1.0, options.workers)
    answers = dict(zip(spans, given, strict=True))
    for rows, whole in accounts:
        author, best = tested[rows.start].author, answers[rows.start, rows.stop].ranking[:RANKED]
        ranking, stated = [model.authors[each.author] for each in best], best[0].probability
        yield Trial(author, ranking, stated, tested[rows], whole, learned[author], len(learned))
