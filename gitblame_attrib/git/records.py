"""Commits and tags exactly as they are stored and sent: no .mailmap, and every header."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from gitblame_attrib.git.command import Git
from gitblame_attrib.git.repository import read_objects
from gitblame_attrib.git.signing import signature_key
from gitblame_attrib.snippet import to_text

_STAMP = re.compile(r"(.*?) ?<(.*)> *(-?\d*) *([+-]\d{4})?.*", re.DOTALL)
_ZONE = re.compile(r"([+-])(0\d|1[0-4])([0-5]\d)")
_ROLES = ("author", "committer", "tagger")
_TAG_SIGNATURE = re.compile(rb"^(?=-----BEGIN (?:PGP|SSH) SIGNATURE-----)", re.MULTILINE)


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
    key: str | None = None
    """The key that signs it."""
    tagged: str | None = None
    """What a tag points to."""
    tag_name: str = ""

    @property
    def author(self) -> Stamp:
        return self.stamps.get("author", Stamp("", "", 0, ""))


def read_records(git: Git, ids: Iterable[str]) -> list[Record]:
    return [_parse(id_, content) for id_, content in read_objects(git, ids).items()]


def _parse(id_: str, content: bytes) -> Record:
    head, _, message = content.partition(b"\n\n")
    rows = [row.partition(b" ")[::2] for row in re.split(rb"\n(?! )", head)]
    fields = {to_text(name): value for name, value in rows}
    signature = fields.get("gpgsig", fields.get("gpgsig-sha256", b"")).replace(b"\n ", b"\n")
    if "object" in fields:
        message, *signatures = _TAG_SIGNATURE.split(message, 1)
        signature = b"".join(signatures)
    return Record(
        id_,
        {role: Stamp.parse(fields[role]) for role in _ROLES if role in fields},
        message,
        tuple(value.decode() for name, value in rows if name == b"parent"),
        signature_key(signature),
        fields["object"].decode() if "object" in fields else None,
        to_text(fields.get("tag", b"")),
    )
