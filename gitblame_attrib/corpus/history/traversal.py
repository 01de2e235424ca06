"""The commits of a PyDriller traversal as a source. PyDriller itself is never imported."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Protocol

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.repository import Repository, open_repository


class MinedCommit(Protocol):
    """What is used of a `pydriller.Commit`."""

    @property
    def hash(self) -> str: ...

    @property
    def project_path(self) -> str: ...


def open_traversal(
    commits: Iterable[MinedCommit], stack: ExitStack
) -> Iterator[tuple[Repository, list[str]]]:
    """Each repository of the traversal, with the commits that it yields there."""
    repositories: dict[str, Repository] = {}
    chosen = defaultdict(list)
    for commit in commits:
        path = commit.project_path
        if path not in repositories:
            # A copy, since PyDriller deletes its clone of a URL as the traversal moves on.
            repositories[path] = stack.enter_context(open_repository(path, copy=True))
        chosen[path].append(commit.hash)
    if not chosen:
        raise InputError("The traversal has no commits; widen its filters, or start it again.")
    return ((repositories[path], ids) for path, ids in chosen.items())
