"""Lists the files below a folder, with those inside archives."""

import lzma
import os
import re
import shutil
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from gitblame_attrib.corpus.filters import left_out

MAX_ARCHIVE_FILES = 50_000
MAX_ARCHIVE_BYTES = 1 << 30
"""Unpacked, and with the archives inside it, as is the number of files."""
MAX_ARCHIVE_DEPTH = 3
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tbz2|txz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, RuntimeError, ValueError),
)

Files = dict[str, Path | str]
"""For each path, the file on disk, or the reason why there is none. An archive is a folder."""


class _PastLimits(Exception):
    pass


def is_archive(path: Path) -> bool:
    return bool(ARCHIVE.search(path.name)) and path.is_file()


def entries(path: Path) -> tuple[list[str], list[str]]:
    """The names of the subfolders and of the regular files, less the hidden ones."""
    with os.scandir(path) as found:
        visible = sorted((e for e in found if not _is_hidden(e.name)), key=lambda e: e.name)
    return [e.name for e in visible if e.is_dir()], [e.name for e in visible if e.is_file()]


def list_files(path: Path, scratch: Path) -> Files:
    """The files of a folder or an archive. Where it can't be read, the one path is "".

    Archives are unpacked into `scratch`. A link to a folder could lead in a ring, and is not taken.
    """
    if is_archive(path):
        return _Unpacking(scratch).archive(path)
    try:
        folders, files = entries(path)
    except PermissionError:
        return {"": left_out.NO_ACCESS}
    found: Files = {name: path / name for name in files if not ARCHIVE.search(name)}
    inner = [name for name in files if name not in found]
    for name in inner + [name for name in folders if not (path / name).is_symlink()]:
        found.update(below(name, list_files(path / name, scratch)))
    return found


def below(folder: str, files: Files) -> Files:
    return {f"{folder}/{path}".removesuffix("/"): file for path, file in files.items()}


def read_start(path: Path, size: int) -> bytes:
    with path.open("rb") as stream:
        return stream.read(min(os.fstat(stream.fileno()).st_size, size) or size)


def with_line_feeds(content: bytes) -> bytes:
    """Lone CRs end lines only in a file with no LF. Git has such a file as one line."""
    return content if b"\n" in content else content.replace(b"\r", b"\n")


def joined(lines: list[bytes]) -> bytes:
    """A file's text, without the blank lines that an editor leaves at its end."""
    last = next((n for n in range(len(lines), 0, -1) if lines[n - 1].strip()), 0)
    return b"\n".join(lines[:last])


class _Unpacking:
    """Members are written under names of our own, so that no path in an archive leads anywhere."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._files, self._bytes = scratch, 0, 0

    def archive(self, path: Path) -> Files:
        try:
            return self._unpack(path, 1)
        except _PastLimits:
            return {"": left_out.HUGE_ARCHIVE}

    def _unpack(self, path: Path, depth: int) -> Files:
        if depth > MAX_ARCHIVE_DEPTH:
            return {"": left_out.HUGE_ARCHIVE}
        found: Files = {}
        try:
            for name, stream in self._members(path):
                parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
                if not parts or any(map(_is_hidden, parts)):
                    continue
                name, copy = "/".join(parts), self._copy(stream)
                is_nested = ARCHIVE.search(name)
                found.update(
                    below(name, self._unpack(copy, depth + 1) if is_nested else {"": copy})
                )
        except _DAMAGE:
            return {"": left_out.BAD_ARCHIVE}
        return dict(sorted(found.items()))

    def _members(self, path: Path) -> Iterator[tuple[str, IO[bytes]]]:
        """Regular files only. Neither library reads more of one than its header states."""
        if not tarfile.is_tarfile(path):
            with zipfile.ZipFile(path) as archive:
                infos = archive.infolist()
                self._count(len(infos), sum(info.file_size for info in infos))
                for info in infos:
                    if not info.is_dir() and not stat.S_ISLNK(info.external_attr >> 16):
                        with archive.open(info) as stream:
                            yield info.filename, stream
            return
        with tarfile.open(path) as tar:
            for member in tar:
                self._count(1, member.size)
                if member.isfile() and (content := tar.extractfile(member)):
                    yield member.name, content

    def _count(self, files: int, size: int) -> None:
        self._files, self._bytes = self._files + files, self._bytes + size
        if self._files > MAX_ARCHIVE_FILES or self._bytes > MAX_ARCHIVE_BYTES:
            raise _PastLimits

    def _copy(self, stream: IO[bytes]) -> Path:
        with tempfile.NamedTemporaryFile(dir=self._scratch, delete=False) as copy:
            shutil.copyfileobj(stream, copy)
        return Path(copy.name)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"
