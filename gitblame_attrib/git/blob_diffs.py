"""Compares many pairs of blobs in one run of git, which reads none of their commits or trees."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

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
    trees = _write_trees(git, pairs)
    parts: list[bytes] = []
    number = 0
    for block in git.blocks("diff-tree", *options, "--no-renames", *trees, stdin=b""):
        rest, *starts = _FILE_START.split(b"\n" + block)
        if rest and not parts:
            raise unparsed("diff-tree")
        parts.append(rest[1:])
        for name, start in zip(starts[::2], starts[1::2], strict=True):
            if not number <= int(name) <= len(pairs):
                raise unparsed("diff-tree")
            for _ in range(int(name) - number):  # git is silent where it finds no difference
                yield b"".join(parts)
                parts = []
            parts, number = [start], int(name)
    if number < len(pairs):
        raise unparsed("diff-tree")


def _write_trees(git: Git, pairs: Sequence[BlobPair]) -> list[str]:
    """One more file changes only its mode. Its patch shows that git has come to the end."""
    last = pairs[0][0] or pairs[0][1]
    with TemporaryDirectory(dir=git.folder) as folder:
        files = [Path(folder, name) for name in ("old", "new")]
        for file, blobs, mode in zip(files, zip(*pairs, strict=True), (644, 755), strict=True):
            rows = [(644, *row) for row in enumerate(blobs)] + [(mode, len(pairs), last)]
            entries = (b"100%d %09d\0%b" % (m, n, bytes.fromhex(id_)) for m, n, id_ in rows if id_)
            file.write_bytes(b"".join(entries))
        return git.line("hash-object", "-t", "tree", "-w", "--no-filters", *map(str, files)).split()
