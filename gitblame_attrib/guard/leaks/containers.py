"""Opens files that hold other files, within limits. Each reader is imported when it is needed."""

import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

from gitblame_attrib.guard.leaks.base64_text import (
    base64_runs,
    decode,
    decode_from_each_start,
    narrowed,
)

MAX_BYTES = 256 << 20
"""Of a file, and of each thing inside it."""
MAX_UNPACKED_BYTES = 512 << 20
MAX_MEMBERS = 100_000
MAX_DEPTH = 10
TOO_LARGE = f"over {MAX_BYTES >> 20} MiB"
UNPACKS_TOO_FAR = f"unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB or {MAX_MEMBERS:,} files"
TOO_DEEP = f"nested over {MAX_DEPTH} deep"
DAMAGED = "damaged or encrypted"

_NO_READER = {
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"Rar!\x1a\x07": "RAR",
    b"MSCF\0\0\0\0": "cabinet",
    b"\x04\x22\x4d\x18": "LZ4",
    b"LZIP\1": "lzip",
    b"\x89LZO\0": "lzop",
    b"\x1f\x9d\x90": "compress",
    b"\xff\6\0\0sNaPpY": "Snappy",
    b"hsqs": "SquashFS",
    b"PAR1\x15": "Parquet",
}
_STREAMS = {
    "gzip": rb"\x1f\x8b\x08",
    "bzip2": rb"BZh[1-9]1AY&SY",
    "xz": rb"\xfd7zXZ\0",
    "lzma": rb"\x5d\0\0(?<=\A...)",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "zlib": rb"\x78[\x01\x5e\x9c\xda]",
}
_SHORTEST_FILE, _LONGEST_VALUE = 32, 1333
"""In characters of base64."""
_FILE_START = re.compile(
    rb"\x89PNG|PK\x03\x04|%PDF-|"
    + b"|".join(_STREAMS[k] for k in ("gzip", "bzip2", "xz", "zstd"))
    + rb"|\x78[\x9c\xda]"
)
_PNG_HEX_PROFILE = re.compile(rb"\n[\w ]+\n *\d+\n([0-9a-f\n]+)")


class UnreadableError(Exception):
    """The message is the reason."""


class Member(NamedTuple):
    name: str
    content: bytes
    owners: tuple[str, ...] = ()
    """The user and the group that an archive records for it."""
    is_file: bool = True
    """False for text that was drawn out of a file, and holds no further files."""


