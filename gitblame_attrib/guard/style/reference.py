"""The other authors, among whom a change is ranked."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from gitblame_attrib.guard.style.scorer import Scores
from gitblame_attrib.snippet import CHANNELS, CODE, Sample
from gitblame_attrib.storage.archive import Archive, require

if TYPE_CHECKING:
    from gitblame_attrib.corpus.gathering import Corpus

ENOUGH_AUTHORS = 20
"""A project with fewer is topped up with the authors seen at enrolment."""


@dataclass(frozen=True)
class Person:
    handles: frozenset[str]
    """Their addresses and names, in lower case."""
    commits: int
    here: bool
    """An author of the project that is checked, and not one only seen at enrolment."""


@dataclass(frozen=True)
class ReferenceAuthors:
    people: tuple[Person, ...]
    scores: Scores
    """Person by person, oldest commit first."""

    @classmethod
    def of(
        cls, corpus: "Corpus", samples: Sequence[Sample], scores: Scores, here: bool
    ) -> "ReferenceAuthors":
        people = []
        for author, own in groupby(samples, lambda sample: sample.author):
            identity = corpus.identities[author]
            handles = to_handles([*identity.addresses, *identity.names])
            people.append(Person(handles, len(list(own)), here))
        return cls(tuple(people), scores)

    @property
    def owners(self) -> np.ndarray[tuple[int, ...], np.dtype[np.intp]]:
        """The person of each row of the scores."""
        counts = np.array([person.commits for person in self.people], np.intp)
        return np.repeat(np.arange(len(counts)), counts)

    @property
    def coders(self) -> int:
        """How many have code to compare with. A clone without file content has only messages."""
        return len(set(self.owners[self.scores.sizes[:, CHANNELS.index(CODE)] > 0].tolist()))

    @property
    def handles(self) -> frozenset[str]:
        return frozenset().union(*(person.handles for person in self.people))

    def where(self, keep: Callable[[Person], bool]) -> "ReferenceAuthors":
        kept = np.array([keep(person) for person in self.people], bool)
        people = tuple(person for person, stays in zip(self.people, kept, strict=True) if stays)
        return ReferenceAuthors(people, self.scores[kept[self.owners]])

    def without(self, handles: frozenset[str]) -> "ReferenceAuthors":
        return self.where(lambda person: person.handles.isdisjoint(handles))

    def __add__(self, other: "ReferenceAuthors") -> "ReferenceAuthors":
        return ReferenceAuthors(self.people + other.people, self.scores + other.scores)

    def document(self) -> list[Any]:
        return [[sorted(person.handles), person.commits, person.here] for person in self.people]

    @classmethod
    def read(cls, archive: Archive) -> "ReferenceAuthors":
        """From the entry and the array that are both called `crowd`."""
        rows = archive.document["crowd"]
        people = tuple(Person(frozenset(who), int(n), bool(here)) for who, n, here in rows)
        scores = Scores.of_table(archive.array("crowd", np.float64, None, None))
        require(all(person.commits > 0 for person in people))
        require(sum(person.commits for person in people) == len(scores))
        return cls(people, scores)


def to_handles(names_and_addresses: Iterable[str]) -> frozenset[str]:
    return frozenset(each.lower() for each in names_and_addresses if each)
