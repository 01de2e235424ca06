"""The few commits that matter to each file, so that blame need not walk all the others."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass

from gitblame_attrib.git.diffs import commit_diffs
from gitblame_attrib.git.repository import REGULAR_MODES, Repository, as_lines

_Changes = dict[str, dict[str, str | None]]
"""By commit and path, the blob that differs from the first parent's; None if no file is left."""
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

    def __init__(self, repository: Repository) -> None:
        self._parents, changes = _read_history(repository)
        self._deleting = {id_ for id_, own in changes.items() if None in own.values()}
        self._places: dict[str, tuple[str, int]] = {}
        """Each commit's chain, named by its newest commit, and its steps from there."""
        self._forks: dict[str, str] = {}
        """The commit that each chain branches off from, or "" at a root."""
        self._versions: dict[str, dict[str, list[_Version]]] = {}
        for chain in self._parents:  # children come first
            if chain not in self._places:
                self._add_chain(chain, changes)

    def _add_chain(self, chain: str, changes: _Changes) -> None:
        versions = self._versions[chain] = defaultdict(list)
        commit, step = chain, 0
        while commit and commit not in self._places:
            self._places[commit] = chain, step
            for path, blob in changes.pop(commit).items():
                versions[path].append((step, commit, blob))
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


def _read_history(repository: Repository) -> tuple[dict[str, list[str]], _Changes]:
    """Each commit's parents and changes."""
    parents = dict(reversed(repository.parents([repository.revision]).items()))
    pairs = [" ".join([commit, *own[:1]]) for commit, own in parents.items()]
    diffs = zip(parents, commit_diffs(repository.git, pairs), strict=True)
    return parents, {
        commit: {e.path: e.new if e.new_mode in REGULAR_MODES else None for e in diff}
        for commit, diff in diffs
    }
