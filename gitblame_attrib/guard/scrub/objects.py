"""Edits the bytes of commits and tags, stores the result, and moves refs to it."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from gitblame_attrib.git.command import Git, GitError
from gitblame_attrib.git.records import Record, read_records

NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")
_TAG_SIGNATURE = re.compile(rb"^-----BEGIN (?:PGP|SSH|SIGNED) (?:SIGNATURE|MESSAGE)-----$", re.M)


@dataclass(frozen=True)
class RawObject:
    """A commit or a tag without its signature, which any edit would break."""

    headers: tuple[tuple[str, bytes], ...]
    message: bytes
    was_signed: bool

    @classmethod
    def parse(cls, content: bytes) -> "RawObject":
        head, _, message = content.partition(b"\n\n")
        rows = [row.partition(b" ") for row in re.split(rb"\n(?! )", head.removesuffix(b"\n"))]
        headers = [(os.fsdecode(n), value) for n, _, value in rows if not n.startswith(b"gpgsig")]
        starts = [*_TAG_SIGNATURE.finditer(message)] if content.startswith(b"object ") else []
        unsigned = message[: starts[-1].start()] if starts else message
        return cls(tuple(headers), unsigned, bool(starts) or len(headers) < len(rows))

    @property
    def kind(self) -> str:
        return "tag" if self.get("object") else "commit"

    def get(self, name: str) -> bytes:
        return dict(self.headers).get(name, b"")

    def with_headers(self, values: Mapping[str, bytes]) -> "RawObject":
        return replace(self, headers=tuple((n, values.get(n, old)) for n, old in self.headers))

    def __bytes__(self) -> bytes:
        rows = (b"%b %b\n" % (os.fsencode(name), value) for name, value in self.headers)
        return b"".join(rows) + b"\n" + self.message


def split_stamp(stamp: bytes) -> tuple[bytes, bytes]:
    """`Name <address>`, and the date after it."""
    person, bracket, date = stamp.rpartition(b">")
    return person + bracket, date.strip()


def store(git: Git, raw: RawObject) -> str:
    written = git.run("hash-object", "-w", "-t", raw.kind, "--stdin", stdin=bytes(raw))
    return written.decode().strip()


def store_signed(git: Git, raw: RawObject, original: Record) -> str | None:
    """Sign with the key that signed the original. None where git can't."""
    is_openpgp = original.key and re.fullmatch("[0-9A-F]+", original.key)
    key = ("-c", f"user.signingKey={original.key}") if is_openpgp else ()
    try:
        id_ = (_sign_tag if raw.kind == "tag" else _sign_commit)(git, raw, key)
    except GitError:
        return None
    return id_ if read_records(git, [id_])[0].key == original.key else None


def move_refs(git: Git, moves: Mapping[str, tuple[str, str]], reason: str) -> None:
    """Move each ref from its first id to its second: all of them, or none."""
    rows = "".join(f"update {ref} {new} {old}\n" for ref, (old, new) in moves.items())
    git.run(*NO_HOOKS, "update-ref", "-m", reason, "--stdin", stdin=os.fsencode(rows))


def _sign_commit(git: Git, raw: RawObject, settings: tuple[str, ...]) -> str:
    parents = [f"-p{value.decode()}" for name, value in raw.headers if name == "parent"]
    encoding = "-c", f"i18n.commitEncoding={raw.get('encoding').decode() or 'UTF-8'}"
    env = _variables("AUTHOR", raw.get("author")) | _variables("COMMITTER", raw.get("committer"))
    command = "commit-tree", "-S", *parents, raw.get("tree").decode()
    return git.run(*settings, *encoding, *command, stdin=raw.message, env=env).decode().strip()


def _sign_tag(git: Git, raw: RawObject, settings: tuple[str, ...]) -> str:
    """Only `git tag` signs one, and it moves the tag's ref, so that is put back."""
    name = os.fsdecode(raw.get("tag"))
    ref = f"refs/tags/{name}"
    before = git.optional("rev-parse", "-q", "--verify", ref)
    command = "tag", "-sf", "--cleanup=verbatim", "-F-", "--", name, raw.get("object").decode()
    env = _variables("COMMITTER", raw.get("tagger"))
    try:
        git.run(*NO_HOOKS, *settings, *command, stdin=raw.message, env=env)
        return git.line("rev-parse", ref)
    finally:
        git.run(*NO_HOOKS, "update-ref", *((ref, before) if before else ("-d", ref)))


def _variables(role: str, stamp: bytes) -> dict[str, str]:
    person, date = map(os.fsdecode, split_stamp(stamp))
    name, _, address = person.removesuffix(">").partition("<")
    values = {"NAME": name.strip(), "EMAIL": address, "DATE": f"@{date}"}
    return {f"GIT_{role}_{part}": value for part, value in values.items()}
