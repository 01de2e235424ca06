"""Have these two files, folders or accounts one author?"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from gitblame_attrib.attribution import error_rates, verdicts
from gitblame_attrib.attribution.explanations.reasons import Explanation
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.known_work import COPY_SHARE, code_passages
from gitblame_attrib.attribution.questions import Comparer, Question
from gitblame_attrib.attribution.results import Amount, Calibration, Coefficients, ErrorRate, frame
from gitblame_attrib.attribution.sides import Side, Sides, read_sides
from gitblame_attrib.attribution.training import fit
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source
from gitblame_attrib.corpus.targets import Text
from gitblame_attrib.features.languages import family_of
from gitblame_attrib.model import priors
from gitblame_attrib.model.classifier import LogRatios
from gitblame_attrib.model.ridge.kernel import nearness
from gitblame_attrib.snippet import CODE, Sample

if TYPE_CHECKING:
    import pandas as pd

COPIED = "one is largely a copy of the other"
UNLIKE_BACKGROUND = "unlike the background"
NO_BACKGROUND = "no background"
_NOTES = {
    UNLIKE_BACKGROUND: "Next to work of another kind, any two authors look alike;"
    " give --known with other people's work in the same language and field.",
    NO_BACKGROUND: "There is nobody to compare with; give --known with a repository or"
    " a folder of author folders that holds other people's work of the same kind.",
}
_SUSPECTS = 9
"""By default the prior odds are this to the number of authors, and even at most. A pair may have
been picked as the best of them all, so `same` then takes a likelihood ratio as high as their
number, which a stranger's best look-alike seldom has."""
_FOREIGN = 0.55
"""An unusual author keeps over this share of the usual nearness; another field does not."""
_PROBED_SAMPLES = 200


@dataclass(frozen=True, kw_only=True)
class Verification:
    targets: tuple[str, str]
    evidence: tuple[Amount, Amount]
    channels: list[str]
    prior: float
    threshold: float
    verdict: Literal["same", "different", "unsure"] = "unsure"
    probability: float | None = None
    likelihood_ratio: float | None = None
    style_ratio: float | None = None
    activity_ratio: float | None = None
    score: float | None = None
    rank: int | None = None
    """The place of one side among the other's candidates."""
    candidates: int | None = None
    strangers_as_high: float | None = None
    error_rate: ErrorRate | None = None
    """Of the verdict `same`."""
    caveat: str | None = None
    coefficients: Coefficients | None = None
    background: list[str]
    calibration: Calibration | None = None
    explanation: Explanation | None = None
    notes: list[str]

    def to_frame(self) -> pd.DataFrame:
        """One row, for the pair."""
        own = ("verdict", "probability", "likelihood_ratio", "rank", "candidates", "caveat")
        sides = dict(zip(("first", "second"), self.targets, strict=True))
        return frame([sides | {name: getattr(self, name) for name in own}])


def verify(
    first: str | Path | Text,
    second: str | Path | Text,
    *,
    background: Sequence[Source] = (),
    known: Sequence[Source] = (),
    repo: str | Path = ".",
    prior: float | None = None,
    threshold: float | None = None,
    explain: bool = False,
    options: Options | None = None,
) -> Verification:
    """Compare two targets or accounts. The background is `repo` unless another is given.

    `known` adds to the background. For two files or folders it takes the place of `repo`.
    """
    options, odds = options or Options(), verdicts.Odds.of(prior, threshold)
    background = [background] if isinstance(background, str | Path) else background
    with ExitStack() as stack:
        sides = read_sides(first, second, background, known, Path(repo), options, stack)
    one, other = sides.pair
    result = Verification(
        targets=(one.name, other.name),
        evidence=(verdicts.amount_of(one.samples), verdicts.amount_of(other.samples)),
        channels=list(sides.channels),
        **vars(odds),
        background=[source.name for source in sides.corpus.sources],
        notes=sides.notes,
    )
    if not sides.others:
        result = replace(result, caveat=NO_BACKGROUND)
    elif _is_copy(one.samples, other.samples):
        result = replace(result, caveat=COPIED)
    else:
        result = _compared(result, sides, replace(options, channels=sides.channels), prior, explain)
    notes = [note for caveat, note in _NOTES.items() if caveat == result.caveat]
    return replace(result, notes=result.notes + notes + verdicts.caveat_notes([result.caveat]))


