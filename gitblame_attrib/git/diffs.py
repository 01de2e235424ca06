"""Compares commits, trees and the index: the files that differ, and their patches."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from gitblame_attrib.git.command import Git, unparsed
from gitblame_attrib.git.patches import PATCH_OPTIONS
from gitblame_attrib.git.repository import REGULAR_MODES, as_lines

ABSENT, LINK, SUBMODULE = "000000", "120000", "160000"
_DIFF_TREE = ("diff-tree", "--stdin", "-r", "--root", "--always")
_DIFF_INDEX = ("diff-index", "--cached", "--ita-invisible-in-index")
_RAW = ("-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
_COMMIT_LINE = re.compile(rb"\n[0-9a-f]{40}(?:[0-9a-f]{24})?(?=\n)")
_COMMIT_ROWS = re.compile(r"([0-9a-f]++\0)((?>(?::[^\0]++\0[^\0]++\0)*))")
_ROW = re.compile(r":([0-7]{6}) ([0-7]{6}) ([^ ]++) ([^ ]++) ([^\0]++)\0([^\0]++)\0")

FileVersion = tuple[str, str | None, str, bool]
"""A path that a commit touches, its blob, git's status letter, and whether a file is left.

The blob is the regular file that the change leaves, or else the one that it takes away.
"""


class DiffEntry(NamedTuple):
    """One row of a raw diff."""

    old_mode: str
    new_mode: str
    old: str
    new: str
    status: str
    """Git's letter, such as A for added and D for deleted."""
    path: str

    @property
    def files(self) -> tuple[str | None, str | None]:
        """The regular file before the change, and after it."""
        return (
            self.old if self.old_mode in REGULAR_MODES else None,
            self.new if self.new_mode in REGULAR_MODES else None,
        )

    @property
    def new_blob(self) -> str | None:
        """The content of a file or a symbolic link."""
        return None if self.new_mode in (ABSENT, SUBMODULE) else self.new

    @property
    def old_blob(self) -> str | None:
        return None if self.old_mode in (ABSENT, SUBMODULE) else self.old


def raw_diffs(git: Git, commits: Sequence[str]) -> list[str]:
    """For each commit. After its id and a space may come the parent to compare it with.

    Git's text takes far less memory than its entries.
    """
    output = os.fsdecode(git.run(*_DIFF_TREE, *_RAW, stdin=as_lines(commits)))
    found = _COMMIT_ROWS.findall(output)
    if len(found) != len(commits) or sum(map(len, chain(*found))) != len(output):
        raise unparsed("diff-tree")
    return [rows for _, rows in found]


def commit_diffs(git: Git, commits: Sequence[str]) -> list[list[DiffEntry]]:
    """For commits as in `raw_diffs`."""
    return list(map(entries_of, raw_diffs(git, commits)))


def entries_of(raw: str) -> list[DiffEntry]:
    return list(map(DiffEntry._make, _fields(raw)))


def versions_in(raw: str) -> list[FileVersion]:
    """What whole histories need of the entries."""
    return [
        (path, new, status, True)
        if new_mode in REGULAR_MODES
        else (path, old if old_mode in REGULAR_MODES else None, status, False)
        for old_mode, new_mode, old, new, status, path in _fields(raw)
    ]


def commit_patches(
    git: Git,
    commits: Sequence[str],
    pathspecs: Sequence[str] = (),
    options: Sequence[str] = PATCH_OPTIONS,
) -> Iterator[bytes]:
    """For commits as in `commit_diffs`, one by one. Only a private view may use --textconv."""
    if not commits:
        return
    parts: list[bytes] = []
    started = 0
    for block in git.blocks(*_DIFF_TREE, *options, "--", *pathspecs, stdin=as_lines(commits)):
        rest, *starts = _COMMIT_LINE.split(b"\n" + block)
        parts.append(rest[1:])
        for start in starts:
            if started == len(commits):
                raise unparsed("diff-tree")
            if started:
                yield b"".join(parts)
            parts, started = [start], started + 1
    if started < len(commits):
        raise unparsed("diff-tree")
    yield b"".join(parts)


def staged_diff(git: Git, base: str) -> list[DiffEntry]:
    return entries_of(os.fsdecode(git.run(*_DIFF_INDEX, *_RAW, base, "--")))


def staged_patch(git: Git, base: str, pathspecs: Sequence[str]) -> bytes:
    return git.run(*_DIFF_INDEX, *PATCH_OPTIONS, base, "--", *pathspecs)


def tree_diff(git: Git, tree: str) -> list[DiffEntry]:
    """Every file of a tree, as added."""
    return entries_of(os.fsdecode(git.run("diff-tree", "-r", *_RAW, empty_tree(git), tree)))


def empty_tree(git: Git) -> str:
    return git.line("hash-object", "-t", "tree", "--stdin")


def _fields(raw: str) -> list[tuple[str, ...]]:
    rows = _ROW.findall(raw)
    if 2 * len(rows) != raw.count("\0") or (raw and not rows):
        raise unparsed("diff")
    return rows
