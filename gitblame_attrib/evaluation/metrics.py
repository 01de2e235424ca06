"""The figures of an evaluation, from its trials."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from gitblame_attrib.attribution.results import Calibration, Revision, frame
from gitblame_attrib.attribution.verdicts import calibration_of
from gitblame_attrib.snippet import Sample

if TYPE_CHECKING:
    import pandas as pd

_LENGTHS = (0, 1, 3, 10, 30, 100)
_TRAINING_SIZES = (1, 5, 10, 20, 40)
_AGES = (0, 14, 30, 90, 180, 365, 730)
_DAY = 86_400
_CONFUSIONS = 10


@dataclass(frozen=True)
class Trial:
    """One attribution whose right answer is known."""

    author: str
    ranking: list[str]
    probability: float | None
    samples: list[Sample]
    whole: bool
    """Whether the samples are all of the author's in this test."""
    training: list[Sample]
    """The author's samples that were learned."""
    candidates: int

    @property
    def right(self) -> bool:
        return self.ranking[0] == self.author

    @property
    def age(self) -> int | None:
        """The days between the first sample and the author's nearest learned one."""
        time = self.samples[0].time
        known = [sample.time for sample in self.training if sample.time is not None]
        return None if time is None or not known else min(abs(time - t) for t in known) // _DAY


@dataclass(frozen=True)
class Point:
    at: int
    trials: int
    accuracy: float


@dataclass(frozen=True)
class Cell:
    training: int
    """The author had at least this many samples learned, and fewer than the next step."""
    test: int
    trials: int
    accuracy: float


@dataclass(frozen=True)
class AuthorScore:
    author: str
    samples: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Confusion:
    author: str
    taken_for: str
    samples: int


@dataclass(frozen=True)
class Prediction:
    sample: str
    """A commit's id, or a file's path."""
    author: str
    predicted: str
    probability: float | None
    """That `predicted` is right, where the classifier is calibrated."""
    ranking: list[str]


@dataclass(frozen=True)
class Duplicate:
    test: str
    training: str
    same_author: bool


@dataclass(frozen=True)
class Importance:
    measure: str
    shap: float
    """The mean absolute SHAP value."""


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    split: str
    flattering: bool = False
    classifier: str = "default"
    folds: int = 1
    authors: int
    candidates: int
    samples: int
    accuracy: float
    chance: float
    """The accuracy of picking a candidate at random."""
    accuracy_by_author: float
    top5: float
    precision: float
    recall: float
    f1: float
    calibration: Calibration | None
    by_commits: list[Point]
    by_length: list[Point]
    by_evidence: list[Cell]
    by_age: list[Point]
    confusions: list[Confusion]
    per_author: list[AuthorScore]
    predictions: list[Prediction]
    duplicates: list[Duplicate] = field(default_factory=list)
    accuracy_without_duplicates: float | None = None
    explanation: list[Importance] = field(default_factory=list)
    """Largest first."""
    channels: list[str] = field(default_factory=list)
    sources: list[Revision] = field(default_factory=list)
    left_out: dict[str, dict[str, int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def to_frame(self) -> pd.DataFrame:
        """One row for each tested author."""
        return frame([asdict(score) for score in self.per_author])


def summarize(trials: Sequence[Trial], split: str) -> Evaluation:
    parts = [trial for trial in trials if not trial.whole]
    singles = [trial for trial in parts if len(trial.samples) == 1]
    dated = [trial for trial in singles if trial.age is not None]
    scores = _per_author(singles)
    confused = Counter((trial.author, trial.ranking[0]) for trial in singles if not trial.right)
    return Evaluation(
        split=split,
        authors=len(scores),
        candidates=max(trial.candidates for trial in trials),
        samples=len(singles),
        accuracy=mean(trial.right for trial in singles),
        chance=mean(1 / trial.candidates for trial in singles),
        accuracy_by_author=mean(trial.right for trial in trials if trial.whole),
        top5=mean(trial.author in trial.ranking for trial in singles),
        precision=mean(score.precision for score in scores),
        recall=mean(score.recall for score in scores),
        f1=mean(score.f1 for score in scores),
        calibration=_calibration(singles),
        by_commits=curve(parts, lambda trial: len(trial.samples)),
        by_length=curve(singles, lambda trial: floor_to(trial.samples[0].code_lines, _LENGTHS)),
        by_evidence=_by_evidence(parts),
        by_age=curve(dated, lambda trial: floor_to(trial.age or 0, _AGES)),
        confusions=[Confusion(*pair, n) for pair, n in confused.most_common(_CONFUSIONS)],
        per_author=scores,
        predictions=[
            Prediction(t.samples[0].id, t.author, t.ranking[0], t.probability, t.ranking)
            for t in singles
        ],
    )


def curve(trials: Iterable[Trial], position: Callable[[Trial], int]) -> list[Point]:
    groups = defaultdict(list)
    for trial in trials:
        groups[position(trial)].append(trial.right)
    return [Point(at, len(right), mean(right)) for at, right in sorted(groups.items())]


def floor_to(value: int, steps: Sequence[int]) -> int:
    return max(step for step in steps if step <= value)


def mean(values: Iterable[float]) -> float:
    return round(fmean(values), 4)


def _by_evidence(trials: Sequence[Trial]) -> list[Cell]:
    groups = defaultdict(list)
    for trial in trials:
        groups[floor_to(len(trial.training), _TRAINING_SIZES)].append(trial)
    return [
        Cell(training, point.at, point.trials, point.accuracy)
        for training, own in sorted(groups.items())
        for point in curve(own, lambda trial: len(trial.samples))
    ]


def _per_author(singles: Sequence[Trial]) -> list[AuthorScore]:
    tested = Counter(trial.author for trial in singles)
    named = Counter(trial.ranking[0] for trial in singles)
    right = Counter(trial.author for trial in singles if trial.right)
    return [
        AuthorScore(
            author,
            count,
            round(right[author] / max(named[author], 1), 4),
            round(right[author] / count, 4),
            round(2 * right[author] / (count + named[author]), 4),
        )
        for author, count in sorted(tested.items())
    ]


def _calibration(singles: Sequence[Trial]) -> Calibration | None:
    stated = [trial for trial in singles if trial.probability is not None]
    if not stated:
        return None
    probabilities = np.array([trial.probability for trial in stated])
    right, people = np.array([trial.right for trial in stated]), {trial.author for trial in stated}
    return calibration_of(probabilities, right, np.ones(len(stated)), len(people))
