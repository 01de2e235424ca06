"""Safe edits as a patch that `git apply` takes."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher, unified_diff

from gitblame_attrib.guard.advice.editable import EditableText, ReservedSpans, Rewrite, by_document
from gitblame_attrib.guard.advice.proof import proven
from gitblame_attrib.guard.advice.results import Replacement
from gitblame_attrib.text import decode

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def write_patch(
    rewrites: Sequence[Rewrite], newest: Callable[[str], bytes | None] | None = None
) -> str:
    """For rewrites in several commits, `newest` gives the version of each file that is patched."""
    rewrites = [rewrite for rewrite in rewrites if rewrite.document.path]
    if newest:
        rewrites = proven(_carried(rewrites, newest))
    changes = sorted(by_document(rewrites).items(), key=lambda change: change[0].path)
    return "".join(
        line for document, own in changes for line in _diff(document, document.edited_content(own))
    )


def _carried(
    rewrites: Sequence[Rewrite], newest: Callable[[str], bytes | None]
) -> Iterator[list[Rewrite]]:
    """The rewrites whose lines are still there, at their new places."""
    groups: dict[EditableText, list[Rewrite]] = defaultdict(list)
    for rewrite in rewrites:
        groups[rewrite.document].append(rewrite)
    targets: dict[str, EditableText] = {}
    reserved = ReservedSpans()
    for document, own in groups.items():
        if document.path not in targets:
            targets[document.path] = EditableText(newest(document.path) or b"", document.snippets)
        target, carried = targets[document.path], []
        matcher = SequenceMatcher(None, document.text.split("\n"), target.text.split("\n"))
        for old, new, size in matcher.get_matching_blocks()[:-1]:
            low, high = document.span(old + 1, old + size)
            shift = target.line_starts[new] - low
            for rewrite in own:
                if low <= rewrite.replacements[0].start and rewrite.replacements[-1].end <= high:
                    moved = (
                        Replacement(a + shift, b + shift, s) for a, b, s in rewrite.replacements
                    )
                    carried.append(rewrite._replace(document=target, replacements=tuple(moved)))
        yield list(filter(reserved.claim, carried))


def _diff(document: EditableText, edited: bytes) -> Iterator[str]:
    old, new = (_quoted(f"{side}/{document.path}") for side in "ab")
    before, after = (_LINE.findall(decode(content)) for content in (document.content, edited))
    if before != after:
        yield f"diff --git {old} {new}\n"
    for line in unified_diff(before, after, old, new):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _quoted(path: str) -> str:
    """As git quotes a name that is not plain."""
    escaped = re.sub(rb'[^ -~]|["\\]', lambda found: b"\\%03o" % found[0][0], os.fsencode(path))
    return path if re.fullmatch(r"[\w./+@-]+", path, re.ASCII) else f'"{escaped.decode()}"'
