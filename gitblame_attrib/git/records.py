"""Commits and tags exactly as they are stored and sent: no .mailmap, and every header."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from gitblame_attrib.git.command import Git
from gitblame_attrib.git.repository import read_objects
from gitblame_attrib.git.signing import signature_key
from gitblame_attrib.text import to_text

_STAMP = re.compile(r"([^<]*?) ?<(.*)> *(-?\d*) *([+-]\d{4})?.*", re.DOTALL)
_ZONE = re.compile(r"([+-])(0\d|1[0-4])([0-5]\d)")
_HEADER_END = re.compile(rb"\n(?! )")
_ROLES = ("author", "committer", "tagger")
_SIGNATURE_HEADERS = ("gpgsig", "gpgsig-sha256")
_STRUCTURE = ("tree", "parent", "object", "type", "tag", *_SIGNATURE_HEADERS)
_TAG_SIGNATURE = re.compile(
    rb"^(?=-----BEGIN (?:(?:PGP|SSH) SIGNATURE|(?:PGP|SIGNED) MESSAGE)-----)", re.MULTILINE
)


class Stamp(NamedTuple):
    """Who did something and when. The address is in lower case."""

    name: str
    address: str
    time: int
    zone: str

    @classmethod
    def parse(cls, line: bytes) -> "Stamp":
        if not (found := _STAMP.fullmatch(text := to_text(line).strip())):
            return cls(text, "", 0, "")
        return cls(found[1], found[2].lower(), int(found[3] or 0), found[4] or "")


@cache
def offset_minutes(zone: str) -> int:
    """A UTC offset in git's form, such as -0330. One that no place has counts as UTC."""
    if not (found := _ZONE.fullmatch(zone)):
        return 0
    return int(found[1] + "1") * (int(found[2]) * 60 + int(found[3]))


@dataclass(frozen=True, slots=True)
class Record:
    """A commit, an annotated tag, or the commit that is about to be made, whose id is empty."""

    id: str
    stamps: dict[str, Stamp]
    """By role: author and committer, or tagger."""
    message: bytes
    parents: tuple[str, ...] = ()
    signatures: tuple[bytes, ...] = ()
    """In their armor."""
    tagged: str | None = None
    """What a tag points to."""
    tag_name: str = ""
    headers: tuple[tuple[str, bytes], ...] = ()
    """As stored, in whatever encoding: the stamps, and any header that is not a field above."""

    @property
    def key(self) -> str | None:
        """The key that signs it."""
        with suppress(ValueError):
            return signature_key(self.signatures[0]) if self.signatures else None
        return None

    @property
    def committer(self) -> Stamp:
        return self.stamps.get("committer", self.author)

    @property
    def maker(self) -> Stamp:
        """The tagger or the committer."""
        return self.stamps.get("tagger", self.committer)

    @property
    def author(self) -> Stamp:
        return self.stamps.get("author", Stamp("", "", 0, ""))


def read_records(git: Git, ids: Iterable[str]) -> list[Record]:
    return [_parse(id_, content) for id_, content in read_objects(git, ids).items()]


def short_id(commit: str) -> int:
    """The first 64 bits of an id, for keeping many in an array."""
    return int(commit[:16], 16)


def split_object(content: bytes) -> tuple[list[tuple[bytes, bytes]], bytes]:
    """The headers of a commit or a tag, and its message."""
    head, _, message = content.partition(b"\n\n")
    rows = _HEADER_END.split(head)
    return [row.replace(b"\n ", b"\n").partition(b" ")[::2] for row in rows], message


def author_and_message(content: bytes) -> tuple[bytes, bytes]:
    """Of a commit, as git shows them. For whole histories, as the other headers are not split."""
    head, _, message = content.partition(b"\n\n")
    author, encoding = (
        (head.rpartition(name)[2].partition(b"\n")[0] if name in head else b"")
        for name in (b"\nauthor ", b"\nencoding ")
    )
    return in_utf8(author, encoding), in_utf8(message, encoding)


def in_utf8(text: bytes, encoding: bytes | None) -> bytes:
    """A header or a message as git shows it, where the commit has an `encoding` header."""
    if encoding:
        with suppress(LookupError, ValueError):
            return text.decode(encoding.decode()).encode()
    return text


def _parse(id_: str, content: bytes) -> Record:
    headers, message = split_object(content)
    rows = [(to_text(name), value) for name, value in headers]
    fields = dict(rows)
    signatures = [value for name, value in rows if name in _SIGNATURE_HEADERS]
    if "object" in fields:
        message, *appended = _TAG_SIGNATURE.split(message)
        signatures += appended
    stamps = {
        role: in_utf8(fields[role], fields.get("encoding")) for role in _ROLES if role in fields
    }
    return Record(
        id_,
        {role: Stamp.parse(line) for role, line in stamps.items()},
        message,
        tuple(value.decode() for name, value in rows if name == "parent"),
        tuple(signatures),
        fields["object"].decode() if "object" in fields else None,
        to_text(fields.get("tag", b"")),
        tuple(row for row in rows if row[0] not in _STRUCTURE),
    )
