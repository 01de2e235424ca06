"""Blames files, and groups their lines into runs from one commit."""

import marshal
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from typing import TypeVar

from gitblame_attrib.git.blamer import BlameEntry, Blamer, first_lines
from gitblame_attrib.git.file_history import FileHistories, read_diffs
from gitblame_attrib.git.patch_store import PatchStore
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.notebook import as_source
from gitblame_attrib.text import split_lines
from gitblame_attrib.workers import Codec, Workers

_MANY_FILES = 8
"""For fewer, listing the whole history costs more than it saves."""
_FILES_AT_ONCE = 80
_MOST_RENAMES = 50

Label = TypeVar("Label")
Origin = tuple[str, str, int]
"""The commit, path and line where a line was first written."""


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
    store: PatchStore | None = None,
) -> dict[str, BlamedFile | None]:
    """Blame each file, through re-spacing and ignored commits. None where an object is missing.

    The store gets patches that were made on the way.
    """
    contents = repository.contents(repository.files[path] for path in paths)
    lines = {p: split_lines(as_source(p, contents.get(repository.files[p], b""))) for p in paths}
    del contents
    if not histories and len(paths) >= _MANY_FILES:
        parents = repository.parents([repository.revision])
        histories = FileHistories(parents, read_diffs(repository, parents, workers))
    blamer = Blamer(repository, ignored, histories, store)

    def blame_batch(batch: Sequence[str]) -> list[list[BlameEntry] | None]:
        found = blamer.blame([(repository.revision, path) for path in batch], _MOST_RENAMES)
        return [
            None if own is None else first_lines(own, len(lines[path]))
            for path, own in zip(batch, found, strict=True)
        ]

    def blame(new: Sequence[str]) -> list[list[BlameEntry] | None]:
        count = min(len(new), max(len(new) // _FILES_AT_ONCE, 2 * workers.count))
        batches = [new[start::count] for start in range(count)]  # neighbours are alike in cost
        results = workers.map(blame_batch, batches, "Blaming files")
        return [results[number % count][number // count] for number in range(len(new))]

    setting = ascii((sorted(ignored), sorted(repository.shallow), repository.state)).encode()
    codec: Codec[str, list[BlameEntry] | None] = Codec(
        lambda path: ("blame", path, blamer.start(repository.revision, path), setting),
        lambda found: None if found is None else marshal.dumps(list(map(tuple, found))),
        lambda value: list(starmap(BlameEntry, marshal.loads(value))),
    )
    blamed = workers.cached(blame, paths, codec)
    if store:
        store.flush()
    return {
        path: None if entries is None else BlamedFile(path, lines[path], entries)
        for path, entries in zip(paths, blamed, strict=True)
    }
