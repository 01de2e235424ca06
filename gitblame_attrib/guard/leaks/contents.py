"""Searches one file's content, and all that is packed inside it."""

import re
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from gitblame_attrib.guard.leaks.containers import (
    MAX_DEPTH,
    TOO_DEEP,
    Member,
    Unpacker,
    UnreadableError,
)
from gitblame_attrib.guard.leaks.identifiers import USER, Identifiers
from gitblame_attrib.guard.results import UNREAD

_TRIAL_BYTES = 32 << 20
"""A file that unpacks to more is measured before it is searched."""
_PIECE_BYTES = 2 << 20
_OVERLAP_BYTES = 8 << 10
_NO_TEXT = re.compile(rb"[\x01-\x08]|\0{4}")
_UNICODE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")


class Hit(NamedTuple):
    kind: str
    mark: str
    """For what could not be read, the reason."""
    context: str
    """Tells this occurrence from others: its line of text, or a digest of its binary."""
    line: int | None = None
    inside: tuple[str, ...] = ()
    """The members of containers that lead to it."""


def search_content(identifiers: Identifiers, content: bytes) -> list[Hit]:
    file, trial = Member("", content), Unpacker(_TRIAL_BYTES)
    hits = _search(identifiers, file, trial, ())
    if not trial.is_spent:
        return hits
    # Unpacking is much quicker than searching, so a file past the limits is refused sooner.
    if not _fits(file, Unpacker()):
        return hits
    return _search(identifiers, file, Unpacker(), ())


def _fits(member: Member, unpacker: Unpacker, depth: int = 0) -> bool:
    with suppress(UnreadableError):
        for each in unpacker.members(member.content) if member.is_file else ():
            if depth >= MAX_DEPTH or not _fits(each, unpacker, depth + 1):
                break
    return not unpacker.is_spent


def _search(
    identifiers: Identifiers, member: Member, unpacker: Unpacker, inside: tuple[str, ...]
) -> list[Hit]:
    owners = sorted(filter(identifiers.is_my_user, set(member.owners)))
    hits = [Hit(USER, owner, "", None, inside) for owner in owners]
    if "/" in member.name:  # an archiver drops the slash before /home
        names = identifiers.search(b"/" + member.name.encode(errors="replace"))
        hits += [Hit(kind, mark, context, None, inside) for kind, mark, _, context in names]
    try:
        for each in unpacker.members(member.content) if member.is_file else ():
            if len(inside) >= MAX_DEPTH:
                raise UnreadableError(TOO_DEEP)
            hits += _search(identifiers, each, unpacker, (*inside, each.name))
    except UnreadableError as error:
        if inside and (unpacker.is_spent or str(error) == TOO_DEEP):
            raise  # past a limit the whole file is refused, at once
        hits.append(Hit(UNREAD, str(error), sha256(member.content).hexdigest(), None, inside))
        if unpacker.is_spent:
            return hits
    # What a container stores uncompressed would be found a second time.
    told = {hit[:2] for hit in hits} if b"\0" in member.content else set()
    return hits + [h for h in _in_bytes(identifiers, member.content, inside) if h[:2] not in told]


def _in_bytes(identifiers: Identifiers, content: bytes, inside: tuple[str, ...]) -> list[Hit]:
    """Goes piece by piece, so that memory stays small."""
    is_wide_text = content.startswith(_UNICODE_MARKS) or not _NO_TEXT.search(content[:8000])
    is_binary = b"\0" in content and not is_wide_text
    whole = cache(lambda: sha256(content).hexdigest())
    found: dict[Hit, None] = {}
    first_line = 1
    for start in range(0, len(content), _PIECE_BYTES):
        piece = content[start : start + _PIECE_BYTES + _OVERLAP_BYTES]
        if is_binary:
            for kind, mark, *_ in identifiers.search(identifiers.spellings.excerpts(piece)):
                found[Hit(kind, mark, whole(), None, inside)] = None
            continue
        for kind, mark, index, context in identifiers.search(piece):
            found[Hit(kind, mark, context, first_line + index, inside)] = None
        first_line += piece.count(b"\n", 0, _PIECE_BYTES)
    return list(found)
