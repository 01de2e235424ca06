"""Runs git blame, and groups its answer into runs of lines from one commit."""

import marshal
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, starmap
from operator import itemgetter
from typing import NamedTuple, TypeVar

from gitblame_attrib.snippet import split_lines
from gitblame_attrib.sources.git import GitError
from gitblame_attrib.sources.patches import unquote_path
from gitblame_attrib.sources.repository import Repository, as_lines
from gitblame_attrib.workers import Codec, Workers

_ENTRY = re.compile(rb"(\w+) (\d+) (\d+) (\d+)\n(?:(?!filename ).*+\n)*+filename (.*+)\n")
_HEADER = re.compile(rb"([0-9a-f]{40,64}) ")
_BLAME = ("--literal-pathspecs", "blame", "--incremental", "-w", "--no-textconv")
_MANY_FILES = 8

Label = TypeVar("Label")
Origin = tuple[str, str, int]
"""The commit, path and line where a line was first written."""


class Stretch(NamedTuple):
    """Lines that follow each other today, as they did in the commit that wrote them."""

    commit: str
    path: str
    first: int
    """The number of the first line, in that commit's version of the file at that path."""
    length: int


@dataclass(frozen=True)
class BlamedFile:
    path: str
    lines: list[bytes]
    stretches: list[Stretch]

    @cached_property
    def origins(self) -> list[Origin]:
        """Of each line."""
        return [
            (commit, path, line)
            for commit, path, first, length in self.stretches
            for line in range(first, first + length)
        ]

    def runs(self) -> Iterator[tuple[str, range]]:
        """Each run of lines from one commit, as indices of lines."""
        return join_runs((each.commit, each.length) for each in self.stretches)


def join_runs(parts: Iterable[tuple[Label, int]]) -> Iterator[tuple[Label, range]]:
    """From labels with their numbers of lines to the indices of each run that has one label."""
    start = 0
    for label, group in groupby(parts, itemgetter(0)):
        run = range(start, start := start + sum(map(itemgetter(1), group)))
        yield label, run


def blame_files(
    repository: Repository, paths: Sequence[str], ignored: Collection[str], workers: Workers
) -> dict[str, BlamedFile | None]:
    """Blame each file, through re-spacing and ignored commits. None where an object is missing."""
    git = repository.git
    ignore_file = git.folder / "ignored-commits"
    ignore_file.write_bytes(as_lines(ignored))
    command = (*_BLAME, f"--ignore-revs-file={ignore_file}")
    starts = _last_changes(repository) if len(paths) >= _MANY_FILES else {}

    def blame(path: str) -> list[Stretch] | None:
        start = starts.get(path, repository.revision)
        try:
            return _parse(git.run(*command, start, "--", path))
        except GitError as error:
            if error.lacks_object:
                return None
            raise

    def blame_all(unread: Sequence[str]) -> list[list[Stretch] | None]:
        if len(unread) >= _MANY_FILES and not repository.shallow:
            graph = ("commit-graph", "write", "--stdin-commits", "--changed-paths", "--no-progress")
            git.run(*graph, stdin=as_lines([repository.revision]))
        return workers.map(blame, unread, "Blaming files")

    setting = ascii((sorted(ignored), sorted(repository.shallow))).encode()
    codec: Codec[str, list[Stretch] | None] = Codec(
        lambda path: ("blame", path, starts.get(path, repository.revision), setting),
        lambda found: None if found is None else marshal.dumps(list(map(tuple, found))),
        lambda value: list(starmap(Stretch, marshal.loads(value))),
    )
    blamed = workers.cached(blame_all, paths, codec)
    contents = repository.contents(repository.files[path] for path in paths)
    return {
        path: None
        if stretches is None
        else BlamedFile(path, split_lines(contents[repository.files[path]]), stretches)
        for path, stretches in zip(paths, blamed, strict=True)
    }


def owners(
    repository: Repository, path: str, lines: str | None, until: Callable[[str], bool]
) -> frozenset[str]:
    """The commits that own a file, or its lines "FROM,TO". Blame is slow in a long history, and
    stops at the first commit for which `until` holds."""
    found, only = set(), [f"-L{lines}"] if lines else []
    with closing(repository.git.stream(*_BLAME, *only, repository.revision, "--", path)) as rows:
        for header in filter(None, map(_HEADER.match, rows)):
            found.add(commit := header[1].decode())
            if until(commit):
                break
    return frozenset(found)


def _last_changes(repository: Repository) -> dict[str, str]:
    """The newest first-parent commit that changed each path. Blame gives the same answer from
    there as from the revision, and that answer outlives new commits in the cache."""
    options = ("--first-parent", "-m", "--root", "--raw", "--no-renames", "-z", "--format=%H")
    fields = iter(repository.git.run("log", *options, repository.revision).split(b"\0")[:-1])
    starts: dict[str, str] = {}
    commit = ""
    for field in fields:
        if field.lstrip().startswith(b":"):
            starts.setdefault(os.fsdecode(next(fields)), commit)
        else:
            commit = field.decode()
    return starts


def _parse(output: bytes) -> list[Stretch]:
    entries = sorted(_ENTRY.findall(output), key=lambda entry: int(entry[2]))
    names = {path: unquote_path(path) for path in {entry[4] for entry in entries}}
    return [
        Stretch(commit.decode(), names[path], int(first), int(length))
        for commit, first, _, length, path in entries
    ]