@dataclass
class Unpacker:
    """Opens one committed file and all that is inside it, on one budget."""

    bytes_left: int = MAX_UNPACKED_BYTES
    members_left: int = MAX_MEMBERS

    @property
    def is_spent(self) -> bool:
        return self.bytes_left < 0 or self.members_left < 0

    def members(self, content: bytes) -> Iterator[Member]:
        """What is directly inside. UnreadableError if something there can't be read."""
        try:
            yield from self._reader(content)(content)
        except UnreadableError:
            raise
        except Exception as error:  # the readers raise errors of many kinds on damaged input
            raise UnreadableError(DAMAGED) from error

    def _reader(self, content: bytes) -> Callable[[bytes], Iterator[Member]]:
        for magic, name in _NO_READER.items():
            if content.startswith(magic):
                raise UnreadableError(f"{name} format, which is not read")
        if content.startswith(b"\x89PNG\r\n\x1a\n"):
            return self._png
        if content.startswith((b"wOF2\0", b"wOF2OTTO")):
            return self._woff2
        if content[257:262] == b"ustar" and b"\0" in content[:512]:
            return self._tar
        if content.startswith(b"PK\3\4"):
            return self._zip
        if content[:1024].lstrip().startswith(b"%PDF-"):
            return self._pdf
        for kind, magic in _STREAMS.items():
            if kind != "zlib" and re.match(magic, content):
                return lambda content: self._compressed(kind, content)
        is_text = b"\0" not in content and not re.match(_STREAMS["zlib"], content)
        return self._base64 if is_text else self._binary

    def _spend(self, size: int, members: int = 1) -> None:
        self.bytes_left -= size
        self.members_left -= members
        if self.is_spent:
            raise UnreadableError(UNPACKS_TOO_FAR)

    def _read(self, stream: IO[bytes] | io.BufferedIOBase) -> bytes:
        whole = io.BytesIO()
        while piece := stream.read(1 << 20):
            self._spend(len(piece), 0)
            whole.write(piece)
            if whole.tell() > MAX_BYTES:
                raise UnreadableError(f"holds a file {TOO_LARGE}")
        self._spend(0)
        return whole.getvalue()

    def _zip(self, content: bytes) -> Iterator[Member]:
        import zipfile

        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = archive.infolist()
            stated_size = sum(each.file_size for each in entries)
            if stated_size > self.bytes_left or len(entries) > self.members_left:
                self._spend(stated_size, len(entries))  # which refuses it
            for entry in entries:
                with archive.open(entry) as stream:
                    yield Member(entry.filename, self._read(stream))

    def _tar(self, content: bytes) -> Iterator[Member]:
        import tarfile

        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
            for entry in archive:
                stream = archive.extractfile(entry) if entry.isfile() else None
                data = self._read(stream or io.BytesIO())
                yield Member(entry.name, data, (entry.uname, entry.gname))

    def _compressed(self, kind: str, content: bytes) -> Iterator[Member]:
        yield Member("", self._read(_codec(kind).open(io.BytesIO(content))))

    def _png(self, content: bytes) -> Iterator[Member]:
        """Compressed metadata, and whatever follows the image. Pixels are left alone."""
        at, kind = 8, b""
        while at < len(content) and kind != b"IEND":
            size, kind = int.from_bytes(content[at : at + 4]), content[at + 4 : at + 8]
            keyword, _, data = content[at + 8 : at + 8 + size].partition(b"\0")
            at += size + 12
            if kind in (b"zTXt", b"iCCP"):
                data, _ = self._inflate("zlib", data, 1)
            elif kind == b"iTXt" and data.startswith(b"\1"):
                data, _ = self._inflate("zlib", data[2:].split(b"\0", 2)[2], 0)
            elif kind != b"tEXt":
                continue
            if profile := _PNG_HEX_PROFILE.match(data):  # how ImageMagick keeps Exif and XMP
                data = bytes.fromhex(profile[1].decode())
            yield Member(kind.decode(), keyword + b": " + data)
        if content[at:]:
            yield Member("", content[at:])

    def _woff2(self, content: bytes) -> Iterator[Member]:
        from fontTools.ttLib.woff2 import WOFF2Reader

        self._spend(int.from_bytes(content[16:20]))  # the size that its header states
        font = WOFF2Reader(io.BytesIO(content))
        yield Member("", font.transformBuffer.getvalue() + (font.flavorData.metaData or b""))

    def _pdf(self, content: bytes) -> Iterator[Member]:
        from gitblame_attrib.guard.leaks.pdf import pdf_parts

        for name, data, is_file in pdf_parts(content):
            self._spend(len(data))
            yield Member(name, data, is_file=is_file)
        if content.count(b"%%EOF") > 1:  # an edited PDF keeps what the edit replaced
            yield from self._embedded(content)

    def _embedded(self, content: bytes) -> Iterator[Member]:
        """Compressed streams anywhere in a binary: debug sections, packages, bundles and more."""
        for kind, magic in _STREAMS.items():
            pattern, at = re.compile(magic), 0
            while found := pattern.search(content, at):
                at = found.end()
                try:
                    data, at = self._inflate(kind, content, found.start())
                except UnreadableError:
                    raise
                except Exception:  # any data has these few bytes now and then
                    continue
                yield Member("", data)
        if 0 <= content.find(b"PK\3\4") < content.rfind(b"PK\5\6"):
            import zipfile

            with suppress(zipfile.BadZipFile):  # a program may just mention the two marks
                yield from self._zip(content[: content.rindex(b"PK\5\6") + (1 << 16)])

    def _inflate(self, kind: str, content: bytes, at: int) -> tuple[bytes, int]:
        """The one stream that starts here, and the place after it."""
        if kind in ("zlib", "gzip"):
            decompressor: Any = zlib.decompressobj(47)  # either header
        else:
            names = {"bzip2": "BZ2", "zstd": "Zstd"}
            decompressor = getattr(_codec(kind), f"{names.get(kind, 'LZMA')}Decompressor")()
        whole = io.BytesIO()
        while not decompressor.eof:
            if not (piece := content[at : at + 4096]):
                raise EOFError
            at += len(piece)
            whole.write(decompressor.decompress(piece, MAX_BYTES + 1 - whole.tell()))
            if whole.tell() > MAX_BYTES:
                raise UnreadableError(f"holds a file {TOO_LARGE}")
        self._spend(whole.tell())
        return whole.getvalue(), at - len(decompressor.unused_data)

    def _binary(self, content: bytes) -> Iterator[Member]:
        yield from self._embedded(content)
        yield from self._base64(content, in_binary=True)
        for text in narrowed(content):
            yield from self._base64(text, in_binary=True)

    def _base64(self, content: bytes, *, in_binary: bool = False) -> Iterator[Member]:
        """Files in data URLs, notebooks and mail; and all shorter values as one text."""
        values = []
        for run in base64_runs(content):
            # In a binary, the bytes of the field before may look like base64 too.
            starts = range(4 if in_binary and len(run) > _SHORTEST_FILE else 1)
            start = next((n for n in starts if _FILE_START.match(decode(run[n : n + 16]))), None)
            is_file = start is not None or len(run) > _LONGEST_VALUE
            if is_file:
                self._spend(len(data := decode(run[start:])))
                # So may those of the field after. Behind zeros, a file is not called damaged.
                yield Member("base64", bytes(4) + data if in_binary else data)
            if not is_file or (in_binary and start is None):
                values.append(run)
        for data in decode_from_each_start(values):
            yield Member("base64", data, is_file=False)


def _codec(kind: str) -> Any:
    from importlib import import_module

    zstd = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    return import_module({"bzip2": "bz2", "xz": "lzma", "zstd": zstd}.get(kind, kind))
