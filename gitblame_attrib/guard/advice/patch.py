"""Safe edits as a patch that `git apply` takes."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher, unified_diff

from gitblame_attrib.features.habits.reading import decode
from gitblame_attrib.guard.advice.drafts import Draft, Move, Occupied, by_draft
from gitblame_attrib.guard.advice.proof import proven
from gitblame_attrib.guard.advice.results import Replacement

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def write_patch(moves: Sequence[Move], newest: Callable[[str], bytes | None] | None = None) -> str:
    """For moves in several commits, `newest` gives the version of each file that is patched."""
    moves = [move for move in moves if move.draft.path]
    if newest:
        moves = proven(_carried(moves, newest))
    changes = sorted(by_draft(moves).items(), key=lambda change: change[0].path)
    return "".join(
        line for draft, own in changes for line in _diff(draft, draft.edited_content(own))
    )


def _carried(moves: Sequence[Move], newest: Callable[[str], bytes | None]) -> Iterator[list[Move]]:
    """The moves whose lines are still there, at their new places."""
    groups: dict[Draft, list[Move]] = defaultdict(list)
    for move in moves:
        groups[move.draft].append(move)
    targets: dict[str, Draft] = {}
    occupied = Occupied()
    for draft, own in groups.items():
        if draft.path not in targets:
            targets[draft.path] = Draft(newest(draft.path) or b"", draft.snippets)
        target, carried = targets[draft.path], []
        matcher = SequenceMatcher(None, draft.text.split("\n"), target.text.split("\n"))
        for old, new, size in matcher.get_matching_blocks()[:-1]:
            low, high = draft.span(old + 1, old + size)
            shift = target.line_starts[new] - low
            for move in own:
                if low <= move.replacements[0].start and move.replacements[-1].end <= high:
                    moved = (Replacement(a + shift, b + shift, s) for a, b, s in move.replacements)
                    carried.append(move._replace(draft=target, replacements=tuple(moved)))
        yield list(filter(occupied.claim, carried))


def _diff(draft: Draft, edited: bytes) -> Iterator[str]:
    old, new = (_quoted(f"{side}/{draft.path}") for side in "ab")
    before, after = (_LINE.findall(decode(content)) for content in (draft.content, edited))
    if before != after:
        yield f"diff --git {old} {new}\n"
    for line in unified_diff(before, after, old, new):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _quoted(path: str) -> str:
    """As git quotes a name that is not plain."""
    escaped = re.sub(rb'[^ -~]|["\\]', lambda found: b"\\%03o" % found[0][0], os.fsencode(path))
    return path if re.fullmatch(r"[\w./+@-]+", path, re.ASCII) else f'"{escaped.decode()}"'
