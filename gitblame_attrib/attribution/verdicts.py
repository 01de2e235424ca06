"""From likelihood ratios to a verdict that can be stated."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np

from gitblame_attrib.attribution.error_rates import error_rate
from gitblame_attrib.attribution.questions import Comparer, Question
from gitblame_attrib.attribution.results import (
    Amount,
    Attribution,
    Bin,
    Calibration,
    Candidate,
    Coefficients,
    ErrorRate,
    Opinion,
    Verdict,
)
from gitblame_attrib.errors import InputError
from gitblame_attrib.model import priors
from gitblame_attrib.model.arrays import Floats, Indices, Mask, Reals
from gitblame_attrib.model.classifier import LogRatios
from gitblame_attrib.model.validation import Validation
from gitblame_attrib.snippet import ACTIVITY, MESSAGE, Sample, squeeze

PRIOR_SINGLED_OUT = 0.5
THRESHOLD = 0.9
_UNKNOWN_FROM = 0.75
_AGAINST = 1 / 3
"""`unknown` also needs the candidates' mean likelihood ratio to be this low: evidence against."""
SHOWN_CANDIDATES = 5

NO_EVIDENCE = "no evidence"
TOO_LITTLE = "too little text"
SEEN = "seen in training"
OTHER_LANGUAGE = "language not in training"
TOO_FEW_AUTHORS = "too few authors to rehearse"
_NOTES = {
    TOO_FEW_AUTHORS: "Next to one author alone, anybody's work looks like theirs, so there is no"
    " probability; add other people's work of the same kind.",
    SEEN: "What the model saw in training gets no probability; leave out --model.",
}

_LEAST_BYTES_ALONE, _LEAST_BYTES = 200, 100
_EDGES = (0.0, 0.2, 0.5, 0.7, 0.9, 1.0)


@dataclass(frozen=True)
class Odds:
    prior: float
    threshold: float

    @classmethod
    def of(cls, prior: float | None, threshold: float | None) -> "Odds":
        odds = cls(
            PRIOR_SINGLED_OUT if prior is None else prior,
            THRESHOLD if threshold is None else threshold,
        )
        for name, value in vars(odds).items():
            if not 0 < value <= 1:
                raise InputError(
                    f"The {name} {value} is no probability; give one above 0, up to 1."
                )
        return odds


@dataclass(frozen=True)
class Posterior:
    """One question's likelihood ratios, with a prior applied."""

    ratios: LogRatios
    """By author."""
    ranking: Indices
    """The candidates, likeliest first."""
    probabilities: Reals
    """By author."""
    nobody: float
    prior: float

    @classmethod
    def of(
        cls, ratios: LogRatios, candidates: Mask, prior: float, linked: Reals | None = None
    ) -> "Posterior":
        """`linked` has the pairs' probabilities, where all accounts were compared at once."""
        numbers, probabilities = np.flatnonzero(candidates), np.zeros(len(candidates))
        own = priors.ratios_of(ratios.total[numbers])
        probabilities[numbers], nobody = priors.among_candidates(own, prior)
        probabilities = probabilities if linked is None else linked
        order = np.lexsort((-np.nan_to_num(ratios.total[numbers]), -probabilities[numbers]))
        return cls(ratios, numbers[order], probabilities, nobody, prior)

    @property
    def compared(self) -> bool:
        """Whether any candidate has a likelihood ratio."""
        return not np.isnan(self.ratios.total[self.ranking]).all()

    @property
    def mean_ratio(self) -> float:
        return float(priors.ratios_of(self.ratios.total[self.ranking]).mean())


def attribution(
    comparer: Comparer,
    question: Question,
    posterior: Posterior,
    threshold: float,
    *,
    seen: bool = False,
) -> Attribution:
    samples, ratios = question.samples, posterior.ratios
    caveat = caveat_of(comparer, samples, seen=seen)
    caveat = caveat or (None if posterior.compared else TOO_FEW_AUTHORS)
    text = [sample.only(comparer.text_channels) for sample in samples]
    ranked = posterior.compared and not is_trivial(text)
    ranking = posterior.ranking[:SHOWN_CANDIDATES].tolist() if ranked else []
    candidates = [
        Candidate(comparer.model.authors[n], None)
        if caveat
        else Candidate(
            comparer.model.authors[n],
            rounded(posterior.probabilities[n]),
            *stated_ratios(ratios[n]),
        )
        for n in ranking
    ]
    verdict: Verdict = "unsure"
    validation = strangers = rate = None
    if not caveat:
        best, validation = candidates[0], validation_for(comparer, question, ranking[0])
        if (best.probability or 0) >= threshold and (best.likelihood_ratio or 0) > 1:
            verdict = "match"
        elif is_unknown(posterior.nobody, posterior.mean_ratio):
            verdict = "unknown"
        if validation and best.likelihood_ratio:
            strangers = rounded(validation.strangers_as_high(best.likelihood_ratio))
        if validation:
            rate = _error_rate(validation, verdict, best.probability or 0, posterior.prior)
    return Attribution(
        verdict=verdict,
        judged=not caveat,
        candidates=candidates,
        none_of_them=None if caveat else rounded(posterior.nobody),
        strangers_as_high=strangers,
        error_rate=rate,
        caveat=caveat,
        coefficients=None if caveat else coefficients_of(validation),
        evidence=amount_of(samples),
        channels=_opinions(comparer, posterior) if ranking else {},
    )


