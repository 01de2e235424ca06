"""What a push is about to send."""

from collections.abc import Mapping
from dataclasses import dataclass

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Record, read_records
from gitblame_attrib.git.repository import as_lines


@dataclass(frozen=True)
class Push:
    remote: str
    refs: Mapping[str, str]
    """The object that each of the remote's refs will point to."""
    present: tuple[str, ...] = ()
    """What those refs point to now."""
    certain: bool = True
    """False where git's list of refs is lost, and `refs` are all that it might have held."""


@dataclass(frozen=True)
class Outgoing:
    fresh: list[Record]
    """Commits that no remote has."""
    relayed: list[Record]
    """Commits that some other remote has, but not this one."""
    tags: list[Record]
    published: list[str]
    """The tips of all that remotes have."""


def parse_push(remote: str, lines: str) -> Push:
    """From what git gives pre-push on stdin. A deleted ref sends nothing."""
    refs, present = {}, []
    for line in filter(None, lines.split("\n")):
        if len(fields := line.rsplit(" ", 3)) != 4:
            raise InputError(f"{line!r} is not what git gives pre-push; let git run this hook.")
        _, new, ref, old = fields
        if new.strip("0"):
            refs[ref] = new
        if old.strip("0"):
            present.append(old)
    return Push(remote, refs, tuple(present))


def guess_push(clone: Clone, remote: str, named: Mapping[str, str]) -> Push:
    """Every local branch and tag, beside the refs that are known to be in the push."""
    rows = clone.git.line(
        "for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags"
    )
    refs = dict(row.split(" ") for row in rows.split("\n") if row)
    head = {"HEAD": clone.head} if clone.head else {}
    return Push(remote, {**refs, **head, **named}, certain=False)


def read_outgoing(clone: Clone, push: Push) -> Outgoing:
    tips = list(push.refs.values())
    there = [id_ for name, id_ in clone.remote_tips.items() if name.startswith(f"{push.remote}/")]
    published = [*push.present, *clone.remote_tips.values()]
    fresh = clone.between(published, tips)
    relayed = set(clone.between([*push.present, *there], tips)).difference(fresh)
    return Outgoing(
        read_records(clone.git, fresh),
        read_records(clone.git, sorted(relayed)),
        _tags(clone, tips),
        published,
    )


def _tags(clone: Clone, ids: list[str]) -> list[Record]:
    """The annotated tags among these objects, and the tags that they point to."""
    if not ids:
        return []
    rows = clone.git.run("cat-file", "--batch-check", stdin=as_lines(ids)).decode().splitlines()
    tags = read_records(clone.git, [row.split()[0] for row in rows if row.split()[1] == "tag"])
    return tags + _tags(clone, [tag.tagged for tag in tags if tag.tagged])
