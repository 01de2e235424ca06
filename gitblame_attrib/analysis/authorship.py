"""Who wrote this file, these lines or this commit?"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from gitblame_attrib.analysis import verdicts
from gitblame_attrib.analysis.accounts import caveat_notes
from gitblame_attrib.analysis.results import Attribution, Blame, Run, TargetAnswer, Who
from gitblame_attrib.analysis.trained import Model, as_model, code_passages
from gitblame_attrib.analysis.training import fit
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.languages import LANGUAGES, OTHER
from gitblame_attrib.model.panel import Question
from gitblame_attrib.model.rehearsal import ANYWHERE
from gitblame_attrib.snippet import CHANNELS, Sample, Snippet, to_text
from gitblame_attrib.sources.blame import blame_files
from gitblame_attrib.sources.corpus import cap_lines, count_signatures, gather
from gitblame_attrib.sources.evidence import Evidence
from gitblame_attrib.sources.identities import identify
from gitblame_attrib.sources.options import Options
from gitblame_attrib.sources.paths import reasons_to_leave_out
from gitblame_attrib.sources.targets import Target, TargetReader, Text

_LOOSE_NOTE = (
    "Code that no repository tracks is judged as if it were written for the model's own project;"
    " for code from elsewhere the probabilities are too sure."
)


def who(
    *targets: str | Path | Text,
    repo: str | Path = ".",
    model: Model | str | Path | None = None,
    prior: float | None = None,
    threshold: float | None = None,
    options: Options | None = None,
) -> Who:
    """Attribute each target. Without a model, `repo` is learned with their commits held out."""
    options, odds = options or Options(), verdicts.Odds.of(prior, threshold)
    if not targets:
        raise InputError("There is nothing to judge; name a file, FILE:FROM-TO, a commit or -.")
    trained = None if model is None else as_model(model)
    with ExitStack() as stack:
        reader = TargetReader(Path(repo), options, stack)
        asked = [reader.read(target) for target in targets]
        if trained is None:
            evidence = Evidence(reader.repository, options.paths, options.workers)
            trained = _train_without(evidence, asked, options)
        found = judge_targets(trained, asked, odds, options)
    answers = [
        TargetAnswer(**vars(each), target=target.name, seen=each.caveat == verdicts.SEEN)
        for target, each in zip(asked, found, strict=True)
    ]
    notes = [*trained.notes, *caveat_notes({each.caveat for each in found})]
    if trained.sources[0].revision and not all(target.repository for target in asked):
        notes.append(_LOOSE_NOTE)
    notes = list(dict.fromkeys(notes))
    return Who(prior=odds.prior, threshold=odds.threshold, targets=answers, notes=notes)


def blame(
    file: str | Path,
    *,
    repo: str | Path = ".",
    model: Model | str | Path | None = None,
    prior: float | None = None,
    threshold: float | None = None,
    options: Options | None = None,
) -> Blame:
    """Git's author beside the stylistic one, for each run of a committed file's lines."""
    options, odds = options or Options(), verdicts.Odds.of(prior, threshold)
    trained = None if model is None else as_model(model)
    with ExitStack() as stack:
        reader = TargetReader(Path(repo), options, stack)
        repository, path = reader.locate(Path(repo, file)) or (reader.repository, str(file))
        if path not in repository.files:
            raise InputError(f"{file} is not a committed file; check the path, or try `who`.")
        if reason := reasons_to_leave_out(
            repository, {path: repository.files[path]}, options.paths
        ).get(path):
            raise InputError(f"{file} is left out ({reason}); `who` judges any source file.")
        evidence = Evidence(repository, options.paths, options.workers)
        blamed = blame_files(repository, [path], evidence.ignored, options.workers)[path]
        if blamed is None or not b"".join(blamed.lines).strip():
            raise InputError(f"{file} is empty, or its history is missing; choose another file.")
        people = identify(count_signatures([evidence]))
        language, runs, targets = options.paths.language(path) or OTHER.name, [], []
        for commit, run in blamed.runs():
            text = b"\n".join(blamed.lines[run.start : run.stop])
            snippet = Snippet(text, language, path, run.start + 1, commit)
            signature = evidence.commits[commit].signature
            samples = [Sample(commit, "", (snippet,), own_names=signature)] if text.strip() else []
            targets.append(Target(path, samples, frozenset([commit]), repository))
            runs.append(
                (snippet, people[signature].key if signature in people else signature.address)
            )
        trained = trained or _train_without(evidence, targets, options)
        found = judge_targets(trained, targets, odds, options)
    rows = [
        Run(
            **vars(each),
            first_line=snippet.line,
            last_line=snippet.last_line,
            commit=snippet.commit,
            git_author=author,
            seen=each.caveat == verdicts.SEEN,
            text=to_text(snippet.text),
        )
        for (snippet, author), each in zip(runs, found, strict=True)
    ]
    notes = list(dict.fromkeys([*trained.notes, *caveat_notes({each.caveat for each in found})]))
    return Blame(path=path, revision=repository.revision, **vars(odds), runs=rows, notes=notes)


def judge_targets(
    model: Model, targets: Sequence[Target], odds: verdicts.Odds, options: Options
) -> list[Attribution]:
    """Each target is judged by the judge that was rehearsed on just the channels that it has."""
    usable = [channel for channel in model.channels if channel in options.channels]
    accounts = [[as_trained(model, each).only(usable) for each in t.samples] for t in targets]
    scores = model.score([each for own in accounts for each in own], options.workers)
    repositories = {id(t.repository): t.repository for t in targets if t.repository}
    homes = {key: model.source_of(repository) for key, repository in repositories.items()}
    ends = np.cumsum([len(own) for own in accounts])
    questions = [
        Question(scores[end - len(own) : end], homes.get(id(target.repository), ANYWHERE))
        for target, own, end in zip(targets, accounts, ends, strict=True)
    ]
    by_channels = defaultdict(list)
    for number, target in enumerate(targets):
        present = _channels(target.samples, options.channels) or usable
        by_channels[model.channel_numbers(present or options.channels)].append(number)
    found = {}
    for channels, numbers in by_channels.items():
        asked = [questions[number] for number in numbers]
        answers = model.panel.answer(asked, channels, odds.prior, options.workers)
        for number, question, answer in zip(numbers, asked, answers, strict=True):
            own, commits = accounts[number], targets[number].commits
            seen = not commits.isdisjoint(model.commits) or any(map(model.has_seen, own))
            found[number] = verdicts.attribution(
                model, own, question, answer, odds.threshold, seen=seen
            )
    return [found[number] for number in range(len(targets))]


def as_trained(model: Model, sample: Sample) -> Sample:
    """A target's sample in the form that the model's own had."""
    snippets = [replace(s, language=s.language or model.language) for s in sample.snippets]
    if unknown := {s.language for s in snippets} - {*LANGUAGES, *CHANNELS}:
        raise InputError(f"{unknown.pop()!r} is no language; use one of {', '.join(LANGUAGES)}.")
    return replace(sample, snippets=cap_lines(snippets))


def _channels(samples: Iterable[Sample], allowed: Sequence[str]) -> tuple[str, ...]:
    present = {snippet.channel for sample in samples for snippet in sample.snippets}
    return tuple(channel for channel in allowed if channel in present)


def _train_without(evidence: Evidence, targets: Sequence[Target], options: Options) -> Model:
    """A model that saw neither the targets' commits nor any passage of their code."""
    channel_sets = dict.fromkeys(
        filter(None, (_channels(t.samples, options.channels) for t in targets))
    )
    if not channel_sets:
        raise InputError(f"The target has no {options.channels[0]}; leave out --channels.")
    options = replace(options, channels=[channel for each in channel_sets for channel in each])
    corpus = gather([evidence], options)
    commits = frozenset().union(*(target.commits for target in targets))
    loose = [each for target in targets if not target.commits for each in target.samples]
    marks = set(code_passages(loose).tolist())
    kept = [
        sample
        for sample in corpus.samples
        if sample.id not in commits
        and (not marks or marks.isdisjoint(code_passages([sample]).tolist()))
    ]
    return replace(fit(corpus, kept, options, channel_sets).model, notes=tuple(corpus.notes))
