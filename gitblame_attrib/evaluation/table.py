"""A source's snippets as a table."""

from __future__ import annotations

import os
from dataclasses import dataclass, fields
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, cast

import numpy as np

from gitblame_attrib.corpus.binaries.programs import require_source
from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.duplicates import Originals
from gitblame_attrib.corpus.folders import AuthorFolders
from gitblame_attrib.corpus.gathering import identify_everybody
from gitblame_attrib.corpus.history.evidence import Evidence, overwritten
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source, no_source, open_readers, source_notes
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.runtime.measures import run_notes, runner_for, with_missing_values
from gitblame_attrib.snippet import Sample
from gitblame_attrib.text import to_text

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from pathlib import Path

    import pandas as pd

    from gitblame_attrib.corpus.history.commits import Signature
    from gitblame_attrib.corpus.identities import Identity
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


COLUMNS = [field.name for field in fields(SnippetRow)]
cells_of = attrgetter(*COLUMNS)


@dataclass(frozen=True)
class Snippets:
    rows: list[SnippetRow]
    left_out: dict[str, dict[str, int]]
    notes: list[str]
    measures: list[dict[str, float | None]] | None = None
    """For each row, where they were asked for. One that is absent is zero; None is missing."""

    @property
    def measure_names(self) -> list[str]:
        return sorted(set().union(*self.measures or ()))

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        table = pd.DataFrame(list(map(cells_of, self.rows)), columns=COLUMNS)
        if self.measures is None:
            return table
        places = {name: place for place, name in enumerate(self.measure_names)}
        values, convert = np.zeros((len(self.rows), len(places))), lru_cache(1 << 16)(rounded)
        for row, own in zip(values, self.measures, strict=True):
            row[list(map(places.__getitem__, own))] = list(map(convert, own.values()))
        return table.join(pd.DataFrame(values, columns=list(places)))


def snippets(
    source: Source = ".",
    *,
    history: bool = False,
    features: bool = False,
    run: bool = False,
    run_input: str | Path | None = None,
    options: Options | None = None,
) -> Snippets:
    """The blame snippets, or the authors' files.

    `history` adds the overwritten lines and the messages, and `features` the named measures.
    `run` adds those too, and what each program does in a sandbox, on the file `run_input`.
    """
    options, runner = options or Options(), runner_for(run, run_input)
    with open_readers([source], options) as readers:
        if len(readers) > 1:
            raise InputError("The traversal spans several repositories; take one at a time.")
        (reader,) = readers
        people = identify_everybody(readers)
        if isinstance(reader, AuthorFolders):
            files = (each for name in reader.files for each in reader.samples(name, name))
            found = [(each, True) for each in files]
        else:
            found = _of_repository(reader, people, history, options)
    require_source((each for each, _ in found), "`snippets`")
    rows = [_row(each.snippets[0], each.author, each.time, current) for each, current in found]
    measures: list[dict[str, float | None]] | None = None
    notes = source_notes(reader)
    if features or runner:
        from gitblame_attrib.features.masking import Masker
        from gitblame_attrib.features.measures import measure_each

        names = {name for each in people.values() for name in (*each.names, *each.logins)}
        masker = Masker(sorted(names))
        samples = [each for each, _ in found]
        runs = runner.run_all(samples, masker, options.workers) if runner else []
        measures = cast(
            list[dict[str, float | None]], measure_each(samples, masker, options.workers)
        )
        for own, of_run in zip(measures, with_missing_values(runs), strict=False):
            own.update(of_run)
        notes = notes + run_notes(runs)
    return Snippets(rows, reader.left_out.counts(), notes, measures)


def rounded(value: float | None) -> float | None:
    """A measure as tables have it."""
    return None if value is None else round(float(value), 6)


def _of_repository(
    reader: Evidence, people: Mapping[Signature, Identity], history: bool, options: Options
) -> list[tuple[Sample, bool]]:
    """Each snippet as a sample of its own, and whether it is in today's files. Those come first."""
    today: list[Sample] = []
    past: list[Sample] = []
    for snippet, current in _snippets(reader, history):
        if snippet.channel in options.channels:
            commit = reader.commits[snippet.commit]
            author = people[commit.signature].key
            sample = Sample(commit.id, author, (snippet,), commit.time, own_names=commit.signature)
            (today if current else past).append(sample)
    if not today and not past:
        raise no_source(reader)
    today.sort(key=lambda sample: (sample.snippets[0].path, sample.snippets[0].line))
    return [(sample, True) for sample in today] + [(sample, False) for sample in past]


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
            surviving = {
                origin
                for snippet, file in owned
                for origin in file.origins[snippet.line - 1 : snippet.last_line]
            }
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
