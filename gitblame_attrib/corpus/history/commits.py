"""The commits of a repository: who, when and with which message."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gitblame_attrib.git.records import Stamp, author_and_message, offset_minutes
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.git.revision_files import apply_mailmap
from gitblame_attrib.snippet import MESSAGE, Snippet
from gitblame_attrib.text import split_lines
from gitblame_attrib.workers import Workers

_REVERT = re.compile(rb'Revert ".*\bThis reverts commit [0-9a-f]{7}', re.DOTALL)


class Signature(NamedTuple):
    """An author as a commit states them, and as .mailmap does. Addresses are in lower case."""

    name: str
    address: str
    mapped_name: str
    mapped_address: str


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    time: int
    signature: Signature
    message: bytes
    utc_offset: int = 0
    """The author's, in minutes."""

    @property
    def is_revert(self) -> bool:
        return is_revert(self.message)


def is_revert(message: bytes) -> bool:
    """Made by `git revert`, so that its words and lines are somebody else's."""
    return bool(_REVERT.match(message))


def read_commits(repository: Repository, workers: Workers, ids: Sequence[str]) -> list[Commit]:
    return read_history(repository, workers, repository.parents(ids, walk=False)) if ids else []


def read_history(
    repository: Repository, workers: Workers, parents: Mapping[str, Sequence[str]]
) -> list[Commit]:
    """The commits that `Repository.parents` has listed."""

    def read(ids: Sequence[str]) -> list[tuple[str, str, bytes, int, int, bytes]]:
        rows = []
        for contact, message in map(author_and_message, repository.contents(ids).values()):
            name, address, time, zone = Stamp.parse(contact)
            rows.append((name, address, contact, time, offset_minutes(zone), message))
        return rows

    rows = workers.in_batches(read, list(parents), repository.state, label="Reading commits")
    signatures = map_signatures(repository, {row[:2]: row[2] for row in rows})
    return [
        Commit(id_, tuple(own), time, signatures[name, address], message, offset)
        for (id_, own), (name, address, _, time, offset, message) in zip(
            parents.items(), rows, strict=True
        )
    ]


def map_signatures(
    repository: Repository, contacts: Mapping[tuple[str, str], bytes]
) -> dict[tuple[str, str], Signature]:
    """By name and address, each given with its `Name <address>` as it is stored."""
    mapped = zip(contacts, apply_mailmap(repository, list(contacts.values())), strict=True)
    return {stated: Signature(*stated, *canonical) for stated, canonical in mapped}


def message_snippet(message: bytes, commit: str = "") -> Snippet:
    return Snippet(b"\n".join(split_lines(message)).strip(), MESSAGE, commit=commit)


def generations(commits: Sequence[Commit]) -> dict[str, int]:
    """Each commit's distance from the root: an order of history that owes nothing to dates."""
    depth: dict[str, int] = {}
    for commit in commits:
        depth[commit.id] = 1 + max([0, *[depth.get(parent, 0) for parent in commit.parents]])
    return depth
