"""What an audit needs to know of a model's authors. A saved model keeps it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.features.languages import family_of
from gitblame_attrib.model.classifier import channel_sets
from gitblame_attrib.model.fitting import FittedClassifier
from gitblame_attrib.model.genuine import GenuineChanges, hold_out_genuine
from gitblame_attrib.snippet import CODE, Sample
from gitblame_attrib.storage.archive import Archive, require

_LANGUAGES = "genuine/languages"


@dataclass(frozen=True)
class Baseline:
    genuine: Mapping[tuple[str, ...], GenuineChanges] = field(default_factory=dict)
    """By text channels."""
    families: Sequence[frozenset[str]] = ()
    """Of the languages that each author has written. A model of format 1 has none."""

    @classmethod
    def of(
        cls,
        fitted: FittedClassifier,
        work: Sequence[Sequence[Sample]],
        wanted: Sequence[tuple[str, ...]],
        others: Iterable[Iterable[str]] = (),
    ) -> "Baseline":
        """`work` has the samples of each column, and `others` the families of any further one."""
        families: list[set[str]] = [set() for _ in fitted.classifier.main_columns]
        columns = *map(families_of, work), *others
        for author, own in zip(fitted.classifier.authors, columns, strict=True):
            families[author].update(own)
        return cls(hold_out_genuine(fitted, wanted), list(map(frozenset, families)))

    def arrays(self) -> dict[str, NDArray[Any]]:
        rows = "".join(f"{' '.join(sorted(each))}\n" for each in self.families)
        arrays: dict[str, NDArray[Any]] = {_LANGUAGES: np.frombuffer(rows.encode(), np.uint8)}
        for channels, changes in self.genuine.items():
            arrays |= changes.arrays(_prefix(channels))
        return arrays if rows else {}

    @classmethod
    def load(cls, archive: Archive, channels: tuple[str, ...], authors: int) -> "Baseline":
        if _LANGUAGES not in archive:
            return cls()
        rows = archive.array(_LANGUAGES, np.uint8, None).tobytes().decode().splitlines()
        require(len(rows) == authors)
        genuine = {c: GenuineChanges.load(archive, _prefix(c)) for c in channel_sets(channels)}
        return cls(genuine, [frozenset(row.split()) for row in rows])


def families_of(samples: Sequence[Sample]) -> list[str]:
    return sorted({family_of(part.language) for each in samples for part in each.channel(CODE)})


def _prefix(channels: Sequence[str]) -> str:
    return f"genuine/{' and '.join(channels)}"
