"""Patches of pairs of blobs that wait in a temporary file, as they may not fit in memory."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkstemp
from threading import Lock
from typing import BinaryIO

from gitblame_attrib.git.blob_diffs import BlobPair


@dataclass(frozen=True)
class PatchStore:
    _path: str
    _file: BinaryIO
    _places: dict[BlobPair, tuple[int, int]] = field(default_factory=dict)
    _lock: Lock = field(default_factory=Lock)

    @classmethod
    @contextmanager
    def open(cls, folder: Path) -> Iterator["PatchStore"]:
        descriptor, path = mkstemp(dir=folder)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield cls(path, file)
        finally:
            os.unlink(path)

    def __contains__(self, pair: BlobPair) -> bool:
        return pair in self._places

    @property
    def size(self) -> int:
        return self._file.tell()

    def add(self, pair: BlobPair, patch: bytes) -> None:
        with self._lock:
            self._places[pair] = self._file.tell(), self._file.write(patch)

    def flush(self) -> None:
        """After the last `add`, and before any reading."""
        self._file.flush()

    @contextmanager
    def reading(self) -> Iterator[Callable[[BlobPair], bytes]]:
        """Each thread or process reads through a handle of its own."""
        with open(self._path, "rb") as file:

            def read(pair: BlobPair) -> bytes:
                start, size = self._places[pair]
                file.seek(start)
                return file.read(size)

            yield read
