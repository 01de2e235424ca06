"""Follows lines through the diffs between a file's versions, by the rule of git blame.

A line belongs to the first parent that has it unchanged, and else to the commit itself. The diffs
are git's own, so the answer is git's, without a process for each file.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import chain

import numpy as np

from gitblame_attrib.git.blob_diffs import blob_patches
from gitblame_attrib.git.command import Git
from gitblame_attrib.git.file_history import ReducedHistory
from gitblame_attrib.git.patch_store import PatchStore
from gitblame_attrib.git.patches import AS_BLAME_COMPARES

Run = tuple[str, int, int]
"""A commit, the number of a line in its version, and how many lines follow from there."""

_MOST_KEPT_BYTES = 256 << 20
_RANGES = re.compile(rb"\n@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@")
_LINE_BITS = 32
ENDLESS = 1 << _LINE_BITS
"""More lines than any file has."""

_Origins = list[int]
"""For each line, a commit's number in the high bits and the line's index there in the low ones.

The length of a first version is not known, so the lines behind the last one count on from it.
"""


def replay(
    git: Git, files: Sequence[tuple[ReducedHistory, Set[str]]], store: PatchStore | None
) -> Iterator[dict[str, list[Run]]]:
    """For each file, the blame of its versions in the commits that are named with it.

    A commit that may rename the file keeps all lines. The last run of a version has no end.
    The patches are added to the store while it is not too large.
    """
    pairs = [
        (history.blobs[parent], history.blobs[commit])
        for history, _ in files
        for commit, parents in _compared(history)
        for parent in parents
    ]

    def kept() -> Iterator[bytes]:
        for pair, patch in zip(pairs, blob_patches(git, pairs, AS_BLAME_COMPARES), strict=True):
            if store and store.size < _MOST_KEPT_BYTES:
                store.add(pair, patch)
            yield patch

    patches = kept()
    for history, wanted in files:
        versions, commits = _follow(history, wanted, patches), list(history.parents)
        yield {commit: _runs(versions[commit], commits) for commit in wanted}


def _compared(history: ReducedHistory) -> Iterator[tuple[str, Sequence[str]]]:
    return ((id_, () if id_ in history.may_rename else own) for id_, own in history.parents.items())


def _follow(
    history: ReducedHistory, wanted: Set[str], patches: Iterator[bytes]
) -> dict[str, _Origins]:
    uses = Counter(chain(wanted, *history.parents.values()))
    versions: dict[str, _Origins] = {}
    for number, (commit, parents) in enumerate(_compared(history)):
        own = number << _LINE_BITS
        found = [own]
        for place, parent in enumerate(parents):
            uses[parent] -= 1
            before = versions[parent] if uses[parent] else versions.pop(parent)
            after = _patched(before, next(patches), own)
            if place:
                both = zip(found, _at_least(after, len(found)), strict=False)
                after = [first if first < own else later for first, later in both]
            found = after
        versions[commit] = found
    return versions


def _patched(before: _Origins, patch: bytes, own: int) -> _Origins:
    after: _Origins = []
    done = 0
    for first, old, new in _RANGES.findall(patch):
        removed = int(old or 1)
        start = int(first) - bool(removed)  # an empty range names the line before it
        if len(before) <= start + removed:
            _at_least(before, start + removed + 1)
        after += before[done:start]
        after += range(own + len(after), own + len(after) + int(new or 1))
        done = start + removed
    after += before[done:]
    return after


def _at_least(origins: _Origins, lines: int) -> _Origins:
    origins += range(origins[-1] + 1, origins[-1] + 1 + lines - len(origins))
    return origins


def _runs(origins: _Origins, commits: Sequence[str]) -> list[Run]:
    values = np.array(origins, np.int64)
    starts = np.flatnonzero(values - np.append(-2, values[:-1]) != 1)
    lengths = np.append(starts[1:], ENDLESS) - starts
    return [
        (commits[origin >> _LINE_BITS], origin % ENDLESS + 1, length)
        for origin, length in zip(values[starts].tolist(), lengths.tolist(), strict=True)
    ]
