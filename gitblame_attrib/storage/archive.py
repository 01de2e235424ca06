"""The file form of models and profiles: a zip of arrays and one JSON document, never pickle."""

import json
import os
import weakref
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from io import BytesIO
from math import prod
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gitblame_attrib.errors import InputError
from gitblame_attrib.storage import migrations, outputs

_FIXED_DATE = (1980, 1, 1, 0, 0, 0)


@dataclass(frozen=True)
class FileKind:
    name: str
    version: int
    remedy: str
    """How to make a new file of this kind, as the end of a sentence."""


@dataclass(frozen=True)
class Archive:
    """An open file. Whoever reads it checks what they read, and raises ValueError."""

    document: dict[str, Any]
    _zip: zipfile.ZipFile
    _members: Mapping[str, str | NDArray[Any]]
    """Each array's name in the file, or the array itself where a migration made it."""

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def array(self, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
        """A read-only, finite array of this type and shape, where None is any length."""
        if not isinstance(member := self._members[name], str):
            require(all(want in (None, got) for want, got in zip(shape, member.shape, strict=True)))
            return member
        content = self._zip.read(member)
        header = BytesIO(content)
        require(np.lib.format.read_magic(header) == (1, 0))
        found_shape, column_major, found_type = np.lib.format.read_array_header_1_0(header)
        require(found_type == np.dtype(dtype) and not column_major)
        require(all(want in (None, got) for want, got in zip(shape, found_shape, strict=True)))
        values = np.frombuffer(content, found_type, offset=header.tell())
        require(values.size == prod(found_shape))
        require(found_type.kind != "f" or np.isfinite(values).all())
        return values.reshape(found_shape)

    def value(self, name: str) -> Any:
        """What `json_array` stored under this name."""
        return json.loads(self.array(name, np.uint8, None).tobytes())


Opener = Callable[[], AbstractContextManager[Archive]]
Arrays = Mapping[str, NDArray[Any]] | Iterable[tuple[str, NDArray[Any]]]
"""Pairs are written one at a time, and so need not all be in memory."""


def json_array(value: object) -> NDArray[np.uint8]:
    """For a value too large for the document, which is read each time that the file is opened."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the content is inconsistent")


def write_archive(path: Path, kind: FileKind, document: Mapping[str, Any], arrays: Arrays) -> None:
    """A new file is one that only its owner can read. The same content gives the same bytes."""
    with outputs.writing(path, outputs.archive(kind.name), private=True) as stream:
        _write(stream, kind, document, arrays)


def archive_bytes(kind: FileKind, document: Mapping[str, Any], arrays: Arrays) -> bytes:
    """The content of such a file."""
    _write(stream := BytesIO(), kind, document, arrays)
    return stream.getvalue()


def _write(stream: BinaryIO, kind: FileKind, document: Mapping[str, Any], arrays: Arrays) -> None:
    stamped = {"kind": kind.name, "format": kind.version, **document}
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo(outputs.DOCUMENT, _FIXED_DATE), json.dumps(stamped))
        _write_arrays(archive, arrays)


def pack(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """Arrays as bytes for the cache."""
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        _write_arrays(archive, arrays)
    return stream.getvalue()


def unpack(content: bytes) -> Archive:
    archive = zipfile.ZipFile(BytesIO(content))
    return Archive({}, archive, _members(archive))


def _members(archive: zipfile.ZipFile) -> migrations.Members:
    return {name.removesuffix(".npy"): name for name in archive.namelist()}


def _write_arrays(archive: zipfile.ZipFile, arrays: Arrays) -> None:
    for name, array in arrays.items() if isinstance(arrays, Mapping) else arrays:
        entry = zipfile.ZipInfo(f"{name}.npy", _FIXED_DATE)
        with archive.open(entry, "w", force_zip64=True) as member:
            values = np.ascontiguousarray(array)
            np.lib.format.write_array(member, values, (1, 0), allow_pickle=False)


@contextmanager
def read_archive(path: Path, kind: FileKind) -> Iterator[Archive]:
    """Open a file. Whatever goes wrong while its content is read is reported as damage."""
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(
            f"Cannot read the {kind.name} {path} ({error.strerror});"
            f" check the path, or {kind.remedy}."
        ) from None
    with _reporting_damage(path, kind), stream, zipfile.ZipFile(stream) as archive:
        # With nothing compressed or overlapping, a file can't take more memory than its size.
        members = archive.infolist()
        require(all(member.compress_type == zipfile.ZIP_STORED for member in members))
        require(sum(member.compress_size for member in members) <= path.stat().st_size)
        document = json.loads(archive.read(outputs.DOCUMENT))
        require(document["kind"] == kind.name)
        if document["format"] > kind.version:
            raise InputError(
                f"{path} is a {kind.name} of a newer format ({document['format']});"
                f" upgrade blame-attrib, or {kind.remedy}."
            )
        arrays = _members(archive)
        opened = Archive(document, archive, arrays)
        for version in range(document["format"], kind.version):
            migrations.STEPS[kind.name, version](document, arrays, opened.array)
        yield opened


def kept_open(archive: Archive, path: Path, kind: FileKind) -> Opener:
    """For reading more of a file later. It stays open for as long as the result is in use."""
    stream, archive = path.open("rb"), replace(archive, document={})
    kept = {os.getpid(): replace(archive, _zip=zipfile.ZipFile(stream))}

    @contextmanager
    def opener() -> Iterator[Archive]:
        with _reporting_damage(path, kind):
            if os.getpid() not in kept:  # a forked worker would share its place in the file
                own = zipfile.ZipFile(f"/dev/fd/{stream.fileno()}")
                kept[os.getpid()] = replace(archive, _zip=own)
            yield kept[os.getpid()]

    weakref.finalize(opener, stream.close)
    return opener


@contextmanager
def _reporting_damage(path: Path, kind: FileKind) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"{path} is damaged or not a {kind.name}; {kind.remedy}.") from error
