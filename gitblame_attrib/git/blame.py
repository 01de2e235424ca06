"""Runs git blame, and groups its answer into runs of lines from one commit."""

import marshal
import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, starmap
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple, TypeVar

from gitblame_attrib.git.command import GitError, unparsed
from gitblame_attrib.git.file_history import FileHistories, read_versions
from gitblame_attrib.git.patches import unquote_path
from gitblame_attrib.git.repository import Repository, as_lines
from gitblame_attrib.notebook import as_source
from gitblame_attrib.text import split_lines
from gitblame_attrib.workers import Codec, Workers

_ENTRY = re.compile(rb"^(\w+) (\d+) (\d+) (\d+)\n(?:.*\n)*?filename (.*)\n", re.MULTILINE)
BLAME = ("--literal-pathspecs", "blame", "--incremental", "-w", "--textconv")
_MANY_FILES = 8
"""For fewer, listing the whole history costs more than it saves."""
_MOST_RENAMES = 50
"""Beyond these, git walks the rest of the history itself."""

Label = TypeVar("Label")
Origin = tuple[str, str, int]
"""The commit, path and line where a line was first written."""


class BlameEntry(NamedTuple):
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
    entries: list[BlameEntry]

    @cached_property
    def origins(self) -> list[Origin]:
        """Of each line."""
        return [
            (commit, path, line)
            for commit, path, first, length in self.entries
            for line in range(first, first + length)
        ]

    def runs(self) -> Iterator[tuple[str, range]]:
        """Each run of lines from one commit, as indices of lines."""
        return join_runs((each.commit, each.length) for each in self.entries)


def join_runs(parts: Iterable[tuple[Label, int]]) -> Iterator[tuple[Label, range]]:
    """From labels with their numbers of lines to the indices of each run that has one label."""
    last: list[Label] = []
    start = stop = 0
    for label, lines in parts:
        if last and label != last[0]:
            yield last[0], range(start, start := stop)
        last, stop = [label], stop + lines
    if last:
        yield last[0], range(start, stop)


def blame_files(
    repository: Repository,
    paths: Sequence[str],
    ignored: Collection[str],
    workers: Workers,
    histories: FileHistories | None = None,
) -> dict[str, BlamedFile | None]:
    """Blame each file, through re-spacing and ignored commits. None where an object is missing."""
    contents = repository.contents(repository.files[path] for path in paths)
    lines = {p: split_lines(as_source(p, contents.get(repository.files[p], b""))) for p in paths}
    del contents
    if not histories and len(paths) >= _MANY_FILES:
        parents = repository.parents([repository.revision])
        histories = FileHistories(parents, read_versions(repository, parents, workers))
    blamer = _Blamer(repository, ignored, histories)

    def blame(path: str) -> list[BlameEntry] | None:
        try:
            entries = blamer.blame(repository.revision, path, len(lines[path]))
        except GitError as error:
            if error.lacks_object:
                return None
            raise
        if sum(each.length for each in entries) < len(lines[path]):
            raise unparsed("blame")
        return entries

    setting = ascii((sorted(ignored), sorted(repository.shallow), repository.state)).encode()
    codec: Codec[str, list[BlameEntry] | None] = Codec(
        lambda path: ("blame", path, blamer.start(repository.revision, path), setting),
        lambda found: None if found is None else marshal.dumps(list(map(tuple, found))),
        lambda value: list(starmap(BlameEntry, marshal.loads(value))),
    )
    blamed = workers.cached(lambda new: workers.map(blame, new, "Blaming files"), paths, codec)
    return {
        path: None if entries is None else BlamedFile(path, lines[path], entries)
        for path, entries in zip(paths, blamed, strict=True)
    }


class _Blamer:
    def __init__(
        self, repository: Repository, ignored: Collection[str], histories: FileHistories | None
    ) -> None:
        self._git, self._histories = repository.git, histories
        self._blamed: dict[tuple[str, str], list[BlameEntry]] = {}
        self._ignored = self._git.folder / "ignored-commits"
        self._ignored.write_bytes(as_lines(ignored))

    def start(self, commit: str, path: str) -> str:
        """Blame gives the same answer from there, so it outlives new commits in the cache."""
        return (self._histories and self._histories.last_change(commit, path)) or commit

    def blame(self, commit: str, path: str, lines: int = 0, renames: int = 0) -> list[BlameEntry]:
        """`lines` is the file's length, which is all it takes for one that was never changed."""
        start = self.start(commit, path)
        command = (*BLAME, f"--ignore-revs-file={self._ignored}")
        if not self._histories or renames > _MOST_RENAMES:
            return _parse(self._git.run(*command, start, "--", path))
        if (start, path) in self._blamed:  # several branches may lead to one older name
            return self._blamed[start, path]
        reduced = self._histories.reduced(start, path)
        if lines and not reduced.parents[start]:
            return [BlameEntry(start, path, 1, lines)]
        with NamedTemporaryFile(dir=self._git.folder, delete=False) as grafts:
            grafts.write(reduced.grafts)
        try:  # on Windows, git could not read the file while it is open here
            entries = _parse(self._git.run(*command, "-S", grafts.name, start, "--", path))
        finally:
            Path(grafts.name).unlink()
        renamed = {each[:2] for each in entries if each.commit in reduced.exits}
        earlier = {place: self.blame(*place, renames=renames + 1) for place in renamed}
        self._blamed[start, path] = list(_through_renames(entries, earlier))
        return self._blamed[start, path]


def _through_renames(
    entries: list[BlameEntry], earlier: Mapping[tuple[str, str], list[BlameEntry]]
) -> Iterator[BlameEntry]:
    """`earlier` has the blame of the files that git followed some lines to, by commit and path."""
    ends = {place: list(accumulate(each.length for each in own)) for place, own in earlier.items()}
    for entry in entries:
        if (place := entry[:2]) not in earlier:
            yield entry
            continue
        done, stop = entry.first - 1, entry.first - 1 + entry.length
        while done < stop:
            index = bisect_right(ends[place], done)
            (commit, path, first, length), end = earlier[place][index], ends[place][index]
            yield BlameEntry(commit, path, first + length - (end - done), min(end, stop) - done)
            done = end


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
