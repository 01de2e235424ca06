"""Compares commits, trees and the index: the files that differ, and their patches."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitblame_attrib.git.command import Git, unparsed
from gitblame_attrib.git.patches import PATCH_OPTIONS
from gitblame_attrib.git.repository import REGULAR_MODES, as_lines

ABSENT, LINK, SUBMODULE = "000000", "120000", "160000"
_DIFF_TREE = ("diff-tree", "--stdin", "-r", "--root", "--always")
_DIFF_INDEX = ("diff-index", "--cached", "--ita-invisible-in-index")
_RAW = ("-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
_COMMIT_LINE = re.compile(rb"\n[0-9a-f]{40}(?:[0-9a-f]{24})?(?=\n)")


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
    def blob(self) -> str | None:
        """The regular file that the change leaves, or else the one that it takes away."""
        if self.new_mode in REGULAR_MODES:
            return self.new
        return self.old if self.old_mode in REGULAR_MODES else None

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


def commit_diffs(git: Git, commits: Sequence[str]) -> list[list[DiffEntry]]:
    """For each commit. After its id and a space may come the parent to compare it with."""
    _, *diffs = _parse_raw(git.run(*_DIFF_TREE, *_RAW, stdin=as_lines(commits)))
    if len(diffs) != len(commits):
        raise unparsed("diff-tree")
    return diffs


def commit_patches(
    git: Git, commits: Sequence[str], pathspecs: Sequence[str] = (), *, textconv: bool = False
) -> Iterator[bytes]:
    """For commits as in `commit_diffs`, one by one. Only a private view may use `textconv`."""
    if not commits:
        return
    options = *PATCH_OPTIONS, *["--textconv"] * textconv, "--", *pathspecs
    parts: list[bytes] = []
    started = 0
    for block in git.blocks(*_DIFF_TREE, *options, stdin=as_lines(commits)):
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
    return _parse_raw(git.run(*_DIFF_INDEX, *_RAW, base, "--"))[0]


def staged_patch(git: Git, base: str, pathspecs: Sequence[str]) -> bytes:
    return git.run(*_DIFF_INDEX, *PATCH_OPTIONS, base, "--", *pathspecs)


def tree_diff(git: Git, tree: str) -> list[DiffEntry]:
    """Every file of a tree, as added."""
    return _parse_raw(git.run("diff-tree", "-r", *_RAW, empty_tree(git), tree))[0]


def empty_tree(git: Git) -> str:
    return git.line("hash-object", "-t", "tree", "--stdin")


def _parse_raw(output: bytes) -> list[list[DiffEntry]]:
    """The rows before the first commit id, and those after each."""
    if output and not output.endswith(b"\0"):
        raise unparsed("diff")
    diffs: list[list[DiffEntry]] = [[]]
    fields = iter(os.fsdecode(output).split("\0")[:-1])
    for field in fields:
        if field.startswith(":"):
            diffs[-1].append(DiffEntry._make([*field[1:].split(), next(fields)]))
        else:
            diffs.append([])
    return diffs
