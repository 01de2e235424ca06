"""The commits that own the lines of some files."""

import re
from collections.abc import Callable, Sequence
from contextlib import closing

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.blame import blame_files
from gitblame_attrib.git.blamer import BLAME
from gitblame_attrib.git.command import GitError, unparsed
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.notebook import as_source
from gitblame_attrib.workers import Workers

Until = Callable[[str], bool]
"""Tells a commit after which no more are of interest, as blame is slow in a long history."""
_HEADER = re.compile(rb"([0-9a-f]{40,64}) ")


def owners_of_file(
    repository: Repository, path: str, until: Until, lines: tuple[int, int] | None = None
) -> set[str]:
    """`lines` are the first and the last that count."""
    found, only = set(), [f"-L{lines[0]},{lines[1]}"] if lines else []
    rows = repository.git.stream(*BLAME, *only, repository.revision, "--", path)
    try:
        with closing(rows):
            for header in filter(None, map(_HEADER.match, rows)):
                found.add(commit := header[1].decode())
                if until(commit):
                    break
    except GitError as error:
        raise (_incomplete(path) if error.lacks_object else error) from None
    if not found and as_source(path, repository.read(path)):
        raise unparsed("blame")
    return found


def owners_of_files(
    repository: Repository, paths: Sequence[str], until: Until, workers: Workers
) -> set[str]:
    found = owners_of_file(repository, paths[0], until)
    if len(paths) > 1 and not any(map(until, found)):
        for path, file in blame_files(repository, paths[1:], (), workers).items():
            if file is None:
                raise _incomplete(path)
            found.update(entry.commit for entry in file.entries)
    return found


def _incomplete(path: str) -> InputError:
    return InputError(f"The history of {path} is incomplete; clone without --filter.")
