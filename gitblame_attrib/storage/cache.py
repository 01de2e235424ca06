"""Keeps the results of pure functions between runs, by content, in the user's cache folder.

The cache only ever saves time: whatever goes wrong with it, the work is done again.
"""

import shutil
import sqlite3
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from zlib import crc32

import platformdirs

from gitblame_attrib.features.languages import LANGUAGES
from gitblame_attrib.workers import chunks

MAX_BYTES = 2 * 1024**3
_KEYS_AT_ONCE = 500
_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS entries (key BLOB UNIQUE, day INTEGER, sum INTEGER, value BLOB);
"""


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
    digest = blake2b(_installation(), digest_size=16)
    for part in parts:
        content = part if isinstance(part, bytes) else ascii(part).encode()
        digest.update(b"%d:%b" % (len(content), content))
    return digest.digest()


def read(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    """The values that are there and whole."""
    found, stale, today = {}, [], _today()
    with suppress(sqlite3.Error, OSError, UnicodeError), _database() as database:
        for some in chunks(keys, _KEYS_AT_ONCE):
            query = f"SELECT * FROM entries WHERE key IN ({','.join('?' * len(some))})"
            for key, day, checksum, value in database.execute(query, some):
                if type(key) is type(value) is bytes and checksum == crc32(value, crc32(key)):
                    found[key] = value
                    stale += [(today, key)] * (day != today)
        database.executemany("UPDATE entries SET day = ? WHERE key = ?", stale)
    return found


def write(values: Iterable[tuple[bytes, bytes | None]]) -> None:
    """Store the values, and drop what was used longest ago where the cache has grown too large."""
    today = _today()
    rows = ((key, today, crc32(v, crc32(key)), v) for key, v in values if v is not None)
    with suppress(sqlite3.Error, OSError, UnicodeError), _database() as database:
        database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
        while _bytes_used(database) > MAX_BYTES and database.execute(_DROP_OLDEST).rowcount:
            pass


_DROP_OLDEST = """DELETE FROM entries WHERE rowid IN
(SELECT rowid FROM entries ORDER BY day, rowid LIMIT (SELECT count(*) / 4 + 1 FROM entries))"""


def _bytes_used(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    folder().mkdir(0o700, parents=True, exist_ok=True)
    folder().chmod(0o700)
    path = folder() / "cache.sqlite"
    path.touch(0o600)
    try:
        with closing(sqlite3.connect(path, timeout=5)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            if not database.execute("PRAGMA table_info(entries)").fetchall():
                database.executescript(_SCHEMA)
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY":
            path.unlink(missing_ok=True)
        raise


@cache
def _installation() -> bytes:
    """Changes with every upgrade of this package, Python, git or a library that shapes results."""
    grammars = ((each.grammar or "").split(":")[0] for each in LANGUAGES.values())
    modules = ["numpy", "scipy", "sklearn", "tree_sitter", "capstone", "elftools", *grammars]
    specs = (find_spec(module) for module in modules if module)
    files = [shutil.which("git"), *(spec.origin for spec in specs if spec)]
    paths = [*sorted(Path(__file__).parents[1].rglob("*.py")), *map(Path, filter(None, files))]
    stamps = [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, paths)]
    return blake2b(ascii((sys.version, stamps)).encode()).digest()


def _today() -> int:
    return int(time.time() // 86_400)
