"""A repository's evidence: the snippets of its commits, less what their authors did not write."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import groupby

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.left_out import LeftOut
from gitblame_attrib.corpus.filters.paths import (
    PathFilter,
    looks_vendored,
    reasons_to_leave_out,
    source_languages,
)
from gitblame_attrib.corpus.filters.starter import starter_lines
from gitblame_attrib.corpus.history.commits import (
    Commit,
    Signature,
    generations,
    message_snippet,
    read_history,
)
from gitblame_attrib.corpus.history.credit import Credit
from gitblame_attrib.corpus.history.hunks import CommitChange, ignored_commits, read_changes
from gitblame_attrib.corpus.history.put_back import drop_put_back, find_put_back
from gitblame_attrib.git.blame import BlamedFile, Origin, blame_files, join_runs
from gitblame_attrib.git.file_history import FileHistories, read_diffs
from gitblame_attrib.git.patch_store import PatchStore
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.snippet import CODE, Snippet
from gitblame_attrib.workers import Workers

_DroppedLines = dict[tuple[str, str], dict[int, str]]
"""By commit and path, the reason for each line that was only moved or reformatted."""


class Evidence:
    """Reads one repository, and counts in `left_out` what it passes over."""

    def __init__(
        self,
        repository: Repository,
        paths: PathFilter,
        workers: Workers,
        only: Sequence[str] = (),
        *,
        reads_code: bool = True,
    ) -> None:
        """Where `only` names commits, no others are evidence. `reads_code` only saves time."""
        self.repository = repository
        self.paths = paths
        self.workers = workers
        self.left_out = LeftOut()
        self._parents = repository.parents([repository.revision, *only])
        self._reasons: dict[str, str | None] = {}
        self._changes: dict[str, CommitChange] = {}
        self._checked: set[str] = set()
        self._first_to_say: dict[tuple[Signature, bytes], str] = {}

        def read_commits() -> None:
            history = read_history(repository, workers, self._parents)
            self.commits = {commit.id: commit for commit in history}
            self.chosen = [self.commits[id_] for id_ in dict.fromkeys(only)] or history
            self.generation = generations(history)
            self.ignored = ignored_commits(repository, self.commits)
            self._credit = Credit(repository, history)
            self.people = self._credit.people

        def read_and_judge() -> None:
            read_commits()
            for commit in self.chosen:
                self.why_not_own(commit)

        if reads_code:  # git lists each commit's files while Python is busy with the messages
            workers.together(read_and_judge, lambda: self._diffs)
        else:
            read_commits()

    @cached_property
    def languages(self) -> dict[str, str]:
        """Of today's source files."""
        found = source_languages(
            self.repository, self.repository.files.items(), self.paths, self.workers
        )
        return {path: language for (path, _), language in found.items()}

    def why_not_own(self, commit: Commit) -> str | None:
        """The reason why a commit's lines do not show its author's style."""
        if commit.id not in self._reasons:
            self._reasons[commit.id] = self._why_not_own(commit)
        return self._reasons[commit.id]

    def _why_not_own(self, commit: Commit) -> str | None:
        if commit.id in self.repository.shallow:
            return left_out.SHALLOW
        if reason := self._credit.why_not_alone(commit):
            return reason
        if commit.id in self.ignored:
            return left_out.REFORMATTED
        return left_out.REVERT if commit.is_revert else None

    def own_commits(self) -> list[Commit]:
        """The commits that are evidence. Merges are not, as git or a forge writes them."""
        own = []
        for commit in self.chosen:
            if len(commit.parents) > 1:
                continue
            if reason := self.why_not_own(commit):
                self.left_out.commits[reason] += 1
            else:
                own.append(commit)
        return own

    def hunks(self, commits: Sequence[str]) -> dict[str, list[Snippet]]:
        """The lines that each commit wrote, placed as they were in that commit."""
        changes = self._read_changes(commits)
        oldest_first = sorted(commits, key=self.generation.__getitem__)
        self._check_files(
            {p: blob for id_ in oldest_first for p, blob in changes[id_].blobs.items()}
        )
        reasons = self.left_out.files
        kept, skipped = {}, {}
        for id_ in commits:
            change = changes[id_].change
            kept[id_] = [snippet for snippet in change.snippets if snippet.path not in reasons]
            skipped.update(change.skipped)
            for dropped in change.dropped:
                if dropped.path not in reasons:
                    self.left_out.lines[dropped.reason] += dropped.lines
        self.left_out.files = skipped | reasons
        return kept

    def message(self, commit: str) -> list[Snippet]:
        """A commit's message, unless it is a repeat or the commit is outside the user's globs."""
        has_globs = self.paths.include or self.paths.exclude
        if has_globs and not self._read_changes([commit])[commit].admitted:
            return []
        snippet = message_snippet(self.commits[commit].message, commit)
        # A message that a script repeats would otherwise vote many times for one habit.
        said = self.commits[commit].signature, snippet.text.translate(None, b"0123456789")
        if self._first_to_say.setdefault(said, commit) != commit:
            self.left_out.lines[left_out.DUPLICATED] += snippet.line_count
            return []
        return [snippet] if snippet.text else []

    def blamed(self) -> dict[str, list[tuple[Snippet, BlamedFile]]]:
        """The lines that each commit still owns, placed in today's files. A list may be empty."""
        source = {path: self.repository.files[path] for path in self.languages}
        self._check_files(source)
        wanted = [path for path in source if path not in self.left_out.files]
        with PatchStore(self.repository.git.folder) as patches:
            blamed = blame_files(
                self.repository, wanted, self.ignored, self.workers, self._file_histories(), patches
            )
            files = [file for file in blamed.values() if file]
            owners = {entry.commit for file in files for entry in file.entries}
            reasons = {id_: self.why_not_own(c) for id_, c in self.commits.items() if id_ in owners}
            owned: dict[str, list[tuple[Snippet, BlamedFile]]] = {
                id_: [] for id_, reason in reasons.items() if not reason
            }
            dropped = _dropped_lines(self._read_new(list(owned), patches))
        self.left_out.files.update((path, left_out.MISSING) for path in wanted if not blamed[path])
        for file in files:
            language = self.languages[file.path]
            for (commit, reason), run in join_runs(_with_reasons(file, reasons, dropped)):
                if reason:
                    self.left_out.lines[reason] += len(run)
                elif (text := b"\n".join(file.lines[run.start : run.stop])).strip():
                    snippet = Snippet(text, language, file.path, run.start + 1, commit)
                    owned[commit].append((snippet, file))
        return owned

    def _read_changes(self, commits: Sequence[str]) -> dict[str, CommitChange]:
        self._changes |= self._read_new([id_ for id_ in commits if id_ not in self._changes])
        return {id_: self._changes[id_] for id_ in commits}

    def _read_new(
        self, ids: Sequence[str], of_blame: PatchStore | None = None
    ) -> dict[str, CommitChange]:
        if not ids:
            return {}
        # Neighbours in history share the objects that git unpacks.
        commits = [self.commits[id_] for id_ in sorted(ids, key=self.generation.__getitem__)]
        read = read_changes(
            self.repository, commits, self.paths, self.workers, self._diffs, of_blame
        )
        self._drop_starter_code(read)
        drop_put_back(
            self.repository, {id_: each.change for id_, each in read.items()}, self._put_back
        )
        return read

    def _drop_starter_code(self, read: Mapping[str, CommitChange]) -> None:
        files = [
            (self._credit.person(self.commits[id_].signature), snippet)
            for id_, each in read.items()
            for snippet in each.change.snippets
            if is_new_file(snippet)
        ]
        given: dict[str, dict[str, set[bytes]]] = defaultdict(dict)
        for number, lines in starter_lines(files).items():
            snippet = files[number][1]
            given[snippet.commit][snippet.path] = lines
        for id_, by_path in given.items():
            read[id_].change.drop_lines(by_path, left_out.STARTER)

    @cached_property
    def _diffs(self) -> dict[str, str]:
        """Of all commits but merges."""
        parents = {id_: own for id_, own in self._parents.items() if len(own) < 2}
        return read_diffs(self.repository, parents, self.workers)

    def _file_histories(self) -> FileHistories:
        merges = {id_: own for id_, own in self._parents.items() if len(own) > 1}
        diffs = self._diffs | read_diffs(self.repository, merges, self.workers)
        return FileHistories(self._parents, diffs)

    @cached_property
    def _put_back(self) -> dict[str, dict[str, str]]:
        person = cache(self._credit.person)
        authors = {id_: person(self.commits[id_].signature) for id_ in self._diffs}
        return find_put_back(self._diffs, authors)

    def _check_files(self, blobs: dict[str, str]) -> None:
        """Leave out whole files, each judged as it is today or else by the blob given."""
        today = self.repository.files
        new = {
            path: today.get(path, blob) for path, blob in blobs.items() if path not in self._checked
        }
        visible = (p for p in today.keys() - self.languages.keys() if "/." not in f"/{p}")
        others = filter(self.paths.admits, visible)
        self.left_out.files.update(dict.fromkeys(others, left_out.NOT_SOURCE))
        self._checked.update(new)
        self.left_out.files.update(
            reasons_to_leave_out(self.repository, new, self.paths, self.workers)
        )


