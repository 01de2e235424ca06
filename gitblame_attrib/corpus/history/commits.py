"""The commits of a repository: who, when and with which message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gitblame_attrib.git.command import unparsed
from gitblame_attrib.git.records import offset_minutes
from gitblame_attrib.git.repository import Repository, as_lines
from gitblame_attrib.snippet import MESSAGE, Snippet, split_lines, to_text

_FIELDS = ("%H", "%P", "%ad", "%an", "%ae", "%aN", "%aE", "%B")
_REVERT = re.compile(rb'Revert ".*\bThis reverts commit [0-9a-f]{7}', re.DOTALL)


class Signature(NamedTuple):
    """An author as a commit states them, and as .mailmap does. Addresses are in lower case."""

    name: str
    address: str
    mapped_name: str
    mapped_address: str


@dataclass(frozen=True, slots=True)
class Commit:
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


def read_commits(
    repository: Repository, only: Sequence[str] | None = None, tips: Sequence[str] = ()
) -> list[Commit]:
    """The history of the revision and the `tips`, parents first; or `only` these commits."""
    if only is not None and not only:
        return []
    walk = ("--topo-order", "--reverse") if only is None else ("--no-walk=unsorted",)
    log = repository.git.run(
        *("log", "-z", "--stdin", "--date=raw", *walk, "--format=" + "%x00".join(_FIELDS)),
        stdin=as_lines(only or [repository.revision, *tips]),
        env=_mailmap_config(repository.settings),
    )
    if not log.endswith(b"\0") or log.count(b"\0") % len(_FIELDS):
        raise unparsed("log")
    fields = iter(log.split(b"\0")[:-1])
    signatures: dict[tuple[bytes, ...], Signature] = {}
    commits = []
    for id_, parents, date, *who, message in zip(*[fields] * len(_FIELDS), strict=True):
        if (key := tuple(who)) not in signatures:
            name, address, mapped_name, mapped_address = map(to_text, who)
            signatures[key] = Signature(name, address.lower(), mapped_name, mapped_address.lower())
        parent_ids = tuple(parents.decode().split())
        time, _, zone = date.decode().partition(" ")
        commits.append(
            Commit(
                id_.decode(),
                parent_ids,
                int(time or 0),
                signatures[key],
                message,
                offset_minutes(zone),
            )
        )
    return commits


def map_signatures(repository: Repository, named: Sequence[tuple[str, str]]) -> list[Signature]:
    """Names and addresses from elsewhere than a commit's header, through .mailmap."""
    answer = repository.git.run(
        *("check-mailmap", "--stdin"),
        stdin=as_lines(f"{name} <{address}>" for name, address in named),
        env=_mailmap_config(repository.settings),
    )
    rows = [row.removesuffix(">").rpartition("<") for row in to_text(answer).split("\n")[:-1]]
    if len(rows) != len(named):
        raise unparsed("check-mailmap")
    return [
        Signature(*stated, name.strip(), address.lower())
        for stated, (name, _, address) in zip(named, rows, strict=True)
    ]


def message_snippet(message: bytes, commit: str = "") -> Snippet:
    return Snippet(b"\n".join(split_lines(message)).strip(), MESSAGE, commit=commit)


def generations(commits: Sequence[Commit]) -> dict[str, int]:
    """Each commit's distance from the root: an order of history that owes nothing to dates."""
    depth: dict[str, int] = {}
    for commit in commits:
        depth[commit.id] = 1 + max((depth.get(parent, 0) for parent in commit.parents), default=0)
    return depth


def _mailmap_config(repository: Repository) -> dict[str, str]:
    """Point git to the revision's .mailmap and then the work tree's, cleaned of BOM and CR."""
    content = [repository.read(".mailmap")]
    local = repository.work_tree and repository.work_tree / ".mailmap"
    if local and local.is_file() and not local.is_symlink():
        content.append(local.read_bytes())
    mailmap = repository.git.folder / "mailmap"
    mailmap.write_bytes(b"".join(line + b"\n" for each in content for line in split_lines(each)))
    return {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": "mailmap.file",
        "GIT_CONFIG_VALUE_0": str(mailmap),
    }
