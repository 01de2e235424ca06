"""The few commits that matter to each file, so that blame need not walk all the others."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from sys import intern

from gitblame_attrib.git.diffs import commit_diffs
from gitblame_attrib.git.repository import REGULAR_MODES, Repository, as_lines
from gitblame_attrib.workers import Workers

FileVersion = tuple[str, str | None, str, bool]
"""A path that a commit touches, its `DiffEntry.blob` and status, and whether a file is left."""
_Version = tuple[int, str, str | None]
"""A commit's step in its chain, the commit, and the blob."""


@dataclass(frozen=True)
class ReducedHistory:
    """A history in which blame gives one file the same answer as in the real one."""

    parents: dict[str, list[str]]
    exits: set[str]
    """Commits that lack the file, but may have it under another name. They have no parents here."""

    @property
    def grafts(self) -> bytes:
        rows = (" ".join([commit, *parents]) for commit, parents in self.parents.items())
        return as_lines([*rows, *self.exits])


class FileHistories:
    """Cuts history into chains of first parents, and lists each path's versions in each chain."""

    def __init__(
        self, parents: Mapping[str, Sequence[str]], changes: Mapping[str, list[FileVersion]]
    ) -> None:
        """As for and from `read_versions`."""
        self._parents = parents
        self._deleting = {id_ for id_, own in changes.items() if not all(row[3] for row in own)}
        self._places: dict[str, tuple[str, int]] = {}
        """Each commit's chain, named by its newest commit, and its steps from there."""
        self._forks: dict[str, str] = {}
        """The commit that each chain branches off from, or "" at a root."""
        self._versions: dict[str, dict[str, list[_Version]]] = {}
        for chain in reversed(list(parents)):
            if chain not in self._places:
                self._add_chain(chain, changes)

    def _add_chain(self, chain: str, changes: Mapping[str, list[FileVersion]]) -> None:
        versions = self._versions[chain] = defaultdict(list)
        commit, step = chain, 0
        while commit and commit not in self._places:
            self._places[commit] = chain, step
            for path, blob, _, is_file in changes[commit]:
                versions[path].append((step, commit, blob if is_file else None))
            commit, step = next(iter(self._parents[commit]), ""), step + 1
        self._forks[chain] = commit

    def last_change(self, commit: str, path: str) -> str | None:
        """Where blame stops first, as it passes a whole file to the first parent with that blob."""
        commit, blob = self._version(commit, path)
        if not blob:
            return None
        while len(parents := self._parents[commit]) > 1:
            versions = (self._version(parent, path) for parent in parents)
            if not (same := next((id_ for id_, own in versions if own == blob), None)):
                break
            commit = same
        return commit

    def reduced(self, start: str, path: str) -> ReducedHistory:
        """`start` is a commit that changed the path."""
        found, waiting = ReducedHistory({}, set()), [start]
        while waiting:
            if (commit := waiting.pop()) in found.parents:
                continue
            real = self._parents[commit]
            found.parents[commit] = []
            for parent in real:
                if change := self.last_change(parent, path):
                    waiting.append(change)
                    found.parents[commit].append(change)
                elif len(real) > 1 or commit in self._deleting:
                    found.exits.add(parent)
                    found.parents[commit].append(parent)
        return found

    def _version(self, commit: str, path: str) -> tuple[str, str | None]:
        """The nearest of a commit and its first parents that changed a path, and the blob."""
        while commit:
            chain, step = self._places[commit]
            versions = self._versions[chain].get(path, ())
            if (index := bisect_left(versions, (step,))) < len(versions):
                return versions[index][1:]
            commit = self._forks[chain]
        return "", None


def read_versions(
    repository: Repository, parents: Mapping[str, Sequence[str]], workers: Workers
) -> dict[str, list[FileVersion]]:
    """What each of these commits changed in its first parent. Parents come first."""

    def read(batch: Sequence[str]) -> list[list[FileVersion]]:
        return [
            [(intern(e.path), e.blob, e.status, e.new_mode in REGULAR_MODES) for e in diff]
            for diff in commit_diffs(repository.git, batch)
        ]

    pairs = [" ".join([commit, *own[:1]]) for commit, own in parents.items()]
    found = workers.in_batches(read, pairs, repository.state, label="Listing files")
    return dict(zip(parents, found, strict=True))