def _dropped_lines(changes: Mapping[str, CommitChange]) -> _DroppedLines:
    found: _DroppedLines = defaultdict(dict)
    for id_, read in changes.items():
        for path, first, lines, reason in read.change.dropped:
            found[id_, path].update(dict.fromkeys(range(first, first + lines), reason))
    return found


def _with_reasons(
    file: BlamedFile, reasons: Mapping[str, str | None], dropped: _DroppedLines
) -> Iterator[tuple[tuple[str, str | None], int]]:
    """So many lines at a time: their commit, and why it did not write them, if it did not."""
    for commit, path, first, length in file.entries:
        reason = reasons[commit]
        if not reason and path != file.path and looks_vendored(path):
            reason = left_out.VENDORED
        own, lines = dropped.get((commit, path)), range(first, first + length)
        if reason or not own or own.keys().isdisjoint(lines):
            yield (commit, reason), length
        else:
            yield from (((commit, own.get(line)), 1) for line in lines)


def is_new_file(snippet: Snippet) -> bool:
    return snippet.channel == CODE and snippet.line == 1 and not snippet.context


def overwritten(snippet: Snippet, surviving: Collection[Origin]) -> Iterator[Snippet]:
    """The parts of a hunk that blame no longer shows."""
    lines = enumerate(snippet.text.split(b"\n"), snippet.line)
    for survives, group in groupby(
        lines, lambda row: (snippet.commit, snippet.path, row[0]) in surviving
    ):
        numbers, texts = zip(*group, strict=True)
        if not survives and (text := b"\n".join(texts)).strip():
            yield replace(snippet, text=text, line=numbers[0])
