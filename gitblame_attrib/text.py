"""Bytes and names as text. Source stays bytes while it is worked on, and is decoded as UTF-8."""

from codecs import BOM_UTF8

BOM = BOM_UTF8.decode()


def without_bom(content: bytes) -> bytes:
    return content.removeprefix(BOM_UTF8)


def split_lines(content: bytes) -> list[bytes]:
    """A file's lines as git numbers them, without a byte-order mark or line ends."""
    if not (content := without_bom(content)):
        return []
    return content.removesuffix(b"\n").removesuffix(b"\r").replace(b"\r\n", b"\n").split(b"\n")


def to_text(raw: bytes) -> str:
    """For text that is compared or shown. A byte that is not UTF-8 becomes U+FFFD."""
    return raw.decode(errors="replace")


def decode(raw: bytes) -> str:
    """For text that is edited. `encode` gives back every byte, UTF-8 or not."""
    return raw.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def source_in_words(source: str) -> str:
    """A source's name for a sentence, in which `.` and `..` would read as punctuation."""
    return {".": "the current folder", "..": "the parent folder"}.get(source.rstrip("/"), source)