def _error_rate(
    trials: Validation, verdict: Verdict, probability: float, prior: float
) -> ErrorRate | None:
    """Among the held-out `unknown` verdicts, or else the answers of about the same probability."""
    stated, weights = trials.stated(prior)
    if verdict == "unknown":
        nobody = (1 - prior) / (prior * trials.mean + 1 - prior)
        return error_rate(trials, weights, is_unknown(nobody, trials.mean), ~trials.stranger)
    return error_rate(trials, weights, band_of(stated) == band_of(probability), ~trials.right)


def is_unknown(nobody: float | Reals, mean_ratio: float | Reals) -> Mask:
    return np.asarray(np.logical_and(nobody >= _UNKNOWN_FROM, mean_ratio <= _AGAINST))


def band_of(probabilities: float | Reals) -> Indices:
    """The place in a calibration curve."""
    return np.asarray(np.digitize(probabilities, _EDGES[1:-1]))


def caveat_of(comparer: Comparer, samples: Sequence[Sample], *, seen: bool = False) -> str | None:
    """Why these samples get no probability, whoever the candidates are."""
    usable = [sample.only(comparer.text_channels) for sample in samples]
    if not any(sample.snippets for sample in usable):
        return NO_EVIDENCE
    if seen:
        return SEEN
    if is_trivial(usable):
        return TOO_LITTLE
    return None if any(map(comparer.model.knows, usable)) else OTHER_LANGUAGE


def caveat_notes(caveats: Iterable[str | None]) -> list[str]:
    found = set(caveats)
    return [note for caveat, note in _NOTES.items() if caveat in found]


def validation_for(comparer: Comparer, question: Question, author: int) -> Validation | None:
    """The held-out trials of pairs like this one. None where the default coefficients serve."""
    classifier = comparer.model.classifier
    away = bool(classifier.is_away(question.source)[author])
    return classifier.calibrator(comparer.text_channels, away=away).validation


def coefficients_of(validation: Validation | None) -> Coefficients:
    return "corpus" if validation else "default"


def stated_ratios(pair: LogRatios) -> tuple[float | None, float | None, float | None]:
    """A pair's likelihood ratio, and its factors from style and from activity, to three digits."""
    style, activity = pair.values[:2].tolist()
    if isnan(style):
        return None, None, None
    ratios = priors.ratios_of(np.array([style + activity, style, activity]))
    whole, of_style, of_activity = (float(f"{each:.3g}") for each in ratios.tolist())
    return whole, of_style, of_activity if activity else None


def amount_of(samples: Sequence[Sample]) -> Amount:
    messages = sum(bool(sample.channel(MESSAGE)) for sample in samples)
    return Amount(len(samples), sum(sample.code_lines for sample in samples), messages)


def validated_calibration(validation: Validation, prior: float) -> Calibration:
    stated, weights = validation.stated(prior)
    return calibration_of(stated, validation.right, weights, validation.people)


def calibration_of(stated: Reals, right: Mask, weights: Reals, people: int) -> Calibration:
    """The curve of stated probabilities against outcomes, and the mean distance between them."""
    bins = band_of(stated)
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


def _opinions(comparer: Comparer, posterior: Posterior) -> dict[str, Opinion]:
    ratios, ranking = posterior.ratios, posterior.ranking
    scores: dict[str, Floats] = dict(zip(comparer.text_channels, ratios.z_scores, strict=True))
    opinions = {}
    for channel, values in (scores | {ACTIVITY: ratios.activity}).items():
        if (own := np.nan_to_num(values[ranking])).any():
            favourite = comparer.model.authors[ranking[own.argmax()]]
            opinions[channel] = Opinion(favourite, 1 + int((own > own[0]).sum()))
    return opinions


def is_trivial(samples: Sequence[Sample]) -> bool:
    size = 0
    for snippet in (each for sample in samples for each in sample.snippets):
        if (size := size + len(squeeze(snippet.text))) >= _LEAST_BYTES_ALONE:
            return False
    return len(samples) == 1 or size < _LEAST_BYTES


def rounded(share: float) -> float:
    """To four places, and never to certainty."""
    return min(max(round(float(share), 4), 0.0001 * (share > 0)), 0.9999)
