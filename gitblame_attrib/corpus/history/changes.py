"""Splits a change's added lines into those newly written and those moved or reformatted."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from typing import NamedTuple

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.content import language_in, why_left_out, why_unreadable
from gitblame_attrib.corpus.filters.paths import PathFilter
from gitblame_attrib.features.languages import may_be_script
from gitblame_attrib.git.patches import FilePatch, Hunk
from gitblame_attrib.notebook import is_notebook
from gitblame_attrib.snippet import Snippet

# A formatter changes white space, quotes, trailing commas and the brackets around wrapped lines.
_SAME_QUOTES = bytes.maketrans(b"'", b'"')
_FORMATTING = b" \t\r\f\v,;()\\"
MIN_DISTINCTIVE_BYTES = 12
"""A shorter line is too common to be called moved, unless all its neighbours are."""
_MAX_SEARCH_BYTES = 50_000
_MAX_SEARCHED_LINES = 10_000
_MAX_CONTEXT_BYTES = 4_000


class Dropped(NamedTuple):
    path: str
    line: int
    lines: int
    reason: str


@dataclass(slots=True)
class Change:
    """What one commit, or the staged change, adds to source files."""

    snippets: list[Snippet] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    """Files that were not looked at, with the reason."""

    def drop(self, paths: Set[str], reason: str) -> None:
        """Take all that it adds to these files for somebody else's."""
        if not paths:
            return
        gone = [each for each in self.snippets if each.path in paths]
        self.dropped += [Dropped(each.path, each.line, each.line_count, reason) for each in gone]
        self.snippets = [each for each in self.snippets if each.path not in paths]

    def drop_lines(self, known: Mapping[str, Set[bytes]], reason: str) -> None:
        """The same for some lines, given by path as their `normalized_lines`."""
        snippets, self.snippets = self.snippets, []
        for snippet in snippets:
            for part, is_known in split_known(snippet, known.get(snippet.path, frozenset())):
                if is_known:
                    self.dropped.append(Dropped(part.path, part.line, part.line_count, reason))
                elif part.text.strip():
                    self.snippets.append(part)


def split_change(
    files: Iterable[FilePatch],
    paths: PathFilter,
    commit: str = "",
    languages: Mapping[str, str] | None = None,
) -> Change:
    """`languages` are given by a caller that has seen the whole files, and notebooks as code."""
    files = list(files)
    befores = [[normalized_lines(hunk.removed) for hunk in file.hunks] for file in files]
    removed: set[bytes] = set().union(*chain.from_iterable(befores))
    removed.discard(b"")
    change = Change()
    for file, own in zip(files, befores, strict=True):
        runs = [run for hunk in file.hunks for run in hunk.added]
        if runs and languages is None and is_notebook(file.path):
            change.skipped[file.path] = left_out.NOTEBOOK_PATCH
            continue
        language = _language(file, paths) if languages is None else languages[file.path]
        if not language or not runs:
            continue
        # The marks of a generated file are in its header, which a later hunk does not have.
        check = why_left_out if runs[0][0] == 1 else why_unreadable
        if reason := check(b"\n".join([b"\n".join(lines) for _, lines in runs])):
            change.skipped[file.path] = reason
            continue
        for hunk, before in zip(file.hunks, own, strict=True):
            context = b"\n".join(hunk.removed + hunk.unchanged)[:_MAX_CONTEXT_BYTES]
            for line, lines, reason in _split_hunk(hunk, before, removed):
                if reason:
                    change.dropped.append(Dropped(file.path, line, len(lines), reason))
                elif (text := b"\n".join(lines)).strip():
                    snippet = Snippet(text, language, file.path, line, commit, context)
                    change.snippets.append(snippet)
    return change


def split_known(snippet: Snippet, known: Set[bytes]) -> Iterator[tuple[Snippet, bool]]:
    """A snippet's runs of lines, and whether each is among the known `normalized_lines`."""
    if not known:
        yield snippet, False
        return
    hunk = Hunk([(snippet.line, snippet.text.split(b"\n"))])
    for line, lines, reason in _split_hunk(hunk, [b""], known):
        yield replace(snippet, text=b"\n".join(lines), line=line), bool(reason)


def _language(file: FilePatch, paths: PathFilter) -> str | None:
    """A script's #! line is seen only where the patch starts at the top of the file."""
    hunk = file.hunks[0] if file.hunks else Hunk()
    top = [lines[0] for first, lines in hunk.added if first == 1] or hunk.unchanged[:1]
    script = language_in(file.path, top[0]) if top and may_be_script(file.path) else None
    return script or paths.language(file.path)


def normalized_lines(lines: list[bytes]) -> list[bytes]:
    """The lines without what a formatter may change."""
    return b"\n".join(lines).translate(_SAME_QUOTES, _FORMATTING).split(b"\n")


def _split_hunk(
    hunk: Hunk, before: list[bytes], removed: Set[bytes]
) -> Iterator[tuple[int, list[bytes], str | None]]:
    """Runs of added lines, each with its first line's number and the reason to drop it, if any.

    `before` has the lines that the hunk removes and `removed` those of the change, normalized.
    """
    if not removed and not hunk.removed:
        yield from ((start, lines, None) for start, lines in hunk.added)
        return
    same, replaced = set(before), b"".join(before)[:_MAX_SEARCH_BYTES]
    if sum(len(lines) for _, lines in hunk.added) > _MAX_SEARCHED_LINES:
        replaced = b""

    def is_old(line: bytes) -> bool:
        return line in same or line in removed or replaced.find(line) >= 0

    for start, lines in hunk.added:
        bare = normalized_lines(lines)
        sure = [
            None
            if len(line) < MIN_DISTINCTIVE_BYTES
            else left_out.REFORMATTED
            if line in same or replaced.find(line) >= 0
            else left_out.MOVED
            if line in removed
            else None
            for line in bare
        ]
        offset = 0
        for reason, group in groupby(sure):
            run = slice(offset, offset + len(list(group)))
            if reason is None and all(map(is_old, bare[run])) and (hunk.removed or any(bare)):
                reason = left_out.REFORMATTED if hunk.removed else left_out.MOVED
            yield start + offset, lines[run], reason
            offset = run.stop
