"""The texts that advice edits: files with their changed lines, and messages."""

import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from gitblame_attrib.features.habits.reading import Reading, decode, encode
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.advice.results import Replacement
from gitblame_attrib.snippet import Sample, Snippet, cap_lines, split_lines

_BOM = "\ufeff"


@dataclass(frozen=True, eq=False)
class Draft:
    content: bytes
    """The whole file or message, as it is stored."""
    snippets: Sequence[Snippet]
    """The lines that the change wrote; at least one."""

    @property
    def path(self) -> str:
        return self.snippets[0].path

    @property
    def commit(self) -> str:
        return self.snippets[0].commit

    @property
    def language(self) -> str:
        return self.snippets[0].language

    @cached_property
    def text(self) -> str:
        return decode(b"\n".join(split_lines(self.content)))

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def span(self, first_line: int, last_line: int) -> tuple[int, int]:
        return self.line_starts[first_line - 1], self.line_starts[last_line] - 1

    def readings(self, masker: Masker, names: tuple[str, ...]) -> Iterator[tuple[int, Reading]]:
        """Each snippet, read in its place in the file, and where it starts."""
        whole = Reading.of(self.text, self.language)
        for snippet in self.snippets:
            start, end = self.span(snippet.line, snippet.last_line)
            yield start, whole.cut(start, end).masked(masker, names)

    def edited_snippets(self, replacements: Iterable[Replacement]) -> Iterator[Snippet]:
        ordered = sorted(replacements)
        starts = [each.start for each in ordered]
        for snippet in self.snippets:
            start, end = self.span(snippet.line, snippet.last_line)
            own = ordered[bisect_left(starts, start) : bisect_right(starts, end)]
            yield replace(snippet, text=encode(splice(self.text, own, start, end)))

    def edited_content(self, replacements: Iterable[Replacement]) -> bytes:
        """With the byte-order mark and each line's end as they were."""
        raw = decode(self.content)
        skipped = int(raw.startswith(_BOM))
        returns = [found.start() - skipped - n for n, found in enumerate(re.finditer("\r\n", raw))]
        crlf_ends, moved = {*returns, len(self.text)} if returns else set(), []
        for start, end, text in replacements:
            line_end = self.line_starts[self.line_at(start)] - 1
            is_crlf = line_end in crlf_ends
            low, high = (skipped + at + bisect_left(returns, at) for at in (start, end))
            moved.append(Replacement(low, high, text.replace("\n", "\r\n") if is_crlf else text))
        return encode(splice(raw, moved))


class Move(NamedTuple):
    """One use of a habit, put in another form."""

    draft: Draft
    replacements: tuple[Replacement, ...]
    mechanical: bool
    divisible: bool


@dataclass(frozen=True, eq=False)
class Piece:
    """One commit, made or not yet."""

    sample: Sample
    drafts: Sequence[Draft]

    def edited(self, moves: Iterable[Move] = (), channel: str | None = None) -> Sample:
        changes = by_draft(moves)
        snippets = [
            snippet
            for draft in self.drafts
            if channel in (None, draft.snippets[0].channel)
            for snippet in (
                draft.edited_snippets(changes[draft]) if draft in changes else draft.snippets
            )
        ]
        return replace(self.sample, snippets=cap_lines(snippets))


class Occupied:
    """The stretches that some moves replace, so that no other touches them."""

    def __init__(self) -> None:
        self._taken: dict[Draft, list[Replacement]] = defaultdict(list)

    def claim(self, move: Move) -> bool:
        taken = self._taken[move.draft]
        for new in move.replacements:
            at = bisect_left(taken, new)
            for old in taken[max(at - 2, 0) : at + 2]:
                if old == new or (old.start < new.end and new.start < old.end):
                    return False
        for new in move.replacements:
            insort(taken, new)
        return True


def message_draft(snippet: Snippet) -> Draft:
    return Draft(snippet.text, [snippet])


def by_draft(moves: Iterable[Move]) -> dict[Draft, list[Replacement]]:
    changes: dict[Draft, list[Replacement]] = defaultdict(list)
    for move in moves:
        changes[move.draft] += move.replacements
    return dict(changes)


def splice(
    text: str, replacements: Iterable[Replacement], start: int = 0, end: int | None = None
) -> str:
    parts = []
    for each in sorted(replacements):
        parts += [text[start : each.start], each.text]
        start = each.end
    return "".join([*parts, text[start:end]])
