"""Parses git's patches."""

import codecs
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gitblame_attrib.git.command import unparsed
from gitblame_attrib.text import without_bom

PATCH_OPTIONS = (
    *("--patch", "--unified=3", "--inter-hunk-context=0", "--find-renames", "-l1000", "--text"),
    *("--diff-algorithm=myers", "--indent-heuristic", "--no-ext-diff", "--no-textconv"),
    *("--no-color", "--src-prefix=a/", "--dst-prefix=b/", "--ignore-submodules"),
)
"""The options that give a patch in the form read here, whatever the config says."""
AS_BLAME_COMPARES = (*PATCH_OPTIONS, "--unified=0", "-w")
_NEAR = 6
"""Under PATCH_OPTIONS, changes with up to so many lines between them are one hunk."""

# Every line of content carries a prefix, so none can look like the start of a file or a hunk.
_FILE_START = b"\ndiff --git "
_HUNK_START = b"\n@@ -"
HUNK_RANGES = re.compile(rb"\d+(?:,(?P<old>\d+))? \+(?P<first>\d+)(?:,(?P<new>\d+))? @@")
# Lines with one sign. diff.suppressBlankEmpty drops the space of an empty line.
_RUN = re.compile(rb"(?:\n\+.*+)+|(?:\n-.*+)+|(?:\n .*+)+|\n(?![^\n])")
_PATH = re.compile(rb"^(?:---|\+\+\+) (\"?[ab]/.*?)\t?$", re.MULTILINE)
_NOT_REGULAR = re.compile(rb"^(?:index \S+|(?:new|deleted) file mode) 1[26]0000$", re.MULTILINE)


@dataclass(slots=True)
class Hunk:
    added: list[tuple[int, list[bytes]]] = field(default_factory=list)
    """Runs of added lines, each with the number of its first line."""
    removed: list[bytes] = field(default_factory=list)
    unchanged: list[bytes] = field(default_factory=list)
    span: range = range(0)
    """The numbers of its lines in the new file."""


@dataclass(slots=True)
class FilePatch:
    path: str
    hunks: list[Hunk]
    size: int = 0
    """Of the patch, in bytes."""
    is_new: bool = False


def parse_patch(patch: bytes) -> Iterator[FilePatch]:
    """The changes to regular files, with no CR at the end of a line and no byte-order mark."""
    before, *sections = (b"\n" + patch).split(_FILE_START)
    if _HUNK_START in before:
        raise unparsed("diff")
    for section in sections:
        header, has_hunks, _ = section.partition(_HUNK_START)
        if has_hunks and not _NOT_REGULAR.search(header):
            if not (paths := _PATH.findall(header.replace(b"\r\n", b"\n").removesuffix(b"\r"))):
                raise unparsed("diff")
            yield parse_file(unquote_path(paths[-1])[2:], section)


def parse_file(path: str, patch: bytes) -> FilePatch:
    """One file's patch. Its header is passed over."""
    patch = patch.replace(b"\r\n", b"\n").removesuffix(b"\n").removesuffix(b"\r")
    header, *hunks = patch.split(_HUNK_START)
    return FilePatch(path, list(map(parse_hunk, hunks)), len(patch), b"\nnew file mode " in header)


def regrouped(file: FilePatch) -> FilePatch:
    """A patch without context, in the hunks that it would have with it. Its own are used up."""
    hunks: list[Hunk] = []
    for hunk in file.hunks:
        if hunks and hunk.span.start - (last := hunks[-1]).span.stop <= _NEAR:
            last.added += hunk.added
            last.removed += hunk.removed
            last.span = range(last.span.start, hunk.span.stop)
        else:
            hunk.unchanged = [] if file.is_new else [b"..."]  # there are some
            hunks.append(hunk)
    return FilePatch(file.path, hunks, file.size, file.is_new)


def parse_hunk(text: bytes) -> Hunk:
    """`text` starts behind the "@@ -" of the hunk's header."""
    if not (ranges := HUNK_RANGES.match(text)):
        raise unparsed("diff")
    number, length = int(ranges["first"]), int(ranges["new"] or 1)
    first = number + (not length)  # an empty range names the line before it
    hunk = Hunk([], [], [], range(first, first + length))
    for run in _RUN.findall(text):
        start = run[:2]
        lines = run[2:].split(start)
        if number <= 1:
            lines[0] = without_bom(lines[0])
        if start == b"\n-":
            hunk.removed += lines
            continue
        if start == b"\n+":
            hunk.added.append((number, lines))
        else:
            hunk.unchanged += lines
        number += len(lines)
    if length and number < hunk.span.stop:
        raise unparsed("diff")
    return hunk


def unquote_path(path: bytes) -> str:
    return os.fsdecode(codecs.escape_decode(path[1:-1])[0] if path.startswith(b'"') else path)
