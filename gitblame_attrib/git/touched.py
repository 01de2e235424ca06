"""The files that commits touch, without their patches."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from gitblame_attrib.git.command import unparsed
from gitblame_attrib.git.repository import REGULAR_MODES, Repository, as_lines

DIFF_TREE = ("diff-tree", "--stdin", "-r", "--root", "--always")
_LINK_MODE = b"120000"


class Touched(NamedTuple):
    path: str
    blobs: tuple[str, ...]
    """The file after the commit and before it, where it is a regular file."""
    links: tuple[str, ...]
    """The same where it is a symbolic link."""
    status: bytes
    """Git's letter, such as A for added and D for deleted."""


def touched_files(repository: Repository, ids: Sequence[str]) -> dict[str, list[Touched]]:
    touched: dict[str, list[Touched]] = {}
    entries: list[Touched] = []
    fields = iter(
        repository.git.fields(*DIFF_TREE, "-z", "--raw", "--no-renames", stdin=as_lines(ids))
    )
    for field in fields:
        if not field.startswith(b":"):
            entries = touched[field.decode()] = []
            continue
        old_mode, new_mode, old, new, status = field[1:].split()
        versions = ((new_mode, new), (old_mode, old))
        blobs = tuple(blob.decode() for mode, blob in versions if mode in REGULAR_MODES)
        links = tuple(blob.decode() for mode, blob in versions if mode == _LINK_MODE)
        entries.append(Touched(os.fsdecode(next(fields)), blobs, links, status))
    if touched.keys() != set(ids):
        raise unparsed("diff-tree")
    return touched
