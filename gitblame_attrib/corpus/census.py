"""What must be known of all repositories before each is read alone: who made which commits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.corpus.filters.duplicates import fingerprint
from gitblame_attrib.corpus.filters.starter import FEWEST_AUTHORS
from gitblame_attrib.corpus.history.commits import Signature
from gitblame_attrib.corpus.history.evidence import Evidence, is_new_file
from gitblame_attrib.corpus.history.hunks import read_changes
from gitblame_attrib.corpus.identities import Identity
from gitblame_attrib.corpus.readers import SourceInfo, describe
from gitblame_attrib.git.records import short_id
from gitblame_attrib.storage.archive import Archive

_FIRST_COMMITS = 10
"""Starter code is looked for in so many."""


@dataclass(frozen=True)
class Survey:
    """Of one repository. It has no code and no messages."""

    source: SourceInfo
    signatures: list[Signature]
    commits: NDArray[np.uint64]
    """Those by people, each as `short_id` gives it."""
    signers: NDArray[np.int32]
    """The number of each commit's signature."""
    first_files: list[tuple[int, int]]
    """The fingerprint of each file that the first commits added, with its signer."""

    @classmethod
    def of(cls, reader: Evidence) -> "Survey":
        numbers = {signature: number for number, signature in enumerate(reader.people)}
        signers = {c.id: numbers[c.signature] for c in reader.chosen if c.signature in numbers}
        first = [reader.commits[id_] for id_ in list(signers)[:_FIRST_COMMITS]]
        changes = read_changes(reader.repository, first, reader.paths, reader.workers)
        files = [
            (mark, signers[id_])
            for id_, read in changes.items()
            for snippet in filter(is_new_file, read.change.snippets)
            if (mark := fingerprint(snippet.text)) is not None
        ]
        commits = np.array(list(map(short_id, signers)), np.uint64)
        by_commit = np.array(list(signers.values()), np.int32)
        return cls(describe(reader), list(numbers), commits, by_commit, files)

    def stored(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        document = {
            "source": asdict(self.source),
            "people": self.signatures,
            "files": self.first_files,
        }
        return document, {"commits": self.commits, "signers": self.signers}

    @classmethod
    def load(cls, archive: Archive) -> "Survey":
        name, revision, roots = archive.document["source"].values()
        return cls(
            SourceInfo(name, revision, tuple(roots)),
            list(map(Signature._make, archive.document["people"])),
            archive.array("commits", np.uint64, None),
            archive.array("signers", np.int32, None),
            archive.document["files"],
        )

    def count(self, chosen: NDArray[np.bool_]) -> Counter[Signature]:
        """How many of the chosen commits each signature has."""
        counts = Counter(self.signers[chosen].tolist())
        return Counter({self.signatures[number]: count for number, count in counts.items()})


def first_seen(surveys: Sequence[Survey]) -> list[NDArray[np.bool_]]:
    """For each survey, which of its commits no earlier one has."""
    commits = np.concatenate([np.empty(0, np.uint64), *(each.commits for each in surveys)])
    is_first = np.zeros(len(commits), bool)
    is_first[np.unique(commits, return_index=True)[1]] = True
    return np.split(is_first, np.cumsum([len(each.commits) for each in surveys]))[:-1]


def starter_files(surveys: Iterable[Survey], people: Mapping[Signature, Identity]) -> set[int]:
    """The fingerprints of files with which several people have started their repositories."""
    adders = defaultdict(set)
    for survey in surveys:
        for mark, signer in survey.first_files:
            if person := people.get(survey.signatures[signer]):
                adders[mark].add(person.key)
    return {mark for mark, keys in adders.items() if len(keys) >= FEWEST_AUTHORS}
