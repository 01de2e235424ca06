"""Runs git blame, and groups its answer into runs of lines from one commit."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from gitblame_attrib.snippet import split_lines
from gitblame_attrib.sources.git import GitError
from gitblame_attrib.sources.patches import unquote_path
from gitblame_attrib.sources.repository import Repository, as_lines
from gitblame_attrib.workers import Codec, Workers

_ENTRY = re.compile(rb"^([0-9a-f]{40,64}) (\d+) (\d+) (\d+)\n(?s:.*?)^filename (.*)$", re.MULTILINE)
_MANY_FILES = 8


class Origin(NamedTuple):
    """Where a line was first written."""

    commit: str
    path: str
    line: int


@dataclass(frozen=True, slots=True)
class BlamedFile:
    path: str
    lines: list[bytes]
    origins: list[Origin]

    def runs(self) -> Iterator[tuple[str, range]]:
        """Each stretch of lines from one commit, as indices of lines."""
        start = 0
        for commit, group in groupby(origin.commit for origin in self.origins):
            run = range(start, start + len(list(group)))
            yield commit, run
            start = run.stop


def blame_files(
    repository: Repository, paths: Sequence[str], ignored: Collection[str], workers: Workers
) -> dict[str, BlamedFile | None]:
    """Blame each file, through re-spacing and ignored commits. None where an object is missing."""
    git = repository.git
    ignore_file = git.folder / "ignored-commits"
    ignore_file.write_bytes(as_lines(ignored))
    options = ("--incremental", "-w", "--no-textconv", f"--ignore-revs-file={ignore_file}")
    starts = _last_changes(repository) if len(paths) >= _MANY_FILES else {}

    def blame(path: str) -> bytes | None:
        start = starts.get(path, repository.revision)
        try:
            return git.run("--literal-pathspecs", "blame", *options, start, "--", path)
        except GitError as error:
            if error.lacks_object:
                return None
            raise

    def blame_all(unread: Sequence[str]) -> list[bytes | None]:
        if len(unread) >= _MANY_FILES and not repository.shallow:
            graph = ("commit-graph", "write", "--stdin-commits", "--changed-paths", "--no-progress")
            git.run(*graph, stdin=as_lines([repository.revision]))
        return workers.map(blame, unread, "Blaming files")

    setting = ascii((sorted(ignored), sorted(repository.shallow))).encode()
    codec: Codec[str, bytes | None] = Codec(
        lambda path: ("blame", path, starts.get(path, repository.revision), setting),
        lambda output: output,
        lambda output: output,
    )
    outputs = workers.cached(blame_all, paths, codec)
    contents = repository.contents(repository.files[path] for path in paths)
    return {
        path: None
        if output is None
        else BlamedFile(path, split_lines(contents[repository.files[path]]), _parse(output))
        for path, output in zip(paths, outputs, strict=True)
    }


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


def _parse(output: bytes) -> list[Origin]:
    origins: list[Origin] = []
    for commit, first, _, count, path in sorted(_ENTRY.findall(output), key=lambda e: int(e[2])):
        id_, name, start = commit.decode(), unquote_path(path), int(first)
        origins += [Origin(id_, name, line) for line in range(start, start + int(count))]
    return origins
