"""From the classifier's answer to a verdict that can be stated."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.attribution.results import (
    Amount,
    Attribution,
    Bin,
    Calibration,
    Candidate,
    Opinion,
    Verdict,
)
from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.errors import InputError
from gitblame_attrib.model.calibration import Reals
from gitblame_attrib.model.judge import Judge
from gitblame_attrib.model.panel import Answer, Question
from gitblame_attrib.snippet import MESSAGE, Sample, squeeze

PRIOR_SINGLED_OUT = 0.5
PRIOR_SCREENING = 0.02
THRESHOLD = 0.9
UNKNOWN_FROM = 0.75
SHOWN_CANDIDATES = 5

NO_EVIDENCE = "no evidence"
TOO_LITTLE = "too little text"
SEEN = "seen in training"
OTHER_LANGUAGE = "language not in training"
NOT_REHEARSED = "too few authors to rehearse"
NOT_REHEARSED_AWAY = "not rehearsed across repositories"
AWAY_NOTE = (
    "Too few people have work in two of the repositories to measure how style carries between"
    " them, so candidates known only from another repository are ranked without a probability."
)

_LEAST_BYTES_ALONE, _LEAST_BYTES = 200, 100
_EDGES = (0.0, 0.2, 0.5, 0.7, 0.9, 1.0)


@dataclass(frozen=True)
class Odds:
    prior: float
    threshold: float

    @classmethod
    def of(
        cls, prior: float | None, threshold: float | None, default: float = PRIOR_SINGLED_OUT
    ) -> "Odds":
        odds = cls(
            default if prior is None else prior, THRESHOLD if threshold is None else threshold
        )
        for name, value in vars(odds).items():
            if not 0 < value <= 1:
                raise InputError(
                    f"The {name} {value} is no probability; give one above 0, up to 1."
                )
        return odds


def attribution(
    model: Model,
    samples: Sequence[Sample],
    question: Question,
    answer: Answer,
    threshold: float,
    *,
    seen: bool = False,
) -> Attribution:
    ranking = answer.ranking[:SHOWN_CANDIDATES]
    withheld = NO_EVIDENCE if not ranking else SEEN if seen else None
    withheld = withheld or (TOO_LITTLE if is_trivial(samples) else None)
    withheld = withheld or (None if any(map(model.knows, samples)) else OTHER_LANGUAGE)
    stated = [None if withheld else rounded(each.probability) for each in ranking]
    nobody = None if withheld else rounded(answer.nobody)
    verdict: Verdict = "unsure"
    caveat, strangers = withheld, None
    if stated and stated[0] is not None:
        strangers = rounded(ranking[0].strangers_as_high)
        if stated[0] >= threshold:
            verdict = "match"
        elif nobody is not None and nobody >= UNKNOWN_FROM:
            verdict = "unknown"
    elif not withheld:
        caveat = NOT_REHEARSED_AWAY if ranking[0].away else NOT_REHEARSED
    messages = sum(bool(sample.channel(MESSAGE)) for sample in samples)
    return Attribution(
        verdict=verdict,
        candidates=[
            Candidate(model.authors[r.author], p) for r, p in zip(ranking, stated, strict=True)
        ],
        none_of_them=nobody,
        strangers_as_high=strangers,
        caveat=caveat,
        evidence=Amount(len(samples), sum(sample.code_lines for sample in samples), messages),
        channels=_opinions(model, question, ranking[0].author) if ranking else {},
    )


def rehearsed_calibration(judge: Judge, prior: float) -> Calibration:
    stated, weights = judge.record.stated(prior)
    people = len(np.unique(judge.record.person))
    return calibration_of(stated, judge.record.right, weights, people)


def calibration_of(
    stated: Reals, right: NDArray[np.bool_], weights: Reals, people: int
) -> Calibration:
    """The curve of stated probabilities against outcomes, and the mean distance between them."""
    bins = np.digitize(stated, _EDGES[1:-1])
    curve, error = [], 0.0
    for number in np.unique(bins[weights > 0]):
        inside = (bins == number) & (weights > 0)
        said, found = (np.average(v[inside], weights=weights[inside]) for v in (stated, right))
        low, high = _EDGES[number : number + 2]
        curve.append(
            Bin(low, high, int(inside.sum()), round(float(said), 4), round(float(found), 4))
        )
        error += abs(said - found) * weights[inside].sum() / weights.sum()
    return Calibration(curve, round(float(error), 4), people)


def _opinions(model: Model, question: Question, best: int) -> dict[str, Opinion]:
    opinions = {}
    for number, channel in enumerate(model.channels):
        if question.scores.sizes[:, number].any():
            totals = question.scores.values[:, number, 0].sum(axis=0)
            if question.author is not None:
                totals[question.author] = -np.inf
            rank = 1 + int((totals > totals[best]).sum())
            opinions[channel] = Opinion(model.authors[totals.argmax()], rank)
    return opinions


def is_trivial(samples: Sequence[Sample]) -> bool:
    size = sum(len(squeeze(snippet.text)) for sample in samples for snippet in sample.snippets)
    return size < (_LEAST_BYTES_ALONE if len(samples) == 1 else _LEAST_BYTES)


def rounded(share: float | None) -> float | None:
    """To four places, and never to certainty."""
    return None if share is None else min(max(round(share, 4), 0.0001 * (share > 0)), 0.9999)
