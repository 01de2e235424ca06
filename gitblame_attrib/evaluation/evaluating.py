"""How well does attribution work on this corpus?"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.results import Revision
from gitblame_attrib.corpus.folders import is_author_folders
from gitblame_attrib.corpus.gathering import Corpus, gather
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source, open_readers
from gitblame_attrib.corpus.refusals import incomplete_clone
from gitblame_attrib.errors import InputError
from gitblame_attrib.evaluation import metrics
from gitblame_attrib.evaluation.classifiers import DEFAULT, choose_classifier
from gitblame_attrib.evaluation.metrics import Duplicate, Evaluation, Importance, Trial
from gitblame_attrib.evaluation.splits import MIN_TRAINING, SPLITS, Fold
from gitblame_attrib.evaluation.trials import trials_of
from gitblame_attrib.features.runtime.measures import runner_for
from gitblame_attrib.model.threads import one_thread_for_sums
from gitblame_attrib.snippet import CODE, Sample, squeeze

SEPARATE = "test"
"""What stands for the split where the test samples come from a source of their own."""
FLATTERING = (
    "A random split is flattering: snippets of one commit are on both sides. It is here to compare"
    " with papers; the split by time tells what to expect."
)
_SIDE_BY_SIDE = 3_000
"""With more samples, folds take too much memory to run at once."""


def evaluate(
    *sources: Source,
    split: str | None = None,
    test: Source | None = None,
    classifier: object = None,
    explain: bool = False,
    run: bool = False,
    run_input: str | Path | None = None,
    options: Options | None = None,
) -> Evaluation:
    """Train on one part of the sources, and attribute the other, whose authors are all known.

    `classifier` is a name or a scikit-learn classifier. `run` builds and runs each program in a
    sandbox, with the file `run_input` as its input, and adds what it does to the measures.
    """
    options = options or Options()
    if split is not None and split not in SPLITS:
        raise InputError(f"There is no split {split!r}; use one of {', '.join(SPLITS)}.")
    if split and test is not None:
        raise InputError("A test source takes the place of a split; leave out --split or --test.")
    chosen = choose_classifier(classifier, explain=explain, run=run)
    runner = runner_for(run, run_input)
    if chosen.name != DEFAULT:
        if CODE not in options.channels:
            raise InputError(f"The classifier {chosen.name} reads only code; leave out --channels.")
        options = replace(options, channels=[CODE])
    corpus, training_sources = _read(sources or ["."], test, options)
    has_commits = corpus.has_commits
    if not has_commits:
        options = replace(options, channels=[CODE])
    if test is None:
        split = split or ("time" if has_commits else "file")
        folds = _split(corpus, split)
    else:
        split, folds = SEPARATE, [_separate(corpus, training_sources)]
    notes = list(corpus.notes)
    explanation: list[Importance] = []
    if chosen.name == DEFAULT:
        trials = _default_trials(corpus, folds, options)
    else:
        from gitblame_attrib.evaluation.comparison import compare

        folds, trials, explanation, own = compare(corpus, folds, chosen, explain, runner, options)
        notes += own
    if not trials:
        _require_whole_clone(corpus)
        raise InputError("Nobody in the test has enough work to learn from; add more of it.")
    copies = {copy: found for fold in folds for copy, found in _duplicates(fold)}
    singles = [trial for trial in trials if not trial.whole and len(trial.samples) == 1]
    novel = [trial.right for trial in singles if trial.samples[0] not in copies]
    flattering = split == "random" and has_commits
    notes += [FLATTERING] * flattering
    if chosen.name == DEFAULT:
        notes += verdicts.caveat_notes(
            verdicts.TOO_FEW_AUTHORS for t in trials if t.probability is None
        )
    if untested := sum(len(fold.test) for fold in folds) - len(singles):
        notes.append(f"Test samples left out, as their author was not learned: {untested:,}.")
    return replace(
        metrics.summarize(trials, split),
        flattering=flattering,
        classifier=chosen.name,
        folds=len(folds),
        duplicates=list(copies.values()),
        accuracy_without_duplicates=metrics.mean(novel) if copies and novel else None,
        explanation=explanation,
        channels=list(options.channels),
        sources=[Revision(each.name, each.revision) for each in corpus.sources],
        left_out=corpus.left_out.counts(),
        notes=notes,
    )


def _read(sources: Sequence[Source], test: Source | None, options: Options) -> tuple[Corpus, int]:
    """The corpus, and how many of its sources come before the test's."""
    with ExitStack() as stack:
        readers = stack.enter_context(open_readers(sources, options))
        tests = []
        if test is not None:
            whole = replace(options, rev=None, authors=None, files=sys.maxsize)
            if not is_author_folders(test, options):
                whole = replace(whole, files=None, language=None)
            tests = stack.enter_context(open_readers([test], whole))
        return gather([*readers, *tests], options), len(readers)


