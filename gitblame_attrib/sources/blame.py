"""Runs git blame, and groups its answer into runs of lines from one commit."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from gitblame_attrib.snippet import split_lines
from gitblame_attrib.sources.git import GitError
from gitblame_attrib.sources.patches import unquote_path
from gitblame_attrib.sources.repository import Repository, as_lines
from gitblame_attrib.workers import Workers

_ENTRY = re.compile(rb"^([0-9a-f]{40,64}) (\d+) (\d+) (\d+)\n(?s:.*?)^filename (.*)$", re.MULTILINE)
_FILES_WORTH_A_GRAPH = 8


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
    if len(paths) >= _FILES_WORTH_A_GRAPH and not repository.shallow:
        graph = ("commit-graph", "write", "--stdin-commits", "--changed-paths", "--no-progress")
        git.run(*graph, stdin=as_lines([repository.revision]))
    ignore_file = git.folder / "ignored-commits"
    ignore_file.write_bytes(as_lines(ignored))

    def blame(path: str) -> BlamedFile | None:
        options = ("--incremental", "-w", "--no-textconv", f"--ignore-revs-file={ignore_file}")
        try:
            output = git.run(
                "--literal-pathspecs", "blame", *options, repository.revision, "--", path
            )
        except GitError as error:
            if re.search(
                "unable to read|cannot read|bad object|no such path", error.reason.lower()
            ):
                return None
            raise
        return BlamedFile(path, split_lines(repository.read(path)), _parse(output))

    return dict(zip(paths, workers.map(blame, paths, "Blaming files"), strict=True))


def _parse(output: bytes) -> list[Origin]:
    origins: list[Origin] = []
    for commit, first, _, count, path in sorted(_ENTRY.findall(output), key=lambda e: int(e[2])):
        id_, name, start = commit.decode(), unquote_path(path), int(first)
        origins += [Origin(id_, name, line) for line in range(start, start + int(count))]
    return origins
