"""A batch: one large repository or several small ones, read and fitted by one task, as a file."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.attribution.audit.baseline import families_of
from gitblame_attrib.attribution.explanations.habit_counts import HabitCounts
from gitblame_attrib.attribution.known_work import code_passages
from gitblame_attrib.corpus.filters.left_out import LeftOut
from gitblame_attrib.corpus.gathering import Corpus
from gitblame_attrib.model.arrays import Indices
from gitblame_attrib.model.stored_fit import StoredFit, fit_arrays, load_fit
from gitblame_attrib.snippet import Sample, Snippet
from gitblame_attrib.storage.archive import Opener, json_array

if TYPE_CHECKING:
    from gitblame_attrib.attribution.training import Fitted


@dataclass(frozen=True)
class Batch:
    """Only its description is in memory."""

    opener: Opener
    sources: Indices
    """The corpus's number for each of its sources."""
    authors: list[str]
    samples: int
    cohorts: int
    language: str
    families: list[str]
    has_habits: bool

    @classmethod
    def load(cls, opener: Opener, sources: Sequence[int], corpus: Corpus) -> "Batch":
        """The corpus gets its notes, and its counts of what was left out."""
        with opener() as archive:
            document = archive.document
            commits, lines, files = archive.value("left out")
        corpus.left_out.add(LeftOut(Counter(commits), Counter(lines), files))
        corpus.notes += document["notes"]
        described = (document[each.name] for each in fields(cls)[2:])
        return cls(opener, np.array(sources), *described)

    def fits(self, channels: tuple[str, ...], numbers: Mapping[str, int]) -> Iterator[StoredFit]:
        authors = np.array([numbers[each] for each in self.authors])
        for number in range(self.cohorts):
            yield load_fit(self.opener, f"cohort-{number}", channels, self.sources, authors)

    def habits(self) -> HabitCounts:
        with self.opener() as archive:
            return HabitCounts.load(archive, len(self.authors))

    def seen(self) -> tuple[list[str], NDArray[np.uint64], list[list[str]]]:
        """The commits that were learned, their code's fingerprints, and each column's families."""
        with self.opener() as archive:
            commits, families = archive.value("seen")
            return commits, archive.array("passages", np.uint64, None), families

    def samples_of(self, author: str) -> list[Sample]:
        with self.opener() as archive:
            rows = archive.value("samples")
        return [
            Sample(
                id_,
                key,
                tuple(_snippet(*each) for each in parts),
                time,
                int(self.sources[source]),
                tuple(names),
            )
            for id_, key, time, source, names, parts in rows
            if key == author
        ]


def stored_batch(
    corpus: Corpus, fitted: "Fitted", *, habits: bool
) -> tuple[dict[str, Any], Iterator[tuple[str, NDArray[Any]]]]:
    """The document and the arrays of its file."""
    model, samples, fits = fitted.model, fitted.samples, fitted.classifier.cohorts
    document = {
        "authors": model.authors,
        "samples": len(samples),
        "cohorts": len(fits),
        "language": model.language,
        "families": sorted(model.families),
        "has_habits": habits,
        "notes": corpus.notes,
    }
    rows = [
        (s.id, s.author, s.time, s.source, s.own_names, list(map(_row, s.snippets)))
        for s in samples
    ]
    arrays: dict[str, NDArray[Any]] = {
        "seen": json_array([[each.id for each in samples], list(map(families_of, fitted.work))]),
        "passages": code_passages(samples),
        "samples": json_array(rows),
        "left out": json_array(list(vars(corpus.left_out).values())),
    }
    if habits:
        arrays |= model.habits.arrays()
    cohorts = (fit_arrays(fit, f"cohort-{number}").items() for number, fit in enumerate(fits))
    return document, chain(arrays.items(), chain.from_iterable(cohorts))


def _row(part: Snippet) -> tuple[object, ...]:
    text, context = part.text.decode("latin-1"), part.context.decode("latin-1")
    return text, part.language, part.path, part.line, part.commit, context


def _snippet(text: str, language: str, path: str, line: int, commit: str, context: str) -> Snippet:
    return Snippet(text.encode("latin-1"), language, path, line, commit, context.encode("latin-1"))
