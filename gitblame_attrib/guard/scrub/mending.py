"""What one commit or tag becomes."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Record
from gitblame_attrib.guard.leaks.giveaways import Giveaways
from gitblame_attrib.guard.results import TIME_ZONE, Leak
from gitblame_attrib.guard.scrub.dates import redated
from gitblame_attrib.guard.scrub.objects import RawObject, split_stamp

_LINKS = ("parent", "object")
_NAMES_A_PERSON = re.compile(rb"(?i)\s*([\w-]+-(?:by|to)|cc|from|author) *:")
_ID = re.compile(rb"\b[0-9a-f]{7,64}\b")


@dataclass(frozen=True)
class Mended:
    raw: RawObject
    changes: list[str]
    """Empty where the object stays as it is."""
    may_sign: bool
    """Whether the signature was the pseudonym's own, and so can be made again."""
    leaks: list[Leak]
    """Those that are gone."""


@dataclass(frozen=True)
class Mender:
    clone: Clone
    giveaways: Giveaways

    def mend(
        self, record: Record, raw: RawObject, leaks: Sequence[Leak], new_ids: Mapping[str, str]
    ) -> Mended:
        """`leaks` are those in the record itself. `new_ids` has all that was rewritten before."""
        places = {leak.where for leak in leaks if leak.kind != TIME_ZONE}
        named = [role for role in record.stamps if role in places]
        zoned = (record.stamps[leak.where] for leak in leaks if leak.kind == TIME_ZONE)
        addresses = self._addresses | {stamp.address for stamp in zoned}
        mine = [r for r, s in record.stamps.items() if r in named or s.address in addresses]
        raw = _as_utf8(raw)
        dated = redated(self.clone, raw, record, mine)
        new = dated.with_headers(
            {role: self._pseudonym(role) + b" " + split_stamp(dated.get(role))[1] for role in named}
        )
        message, lines = self._mend_trailers(raw.message, leaks)
        is_moved = any(value.decode() in new_ids for name, value in raw.headers if name in _LINKS)
        unwanted = places.intersection(dict(raw.headers)).difference(named)
        changed = {
            **dict.fromkeys([*named, *sorted(unwanted)], True),
            "date": dated != raw,
            "trailer": bool(lines),
            "signature": "signature" in places,
        }
        changes = [name for name, differs in changed.items() if differs] or ["parent"] * is_moved
        headers = tuple(
            (name, _with_new_ids(value, new_ids) if name in _LINKS else value)
            for name, value in new.headers
            if name not in unwanted and not (name == "mergetag" and _is_of_moved(value, new_ids))
        )
        signer = "tagger" if record.tagged else "committer"
        return Mended(
            replace(new, headers=headers, message=_with_new_ids(message, new_ids)),
            changes,
            raw.was_signed and signer in mine and places.isdisjoint((signer, "signature")),
            [leak for leak in leaks if leak.line in (None, *lines)],
        )

    def _mend_trailers(self, message: bytes, leaks: Sequence[Leak]) -> tuple[bytes, set[int]]:
        """Give the pseudonym to trailers that name a person, and remove other trailers.

        Also returns the numbers of those lines.
        """
        places = {leak.line: leak.where for leak in leaks if leak.line and leak.line > 1}
        lines, kept, mended = message.split(b"\n"), [], set()
        for number, line in enumerate(lines, 1):
            if number in places and (label := _NAMES_A_PERSON.match(line)):
                mended.add(number)
                line = label[1] + b": " + self._pseudonym("author")
                if line not in kept and line not in lines:
                    kept.append(line)
            elif places.get(number) == "trailer":
                mended.add(number)
            else:
                kept.append(line)
        return (b"\n".join(kept).rstrip(b"\n") + b"\n" if mended else message), mended

    @cached_property
    def _stamps(self) -> dict[str, bytes]:
        for role in ("author", "committer"):
            if self.giveaways.in_stamp(self.clone.stamp(role)):
                raise InputError(
                    f"The {role} that git would use here is your real identity; run `git config"
                    " user.name NAME` and `git config user.email ADDRESS` with your pseudonym's,"
                    " unset any GIT_AUTHOR_* and GIT_COMMITTER_* variables, and scrub again."
                )
        return {role: self.clone.ident(role) for role in ("author", "committer")}

    @cached_property
    def _addresses(self) -> set[str]:
        return {self.clone.stamp(role).address for role in self._stamps}

    def _pseudonym(self, role: str) -> bytes:
        return split_stamp(self._stamps.get(role, self._stamps["committer"]))[0]


def _as_utf8(raw: RawObject) -> RawObject:
    """The pseudonym is in UTF-8, so what it is written into must be too."""
    if encoding := raw.get("encoding").decode(errors="replace"):
        with suppress(LookupError, UnicodeError):
            rows = ((n, v.decode(encoding).encode()) for n, v in raw.headers if n != "encoding")
            return replace(raw, headers=tuple(rows), message=raw.message.decode(encoding).encode())
    return raw


def _is_of_moved(merged_tag: bytes, new_ids: Mapping[str, str]) -> bool:
    """A merge's copy of a signed tag starts with `object ID`."""
    return merged_tag.split()[1].decode() in new_ids


def _with_new_ids(message: bytes, new_ids: Mapping[str, str]) -> bytes:
    """An old id, as in a revert's message, would lead nowhere, and is a hash of the real name."""

    def renamed(found: re.Match[bytes]) -> bytes:
        start = found[0].decode()
        matches = (new for old, new in new_ids.items() if old.startswith(start))
        return (new_ids.get(start) or next(matches, start))[: len(start)].encode()

    return _ID.sub(renamed, message)
