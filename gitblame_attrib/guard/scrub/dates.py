"""Puts the user's dates in UTC, to the precision that they chose, as commits and tags are made."""

import time
from collections.abc import Collection, Iterator
from pathlib import Path

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Record, Stamp, read_records
from gitblame_attrib.git.repository import read_objects
from gitblame_attrib.guard.scrub.objects import (
    RawObject,
    move_refs,
    split_stamp,
    store,
    store_signed,
)

TIME_SETTING = "blame-attrib.time"
PRECISIONS = {"exact": 1, "hour": 3600, "day": 86400}
_JUST_MADE_SECONDS = 60


def redated_stamp(clone: Clone, stamp: Stamp) -> Stamp:
    """In UTC, and rounded down, as far as the user chose that."""
    precision = clone.config.get(TIME_SETTING, "exact").lower()
    if precision not in PRECISIONS:
        raise InputError(f"{TIME_SETTING} is {precision!r}; set it to {', '.join(PRECISIONS)}.")
    zone = stamp.zone if clone.is_set("blame-attrib.keeptimezone") else "+0000"
    return stamp._replace(time=stamp.time - stamp.time % PRECISIONS[precision], zone=zone)


def redated(clone: Clone, raw: RawObject, record: Record, roles: Collection[str]) -> RawObject:
    """The object with the dates of these roles redated."""
    stamps = {}
    for role in roles:
        stamp = redated_stamp(clone, record.stamps[role])
        stamps[role] = b"%b %d %b" % (
            split_stamp(raw.get(role))[0],
            stamp.time,
            stamp.zone.encode(),
        )
    return raw.with_headers(stamps)


def redate_head(clone: Clone, *, after_merge: bool = False) -> None:
    """Redate the commit that git has just made. A fast-forward has made none."""
    if not clone.head:
        return
    (record,) = read_records(clone.git, [clone.head])
    if after_merge and not (
        len(record.parents) > 1
        and record.stamps["committer"][:2] == clone.stamp("committer")[:2]
        and record.parents[0] == clone.git.optional("rev-parse", "-q", "--verify", "ORIG_HEAD")
        and clone.between(clone.remote_tips.values(), [record.id], "-1")
    ):
        return
    # A patch of somebody else's keeps its author's date.
    configured = (clone.config.get(f"{each}.email", "").lower() for each in ("user", "author"))
    mine = {record.stamps["committer"].address, *configured}
    roles = [role for role, stamp in record.stamps.items() if stamp.address in mine]
    if new := _store_redated(clone, record, roles):
        _replace_head(clone, record.id, new)


def redate_tags(clone: Clone, updates: str) -> None:
    """Redate the tags just made, among the updates that reference-transaction is given."""
    for ref, record in _new_tags(clone, updates):
        is_mine = "tagger" in record.stamps and (
            record.stamps["tagger"][:2] == clone.stamp("committer")[:2]
        )
        if is_mine and (new := _store_redated(clone, record, ["tagger"])):
            move_refs(clone.git, {ref: (record.id, new)}, "blame-attrib: redate")


def _new_tags(clone: Clone, updates: str) -> Iterator[tuple[str, Record]]:
    for _, id_, ref in (row.split(" ", 2) for row in updates.split("\n") if " refs/tags/" in row):
        loose = Path(clone.common_dir, "objects", id_[:2], id_[2:])
        if loose.is_file() and time.time() - loose.stat().st_mtime < _JUST_MADE_SECONDS:
            yield from ((ref, each) for each in read_records(clone.git, [id_]) if each.tagged)


def _store_redated(clone: Clone, record: Record, roles: Collection[str]) -> str | None:
    raw = RawObject.parse(read_objects(clone.git, [record.id])[record.id])
    if (new := redated(clone, raw, record, roles)) == raw:
        return None
    if not raw.was_signed:
        return store(clone.git, new)
    if not (signed := store_signed(clone.git, new, record)):
        raise InputError(
            f"The {raw.kind} is made, but keeps its date, as it could not be signed again;"
            " run `blame-attrib scrub` before you push."
        )
    return signed


def _replace_head(clone: Clone, old: str, new: str) -> None:
    """In the reflog too, so that HEAD@{1} is still what came before."""
    git = clone.git

    def newest_entry(ref: str) -> tuple[str, str]:
        entry = git.line("log", "-g", "-1", "--no-show-signature", "--format=%H %gs", ref, "--")
        return entry.partition(" ")[::2]

    refs = filter(None, ["HEAD", git.optional("symbolic-ref", "-q", "HEAD")])
    logged = [f"{ref}@{{1}}" for ref in refs if newest_entry(ref)[0] == old]
    move_refs(git, {"HEAD": (old, new)}, newest_entry("HEAD")[1] or "blame-attrib: redate")
    if logged:
        git.run("reflog", "delete", "--rewrite", *logged)
