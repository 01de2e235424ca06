"""A repository's evidence: the snippets of its commits, less what their authors did not write."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from gitblame_attrib.snippet import Snippet
from gitblame_attrib.sources import left_out
from gitblame_attrib.sources.blame import BlamedFile, Origin, blame_files
from gitblame_attrib.sources.commits import (
    Commit,
    Signature,
    generations,
    message_snippet,
    read_commits,
)
from gitblame_attrib.sources.history import CommitChange, ignored_commits, read_changes
from gitblame_attrib.sources.identities import is_bot
from gitblame_attrib.sources.left_out import LeftOut
from gitblame_attrib.sources.paths import PathFilter, looks_vendored, reasons_to_leave_out
from gitblame_attrib.sources.repository import Repository
from gitblame_attrib.workers import Workers


class Evidence:
    """Reads one repository, and counts in `left_out` what it passes over."""

    def __init__(
        self, repository: Repository, paths: PathFilter, workers: Workers, only: Sequence[str] = ()
    ) -> None:
        """Where `only` names commits, no others are evidence."""
        self.repository = repository
        self.paths = paths
        self.workers = workers
        self.left_out = LeftOut()
        history = read_commits(repository, tips=only)
        self.commits = {commit.id: commit for commit in history}
        self.chosen = [self.commits[id_] for id_ in dict.fromkeys(only)] or history
        self.generation = generations(history)
        self.ignored = ignored_commits(repository, self.commits)
        signatures = {commit.signature for commit in history}
        self.people = {signature for signature in signatures if not is_bot(signature)}
        self._changes: dict[str, CommitChange] = {}
        self._judged: set[str] = set()
        self._first_to_say: dict[tuple[Signature, bytes], str] = {}

    def why_not_own(self, commit: Commit) -> str | None:
        """The reason why a commit's lines do not show its author's style."""
        if commit.signature not in self.people or commit.is_automated:
            return left_out.BOT
        if commit.id in self.repository.shallow:
            return left_out.SHALLOW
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
        self._judge({p: blob for id_ in oldest_first for p, blob in changes[id_].blobs.items()})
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

    def blamed(self) -> dict[str, list[tuple[Snippet, list[Origin]]]]:
        """The lines that each commit still owns, placed in today's files, with their origins."""
        source = {p: blob for p, blob in self.repository.files.items() if self.paths.language(p)}
        self._judge(source)
        wanted = [path for path in source if path not in self.left_out.files]
        blamed = blame_files(self.repository, wanted, self.ignored, self.workers)
        self.left_out.files.update((path, left_out.MISSING) for path in wanted if not blamed[path])
        files = [file for file in blamed.values() if file]
        owners = {origin.commit for file in files for origin in file.origins}
        reasons = {id_: self.why_not_own(self.commits[id_]) for id_ in owners}
        dropped = self._dropped_lines([id_ for id_ in sorted(owners) if not reasons[id_]])
        owned: dict[str, list[tuple[Snippet, list[Origin]]]] = defaultdict(list)
        for file in files:
            for commit, run in file.runs():
                if reason := reasons[commit]:
                    self.left_out.lines[reason] += len(run)
                else:
                    owned[commit] += self._cut(file, run, dropped)
        return dict(owned)

    def _cut(
        self, file: BlamedFile, run: range, dropped: dict[Origin, str]
    ) -> Iterator[tuple[Snippet, list[Origin]]]:
        """The snippets of a run, around the lines that its commit only moved or reformatted."""
        language = self.paths.language(file.path) or ""

        def why_dropped(index: int) -> str | None:
            origin = file.origins[index]
            adopted = origin.path != file.path and looks_vendored(origin.path)
            return left_out.VENDORED if adopted else dropped.get(origin)

        for reason, group in groupby(run, why_dropped):
            indices = list(group)
            part = slice(indices[0], indices[-1] + 1)
            if reason:
                self.left_out.lines[reason] += len(indices)
            elif (text := b"\n".join(file.lines[part])).strip():
                origins = file.origins[part]
                yield Snippet(text, language, file.path, part.start + 1, origins[0].commit), origins

    def _dropped_lines(self, commits: Sequence[str]) -> dict[Origin, str]:
        return {
            Origin(id_, dropped.path, line): dropped.reason
            for id_, read in self._read_changes(commits).items()
            for dropped in read.change.dropped
            for line in range(dropped.line, dropped.line + dropped.lines)
        }

    def _read_changes(self, commits: Sequence[str]) -> dict[str, CommitChange]:
        unread = [id_ for id_ in commits if id_ not in self._changes]
        self._changes.update(read_changes(self.repository, unread, self.paths, self.workers))
        return {id_: self._changes[id_] for id_ in commits}

    def _judge(self, blobs: dict[str, str]) -> None:
        """Leave out whole files, each judged as it is today or else by the blob given."""
        today = self.repository.files
        new = {
            path: today.get(path, blob) for path, blob in blobs.items() if path not in self._judged
        }
        self._judged.update(new)
        self.left_out.files.update(reasons_to_leave_out(self.repository, new, self.paths))


def overwritten(snippet: Snippet, surviving: Collection[Origin]) -> Iterator[Snippet]:
    """The parts of a hunk that blame no longer shows."""
    lines = enumerate(snippet.text.split(b"\n"), snippet.line)
    for survives, group in groupby(
        lines, lambda row: (snippet.commit, snippet.path, row[0]) in surviving
    ):
        numbers, texts = zip(*group, strict=True)
        if not survives and (text := b"\n".join(texts)).strip():
            yield replace(snippet, text=text, line=numbers[0])
