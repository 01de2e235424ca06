"""`scrub`: mends who made the unpushed commits and tags, and when. No tree changes."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Record, read_records
from gitblame_attrib.git.repository import read_objects
from gitblame_attrib.guard.checking import find_giveaways
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.scrub.backup import Backups
from gitblame_attrib.guard.scrub.mending import Mended, Mender
from gitblame_attrib.guard.scrub.objects import NO_HOOKS, RawObject, move_refs, store, store_signed
from gitblame_attrib.guard.scrub.results import MovedRef, Rewritten, Scrub
from gitblame_attrib.guard.scrub.unpushed import find_unpushed, require_at_rest
from gitblame_attrib.text import to_text


def scrub(
    repo: str | Path | None = None,
    profile: str | Path | None = None,
    *,
    dry_run: bool = False,
    undo: bool = False,
    drop: bool = False,
) -> Scrub:
    """Rewrite what no remote has. `undo` takes the last scrub back; `drop` gives that chance up."""
    if dry_run + undo + drop > 1:
        raise InputError("--dry-run, --undo and --drop exclude each other; give one.")
    clone = Clone.open(Path(repo) if repo else None)
    if drop:
        return Scrub(dropped=Backups(clone).drop())
    if not dry_run:
        require_at_rest(clone)
    if undo:
        return Scrub(refs=[MovedRef(ref, *ids) for ref, ids in Backups(clone).restore().items()])
    return _rewrite(RepositoryContext.open(repo, profile, judges_style=False), dry_run)


def _rewrite(context: RepositoryContext, dry_run: bool) -> Scrub:
    clone, profile, giveaways = context.clone, context.profile, context.giveaways()
    unpushed, mender = find_unpushed(clone, profile), Mender(clone, giveaways)
    contents = read_objects(clone.git, [each.id for each in unpushed.records])
    found = find_giveaways(context, unpushed.records)
    by_commit = defaultdict(list)
    for leak in found:
        if leak.path is None:  # the rest are in files and names
            by_commit[leak.commit].append(leak)
    new_ids: dict[str, str] = {}
    rewritten, gone = [], set()
    for record in unpushed.records:
        leaks = by_commit[record.id]
        mended = mender.mend(record, RawObject.parse(contents[record.id]), leaks, new_ids)
        gone.update(mended.leaks)
        if mended.changes:
            new, signed = (None, mended.may_sign) if dry_run else _store(clone, record, mended)
            new_ids[record.id] = new or record.id
            changes = [each for each in mended.changes if each != "signature"]
            if mended.raw.was_signed:
                changes.append("signed again" if signed else "signature removed")
            subject = record.tag_name or to_text(mended.raw.message.partition(b"\n")[0])
            rewritten.append(Rewritten(mended.raw.kind, record.id, new, subject, changes))

    moves = {ref: (old, new_ids[old]) for ref, old in unpushed.refs.items() if old in new_ids}
    if moves and not dry_run:
        Backups(clone).save(moves, unpushed.published)
        move_refs(clone.git, moves, "blame-attrib scrub")
        _copy_notes(clone, new_ids)
    refs = [MovedRef(ref, old, None if dry_run else new) for ref, (old, new) in moves.items()]
    remaining = [leak for leak in found if leak not in gone]
    if new_ids and not dry_run:  # what is left has new commits and ids
        ids = [new_ids.get(each.id, each.id) for each in unpushed.records]
        remaining = find_giveaways(context, read_records(clone.git, ids))
    return Scrub(rewritten, refs, remaining, notes=unpushed.notes)


def _store(clone: Clone, record: Record, mended: Mended) -> tuple[str, bool]:
    """The new id, and whether it is signed."""
    signed = store_signed(clone.git, mended.raw, record) if mended.may_sign else None
    return signed or store(clone.git, mended.raw), bool(signed)


def _copy_notes(clone: Clone, new_ids: Mapping[str, str]) -> None:
    noted = clone.git.line("notes", "list").split()[1::2]
    if pairs := "".join(f"{old} {new_ids[old]}\n" for old in noted if old in new_ids):
        command = *NO_HOOKS, "notes", "copy", "-f", "--stdin"
        clone.git.run(*command, stdin=pairs.encode(), env={"TZ": "UTC"})
