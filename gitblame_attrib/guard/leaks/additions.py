"""All that a commit or the index adds, to files of every kind."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from posixpath import basename
from typing import NamedTuple, TypeVar

from gitblame_attrib.corpus.filters.paths import PathFilter, why_not_loaded
from gitblame_attrib.git import diffs
from gitblame_attrib.git.clone import LIST_PRESENT
from gitblame_attrib.git.command import Git
from gitblame_attrib.git.diffs import ABSENT, SUBMODULE, DiffEntry
from gitblame_attrib.git.patches import FilePatch, Hunk, parse_patch
from gitblame_attrib.git.records import Record
from gitblame_attrib.git.repository import as_lines, object_sizes, read_objects
from gitblame_attrib.text import split_lines
from gitblame_attrib.workers import chunks

_COMMITS_AT_ONCE = 100
_BYTES_AT_ONCE = 8 << 20
_SMALL_BYTES = 100_000
"""A file that is not source code stays in the patch up to this size, to keep git's calls few."""
_RENAME_CANDIDATES = 20
_Item = TypeVar("_Item")


class ChangedFile(NamedTuple):
    path: str
    blob: str
    """For a submodule, its commit."""
    size: int | None
    """None if the blob is missing."""
    before: tuple[str, ...] = ()
    """Its blob in each parent. For a new path, the deleted files that it may have been."""
    is_new: bool = True
    is_submodule: bool = False

    @property
    def needs_search(self) -> bool:
        return not self.is_submodule and self.blob not in self.before


@dataclass(slots=True)
class Additions:
    changed: list[ChangedFile] = field(default_factory=list)
    files: list[FilePatch] = field(default_factory=list)
    """The added lines, of source files at least."""
    unpatched: dict[str, str] = field(default_factory=dict)
    """Source files that are too large for a patch, or missing, with the reason."""


class _Plan(NamedTuple):
    """One comparison before its patch is made."""

    additions: Additions
    unwanted: list[str]
    """The paths that the patch must leave out."""
    whole: list[ChangedFile]
    """Source files whose earlier version can't be compared with, so all their lines count."""

    def with_patch(self, git: Git, patch: bytes) -> Additions:
        files = list(parse_patch(patch))
        for file in self.whole:
            if lines := split_lines(read_objects(git, [file.blob])[file.blob]):
                files.append(FilePatch(file.path, [Hunk([(1, lines)])], file.size or 0))
        return replace(self.additions, files=files)


def staged_additions(git: Git, parents: Sequence[str], paths: PathFilter) -> Additions:
    """What the index has and none of the parents does."""

    def against(base: str) -> Additions:
        (plan,) = _plan(git, [diffs.staged_diff(git, base)], paths)
        return plan.with_patch(git, diffs.staged_patch(git, base, _all_but(plan.unwanted)))

    return _common([against(base) for base in parents or [diffs.empty_tree(git)]])


def committed_additions(
    git: Git, commits: Sequence[Record], paths: PathFilter
) -> Iterator[Additions]:
    """What each commit has and none of its parents does."""
    for batch in chunks(commits, _COMMITS_AT_ONCE):
        pairs = [f"{each.id} {parent}".strip() for each in batch for parent in each.parents or [""]]
        found = _compare(git, pairs, paths)
        yield from (_common([next(found) for _ in each.parents or [""]]) for each in batch)


def object_additions(git: Git, id_: str, kind: str) -> Additions:
    """All of a tree or a blob that is sent without a commit."""
    if kind == "blob":
        return Additions([ChangedFile(id_[:10], id_, present_sizes(git, [id_]).get(id_))])
    return _plan(git, [diffs.tree_diff(git, id_)], PathFilter())[0].additions


def present_sizes(git: Git, blobs: Iterable[str]) -> dict[str, int]:
    """The size of each blob that is here. A partial clone fetches none."""
    present = git.run(*LIST_PRESENT, "--objects", "--stdin", stdin=as_lines(blobs))
    return object_sizes(git, present.decode().split())


