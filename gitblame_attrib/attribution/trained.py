"""A trained model: the classifier, whom it knows, and what it has seen."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.attribution.explanations.habit_counts import HabitBook
from gitblame_attrib.corpus.filters.duplicates import passages
from gitblame_attrib.corpus.readers import SourceInfo
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.extract import FEATURES_VERSION, extract
from gitblame_attrib.features.languages import LANGUAGES, family_of
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.model.ballot import Scores
from gitblame_attrib.model.folded import FoldedExperts
from gitblame_attrib.model.judge import Judge
from gitblame_attrib.model.panel import Panel, Setting
from gitblame_attrib.model.ridge import Experts
from gitblame_attrib.snippet import CHANNELS, CODE, MESSAGE, Sample
from gitblame_attrib.storage.archive import FileKind, read_archive, require, write_archive
from gitblame_attrib.workers import Workers

MODEL = FileKind("model", 1, "make a new one with `blame-attrib train`")
_SEEN_SHARE = 0.9


@dataclass(frozen=True)
class Model:
    panel: Panel
    channels: tuple[str, ...]
    authors: tuple[str, ...]
    """The candidates, in the order in which the panel numbers them."""
    names: tuple[str, ...]
    """The people's names that are masked."""
    language: str
    """The most common one in training."""
    sources: tuple[SourceInfo, ...]
    commits: frozenset[str]
    passages: NDArray[np.uint64]
    """Sorted fingerprints of the training code."""
    families: frozenset[str]
    """Those of the languages that it has learned."""
    notes: tuple[str, ...] = ()
    habits: HabitBook = field(default_factory=HabitBook)

    def score(
        self, samples: Sequence[Sample], workers: Workers, names: Sequence[str] = ()
    ) -> Scores:
        """What the experts say of each sample. `names` are masked beside the model's own."""
        masker = Masker([*self.names, *names])
        vectors = [extract(samples, channel, masker, workers) for channel in self.channels]
        return self.panel.score(vectors, workers)

    def channel_numbers(self, channels: Sequence[str]) -> tuple[int, ...]:
        numbers = tuple(n for n, channel in enumerate(self.channels) if channel in channels)
        if not numbers:
            raise InputError(
                f"The model knows no {channels[0]}; train one with --channels {channels[0]}."
            )
        return numbers

    @property
    def whole_files(self) -> bool:
        """Whether it learned from author folders alone, so that a target is a whole file too."""
        return not any(source.revision for source in self.sources)

    def source_of(self, repository: Repository | None) -> int | None:
        """The training source of which a repository is a clone or a fork; none for folders."""
        for number, source in enumerate(self.sources):
            if repository and repository.sizes(filter(None, (*source.roots, source.revision))):
                return number
        return None

    def knows(self, sample: Sample) -> bool:
        """Whether it has learned a sample's kind of text: a message, or most of the code."""
        if MESSAGE in self.channels and sample.channel(MESSAGE):
            return True
        code = sample.channel(CODE)
        known = sum(len(part.text) for part in code if family_of(part.language) in self.families)
        return 2 * known > sum(len(part.text) for part in code)

    def has_seen(self, sample: Sample) -> bool:
        """Whether nearly all of a sample's code was in training."""
        marks = code_passages([sample])
        if not len(marks) or not len(self.passages):
            return False
        found = self.passages.take(np.searchsorted(self.passages, marks), mode="clip") == marks
        return bool(found.mean() >= _SEEN_SHARE)

    def save(self, path: str | Path) -> None:
        """Write the model to a file that only its owner can read."""
        arrays = {"counts": self.panel.counts.astype(np.int64), "passages": self.passages}
        arrays |= self.habits.arrays()
        for channel, experts in zip(self.channels, self.panel.experts, strict=True):
            arrays |= experts.arrays(channel)
        for number, judge in enumerate(self.panel.judges.values()):
            arrays |= judge.arrays(f"judge-{number}")
        document = {
            "features": FEATURES_VERSION,
            "channels": self.channels,
            "folded": isinstance(self.panel.experts[0], FoldedExperts),
            "authors": self.authors,
            "names": self.names,
            "language": self.language,
            "families": sorted(self.families),
            "sources": [asdict(source) for source in self.sources],
            "commits": sorted(self.commits),
            "judges": list(self.panel.judges),
        }
        write_archive(Path(path), MODEL, document, arrays)

    @classmethod
    def load(cls, path: str | Path) -> "Model":
        with read_archive(Path(path), MODEL) as archive:
            document = archive.document
            require(document["features"] == FEATURES_VERSION and document["language"] in LANGUAGES)
            channels, authors, names, commits = (
                _strings(document[key]) for key in ("channels", "authors", "names", "commits")
            )
            require(channels and channels == tuple(c for c in CHANNELS if c in channels))
            sources = tuple(_source(**source) for source in document["sources"])
            counts = archive.array("counts", np.int64, len(sources), len(authors))
            require(counts.min() >= 0)
            kind = FoldedExperts if document["folded"] else Experts
            experts = tuple(kind.load(archive, channel, len(authors)) for channel in channels)
            judges = {}
            for number, (used, away) in enumerate(document["judges"]):
                judge = Judge.load(archive, f"judge-{number}", len(used), len(authors))
                judges[Setting(tuple(used), away)] = judge
            seen = archive.array("passages", np.uint64, None)
            panel, language = Panel(experts, counts, judges), document["language"]
            families = frozenset(_strings(document["families"]))
            require(families <= LANGUAGES.keys())
            learned = frozenset(commits), seen, families
            model = cls(panel, channels, authors, names, language, sources, *learned)
            return replace(model, habits=HabitBook.load(archive, len(authors)))


def as_model(model: Model | str | Path) -> Model:
    return model if isinstance(model, Model) else Model.load(model)


def code_passages(samples: Sequence[Sample]) -> NDArray[np.uint64]:
    marks = {
        mark for each in samples for part in each.channel(CODE) for mark in passages(part.text)
    }
    return np.array(sorted(marks), np.uint64)


def _strings(values: object) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ValueError("not a list of strings")
    "".join(values).encode(errors="surrogateescape")
    return tuple(values)


def _source(name: str, revision: str | None, roots: list[str]) -> SourceInfo:
    _strings([name])
    require(all(id_.isalnum() and id_.isascii() for id_ in _strings([*roots, revision or "0"])))
    return SourceInfo(name, revision, tuple(roots))
