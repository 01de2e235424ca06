"""Who wrote this file, these lines or this commit?"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.reporting import known_sources
from gitblame_attrib.attribution.results import Blame, Revision, Run, TargetAnswer, Who
from gitblame_attrib.attribution.shares import shares_of
from gitblame_attrib.attribution.targets import attribute_targets, train_without
from gitblame_attrib.attribution.trained import Model, as_model
from gitblame_attrib.corpus.binaries.programs import SOURCE, kinds_of
from gitblame_attrib.corpus.filters.content import REMEDIES
from gitblame_attrib.corpus.filters.paths import reasons_to_leave_out
from gitblame_attrib.corpus.gathering import count_signatures
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.corpus.identities import identify
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Reader, Source, open_readers
from gitblame_attrib.corpus.targets import Target, TargetReader, Text, split_span
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.languages import OTHER
from gitblame_attrib.git.blame import blame_files
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.model.work import ANYWHERE, ELSEWHERE
from gitblame_attrib.snippet import Sample, Snippet
from gitblame_attrib.text import to_text

_ELSEWHERE = "The candidates may come from --repo, --known or --model."
_LOOSE_NOTE = (
    "Code that no repository tracks is judged as if it were written for the model's own project;"
    " for code from elsewhere the probabilities are too sure."
)


def who(
    *targets: str | Path | Text,
    repo: str | Path = ".",
    known: Sequence[Source] = (),
    model: Model | str | Path | None = None,
    prior: float | None = None,
    threshold: float | None = None,
    explain: bool = False,
    options: Options | None = None,
) -> Who:
    """Attribute each target. Without a model, `repo` and `known` are learned without them."""
    known, untracked = known_sources(known, model), ANYWHERE
    options, odds = options or Options(), verdicts.Odds.of(prior, threshold)
    if not targets:
        raise InputError("There is nothing to judge; name a file, FILE:FROM-TO, a commit or -.")
    with ThreadPoolExecutor(1) as beside, ExitStack() as stack:
        loading = (
            None if model is None else beside.submit(as_model, model, options)
        )  # while git blames

        def is_learned(commit: str) -> bool:
            return loading is not None and commit in loading.result().commits

        reader = TargetReader(Path(repo), options, stack, until=is_learned)
        asked = [reader.read(target) for target in targets]
        trained = loading.result() if loading else None
        if trained is None:
            if not known and any(kinds_of(target.samples) - {SOURCE} for target in asked):
                raise InputError(
                    "A repository's source code can't tell who wrote a binary; `train` a model on"
                    " author folders of binaries, and give it with --model."
                )
            home = _home(reader, asked, needed=not known)
            readers: list[Reader] = [Evidence(home, options.paths, options.workers)] if home else []
            readers += stack.enter_context(open_readers(known, replace(options, rev=None)))
            trained = train_without(readers, asked, options)
            untracked = ANYWHERE if trained.whole_files else 0 if home else ELSEWHERE
        found = attribute_targets(
            trained, asked, odds, options, untracked=untracked, explained=explain
        )
        shares = shares_of(trained, asked, found, odds, options, untracked)
    answers = [
        TargetAnswer(
            **vars(each), target=target.name, seen=each.caveat == verdicts.SEEN, shares=own
        )
        for target, each, own in zip(asked, found, shares, strict=True)
    ]
    notes = [*trained.notes, *verdicts.caveat_notes({each.caveat for each in found})]
    notes += (note for target in asked for note in target.notes)
    if (
        untracked != ELSEWHERE
        and trained.sources[0].revision
        and not all(target.repository for target in asked)
    ):
        notes.append(_LOOSE_NOTE)
    notes = list(dict.fromkeys(notes))
    return Who(**vars(odds), sources=_sources(trained), targets=answers, notes=notes)


def _sources(model: Model) -> list[Revision]:
    return [Revision(each.name, each.revision) for each in model.sources]


def _home(reader: TargetReader, targets: Sequence[Target], *, needed: bool) -> Repository | None:
    """The current repository, or outside of one, that of the first target that has one."""
    try:
        return reader.repository
    except InputError as error:
        home = next((target.repository for target in targets if target.repository), None)
        if needed and not home:
            raise InputError(f"{error} {_ELSEWHERE}") from None
        return home


def blame(
    file: str | Path,
    *,
    repo: str | Path = ".",
    known: Sequence[Source] = (),
    model: Model | str | Path | None = None,
    prior: float | None = None,
    threshold: float | None = None,
    explain: bool = False,
    options: Options | None = None,
) -> Blame:
    """Git's author beside the stylistic one, for each run of a committed file's lines.

    With `FILE:FROM-TO`, for those lines only.
    """
    known, span = known_sources(known, model), None
    if not Path(repo, file).exists():
        file, span = split_span(str(file))
    options, odds = options or Options(), verdicts.Odds.of(prior, threshold)
    trained = None if model is None else as_model(model, options)
    with ExitStack() as stack:
        reader = TargetReader(Path(repo), options, stack)
        repository, path = reader.locate(Path(repo, file)) or (reader.repository, str(file))
        if path not in repository.files:
            what = "a folder" if Path(repo, file).is_dir() else "not a committed file"
            raise InputError(f"{file} is {what}; name a committed file, or try `who`.")
        if reason := reasons_to_leave_out(
            repository, {path: repository.files[path]}, options.paths
        ).get(path):
            remedy = f"try `who`, and {REMEDIES[reason]}" if reason in REMEDIES else "try `who`"
            raise InputError(f"{file} is left out ({reason}); {remedy}.")
        evidence = Evidence(repository, options.paths, options.workers, reads_code=False)
        blamed = blame_files(repository, [path], evidence.ignored, options.workers)[path]
        if blamed is None or not b"".join(blamed.lines).strip():
            raise InputError(f"{file} is empty, or its history is missing; choose another file.")
        first, last = span or (1, len(blamed.lines))
        if not 1 <= first <= last <= len(blamed.lines):
            raise InputError(f"{file} has lines from 1 to {len(blamed.lines)}; stay within them.")
        people = identify(count_signatures([evidence]))
        language, runs, targets = evidence.languages.get(path) or OTHER.name, [], []
        for commit, whole in blamed.runs():
            if not (run := range(max(whole.start, first - 1), min(whole.stop, last))):
                continue
            text = b"\n".join(blamed.lines[run.start : run.stop])
            snippet = Snippet(text, language, path, run.start + 1, commit)
            signature = evidence.commits[commit].signature
            samples = [Sample(commit, "", (snippet,), own_names=signature)] if text.strip() else []
            targets.append(Target(path, samples, frozenset([commit]), repository))
            runs.append(
                (snippet, people[signature].key if signature in people else signature.address)
            )
        others = stack.enter_context(open_readers(known, replace(options, rev=None)))
        trained = trained or train_without([evidence, *others], targets, options)
        found = attribute_targets(trained, targets, odds, options, explained=explain)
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
    notes = list(
        dict.fromkeys([*trained.notes, *verdicts.caveat_notes({each.caveat for each in found})])
    )
    return Blame(
        path=path,
        revision=repository.revision,
        **vars(odds),
        sources=_sources(trained),
        runs=rows,
        notes=notes,
    )
