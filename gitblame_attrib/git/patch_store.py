"""Patches of pairs of blobs that wait in a temporary file, as they may not fit in memory."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp
from threading import Lock

from gitblame_attrib.git.blob_diffs import BlobPair

_BYTES_IN_MEMORY = 4 << 20


class PatchStore:
    """A context manager. All patches are added, and flushed, before any is read."""

    def __init__(self, folder: Path) -> None:
        descriptor, self._path = mkstemp(dir=folder)
        self._file, self._lock = os.fdopen(descriptor, "wb"), Lock()
        self._patches: dict[BlobPair, bytes | tuple[int, int]] = {}
        """The first ones themselves, and of the others the start and the size in the file."""
        self.size = 0

    def __enter__(self) -> "PatchStore":
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._file.close()
        finally:
            os.unlink(self._path)

    def __contains__(self, pair: BlobPair) -> bool:
        return pair in self._patches

    def add(self, pair: BlobPair, patch: bytes) -> None:
        with self._lock:
            self.size += len(patch)
            is_kept = self.size <= _BYTES_IN_MEMORY
            self._patches[pair] = patch if is_kept else (self._file.tell(), self._file.write(patch))

    def flush(self) -> None:
        self._file.flush()

    @contextmanager
    def reading(self) -> Iterator[Callable[[BlobPair], bytes]]:
        """Each thread or process reads through a handle of its own."""
        with open(self._path, "rb") as file:

            def read(pair: BlobPair) -> bytes:
                if isinstance(found := self._patches[pair], bytes):
                    return found
                file.seek(found[0])
                return file.read(found[1])

            yield read
