"""The few commits that matter to each file, so that blame need not walk all the others."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from sys import intern

from gitblame_attrib.git.diffs import FileVersion, raw_diffs, versions_in
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.workers import Workers

_Version = tuple[int, str, str | None]
"""A commit's step in its chain, the commit, and the blob."""


@dataclass(frozen=True)
class ReducedHistory:
    """A history in which blame gives one file the same answer as in the real one."""

    parents: dict[str, list[str]]
    """Of each commit that changed the file, parents first."""
    blobs: dict[str, str]
    exits: set[str]
    """Parents that lack the file, but may have it under another name."""

    @cached_property
    def may_rename(self) -> set[str]:
        """The commits that have an exit among their parents."""
        return {commit for commit, own in self.parents.items() if not self.exits.isdisjoint(own)}


class FileHistories:
    """Cuts history into chains of first parents, and lists each path's versions in each chain."""

    def __init__(self, parents: Mapping[str, Sequence[str]], diffs: Mapping[str, str]) -> None:
        """As for and from `read_diffs`."""
        self._parents = parents
        self._order = {commit: number for number, commit in enumerate(parents)}
        self._deleting: set[str] = set()
        self.moves: dict[tuple[str, str], str] = {}
        """By commit and new path, the old path of a file that was renamed and not changed."""
        self._places: dict[str, tuple[str, int]] = {}
        """Each commit's chain, named by its newest commit, and its steps from there."""
        self._forks: dict[str, str] = {}
        """The commit that each chain branches off from, or "" at a root."""
        self._versions: dict[str, dict[str, list[_Version]]] = {}
        for chain in reversed(list(parents)):
            if chain not in self._places:
                self._add_chain(chain, diffs)

    def _add_chain(self, chain: str, diffs: Mapping[str, str]) -> None:
        versions = self._versions[chain] = defaultdict(list)
        commit, step = chain, 0
        while commit and commit not in self._places:
            self._places[commit] = chain, step
            for path, blob, _, is_file in (change := versions_in(diffs[commit])):
                versions[intern(path)].append((step, commit, blob if is_file else None))
                if not is_file:
                    self._deleting.add(commit)
            if commit in self._deleting and len(self._parents[commit]) == 1:
                self.moves.update(((commit, new), old) for old, new in _moves(change))
            commit, step = next(iter(self._parents[commit]), ""), step + 1
        self._forks[chain] = commit

    def last_change(self, commit: str, path: str) -> tuple[str, str] | None:
        """The commit where blame stops first, and the blob.

        Blame passes a whole file to the first parent with that blob.
        """
        commit, blob = self._version(commit, path)
        if not blob:
            return None
        while len(parents := self._parents[commit]) > 1:
            versions = (self._version(parent, path) for parent in parents)
            if not (same := next((id_ for id_, own in versions if own == blob), None)):
                break
            commit = same
        return commit, blob

    def reduced(self, start: str, path: str) -> ReducedHistory:
        """From the last change at `start`, which has the file."""
        parents: dict[str, list[str]] = {}
        blobs, exits = {}, set()
        waiting = list(filter(None, [self.last_change(start, path)]))
        while waiting:
            commit, blob = waiting.pop()
            if commit in parents:
                continue
            real = self._parents[commit]
            parents[commit], blobs[commit] = [], blob
            for parent in real:
                if change := self.last_change(parent, path):
                    waiting.append(change)
                    parents[commit].append(change[0])
                elif len(real) > 1 or commit in self._deleting:
                    exits.add(parent)
                    parents[commit].append(parent)
        in_order = {id_: parents[id_] for id_ in sorted(parents, key=self._order.__getitem__)}
        return ReducedHistory(in_order, blobs, exits)

    def _version(self, commit: str, path: str) -> tuple[str, str | None]:
        """The nearest of a commit and its first parents that changed a path, and the blob."""
        while commit:
            chain, step = self._places[commit]
            versions = self._versions[chain].get(path, ())
            if (index := bisect_left(versions, (step,))) < len(versions):
                return versions[index][1:]
            commit = self._forks[chain]
        return "", None


def _moves(change: Sequence[FileVersion]) -> Iterator[tuple[str, str]]:
    """Old and new paths. Which of several like files was renamed is left to git."""
    deleted = defaultdict(list)
    for path, blob, status, _ in change:
        if blob and status == "D":
            deleted[blob].append(path)
    for path, blob, status, _ in change:
        if blob and status == "A" and len(deleted[blob]) == 1:
            yield deleted[blob][0], path


def read_diffs(
    repository: Repository, parents: Mapping[str, Sequence[str]], workers: Workers
) -> dict[str, str]:
    """The raw diff of each of these commits to its first parent. Parents come first."""
    pairs = [" ".join([commit, *own[:1]]) for commit, own in parents.items()]
    read = partial(raw_diffs, repository.git)
    found = workers.in_batches(read, pairs, repository.state, label="Listing files")
    return dict(zip(parents, found, strict=True))
