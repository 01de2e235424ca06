"""Compares many pairs of blobs in one run of git, which reads none of their commits or trees."""

import re
from collections.abc import Iterator, Sequence

from gitblame_attrib.git.command import Git, unparsed

BlobPair = tuple[str | None, str | None]
"""The old blob and the new one. None where there is no file."""
_FILE_START = re.compile(rb"\ndiff --git a/(\d+)")


def blob_patches(git: Git, pairs: Sequence[BlobPair], options: Sequence[str]) -> Iterator[bytes]:
    """The patch of each pair, from behind its first path on. Only for a private view.

    The blobs become the numbered files of two new trees, which git compares.
    """
    if not pairs:
        return
    trees = [_write_tree(git, blobs) for blobs in zip(*pairs, strict=True)]
    parts: list[bytes] = []
    number = 0
    for block in git.blocks("diff-tree", *options, "--no-renames", *trees, stdin=b""):
        rest, *starts = _FILE_START.split(b"\n" + block)
        if rest and not parts:
            raise unparsed("diff-tree")
        parts.append(rest[1:])
        for name, start in zip(starts[::2], starts[1::2], strict=True):
            if not number <= int(name) < len(pairs):
                raise unparsed("diff-tree")
            for _ in range(int(name) - number):  # git is silent where it finds no difference
                yield b"".join(parts)
                parts = []
            parts, number = [start], int(name)
    yield b"".join(parts)
    yield from [b""] * (len(pairs) - number - 1)


def _write_tree(git: Git, blobs: Sequence[str | None]) -> str:
    rows = (b"100644 %09d\0%b" % (n, bytes.fromhex(blob)) for n, blob in enumerate(blobs) if blob)
    written = git.run("hash-object", "-t", "tree", "-w", "--stdin", stdin=b"".join(rows))
    return written.decode().strip()
