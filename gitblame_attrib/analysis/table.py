"""A repository's snippets as a table."""

from __future__ import annotations

import os
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from gitblame_attrib.analysis.results import frame
from gitblame_attrib.errors import InputError
from gitblame_attrib.snippet import to_text
from gitblame_attrib.sources import left_out
from gitblame_attrib.sources.corpus import (
    Source,
    identify_everybody,
    no_source,
    open_readers,
    source_notes,
)
from gitblame_attrib.sources.duplicates import Originals
from gitblame_attrib.sources.evidence import Evidence, overwritten
from gitblame_attrib.sources.folders import AuthorFolders
from gitblame_attrib.sources.options import Options

if TYPE_CHECKING:
    from collections.abc import Iterator

    import pandas as pd

    from gitblame_attrib.snippet import Snippet


@dataclass(frozen=True, slots=True)
class SnippetRow:
    author: str
    commit: str
    time: int | None
    channel: str
    language: str
    path: str
    first_line: int
    last_line: int
    current: bool
    """Whether the path and lines are today's, or else those in the commit."""
    text: str


@dataclass(frozen=True)
class Snippets:
    rows: list[SnippetRow]
    left_out: dict[str, dict[str, int]]
    notes: list[str]

    def to_frame(self) -> pd.DataFrame:
        columns = [field.name for field in fields(SnippetRow)]
        return frame([{name: getattr(row, name) for name in columns} for row in self.rows], columns)


def snippets(
    source: Source = ".", *, history: bool = False, options: Options | None = None
) -> Snippets:
    """The blame snippets; with `history` also the overwritten lines and the messages."""
    options = options or Options()
    with open_readers([source], options) as readers:
        if len(readers) > 1:
            raise InputError("The traversal spans several repositories; take one at a time.")
        (reader,) = readers
        if isinstance(reader, AuthorFolders):
            rows = [
                _row(each, name, None, True) for name, own in reader.files.items() for each in own
            ]
            return Snippets(rows, reader.left_out.counts(), source_notes(reader))
        people = identify_everybody(readers)
        rows = []
        for snippet, current in _snippets(reader, history):
            commit = reader.commits[snippet.commit]
            if snippet.channel in options.channels:
                rows.append(_row(snippet, people[commit.signature].key, commit.time, current))
    if not rows:
        raise no_source(reader)
    rows.sort(key=lambda row: (not row.current, row.current and (row.path, row.first_line)))
    return Snippets(rows, reader.left_out.counts(), source_notes(reader))


def _snippets(reader: Evidence, history: bool) -> Iterator[tuple[Snippet, bool]]:
    """Each kept line once, and whether it is in today's files."""
    blamed = reader.blamed()
    counted = reader.left_out.lines.copy()
    past = reader.hunks([commit.id for commit in reader.own_commits()]) if history else {}
    reader.left_out.lines = counted | reader.left_out.lines - counted
    chosen = {commit.id for commit in reader.chosen}.intersection({*blamed, *past})
    originals = Originals()
    for id_ in sorted(chosen, key=lambda id_: (reader.generation[id_], id_)):
        owned = blamed.get(id_, [])
        groups = [([snippet for snippet, _ in owned], True)]
        if id_ in past:
            surviving = {origin for _, origins in owned for origin in origins}
            gone = [part for hunk in past[id_] for part in overwritten(hunk, surviving)]
            groups.append((gone + reader.message(id_), False))
        for group, current in groups:
            kept, copies = originals.split(group)
            reader.left_out.lines[left_out.DUPLICATED] += sum(each.line_count for each in copies)
            yield from ((snippet, current) for snippet in kept)


def _row(snippet: Snippet, author: str, time: int | None, current: bool) -> SnippetRow:
    return SnippetRow(
        author=author,
        commit=snippet.commit,
        time=time,
        channel=snippet.channel,
        language=snippet.language,
        path=to_text(os.fsencode(snippet.path)),
        first_line=snippet.line,
        last_line=snippet.last_line,
        current=current,
        text=to_text(snippet.text),
    )
