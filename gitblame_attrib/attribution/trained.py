"""A trained model: the classifier, whom it knows, and what it has seen."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.arguments import checked
from gitblame_attrib.attribution.audit.baseline import Baseline
from gitblame_attrib.attribution.explanations.habit_counts import HabitCounts
from gitblame_attrib.attribution.extraction import Extraction, times_and_offsets
from gitblame_attrib.attribution.known_work import COPY_SHARE, code_passages
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import SourceInfo
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.extract import FEATURES_VERSION
from gitblame_attrib.features.languages import LANGUAGES, family_of
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.model import activity
from gitblame_attrib.model.arrays import Floats
from gitblame_attrib.model.classifier import Classifier
from gitblame_attrib.model.fitting import refit
from gitblame_attrib.model.work import ANYWHERE, ELSEWHERE, Work
from gitblame_attrib.snippet import ALL_CHANNELS, CODE, MESSAGE, Sample, text_channels
from gitblame_attrib.storage.archive import (
    FileKind,
    kept_open,
    read_archive,
    require,
    write_archive,
)
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

MODEL = FileKind("model", 2, "make a new one with `blame-attrib train`")


@dataclass(frozen=True, kw_only=True)
class Model:
    classifier: Classifier
    channels: tuple[str, ...]
    authors: tuple[str, ...]
    """The candidates, in the order in which the classifier numbers them."""
    names: tuple[str, ...]
    """The people's names that are masked."""
    language: str
    """The most common one in training."""
    families: frozenset[str]
    """Those of the languages that it has learned."""
    sources: tuple[SourceInfo, ...]
    habits: HabitCounts
    commits: frozenset[str] = frozenset()
    passages: NDArray[np.uint64] = field(default_factory=lambda: np.empty(0, np.uint64))
    """Sorted fingerprints of the training code."""
    baseline: Baseline = field(default_factory=Baseline)
    notes: tuple[str, ...] = ()

    def score(
        self,
        accounts: Sequence[Sequence[Sample]],
        extraction: Extraction,
        channels: Sequence[str] = (),
    ) -> Work:
        """A row for each sample of each account in turn. It has activity if the `channels` do."""
        return self.classifier.score(
            *self.describe(accounts, extraction, channels), extraction.workers
        )

    def describe(
        self, accounts: Sequence[Sequence[Sample]], extraction: Extraction, channels: Sequence[str]
    ) -> tuple[list[Vectors], Floats]:
        """Those samples' vectors in each text channel, and their histograms of activity."""
        samples = [sample for own in accounts for sample in own]
        owners = np.repeat(np.arange(len(accounts)), [len(own) for own in accounts])
        histograms = activity.histograms(*times_and_offsets(samples, channels), owners)
        return extraction.vectors(samples, self.classifier.channels), histograms

    def usable(self, channels: Sequence[str]) -> tuple[str, ...]:
        """Those of the text channels that it has learned."""
        if not (found := tuple(each for each in self.classifier.channels if each in channels)):
            raise InputError(
                f"The model knows no {channels[0]}; train one with --channels {channels[0]}."
            )
        return found

    @property
    def whole_files(self) -> bool:
        """Whether it learned from author folders alone, so that a target is a whole file too."""
        return not any(source.revision for source in self.sources)

    def source_of(self, repository: Repository | None) -> int:
        """The training source of which a repository is a clone. None stands for author folders."""
        if self.whole_files:
            return ANYWHERE
        for number, source in enumerate(self.sources):
            roots = filter(None, (*source.roots, source.revision))
            if repository.sizes(roots) if repository else not source.revision:
                return number
        return ELSEWHERE

    def knows(self, sample: Sample) -> bool:
        """Whether it has learned a sample's kind of text: a message, or most of the code."""
        if MESSAGE in self.channels and sample.channel(MESSAGE):
            return True
        code = sample.channel(CODE)
        known = sum(len(part.text) for part in code if family_of(part.language) in self.families)
        return 2 * known > sum(len(part.text) for part in code)

    def has_seen(self, sample: Sample) -> bool:
        """Whether nearly all of a sample's code was in training."""
        own = code_passages([sample])
        if not len(own) or not len(self.passages):
            return False
        found = self.passages.take(np.searchsorted(self.passages, own), mode="clip") == own
        return bool(found.mean() >= COPY_SHARE)

    @checked
    def save(self, path: str | Path) -> None:
        """Write the model to a file that only its owner can read."""
        own = {"passages": self.passages} | self.habits.arrays() | self.baseline.arrays()
        arrays = chain(own.items(), self.classifier.arrays())
        document = {
            "features": FEATURES_VERSION,
            "channels": self.channels,
            "cohorts": len(self.classifier.cohorts),
            "authors": self.authors,
            "names": self.names,
            "language": self.language,
            "families": sorted(self.families),
            "sources": [asdict(source) for source in self.sources],
            "commits": sorted(self.commits),
        }
        write_archive(Path(path), MODEL, document, arrays)

    @classmethod
    @checked
    def load(cls, path: str | Path, workers: Workers | None = None) -> "Model":
        with read_archive(Path(path), MODEL) as archive:
            document = archive.document
            require(document["features"] == FEATURES_VERSION and document["language"] in LANGUAGES)
            channels, authors, names, commits, families = (
                _strings(document[key])
                for key in ("channels", "authors", "names", "commits", "families")
            )
            text = text_channels(channels)
            require(text and channels == tuple(c for c in ALL_CHANNELS if c in channels))
            require(set(families) <= LANGUAGES.keys())
            sources = tuple(_source(**source) for source in document["sources"])
            cohorts, dated = document["cohorts"], any(each.revision for each in sources)
            later = kept_open(archive, Path(path), MODEL)
            classifier = Classifier.load(archive, later, cohorts, text, len(sources), len(authors))
            if document.get("refit"):  # as a migration asks
                classifier = refit(classifier, dated=dated, workers=workers or Workers())
            return cls(
                classifier=classifier,
                channels=channels,
                authors=authors,
                names=names,
                language=document["language"],
                families=frozenset(families),
                sources=sources,
                habits=HabitCounts.load(archive, len(authors)),
                commits=frozenset(commits),
                passages=archive.array("passages", np.uint64, None),
                baseline=Baseline.load(archive, text, len(authors)),
            )


def as_model(model: Model | str | Path, options: Options) -> Model:
    return model if isinstance(model, Model) else Model.load(model, options.workers)


def home_source(sources: Sequence[SourceInfo], number: int) -> int:
    """The source that the classifier takes one for. All author folders are one kind of work."""
    if sources[number].revision:
        return number
    return next(first for first, each in enumerate(sources) if not each.revision)


def _strings(values: object) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ValueError("not a list of strings")
    "".join(values).encode(errors="surrogateescape")
    return tuple(values)


def _source(name: str, revision: str | None, roots: list[str]) -> SourceInfo:
    _strings([name])
    require(all(id_.isalnum() and id_.isascii() for id_ in _strings([*roots, revision or "0"])))
    return SourceInfo(name, revision, tuple(roots))