def batches(
    items: Iterable[_Item], size: Callable[[_Item], int], most: int = _BYTES_AT_ONCE
) -> Iterator[list[_Item]]:
    """Runs of items that are small enough to have in memory together."""
    batch: list[_Item] = []
    total = 0
    for item in items:
        if batch and total + size(item) > most:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size(item)
    if batch:
        yield batch


def _compare(git: Git, pairs: Sequence[str], paths: PathFilter) -> Iterator[Additions]:
    plans = _plan(git, diffs.commit_diffs(git, pairs), paths)
    for unwanted, group in groupby(zip(pairs, plans, strict=True), lambda row: row[1].unwanted):
        asked, own = zip(*group, strict=True)
        patches = diffs.commit_patches(git, asked, _all_but(unwanted))
        yield from (plan.with_patch(git, patch) for plan, patch in zip(own, patches, strict=True))


def _plan(git: Git, comparisons: Sequence[list[DiffEntry]], paths: PathFilter) -> list[_Plan]:
    blobs = (blob for diff in comparisons for e in diff for blob in (e.old_blob, e.new_blob))
    sizes = present_sizes(git, set(filter(None, blobs)))
    return [_plan_one(entries, sizes, paths) for entries in comparisons]


def _plan_one(entries: list[DiffEntry], sizes: dict[str, int], paths: PathFilter) -> _Plan:
    additions, unwanted, whole = Additions(), [], []
    deleted = {each.old: each.path for each in entries if each.old_blob and each.new_mode == ABSENT}
    by_name = {basename(path): blob for blob, path in deleted.items()}
    others = list(deleted)[:_RENAME_CANDIDATES]
    for entry in entries:
        path, mode, new, old = entry.path, entry.new_mode, entry.new, entry.old_blob
        known = old or (new if new in deleted else by_name.get(basename(path)))
        before = (known,) if known else tuple(others)
        file = ChangedFile(path, new, sizes.get(new), before, not old, mode == SUBMODULE)
        if mode != ABSENT:
            additions.changed.append(file)
        versions = [sizes.get(blob) for blob in (entry.new_blob, old) if blob]
        size, is_source = sum(filter(None, versions)), bool(paths.language(path))
        if not any(map(why_not_loaded, versions)) and (is_source or size <= _SMALL_BYTES):
            continue
        unwanted.append(path)
        if is_source and entry.new_blob:
            if reason := why_not_loaded(file.size):
                additions.unpatched[path] = reason
            else:
                whole.append(file)
    return _Plan(additions, unwanted, whole)


def _all_but(paths: Sequence[str]) -> list[str]:
    return [":(top)", *(f":(top,exclude,literal){path}" for path in paths)]


def _common(against_parents: Sequence[Additions]) -> Additions:
    """What is new against every parent: for a merge, only what its author wrote to resolve it."""
    first, *others = against_parents
    for other in others:
        added = {
            (file.path, start + offset)
            for file in other.files
            for hunk in file.hunks
            for start, lines in hunk.added
            for offset in range(len(lines))
        }
        theirs = {file.path: file for file in other.changed}
        first = Additions(
            [
                file._replace(before=file.before + same.before, is_new=file.is_new and same.is_new)
                for file in first.changed
                if (same := theirs.get(file.path))
            ],
            [
                replace(file, hunks=[_within(hunk, file.path, added) for hunk in file.hunks])
                for file in first.files
            ],
            {path: reason for path, reason in first.unpatched.items() if path in other.unpatched},
        )
    return first


def _within(hunk: Hunk, path: str, places: set[tuple[str, int]]) -> Hunk:
    runs = []
    for start, lines in hunk.added:
        for kept, group in groupby(enumerate(lines, start), lambda row: (path, row[0]) in places):
            if kept:
                numbers, texts = zip(*group, strict=True)
                runs.append((numbers[0], list(texts)))
    return replace(hunk, added=runs)
