"""Finds the commit behind each line: by replaying a file's history, or else by git blame."""

import re
from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from gitblame_attrib.git.command import GitError, unparsed
from gitblame_attrib.git.file_history import FileHistories, ReducedHistory
from gitblame_attrib.git.patch_store import PatchStore
from gitblame_attrib.git.patches import unquote_path
from gitblame_attrib.git.replay import ENDLESS, Run, replay
from gitblame_attrib.git.repository import Repository, as_lines
from gitblame_attrib.notebook import is_notebook

_ENTRY = re.compile(rb"^(\w+) (\d+) (\d+) (\d+)\n(?:.*\n)*?filename (.*)\n", re.MULTILINE)
BLAME = ("--literal-pathspecs", "blame", "--incremental", "-w", "--textconv")

_Place = tuple[str, str]
"""A commit and a path."""


class BlameEntry(NamedTuple):
    """Lines that follow each other today, as they did in the commit that wrote them."""

    commit: str
    path: str
    first: int
    """The number of the first line, in that commit's version of the file at that path."""
    length: int


class Blamer:
    def __init__(
        self,
        repository: Repository,
        ignored: Collection[str],
        histories: FileHistories | None,
        store: PatchStore | None,
    ) -> None:
        self._store = store
        self._git, self._histories, self._ignored = repository.git, histories, set(ignored)
        ignore_list = self._git.folder / "ignored-commits"
        ignore_list.write_bytes(as_lines(ignored))
        self._command = (*BLAME, f"--ignore-revs-file={ignore_list}")

    def start(self, commit: str, path: str) -> str:
        """Blame gives the same answer from there, so it outlives new commits in the cache."""
        change = self._histories and self._histories.last_change(commit, path)
        return change[0] if change else commit

    def blame(self, places: Sequence[_Place], replays: int) -> list[list[BlameEntry] | None]:
        """None where an object is missing. The last entry may go on past the file's end.

        Under so many of a file's names the history is replayed; git walks the rest itself.
        """
        try:
            return list(self._blame(places, replays))
        except GitError as error:
            if not error.lacks_object:
                raise
        if len(places) > 1:
            return [self.blame([place], replays)[0] for place in places]
        # Git stops once each line has its commit, and so may get by without the object.
        return self.blame(places, replays=0) if replays and self._histories else [None]

    def _blame(self, places: Sequence[_Place], replays: int) -> list[list[BlameEntry]]:
        starts = [(self.start(*place), place[1]) for place in places]
        histories = {
            place: self._histories.reduced(*place)
            for place in starts
            if self._histories and replays and not is_notebook(place[1])
        }
        found = {place: self._ask_git(*place) for place in {*starts} - histories.keys()}
        files = [(each, self._versions_needed(id_, each)) for (id_, _), each in histories.items()]
        replayed, renamed = replay(self._git, files, self._store), {}
        for (place, history), runs in zip(histories.items(), replayed, strict=True):
            found[place] = entries = self._with_git(*place, history, runs)
            renamed[place] = {each[:2] for each in entries if each.commit in history.exits}
        if older := sorted(set().union(*renamed.values())):
            earlier = dict(zip(older, self._blame(older, replays - 1), strict=True))
            for place, own in renamed.items():
                found[place] = _traced(found[place], {each: earlier[each] for each in own})
        return [found[place] for place in starts]

    def _left_to_git(self, history: ReducedHistory) -> list[str]:
        """Newest first. Only git can find a rename, or guess what an ignored commit replaced."""
        special = history.may_rename | self._ignored.intersection(history.parents)
        return [id_ for id_ in reversed(history.parents) if id_ in special] if special else []

    def _versions_needed(self, start: str, history: ReducedHistory) -> set[str]:
        parents = (history.parents[commit] for commit in self._left_to_git(history))
        return {start}.union(*parents) - history.exits

    def _with_git(
        self, start: str, path: str, history: ReducedHistory, runs: Mapping[str, list[Run]]
    ) -> list[BlameEntry]:
        """Completes a replay, up to the exits."""

        def version(commit: str) -> list[BlameEntry]:
            return [BlameEntry(id_, path, first, length) for id_, first, length in runs[commit]]

        entries = version(start)
        for commit in self._left_to_git(history):
            if any(each.commit == commit for each in entries):
                parents = history.parents[commit]
                step = self._one_step(commit, path, parents)
                step = _traced(step, {(id_, path): version(id_) for id_ in parents if id_ in runs})
                entries = _traced(entries, {(commit, path): step})
        return entries

    def _one_step(self, commit: str, path: str, parents: Sequence[str]) -> list[BlameEntry]:
        """The lines that a commit has from each parent, and its own."""
        if self._histories and (old := self._histories.moves.get((commit, path))):
            return [BlameEntry(parents[0], old, 1, ENDLESS)]
        with NamedTemporaryFile(dir=self._git.folder, delete=False) as grafts:
            grafts.write(as_lines([" ".join([commit, *parents]), *set(parents)]))
        try:  # on Windows, git could not read the file while it is open here
            return self._ask_git(commit, path, "-S", grafts.name)
        finally:
            Path(grafts.name).unlink()

    def _ask_git(self, start: str, path: str, *options: str) -> list[BlameEntry]:
        return _parse(self._git.run(*self._command, *options, start, "--", path))


def _traced(
    entries: list[BlameEntry], earlier: Mapping[_Place, list[BlameEntry]]
) -> list[BlameEntry]:
    """Follow the entries further, where `earlier` has the blame of the version that they are in."""
    ends = {place: list(accumulate(each.length for each in own)) for place, own in earlier.items()}
    found = []
    for entry in entries:
        if (place := entry[:2]) not in earlier:
            found.append(entry)
            continue
        done, stop = entry.first - 1, entry.first - 1 + entry.length
        for index in range(bisect_right(ends[place], done), len(ends[place])):
            if done >= stop:
                break
            (commit, path, first, length), end = earlier[place][index], ends[place][index]
            found.append(
                BlameEntry(commit, path, first + length - (end - done), min(end, stop) - done)
            )
            done = end
    return found


def first_lines(entries: list[BlameEntry], lines: int) -> list[BlameEntry]:
    found = _traced([BlameEntry("", "", 1, lines)], {("", ""): entries})
    if sum(each.length for each in found) < lines:
        raise unparsed("blame")
    return found


def _parse(output: bytes) -> list[BlameEntry]:
    entries = sorted(_ENTRY.findall(output), key=lambda entry: int(entry[2]))
    starts = accumulate((int(entry[3]) for entry in entries), initial=1)
    if bool(output) != bool(entries) or [int(entry[2]) for entry in entries] != [*starts][:-1]:
        raise unparsed("blame")
    names = {path: unquote_path(path) for path in {entry[4] for entry in entries}}
    return [
        BlameEntry(commit.decode(), names[path], int(first), int(length))
        for commit, first, _, length, path in entries
    ]
