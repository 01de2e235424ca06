"""The results of a long run's tasks, as files. Those of an interrupted run are found again."""

import os
import shutil
import tempfile
import time
import weakref
from contextlib import suppress
from pathlib import Path

from gitblame_attrib.storage import cache
from gitblame_attrib.storage.files import make_private, replacing

_KEPT_SECONDS = 2 * 86_400


class Spool:
    """Its files are in a private folder, which goes when the spool does.

    Until the run is finished, each has a second name in the cache folder, where the next run looks.
    """

    def __init__(self, *, resumable: bool) -> None:
        self._shared = _shared_folder() if resumable else None
        self._folder = Path(tempfile.mkdtemp(prefix="blame-attrib-", dir=self._shared))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    def path(self, key: bytes) -> Path:
        return self._folder / key.hex()

    def has(self, key: bytes) -> bool:
        if self._shared:
            with suppress(OSError):
                os.link(self._shared / key.hex(), self.path(key))
        return self.path(key).exists()

    def add(self, key: bytes, content: bytes, *, resumable: bool = True) -> None:
        with replacing(self.path(key), private=True) as stream:
            stream.write(content)
        if self._shared and resumable:
            with suppress(OSError):
                os.link(self.path(key), self._shared / key.hex())

    def finish(self) -> None:
        if self._shared:
            for path in self._folder.iterdir():
                (self._shared / path.name).unlink(missing_ok=True)


def _shared_folder() -> Path | None:
    """Without what was left there long ago. None where the cache can't be written."""
    folder = cache.folder() / "runs"
    try:
        make_private(cache.folder())
        folder.mkdir(0o700, exist_ok=True)
        for path in folder.iterdir():
            if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None
