"""How well does attribution work on this corpus?"""

from collections.abc import Iterator
from dataclasses import replace

from gitblame_attrib.analysis import metrics, verdicts
from gitblame_attrib.analysis.accounts import caveat_notes
from gitblame_attrib.analysis.metrics import Evaluation, Trial
from gitblame_attrib.analysis.results import Revision
from gitblame_attrib.analysis.splits import MIN_TRAINING, SPLITS, Fold, by_author
from gitblame_attrib.analysis.training import fit
from gitblame_attrib.errors import InputError
from gitblame_attrib.model.panel import Question
from gitblame_attrib.sources.corpus import Corpus, Source, read_corpus
from gitblame_attrib.sources.options import Options

ACCOUNT_SIZES = (1, 2, 4, 8, 15)
FLATTERING = (
    "A random split is flattering: snippets of one commit are on both sides. It is here to compare"
    " with papers; the split by time tells what to expect."
)


def evaluate(*sources: Source, split: str = "time", options: Options | None = None) -> Evaluation:
    """Train on one part of the sources, and attribute the other, whose authors are all known."""
    options = options or Options()
    if split not in SPLITS:
        raise InputError(f"There is no split {split!r}; use one of {', '.join(SPLITS)}.")
    corpus = read_corpus(sources or ["."], options)
    if split == "repo" and len(corpus.sources) < 2:
        raise InputError("A split by repository needs two of them; name more.")
    folds = [fold for fold in SPLITS[split](corpus.samples) if fold.test]
    if not folds:
        where = "in one repository and one in another" if split == "repo" else "before their newest"
        raise InputError(
            f"Nobody in {corpus.source_names} has {MIN_TRAINING} commits {where} to be tested on;"
            " try more history, or another --split."
        )
    trials = [trial for fold in folds for trial in trials_of(corpus, fold, options)]
    uncalibrated = verdicts.NOT_REHEARSED_AWAY if split == "repo" else verdicts.NOT_REHEARSED
    notes = caveat_notes({uncalibrated for trial in trials if trial.probability is None})
    return replace(
        metrics.summarize(trials, split),
        flattering=split == "random",
        channels=list(options.channels),
        sources=[Revision(each.name, each.revision) for each in corpus.sources],
        left_out=corpus.left_out.counts(),
        notes=corpus.notes + notes + [FLATTERING] * (split == "random"),
    )


def trials_of(corpus: Corpus, fold: Fold, options: Options) -> Iterator[Trial]:
    """Each test sample alone, and in accounts of several sizes."""
    fitted = fit(corpus, fold.training, options)
    model, learned = fitted.model, by_author(fitted.samples)
    channels = model.channel_numbers(options.channels)
    tested = [own for own in by_author(fold.test).values() if own[0].author in learned]
    scores = model.score([sample for own in tested for sample in own], options.workers)
    accounts, questions, offset = [], [], 0
    for own in tested:
        parts = [
            (start, size) for size in ACCOUNT_SIZES for start in range(0, len(own) - size + 1, size)
        ]
        for number, (start, size) in enumerate([(0, len(own)), *parts]):
            accounts.append((own[start : start + size], number == 0))
            rows = slice(offset + start, offset + start + size)
            questions.append(Question(scores[rows], own[start].source))
        offset += len(own)
    answers = model.panel.answer(questions, channels, 1.0, options.workers)
    for (samples, whole), answer in zip(accounts, answers, strict=True):
        author = samples[0].author
        ranking = [model.authors[each.author] for each in answer.ranking[:5]]
        probability = answer.ranking[0].probability
        yield Trial(
            author, ranking, probability, samples, whole, learned[author], len(model.authors)
        )
