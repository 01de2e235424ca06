"""Finds what names me outright, each with its fix and its id."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Record, Stamp, read_records
from gitblame_attrib.git.signing import configured_key, key_holders, signature_bytes, signature_key
from gitblame_attrib.guard.leaks.additions import Additions, ChangedFile
from gitblame_attrib.guard.leaks.containers import DAMAGED
from gitblame_attrib.guard.leaks.contents import Hit
from gitblame_attrib.guard.leaks.copies import copied_passages
from gitblame_attrib.guard.leaks.files import FileSearch
from gitblame_attrib.guard.leaks.fixes import fix_for
from gitblame_attrib.guard.leaks.identifiers import NAME, Identifiers, Match
from gitblame_attrib.guard.places import digest
from gitblame_attrib.guard.profile import Profile
from gitblame_attrib.guard.results import COPIED, SIGNING_KEY, TIME_ZONE, UNREAD, Leak
from gitblame_attrib.snippet import Snippet
from gitblame_attrib.text import to_text

OWN_COMMIT = "own-commit"
_UTC = ("+0000", "-0000", "")
_IDENTITY_SECTIONS = ("user", "author", "committer")


@dataclass(frozen=True)
class Giveaways:
    clone: Clone
    profile: Profile
    identifiers: Identifiers
    _stamps: dict[tuple[str, str], list[tuple[str, str]]] = field(default_factory=dict)

    @classmethod
    def of(cls, clone: Clone, profile: Profile) -> "Giveaways":
        """Watches for the enrolled identity, this machine, and the global git configuration's."""

        def configured(name: str) -> list[str]:
            keys = [f"{section}.{name}" for section in _IDENTITY_SECTIONS]
            return [value for key, value in clone.global_config if key in keys]

        known = profile.identifiers.with_this_machine()
        keys = filter(None, map(configured_key, configured("signingkey")))
        identifiers = replace(
            known,
            names=(*known.names, *configured("name")),
            addresses=(*known.addresses, *configured("email")),
            keys=(*known.keys, *keys),
        )
        return cls(clone, profile, identifiers)

    @cached_property
    def pseudonyms(self) -> set[str]:
        """The addresses that a commit made here would get."""
        addresses = {self.clone.config.get("user.email", "").lower()} - {""}
        with suppress(InputError):  # pushing needs no identity
            addresses.add(self.clone.stamp("author").address)
        return addresses

    def is_users(self, stamp: Stamp) -> bool:
        """Whether it is mine, under my real identity or the pseudonym."""
        return stamp.address in self.pseudonyms or bool(self.in_stamp(stamp))

    def in_text(self, text: bytes) -> list[Match]:
        return self.identifiers.search(text)

    def in_stamp(self, stamp: Stamp) -> list[tuple[str, str]]:
        """The kind and the mark of each giveaway in a name and an address."""
        if stamp[:2] not in self._stamps:
            self._stamps[stamp[:2]] = self._in_ident(f"{stamp.name} <{stamp.address}>".encode())
        return self._stamps[stamp[:2]]

    def in_change(
        self, record: Record, additions: Additions, code: Iterable[Snippet]
    ) -> Iterator[Leak]:
        """In all of a commit, made or staged."""
        # The staged change and the commit that it becomes have the same scope, and no other has.
        scope = digest(*record.parents, *(each.path + each.blob for each in additions.changed))
        yield from self.in_record(record, scope)
        yield from self.in_files(record, additions.changed)
        if self.clone.is_cut_off(record):
            hit = Hit(UNREAD, left_out.SHALLOW, record.id)
            yield self._leak(hit, "file", record, "the files")
        before = {each.path: each.before for each in additions.changed}
        for snippet in code:
            for first, last, text in copied_passages(snippet, self.profile.passages):
                hit = Hit(COPIED, f"{last - first + 1} lines", to_text(text), first)
                yield self._leak(hit, "file", record, snippet.path, *before.get(snippet.path, ()))

    def in_record(self, record: Record, scope: str = "") -> Iterator[Leak]:
        """In who made a commit or a tag and when, in its signature and in its message."""
        for where, hit in self._in_fields(record):
            yield self._leak(hit, where, record, None, scope or record.id)
        yield from self.in_ref(record.tag_name, record.id)

    def read(self, files: Iterable[ChangedFile]) -> None:
        """Search the files of several commits ahead, with few calls to git."""
        self._files.read(files)

    def in_files(self, record: Record, files: Sequence[ChangedFile]) -> Iterator[Leak]:
        self._files.read(files)
        for file in files:
            for kind, mark, *_ in self.in_text(os.fsencode(file.path)) if file.is_new else ():
                yield self._leak(Hit(kind, mark, file.blob), "path", record, file.path)
            if file.is_submodule and self._is_my_commit(file):
                hit = Hit(OWN_COMMIT, file.blob[:10], file.blob)
                yield self._leak(hit, "submodule", record, file.path)
            seen: Counter[Hit] = Counter()
            for hit in self._files.new_hits(file):
                seen[alike := hit._replace(line=None)] += 1
                # A later commit changes another version of the file, and so gets other ids.
                yield self._leak(hit, "file", record, file.path, str(seen[alike]), *file.before)

    def in_ref(self, name: str, target: str) -> Iterator[Leak]:
        found = {match[:2] for match in self.in_text(os.fsencode(name))}
        folders = name.split("/")[2:-1]  # as in refs/heads/NAME/topic
        found.update((NAME, part) for part in folders if self.identifiers.is_my_name(part))
        for kind, mark in sorted(found):
            yield self._leak(Hit(kind, mark, target), "ref", None, name)

    @cached_property
    def _files(self) -> FileSearch:
        return FileSearch(self.clone, self.identifiers)

    def _in_fields(self, record: Record) -> Iterator[tuple[str, Hit]]:
        for header, value in record.headers:
            yield from ((header, Hit(kind, mark, "")) for kind, mark in self._in_ident(value))
        for zone, role in self._real_zones(record).items():
            yield role, Hit(TIME_ZONE, zone, "")
        for signature in record.signatures:
            yield from (("signature", hit) for hit in self._in_signature(signature))
        if record.signatures and self.is_users(record.maker):
            holders = self.in_text(key_holders(record.key))
            yield from (("signature", Hit(kind, mark, "")) for kind, mark, *_ in holders)
        if not record.id and self.clone.is_set("commit.gpgsign"):
            yield from (("signature", hit) for hit in self._in_configured_key())
        lines = record.message.split(b"\n")
        for kind, mark, index, context in self.in_text(record.message):
            label, colon, _ = lines[min(index, len(lines) - 1)].partition(b":")
            is_trailer = index and colon and b" " not in label and (b"-" in label or label == b"Cc")
            yield "trailer" if is_trailer else "message", Hit(kind, mark, context, index + 1)

    def _in_ident(self, ident: bytes) -> list[tuple[str, str]]:
        """Where a whole field is a name, even a single plain word counts."""
        found = list(dict.fromkeys(match[:2] for match in self.in_text(ident)))
        if all(kind != NAME for kind, _ in found):
            names = self.identifiers.spellings.decodings(ident.partition(b" <")[0])
            found += [(NAME, name) for name in names if self.identifiers.is_my_name(name)][:1]
        return found

    def _real_zones(self, record: Record) -> dict[str, str]:
        """Each offset other than UTC in a stamp of mine, with the first role that has it.

        The staged change has none: its dates are put into UTC once it is committed.
        """
        if not record.id or self.clone.is_set("blame-attrib.keeptimezone"):
            return {}
        maker = record.maker
        # A pseudonym that was set for one command only is known by my own offsets.
        made_here = not self.pseudonyms or maker.zone in (
            *self.identifiers.zones,
            time.strftime("%z"),
        )
        return {
            stamp.zone: role
            for role, stamp in reversed(record.stamps.items())
            if stamp.zone not in _UTC
            and (self.is_users(stamp) or (made_here and stamp[:2] == maker[:2]))
        }

    def _in_signature(self, signature: bytes) -> Iterator[Hit]:
        """Besides its key, it may hold the signer's address, notations or a certificate."""
        try:
            key, data = signature_key(signature), signature_bytes(signature)
        except ValueError:
            key, data = None, b""
            yield Hit(UNREAD, DAMAGED, "")
        yield from self._in_key(key)
        matches = self.in_text(signature + b"\0" + data)
        yield from (Hit(kind, mark, "") for kind, mark, *_ in matches)

    def _in_configured_key(self) -> Iterator[Hit]:
        setting = self.clone.config.get("user.signingkey", "")
        yield from self._in_key(configured_key(setting))
        if self.clone.config.get("gpg.format") != "ssh":  # a key chosen by address signs with it
            yield from (
                Hit(kind, mark, "") for kind, mark, *_ in self.in_text(os.fsencode(setting))
            )

    def _in_key(self, key: str | None) -> Iterator[Hit]:
        if key and any(mine.endswith(key) or key.endswith(mine) for mine in self.identifiers.keys):
            yield Hit(SIGNING_KEY, key, "")

    def _is_my_commit(self, submodule: ChangedFile) -> bool:
        """Whether it points at an enrolled commit, or at one here that has my real identity."""
        if self.profile.is_public(submodule.blob):
            return True
        with suppress(InputError):  # it need not be checked out
            top = self.clone.git.folder / self.clone.git.line("rev-parse", "--show-cdup")
            commits = read_records(Clone.open(top / submodule.path).git, [submodule.blob])
            return any(self.in_stamp(stamp) for each in commits for stamp in each.stamps.values())
        return False

    def _leak(
        self, hit: Hit, where: str, record: Record | None, path: str | None, *scope: str
    ) -> Leak:
        """`scope` keeps the id from standing for the same text in another commit."""
        kind, mark, context, line, inside = hit
        place = (str(self.clone.common_dir), where, path or "", *inside)
        id_ = digest(*place, kind, mark, context, *scope)[:10]
        commit = record.id or None if record else None
        stops = kind != UNREAD or bool(commit)
        fix, part = fix_for(kind, where, record), " > ".join(filter(None, inside)) or None
        return Leak(kind, where, mark, fix, id_, stops, commit, path, line, part)
