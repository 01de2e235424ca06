"""The texts that advice edits: files with their changed lines, and messages."""

import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from gitblame_attrib.features.habits.reading import Reading
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.meaning import same_meaning
from gitblame_attrib.guard.advice.results import Replacement
from gitblame_attrib.snippet import MESSAGE, Sample, Snippet, cap_lines
from gitblame_attrib.text import BOM, decode, encode, split_lines


@dataclass(frozen=True, eq=False)
class EditableText:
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

    @cached_property
    def reading(self) -> Reading:
        return Reading.of(self.text, self.language, starts_file=True)

    def is_changed(self, offset: int) -> bool:
        line = self.line_at(offset)
        return any(snippet.line <= line <= snippet.last_line for snippet in self.snippets)

    def readings(self, masker: Masker, names: tuple[str, ...]) -> Iterator[tuple[int, Reading]]:
        """Each snippet, read in its place in the file, and where it starts."""
        for snippet in self.snippets:
            start, end = self.span(snippet.line, snippet.last_line)
            yield start, self.reading.cut(start, end).masked(masker, names)

    @cached_property
    def is_provable(self) -> bool:
        """Whether it can be told if an edit keeps the meaning: it has a grammar, and parses."""
        return self.keeps_meaning(())

    def keeps_meaning(self, replacements: Iterable[Replacement]) -> bool:
        """A message has no syntax to keep."""
        edited = self.edited_content(replacements)
        return self.language == MESSAGE or same_meaning(self.content, edited, self.language)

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
        skipped = int(raw.startswith(BOM))
        returns = [found.start() - skipped - n for n, found in enumerate(re.finditer("\r\n", raw))]
        crlf_ends, moved = {*returns, len(self.text)} if returns else set(), []
        for start, end, text in replacements:
            line_end = self.line_starts[self.line_at(start)] - 1
            is_crlf = line_end in crlf_ends
            low, high = (skipped + at + bisect_left(returns, at) for at in (start, end))
            moved.append(Replacement(low, high, text.replace("\n", "\r\n") if is_crlf else text))
        return encode(splice(raw, moved))


class Rewrite(NamedTuple):
    """One use of a habit, put in another form."""

    document: EditableText
    replacements: tuple[Replacement, ...]
    mechanical: bool
    divisible: bool


@dataclass(frozen=True, eq=False)
class EditableChange:
    """One commit, made or not yet."""

    sample: Sample
    documents: Sequence[EditableText]

    def edited(self, rewrites: Iterable[Rewrite] = (), channel: str | None = None) -> Sample:
        changes = by_document(rewrites)
        snippets = [
            snippet
            for document in self.documents
            if channel in (None, document.snippets[0].channel)
            for snippet in (
                document.edited_snippets(changes[document])
                if document in changes
                else document.snippets
            )
        ]
        return replace(self.sample, snippets=cap_lines(snippets))


class ReservedSpans:
    """The stretches that some rewrites replace, so that no other touches them."""

    def __init__(self) -> None:
        self._taken: dict[EditableText, list[Replacement]] = defaultdict(list)

    def claim(self, rewrite: Rewrite) -> bool:
        taken = self._taken[rewrite.document]
        for new in rewrite.replacements:
            at = bisect_left(taken, new)
            for old in taken[max(at - 2, 0) : at + 2]:
                if old == new or (old.start < new.end and new.start < old.end):
                    return False
        for new in rewrite.replacements:
            insort(taken, new)
        return True


def editable_message(snippet: Snippet) -> EditableText:
    return EditableText(snippet.text, [snippet])


def by_document(rewrites: Iterable[Rewrite]) -> dict[EditableText, list[Replacement]]:
    changes: dict[EditableText, list[Replacement]] = defaultdict(list)
    for rewrite in rewrites:
        changes[rewrite.document] += rewrite.replacements
    return dict(changes)


def splice(
    text: str, replacements: Iterable[Replacement], start: int = 0, end: int | None = None
) -> str:
    parts = []
    for each in sorted(replacements):
        parts += [text[start : each.start], each.text]
        start = each.end
    return "".join([*parts, text[start:end]])
