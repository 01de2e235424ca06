"""My profile: what `enroll` learned, and its file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gitblame_attrib.errors import InputError
from gitblame_attrib.features.extract import FEATURES_VERSION
from gitblame_attrib.git.records import short_id
from gitblame_attrib.guard.leaks.copies import Prints
from gitblame_attrib.guard.leaks.identifiers import Identifiers
from gitblame_attrib.guard.style.reference import ReferenceAuthors, WorkByAuthor
from gitblame_attrib.model.one_author.author import KnownAuthor
from gitblame_attrib.snippet import CHANNELS, Sample, Snippet
from gitblame_attrib.storage.archive import (
    FileKind,
    json_array,
    read_archive,
    require,
    write_archive,
)

_KIND = FileKind("profile", 2, "run `blame-attrib enroll --me EMAIL REPO`")
_AS_BYTES = "latin-1"  # one character for each byte, so that any text goes through JSON


@dataclass(frozen=True)
class Profile:
    path: Path
    id: str
    """New with each enrolment, so that nothing cached for an earlier one is used."""
    identifiers: Identifiers
    author: KnownAuthor
    others: ReferenceAuthors
    """The other authors seen at enrolment, each scored by a model that did not see them."""
    roots: frozenset[str]
    """The first commits of the enrolled projects, by which a clone or a fork is known."""
    public_commits: np.ndarray[tuple[int, ...], np.dtype[np.uint64]]
    """The first 16 digits of each of my enrolled commits."""
    passages: Prints
    recognized: tuple[float | None, float | None]
    """The share of my held-out commits that were linkable: one at a time, and ten."""
    features: int = FEATURES_VERSION
    """The version of the features that `author` was trained on."""

    def is_public(self, commit: str) -> bool:
        return np.uint64(short_id(commit)) in self.public_commits

    def own_samples(self) -> list[Sample]:
        """My public commits that the profile was trained on. Read from the file on demand."""
        with read_archive(self.path, _KIND) as archive:
            names = (*self.identifiers.names, *self.identifiers.addresses)
            return _samples(archive.value("own"), "me", names)

    def other_samples(self) -> WorkByAuthor:
        """Each other author's commits, by their handles. Not every profile has kept them."""
        with read_archive(self.path, _KIND) as archive:
            kept = archive.value("others") if archive.document["has_others"] else []
            return {
                frozenset(handles): _samples(rows, min(handles), tuple(handles))
                for handles, rows in kept
            }

    def save(
        self, own: Sequence[Sample], others: Mapping[frozenset[str], Sequence[Sample]]
    ) -> None:
        document = {
            "features": self.features,
            "id": self.id,
            "identifiers": asdict(self.identifiers),
            "reference": self.others.document(),
            "roots": sorted(self.roots),
            "recognized": self.recognized,
            "has_others": bool(others),
        }
        arrays = {
            **self.author.arrays(),
            "reference": self.others.samples.table,
            "commits": self.public_commits,
            "passages": self.passages,
            "own": json_array(_rows(own)),
            "others": json_array([(sorted(who), _rows(each)) for who, each in others.items()]),
        }
        write_archive(self.path, _KIND, document, arrays)

    @classmethod
    def load(cls, path: Path, *, to_retrain: bool = False) -> "Profile":
        with read_archive(path, _KIND) as archive:
            document = archive.document
            if document["features"] != FEATURES_VERSION and not to_retrain:
                raise InputError(f"{path} is from another version of blame-attrib; {_KIND.remedy}.")
            identifiers = document["identifiers"]
            require(all(isinstance(each, list) for each in identifiers.values()))
            require(all(isinstance(text, str) for each in identifiers.values() for text in each))
            one, ten = (None if each is None else float(each) for each in document["recognized"])
            passages = archive.array("passages", np.uint64, None)
            require((passages[1:] > passages[:-1]).all())
            return cls(
                path,
                str(document["id"]),
                Identifiers(**{name: tuple(each) for name, each in identifiers.items()}),
                KnownAuthor.load(archive, CHANNELS),
                ReferenceAuthors.read(archive),
                frozenset(document["roots"]),
                archive.array("commits", np.uint64, None),
                passages,
                (one, ten),
                document["features"],
            )


def _rows(samples: Iterable[Sample]) -> list[Any]:
    """Each sample's id and snippets, and then its time and offset if it has them."""
    return [
        (
            each.id,
            [(s.text.decode(_AS_BYTES), s.language, s.path, s.line) for s in each.snippets],
            *(() if each.utc_offset is None else (each.time, each.utc_offset)),
        )
        for each in samples
    ]


def _samples(rows: list[Any], author: str, names: tuple[str, ...]) -> list[Sample]:
    samples = []
    for id_, texts, *date in rows:
        time, offset = map(int, date) if date else (None, None)
        snippets = tuple(_snippet(id_, *each) for each in texts)
        samples.append(Sample(id_, author, snippets, time, own_names=names, utc_offset=offset))
    return samples


def _snippet(commit: str, text: str, language: str, path: str, line: int) -> Snippet:
    return Snippet(text.encode(_AS_BYTES), language, path, line, commit)
