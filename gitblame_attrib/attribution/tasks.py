"""The tasks of a run over many repositories. Each runs here or on a worker of a cluster."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.attribution.batches import stored_batch
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.training import fit
from gitblame_attrib.corpus.census import Survey
from gitblame_attrib.corpus.gathering import Corpus, gather
from gitblame_attrib.corpus.history.commits import Signature
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.corpus.identities import Identity
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.records import short_id
from gitblame_attrib.git.repository import open_repository
from gitblame_attrib.storage.archive import FileKind, archive_bytes

RESULT = FileKind("task's result", 1, "run `blame-attrib cache clear`, and this again")


@dataclass(frozen=True)
class Location:
    """Of a repository."""

    name: str
    address: str
    """A URL or an absolute path."""
    revision: str | None
    counted: NDArray[np.uint64] = field(default_factory=lambda: np.empty(0, np.uint64))
    """Its commits that count in an earlier source."""

    @contextmanager
    def open(self, options: Options, *, reads_code: bool = True) -> Iterator[Evidence]:
        with open_repository(self.address, self.revision) as repository:
            named = replace(repository, name=self.name)
            reader = Evidence(named, options.paths, options.workers, reads_code=reads_code)
            counted = set(self.counted.tolist())
            reader.chosen = [each for each in reader.chosen if short_id(each.id) not in counted]
            yield reader


@dataclass(frozen=True)
class Task:
    locations: Sequence[Location]
    options: Options
    people: Mapping[Signature, Identity] = field(default_factory=dict)
    """Those of these repositories, as all repositories together identify them."""
    names: str = ""
    """Everybody's, one in each line."""
    copies: NDArray[np.uint64] = field(default_factory=lambda: np.empty(0, np.uint64))
    """The fingerprints of texts that are nobody's here."""
    habits: bool = True
    """Whether to count them. That is a quarter of the work, and only explanations need it."""

    def inputs(self) -> Iterator[object]:
        """All that its result depends on."""
        for each in self.locations:
            yield from ((each.name, each.address, each.revision), each.counted.tobytes())
        yield self.options.paths, self.options.channels, self.options.history, self.habits
        yield from (
            self.people,
            self.names.encode(errors="backslashreplace"),
            self.copies.tobytes(),
        )


Outcome = bytes | str
"""The content of a file, or what is wrong with a source."""


def survey(task: Task) -> Outcome:
    try:
        with task.locations[0].open(task.options, reads_code=False) as reader:
            return archive_bytes(RESULT, *Survey.of(reader).stored())
    except InputError as error:
        return str(error)


def learn(task: Task) -> Outcome:
    """Read the repositories and fit their cohorts."""
    try:
        corpus, extraction = _read(task), Extraction(task.names.split("\n"), task.options)
        fitted = fit(corpus, task.options, extraction=extraction, is_batch=True)
    except InputError as error:
        return str(error)
    return archive_bytes(RESULT, *stored_batch(corpus, fitted, habits=task.habits))


def check(task: Task) -> Outcome:
    """Only read the repositories."""
    try:
        _read(task)
    except InputError as error:
        return str(error)
    return b""


def _read(task: Task) -> Corpus:
    with ExitStack() as stack:
        readers = [stack.enter_context(each.open(task.options)) for each in task.locations]
        return gather(readers, task.options, people=task.people, copies=task.copies.tolist())
