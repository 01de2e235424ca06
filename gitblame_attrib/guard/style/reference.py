"""The other authors, among whom a change is ranked."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from gitblame_attrib.model.arrays import Indices
from gitblame_attrib.model.one_author.samples import ScoredSamples
from gitblame_attrib.snippet import CHANNELS, CODE, Sample
from gitblame_attrib.storage.archive import Archive, require

if TYPE_CHECKING:
    from gitblame_attrib.corpus.gathering import Corpus

WorkByAuthor = dict[frozenset[str], list[Sample]]
"""Each author's commits, by their handles."""
ENOUGH_AUTHORS = 20
"""A project with fewer is topped up with the authors seen at enrolment."""


@dataclass(frozen=True)
class ReferenceAuthor:
    handles: frozenset[str]
    """Their addresses and names, in lower case."""
    commits: int
    here: bool
    """An author of the project that is checked, and not one only seen at enrolment."""


@dataclass(frozen=True)
class ReferenceAuthors:
    people: tuple[ReferenceAuthor, ...]
    samples: ScoredSamples
    """Author by author, oldest commit first."""

    @classmethod
    def of(cls, work: WorkByAuthor, samples: ScoredSamples, *, here: bool) -> "ReferenceAuthors":
        people = (ReferenceAuthor(handles, len(own), here) for handles, own in work.items())
        return cls(tuple(people), samples)

    @property
    def owners(self) -> Indices:
        """The author of each sample."""
        counts = np.array([person.commits for person in self.people], np.intp)
        return np.repeat(np.arange(len(counts)), counts)

    @property
    def coders(self) -> int:
        """How many have code to compare with. A clone without file content has only messages."""
        return len(set(self.owners[self.samples.sizes[:, CHANNELS.index(CODE)] > 0].tolist()))

    @property
    def handles(self) -> frozenset[str]:
        return frozenset().union(*(person.handles for person in self.people))

    def where(self, keep: Callable[[ReferenceAuthor], bool]) -> "ReferenceAuthors":
        kept = np.array([keep(person) for person in self.people], bool)
        people = tuple(person for person, stays in zip(self.people, kept, strict=True) if stays)
        return ReferenceAuthors(people, self.samples[kept[self.owners]])

    def without(self, handles: frozenset[str]) -> "ReferenceAuthors":
        return self.where(lambda person: person.handles.isdisjoint(handles))

    def __add__(self, other: "ReferenceAuthors") -> "ReferenceAuthors":
        return ReferenceAuthors(self.people + other.people, self.samples + other.samples)

    def document(self) -> list[Any]:
        return [[sorted(person.handles), person.commits, person.here] for person in self.people]

    @classmethod
    def read(cls, archive: Archive) -> "ReferenceAuthors":
        """From the entry and the array that are both called `reference`."""
        rows = archive.document["reference"]
        people = tuple(ReferenceAuthor(frozenset(who), int(n), bool(here)) for who, n, here in rows)
        samples = ScoredSamples.of_table(
            archive.array("reference", np.float64, None, None), len(CHANNELS)
        )
        require(all(person.commits > 0 for person in people))
        require(sum(person.commits for person in people) == len(samples))
        return cls(people, samples)


def work_by_author(corpus: "Corpus") -> WorkByAuthor:
    work: WorkByAuthor = {}
    for author, own in groupby(corpus.samples, lambda sample: sample.author):
        identity = corpus.identities[author]
        work.setdefault(to_handles([*identity.addresses, *identity.names]), []).extend(own)
    return work


def to_handles(names_and_addresses: Iterable[str]) -> frozenset[str]:
    return frozenset(each.lower() for each in names_and_addresses if each)