def _split(corpus: Corpus, split: str) -> list[Fold]:
    if split == "repo" and len(corpus.sources) < 2:
        raise InputError("A split by repository needs two of them; name more.")
    for source in corpus.sources:
        if split == "time" and not source.revision:
            raise InputError(f"The files in {source.name} have no dates; choose another --split.")
        if split == "file" and source.revision:
            raise InputError(
                f"{source.name} is read as a repository, and a split by file is for author folders;"
                " choose another --split, or add --folders."
            )
    if folds := [fold for fold in SPLITS[split](corpus.samples) if fold.test]:
        return folds
    _require_whole_clone(corpus)
    if split == "file":
        raise InputError(f"Nobody in {corpus.source_names} has two files; add more, or use --test.")
    unit = "commits" if corpus.sources[0].revision else "files"
    where = "in one repository and one in another" if split == "repo" else "before their newest"
    raise InputError(
        f"Nobody in {corpus.source_names} has {MIN_TRAINING} {unit} {where} to be tested on;"
        " try more history, or another --split."
    )


def _require_whole_clone(corpus: Corpus) -> None:
    if incomplete := incomplete_clone(corpus.left_out):
        raise InputError(f"{corpus.source_names} has too little to test on, as it {incomplete}.")


def _separate(corpus: Corpus, training_sources: int) -> Fold:
    training = [sample for sample in corpus.samples if sample.source < training_sources]
    test = [sample for sample in corpus.samples if sample.source >= training_sources]
    if {sample.author for sample in training}.isdisjoint(sample.author for sample in test):
        raise InputError(
            f"No author has work of their own in both {corpus.sources[-1].name} and the training"
            " sources; name each author alike in both."
        )
    return Fold(training, test)


def _default_trials(corpus: Corpus, folds: Sequence[Fold], options: Options) -> list[Trial]:
    extraction = Extraction(corpus.names, options, keep=len(folds) > 1)
    if len(folds) > 1:
        extraction.vectors(corpus.samples)
    if len(folds) == 1 or len(corpus.samples) > _SIDE_BY_SIDE:
        return [t for fold in folds for t in trials_of(corpus, fold, options, extraction)]
    alone = replace(options, jobs=1, progress=None)
    with one_thread_for_sums():
        found = options.workers.map(
            lambda fold: list(trials_of(corpus, fold, alone, extraction)), folds, "Testing folds"
        )
    return [trial for trials in found for trial in trials]


def _duplicates(fold: Fold) -> Iterator[tuple[Sample, Duplicate]]:
    """The test files that are in training too, but for white space. Commits have no copies left."""
    learned: dict[bytes, list[Sample]] = {}
    for sample in fold.training:
        if sample.time is None:
            learned.setdefault(squeeze(sample.snippets[0].text), []).append(sample)
    for sample in fold.test:
        if learned and (same := learned.get(squeeze(sample.snippets[0].text))):
            first = next((each for each in same if each.author == sample.author), same[0])
            yield sample, Duplicate(sample.id, first.id, first.author == sample.author)