def _compared(
    result: Verification, sides: Sides, options: Options, prior: float | None, explain: bool
) -> Verification:
    questioned, known = sorted(sides.pair, key=lambda s: (s.key is not None, len(s.samples), s.key))
    assert known.key
    extraction = Extraction(sides.corpus.names, options, keep=True)
    comparer, question, rows = _ask(sides, questioned, known, extraction, options)
    if author := _author_of_both(comparer, sides, rows):
        # Their author's other work would explain away the very style that the two sides share.
        samples = [sample for sample in sides.corpus.samples if sample.author != author]
        sides = replace(sides, corpus=replace(sides.corpus, samples=samples))
        comparer, question, rows = _ask(sides, questioned, known, extraction, options)
    ratios, other = rows[0], comparer.numbers[known.key]
    pair, compared = ratios[other], ratios.total[~np.isnan(ratios.total)]
    if any(verdicts.is_trivial(side.samples) for side in sides.pair):
        return replace(result, caveat=verdicts.TOO_LITTLE)
    if np.isnan(pair.total):
        return replace(result, caveat=verdicts.TOO_FEW_AUTHORS)
    result = replace(result, score=round(float(pair.score), 2))
    if _is_foreign(comparer, sides):
        return replace(result, caveat=UNLIKE_BACKGROUND)

    prior = prior or round(_SUSPECTS / (_SUSPECTS + max(len(compared), _SUSPECTS)), 4)
    ratio, (whole, style, activity) = (
        float(priors.ratios_of(pair.total)),
        verdicts.stated_ratios(pair),
    )
    probability = priors.of_one_pair(ratio, prior)
    # `different` needs evidence against: it must hold at even odds too.
    apart = 1 - max(probability, priors.of_one_pair(ratio, 0.5)) >= result.threshold
    same = probability >= result.threshold and ratio > 1
    validation = verdicts.validation_for(comparer, question, other)
    if validation and same:
        rate = error_rates.of_verified_pairs(validation, prior, result.threshold)
        result = replace(result, error_rate=rate)
    if explain:
        from gitblame_attrib.attribution.explanations.explanation import explain_question  # slow

        why = replace(explain_question(comparer, question, other), author=known.name)
        result = replace(result, explanation=why)
    return replace(
        result,
        prior=prior,
        verdict="same" if same else "different" if apart else "unsure",
        probability=verdicts.rounded(probability),
        likelihood_ratio=whole,
        style_ratio=style,
        activity_ratio=activity,
        rank=1 + int((compared > pair.total).sum()),
        candidates=len(compared),
        strangers_as_high=verdicts.rounded(validation.strangers_as_high(ratio))
        if validation
        else None,
        coefficients=verdicts.coefficients_of(validation),
        calibration=verdicts.validated_calibration(validation, 0.5) if validation else None,
    )


def _ask(
    sides: Sides, questioned: Side, known: Side, extraction: Extraction, options: Options
) -> tuple[Comparer, Question, LogRatios]:
    """A row for the questioned side, and one for the known."""
    keys = [side.key for side in sides.pair if side.key]
    fitted = fit(sides.corpus, options, asked=keys, extraction=extraction)
    comparer = Comparer(fitted.model, extraction, options.channels, fitted)
    questions = [
        comparer.learned(side.key) if side.key else Question(side.samples, side.source)
        for side in (questioned, known)
    ]
    return comparer, questions[0], comparer.compare(questions)


def _author_of_both(comparer: Comparer, sides: Sides, rows: LogRatios) -> str | None:
    """The background's author who matches both sides, where neither is an account."""
    if any(side.is_account for side in sides.pair) or len(sides.others) < 3:
        return None
    both = np.nan_to_num(rows.total).min(axis=0)
    return comparer.model.authors[both.argmax()] if both.max() > np.log(len(both)) else None


def _is_copy(*pair: Sequence[Sample]) -> bool:
    fewer, more = sorted(map(code_passages, pair), key=len)
    return bool(len(fewer) and np.isin(fewer, more).mean() >= COPY_SHARE)


def _is_foreign(comparer: Comparer, sides: Sides) -> bool:
    """Whether both sides are much further from the background than its own samples are."""
    assert comparer.fitted
    questioned = (side.samples for side in sides.pair if not side.key)
    if not all(any(map(comparer.model.knows, samples)) for samples in questioned):
        return True
    if any(part.commit for side in sides.pair for part in side.samples[0].snippets):
        return False  # commits are of their own project
    keys = {side.key for side in sides.pair}
    families = [
        {family_of(part.language) for sample in samples for part in sample.channel(CODE)}
        for samples in (
            [each for side in sides.pair for each in side.samples],
            [each for each in sides.corpus.samples if each.author not in keys],
        )
    ]
    if not families[0] <= families[1]:
        return True
    classifier, columns = comparer.model.classifier, comparer.fitted.columns
    (number, one), (_, other) = (classifier.locate(columns[str(key)]) for key in keys)
    ridge, fit = classifier.cohorts[number].ridges[0], comparer.fitted.classifier.cohorts[number]
    owners = np.where(ridge.labels == other, one, ridge.labels)
    background = np.flatnonzero(owners != one)
    if not len(probed := background[:: len(background) // _PROBED_SAMPLES + 1]):
        return False
    usual, *near = (
        nearness(ridge.index, rows, fit.vectors(rows)[0].keys, owners)
        for rows in (probed, fit.rows[one], fit.rows[other])
    )
    low, median = np.quantile(usual, [0.05, 0.5])
    return bool(max(map(np.mean, near)) < min(low, _FOREIGN * median))
