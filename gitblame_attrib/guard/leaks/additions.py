"""All that a commit or the index adds, to files of every kind."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from gitblame_attrib.corpus.filters.paths import why_not_loaded
from gitblame_attrib.corpus.history.hunks import COMMIT_LINE, DIFF_TREE
from gitblame_attrib.git.clone import LIST_PRESENT
from gitblame_attrib.git.command import Git
from gitblame_attrib.git.patches import PATCH_OPTIONS, FilePatch, Hunk, parse_patch
from gitblame_attrib.git.records import Record
from gitblame_attrib.git.repository import as_lines, object_sizes, read_objects
from gitblame_attrib.workers import chunks

_RAW = ("-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
_LINK, _NOT_BLOBS = b"120000", (b"000000", b"160000")
_COMMITS_AT_ONCE = 100


@dataclass(slots=True)
class Additions:
    files: list[FilePatch] = field(default_factory=list)
    links: dict[str, bytes] = field(default_factory=dict)
    """Where each new symbolic link points."""
    new_paths: list[str] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)
    """Files that are too large or missing, with the reason."""


class _Entry(NamedTuple):
    path: str
    status: bytes
    mode: bytes
    blobs: tuple[str, ...]
    """The file after the change and before it, where it exists."""


def staged_additions(git: Git, parents: Sequence[str]) -> Additions:
    """What the index has and none of the parents does."""
    bases = parents or [git.line("hash-object", "-t", "tree", "--stdin")]
    diff = ("diff-index", "--cached", "--ita-invisible-in-index")

    def against(base: str) -> Additions:
        (entries,) = _entries(b"index\0" + git.run(*diff, *_RAW, base, "--"))
        ((additions, unwanted),) = _survey(git, [entries])
        patch = git.run(*diff, *PATCH_OPTIONS, base, *_all_but(unwanted))
        return replace(additions, files=list(parse_patch(patch)))

    return _common([against(base) for base in bases])


def committed_additions(git: Git, commits: Sequence[Record]) -> Iterator[Additions]:
    """What each commit has and none of its parents does."""
    for batch in chunks(commits, _COMMITS_AT_ONCE):
        pairs = [f"{each.id} {parent}".strip() for each in batch for parent in each.parents or [""]]
        found = iter(_compare(git, pairs))
        yield from (_common([next(found) for _ in each.parents or [""]]) for each in batch)


def _compare(git: Git, pairs: Sequence[str]) -> list[Additions]:
    surveys = _survey(git, _entries(git.run(*DIFF_TREE, *_RAW, stdin=as_lines(pairs))))
    patches: list[bytes] = []
    for unwanted, group in groupby(zip(pairs, surveys, strict=True), lambda each: each[1][1]):
        asked = as_lines(pair for pair, _ in group)
        output = git.run(*DIFF_TREE, *PATCH_OPTIONS, *_all_but(unwanted), stdin=asked)
        patches += COMMIT_LINE.split(b"\n" + output)[2::2]
    return [
        replace(additions, files=list(parse_patch(patch)))
        for (additions, _), patch in zip(surveys, patches, strict=True)
    ]


def _entries(raw: bytes) -> list[list[_Entry]]:
    """The files of each comparison. A field that is not a file's starts the next comparison."""
    comparisons: list[list[_Entry]] = []
    fields = iter(raw.split(b"\0")[:-1])
    for row in fields:
        if not row.startswith(b":"):
            comparisons.append([])
            continue
        old_mode, mode, old, new, status = row[1:].split()
        versions = ((mode, new), (old_mode, old))
        blobs = tuple(blob.decode() for kind, blob in versions if kind not in _NOT_BLOBS)
        comparisons[-1].append(_Entry(os.fsdecode(next(fields)), status, mode, blobs))
    return comparisons


def _survey(git: Git, comparisons: Sequence[list[_Entry]]) -> list[tuple[Additions, list[str]]]:
    """For each comparison, all but the patch, and the paths that the patch must leave out."""
    every = [entry for entries in comparisons for entry in entries]
    asked = as_lines({blob for entry in every for blob in entry.blobs})
    present = git.run(*LIST_PRESENT, "--objects", "--stdin", stdin=asked).decode().split()
    sizes = object_sizes(git, present)
    links = {entry.blobs[0] for entry in every if entry.mode == _LINK} & sizes.keys()
    targets = read_objects(git, links) if links else {}
    surveys = []
    for entries in comparisons:
        additions, unwanted = Additions(), []
        for path, status, mode, blobs in entries:
            reasons = [reason for blob in blobs if (reason := why_not_loaded(sizes.get(blob)))]
            if status == b"A":
                additions.new_paths.append(path)
            if reasons:
                unwanted.append(path)
                if status != b"D":
                    additions.unread[path] = reasons[0]
            elif mode == _LINK:
                additions.links[path] = targets[blobs[0]]
        surveys.append((additions, unwanted))
    return surveys


def _all_but(paths: Sequence[str]) -> list[str]:
    return ["--", ":(top)", *(f":(top,exclude,literal){path}" for path in paths)]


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
        first = Additions(
            [
                FilePatch(file.path, [_within(hunk, file.path, added) for hunk in file.hunks])
                for file in first.files
            ],
            {path: target for path, target in first.links.items() if path in other.links},
            sorted(set(first.new_paths) & set(other.new_paths)),
            {path: reason for path, reason in first.unread.items() if path in other.unread},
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
