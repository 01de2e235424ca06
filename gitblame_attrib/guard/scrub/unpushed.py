"""Which commits and tags of a clone may be rewritten: those that nobody else has."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.outgoing import read_tags
from gitblame_attrib.git.records import Record, read_records
from gitblame_attrib.git.remotes import Destination
from gitblame_attrib.git.repository import object_sizes
from gitblame_attrib.guard.profile import Profile

_REWRITTEN_REFS = ("refs/heads", "refs/tags", "refs/notes")
_UNDER_WAY = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick or revert",
    "BISECT_LOG": "bisect",
}


@dataclass(frozen=True)
class Unpushed:
    refs: dict[str, str]
    """Every branch, tag, notes ref and detached HEAD."""
    records: list[Record]
    """Each after all that it points to."""
    published: list[str]
    """The tips of what must stay as it is."""
    notes: list[str]


def find_unpushed(clone: Clone, profile: Profile) -> Unpushed:
    refs = _local_refs(clone)
    remotes = list(_destinations(clone))
    on_remotes = {id_ for remote in remotes for id_ in remote.refs.values()}
    silent = sorted({remote.name for remote in remotes if _is_silent(remote)})
    published = [*clone.remote_tips.values(), *object_sizes(clone.git, on_remotes), *clone.shallow]
    candidates = clone.between(published, refs.values())
    enrolled = [*filter(profile.is_public, candidates)]
    published += enrolled
    for remote in remotes:
        published += remote.has_behind_new_commits(candidates)
    commits = clone.between(published, refs.values(), "--topo-order", "--reverse")
    tags = [tag for tag in read_tags(clone, list(refs.values())) if tag.id not in on_remotes]
    notes = []
    if enrolled:
        notes.append(
            f"{len(enrolled)} of the commits here are enrolled as your public work, and are left as"
            " they are; `git checkout --orphan NAME` starts a history without them."
        )
    if silent:
        new = set(commits)
        tags = [tag for tag in tags if clone.git.line("rev-parse", f"{tag.id}^{{}}") in new]
        notes.append(
            f"{', '.join(silent)} did not answer or is empty, so remote-tracking refs tell what"
            " is published, and tags of published commits are left as they are."
        )
    return Unpushed(
        refs, [*read_records(clone.git, commits), *_inner_first(tags)], published, notes
    )


def require_at_rest(clone: Clone) -> None:
    """These operations remember commits by their ids, in any work tree."""
    for folder in _git_dirs(clone).values():
        for name, operation in _UNDER_WAY.items():
            if (folder / name).exists():
                raise InputError(f"A {operation} is under way ({folder / name}); end it first.")


def _git_dirs(clone: Clone) -> dict[str, Path]:
    """Each work tree's, by the name that its HEAD has from any other."""
    linked = {f"worktrees/{each.name}/HEAD": each for each in clone.common_dir.glob("worktrees/*")}
    return {"main-worktree/HEAD": clone.common_dir, **linked}


def _local_refs(clone: Clone) -> dict[str, str]:
    shown = "--format=%(refname) %(objectname) %(symref)"
    rows = clone.git.line("for-each-ref", shown, *_REWRITTEN_REFS).split("\n")
    fields = (row.split(" ") for row in rows if row)
    refs = {ref: id_ for ref, id_, target in fields if not target}
    for head in _git_dirs(clone):
        is_detached = not clone.git.optional("symbolic-ref", "-q", head)
        if is_detached and (id_ := clone.git.optional("rev-parse", "-q", "--verify", head)):
            refs[head] = id_
    return refs


def _destinations(clone: Clone) -> Iterator[Destination]:
    """Remote-tracking refs know nothing of tags, or of a push that went by an address."""
    for name in clone.git.line("remote").split():
        urls = (
            clone.git.line("remote", "get-url", "--all", *how, name) for how in ([], ["--push"])
        )
        for url in dict.fromkeys("\n".join(urls).split("\n")):
            yield Destination(clone, name, url)


def _is_silent(remote: Destination) -> bool:
    """Whether it lists nothing, though it is known to have had something."""
    return not remote.refs and any(
        n.startswith(f"{remote.name}/") for n in remote.clone.remote_tips
    )


def _inner_first(tags: list[Record]) -> list[Record]:
    by_id = {tag.id: tag for tag in tags}

    def depth(tag: Record) -> int:
        return 1 + depth(by_id[tag.tagged]) if tag.tagged in by_id else 0

    return sorted(by_id.values(), key=depth)
