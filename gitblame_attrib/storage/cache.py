"""Keeps results between runs, in the user's cache folder.

The cache only ever saves time: whatever goes wrong with it, the work is done again.
"""

import json
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from zlib import crc32

import diskcache
import platformdirs

from gitblame_attrib.storage.files import make_private

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from gitblame_attrib.storage.archive import Archive

MAX_BYTES = 2 * 1024**3
"""Of each section. Past this, what was stored first is dropped."""
Kept = TypeVar("Kept")
_LIBRARIES = ("numpy", "scipy", "sklearn", "tree_sitter", "capstone", "elftools")
_SETTINGS = {
    "eviction_policy": "least-recently-stored",
    "cull_limit": 0,  # once after a batch, and not after each value
    "sqlite_journal_mode": "delete",  # the default fails on network drives
    "sqlite_synchronous": 0,
    "sqlite_page_size": 16_384,
    "sqlite_cache_size": 128,
    "sqlite_mmap_size": 0,
}


def folder() -> Path:
    return platformdirs.user_cache_path("blame-attrib")


def clear() -> int:
    """Delete everything cached, and return its size in bytes."""
    if not folder().exists():
        return 0
    size = sum(path.stat().st_size for path in folder().rglob("*") if path.is_file())
    shutil.rmtree(folder())
    return size


def key_of(*parts: object) -> bytes:
    """A key for these inputs, and for this very installation of the code that works on them."""
    return _digest(_installation(), *parts)


def read(keys: Iterable[bytes], section: str = "") -> dict[bytes, bytes]:
    """The values that are there and whole."""
    found = {}
    with suppress(Exception), _open(section) as store:
        for key in keys:
            if (stored := store.get(key)) and stored[:4] == _checksum(key, value := stored[4:]):
                found[key] = value
    return found


def write(values: Iterable[tuple[bytes, bytes | None]], section: str = "") -> None:
    """Store the values that are not None."""
    with suppress(Exception), _open(section) as store:
        with store.transact():
            for key, value in values:
                if value is not None:
                    store.set(key, _checksum(key, value) + value)
        store.cull()


@dataclass(frozen=True)
class Cache:
    """Named documents with arrays, which the hooks update from one check to the next.

    They have a section of their own, so a hook never waits for a report that is writing.
    """

    key: tuple[str, ...]
    """All that the kept work depends on."""
    enabled: bool = True
    section: str = "guard"

    def read(self, name: tuple[str, ...], parse: Callable[["Archive"], Kept]) -> Kept | None:
        """None where there is no such entry, or `parse` refuses it."""
        from gitblame_attrib.storage.archive import unpack

        if self.enabled:
            for value in read([_digest(self.key, name)], self.section).values():
                document, _, arrays = value.partition(b"\0")
                with suppress(ValueError, LookupError, TypeError):
                    return parse(replace(unpack(arrays), document=json.loads(document)))
        return None

    def write(
        self,
        name: tuple[str, ...],
        document: Mapping[str, Any],
        arrays: Mapping[str, "NDArray[Any]"],
    ) -> None:
        from gitblame_attrib.storage.archive import pack

        if self.enabled:
            value = b"%b\0%b" % (json.dumps(document).encode(), pack(arrays))
            write([(_digest(self.key, name), value)], self.section)


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """Keeps each value in the database as it is. The default would unpickle what it finds."""

    def store(self, value: bytes, *_: object, **__: object) -> tuple[int, int, None, bytes]:
        return 0, diskcache.core.MODE_RAW, None, value

    def fetch(self, mode: int, filename: object, value: object, read: bool) -> bytes | None:
        return value if isinstance(value, bytes) else None


@contextmanager
def _open(section: str) -> Iterator[diskcache.Cache]:
    """A damaged database can raise anything. It is deleted, so that the next run has a new one."""
    make_private(folder())
    folder().chmod(0o700)
    database = folder() / section / diskcache.core.DBNAME
    database.parent.mkdir(0o700, exist_ok=True)
    database.touch(0o600)
    try:
        with diskcache.Cache(
            database.parent, timeout=5, disk=_BytesOnly, size_limit=MAX_BYTES, **_SETTINGS
        ) as store:
            yield store
    except Exception as error:
        is_busy = getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY"
        if not is_busy and not isinstance(error, diskcache.Timeout):
            database.unlink(missing_ok=True)
        raise


def _checksum(key: bytes, value: bytes) -> bytes:
    return crc32(value, crc32(key)).to_bytes(4)


def _digest(*parts: object) -> bytes:
    digest = blake2b(digest_size=16)
    for part in parts:
        content = part if isinstance(part, bytes) else ascii(part).encode()
        digest.update(b"%d:%b" % (len(content), content))
    return digest.digest()


@cache
def _installation() -> bytes:
    """Changes with every upgrade of this package, Python, git or a library that shapes results."""
    files = [shutil.which("git"), *(spec.origin for spec in map(find_spec, _LIBRARIES) if spec)]
    grammars = {path for place in sys.path for path in Path(place).glob("tree_sitter_*/*.py")}
    own = Path(__file__).parents[1].rglob("*.py")
    paths = sorted([*own, *grammars, *map(Path, filter(None, files))])
    stamps = [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, paths)]
    return _digest(sys.version, stamps)
