"""What a push is about to send."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Record, read_records
from gitblame_attrib.git.remotes import Destination
from gitblame_attrib.git.repository import as_lines


@dataclass(frozen=True)
class Push:
    remote: str
    refs: Mapping[str, str]
    """The object that each of the remote's refs will point to."""
    present: tuple[str, ...] = ()
    """What those refs point to now."""
    url: str = ""


@dataclass(frozen=True)
class Outgoing:
    """What the destination lacks."""

    destination: Destination
    fresh: list[Record]
    """Commits that no remote-tracking ref reaches."""
    relayed: list[Record]
    """Commits that came from some remote, or went to one."""
    tags: list[Record]
    bare_objects: dict[str, str]
    """The type of each tree or blob that a ref or a tag points straight to."""
    new_refs: dict[str, str]
    published: list[str]
    """The tips of all that remotes have."""


def parse_push(remote: str, lines: str, url: str = "") -> Push:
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
    return Push(remote, refs, tuple(present), url=url)


def guess_push(clone: Clone, remote: str, named: Mapping[str, str], url: str = "") -> Push:
    """Where git's list of refs is lost: every local branch and tag, beside the known refs."""
    return Push(remote, {**_local_refs(clone), **named}, url=url)


def read_outgoing(clone: Clone, push: Push) -> Outgoing:
    destination = Destination(clone, push.remote, push.url)
    listed = destination.refs if push.refs else {}
    there = {*push.present, *listed.values()}
    tips = [id_ for id_ in push.refs.values() if id_ not in there]
    published = sorted({*clone.between([], there, "--no-walk"), *clone.remote_tips.values()})
    fresh = clone.between(published, tips)
    seen = set(fresh)
    relayed = [id_ for id_ in clone.between(there, tips) if id_ not in seen]
    tags = [tag for tag in read_tags(clone, tips) if tag.id not in there]
    types = _types(clone, [*tips, *(tag.tagged for tag in tags if tag.tagged)])
    return Outgoing(
        destination,
        read_records(clone.git, fresh),
        read_records(clone.git, relayed),
        tags,
        {id_: kind for id_, kind in types.items() if kind in ("tree", "blob")},
        {ref: id_ for ref, id_ in push.refs.items() if ref not in listed},
        published,
    )


def read_tags(clone: Clone, ids: Iterable[str]) -> list[Record]:
    """The annotated tags among these objects, and the tags that they point to."""
    if not (annotated := [id_ for id_, kind in _types(clone, ids).items() if kind == "tag"]):
        return []
    tags = read_records(clone.git, annotated)
    return tags + read_tags(clone, [tag.tagged for tag in tags if tag.tagged])


def _types(clone: Clone, ids: Iterable[str]) -> dict[str, str]:
    rows = clone.git.run("cat-file", "--batch-check", stdin=as_lines(ids)).decode().splitlines()
    return {id_: kind for id_, kind, *_ in map(str.split, rows)}


def _local_refs(clone: Clone) -> dict[str, str]:
    rows = clone.git.line(
        "for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags"
    )
    refs = dict(row.split(" ") for row in rows.split("\n") if row)
    return refs | ({"HEAD": clone.head} if clone.head else {})
