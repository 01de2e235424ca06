"""Have these two files, folders or accounts one author?"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from gitblame_attrib.attribution import pairing, verdicts
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.judging import channels_of, in_form
from gitblame_attrib.attribution.pairing import Features, Work
from gitblame_attrib.attribution.results import Amount, Calibration
from gitblame_attrib.attribution.sides import Sides, read_sides
from gitblame_attrib.attribution.trained import code_passages
from gitblame_attrib.attribution.verdicts import is_trivial as is_trivial
from gitblame_attrib.attribution.verdicts import rounded as rounded
from gitblame_attrib.corpus.binaries.programs import require_one_kind
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source
from gitblame_attrib.corpus.targets import Text
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.blocks import WEIGHTS
from gitblame_attrib.model.kernel import whole_kernel
from gitblame_attrib.model.likeness import familiarity
from gitblame_attrib.model.pair_odds import MIN_PEOPLE, PairOdds, probabilities
from gitblame_attrib.model.pairs import PairScorer
from gitblame_attrib.model.space import Space
from gitblame_attrib.snippet import CODE, MESSAGE
from gitblame_attrib.workers import Workers

COPIED = "one is largely a copy of the other"
UNLIKE_BACKGROUND = "unlike the background"
NO_BACKGROUND = "no background"
_NOTES = {
    verdicts.NOT_REHEARSED: pairing.TOO_FEW_TO_PAIR,
    UNLIKE_BACKGROUND: "Next to work of another kind, any two authors look alike;"
    " give --background with other people's work in the same language and field.",
    NO_BACKGROUND: "There is nobody to compare with; give --background with a repository or"
    " a folder of author folders that holds other people's work of the same kind.",
}
_BACKGROUND_SAMPLES = 1_700
_COPIED_SHARE = 0.9
_FOREIGN = 0.55
"""An unusual author keeps over this share of the usual nearness; another field does not."""
_ALIKE = 3.0
"""A background author who is this much like both sides may be their author."""


@dataclass(frozen=True, kw_only=True)
class Verification:
    targets: tuple[str, str]
    evidence: tuple[Amount, Amount]
    channels: list[str]
    prior: float
    threshold: float
    verdict: Literal["same", "different", "unsure"] = "unsure"
    probability: float | None = None
    score: float | None = None
    strangers_as_high: float | None = None
    caveat: str | None = None
    background: list[str]
    calibration: Calibration | None = None
    notes: list[str]


def verify(
    first: str | Path | Text,
    second: str | Path | Text,
    *,
    background: Sequence[Source] = (),
    repo: str | Path = ".",
    prior: float | None = None,
    threshold: float | None = None,
    options: Options | None = None,
) -> Verification:
    """Compare two targets or accounts. The background is `repo` unless another is given."""
    options, odds = options or Options(), verdicts.Odds.of(prior, threshold)
    background = [background] if isinstance(background, str | Path) else background
    with ExitStack() as stack:
        sides = read_sides(first, second, background, Path(repo), options, stack)
    one, other = sides.targets
    channels = channels_of(other.samples, channels_of(one.samples, options.channels))
    if not channels:
        raise InputError(
            f"{one.name} and {other.name} have no channel in common; compare code with code,"
            " and check --channels."
        )
    require_one_kind([*one.samples, *other.samples, *sides.others])
    pair, others = _in_one_form(sides, channels)
    result = Verification(
        targets=(one.name, other.name),
        evidence=(_amount(pair[0]), _amount(pair[1])),
        channels=list(channels),
        **vars(odds),
        caveat=None if others else NO_BACKGROUND,
        background=sides.background,
        notes=[*sides.notes, *(note for target in sides.targets for note in target.notes)],
    )
    if others:
        features = Features.of([*pair, *others], channels, Extraction(sides.names, options))
        result = _judged(result, features, options.workers)
    return replace(
        result, notes=result.notes + [n for c, n in _NOTES.items() if c == result.caveat]
    )


def _in_one_form(sides: Sides, channels: Sequence[str]) -> tuple[list[Work], list[Work]]:
    """The two sides in the form of the background's samples, and the background's accounts."""
    usable = (sample.only(channels) for sample in sides.others)
    accounts = pairing.by_account(sample for sample in usable if sample.snippets)
    languages = _languages(list(accounts.values()))
    language = max(languages, key=languages.__getitem__, default="other")
    pair: list[Work] = []
    for target in sides.targets:
        own = (in_form(each, language, whole_files=sides.whole_files) for each in target.samples)
        kept = [sample for each in own if (sample := each.only(channels)).snippets]
        pair.append(kept[-_rehearsable(accounts.values()) :])
    each = max(8, sum(map(len, pair)) * 3 // 2)
    return pair, pairing.background_of(accounts.values(), each, _BACKGROUND_SAMPLES)


def _rehearsable(background: Iterable[Work]) -> int:
    """The most commits on a side for which enough other authors have two sides and a gap."""
    sizes = sorted(len(own) for own in background if own[0].time is not None)
    most = sizes[-MIN_PEOPLE] // 3 if len(sizes) >= MIN_PEOPLE else 0
    return min(most or pairing.SAMPLES_PER_ACCOUNT, pairing.SAMPLES_PER_ACCOUNT)


def _judged(result: Verification, features: Features, workers: Workers) -> Verification:
    pair, others = features.accounts[:2], features.accounts[2:]
    scorer = _without_their_author(features, workers)
    asked, everybody = scorer.among([0, 1]), len(scorer.times)
    rehearsed = scorer.rehearse(range(2, everybody), [(len(pair[0]), len(pair[1]))])
    odds = PairOdds.of(rehearsed, verdicts.PRIOR_SCREENING / everybody)
    result = replace(result, score=round(float(asked.total[0]), 2) if len(others) > 3 else None)
    if _is_copy(pair):
        return replace(result, caveat=COPIED)
    if not odds:
        return replace(result, caveat=verdicts.NOT_REHEARSED)
    ratio, strangers = odds.log_ratios(asked), rehearsed[~rehearsed.same]
    trivial = any(map(is_trivial, pair))
    if not trivial and _is_foreign(features, workers):
        return replace(result, caveat=UNLIKE_BACKGROUND)
    if trivial or np.isnan(ratio[0]):
        return replace(result, caveat=verdicts.TOO_LITTLE)
    stated = float(probabilities(ratio, result.prior)[0])
    sure = max(stated, 1 - stated) >= result.threshold
    return replace(
        result,
        verdict="unsure" if not sure else "same" if stated > 0.5 else "different",
        probability=max(rounded(stated) or 0, 0.0001),
        strangers_as_high=rounded(float((strangers.total >= asked.total[0]).mean())),
        calibration=pairing.pair_calibration(odds, result.prior),
    )


def _without_their_author(features: Features, workers: Workers) -> PairScorer:
    """Their author's other work would explain away the very style that the two sides share."""
    scorer = features.scorer(workers)
    pairs, count = scorer.among(range(len(features.accounts))), len(features.accounts)
    to_others = pairs[(pairs.accounts[:, 0] < 2) & (pairs.accounts[:, 1] >= 2)]
    to_both = to_others.total.reshape(2, count - 2).min(axis=0)
    if to_both.max() < _ALIKE:
        return scorer
    return features.without(2 + int(to_both.argmax())).scorer(workers)


def _is_copy(pair: Sequence[Work]) -> bool:
    fewer, more = sorted(map(code_passages, pair), key=len)
    return bool(len(fewer) and np.isin(fewer, more).mean() >= _COPIED_SHARE)


def _is_foreign(features: Features, workers: Workers) -> bool:
    """Whether both sides are much further from the background than its own samples are."""
    if not _languages(features.accounts[:2]).keys() <= _languages(features.accounts[2:]).keys():
        return True
    if any(part.commit for own in features.accounts[:2] for part in own[0].snippets):
        return False  # commits are of their own project
    counts = [len(own) for own in features.accounts]
    owners = np.repeat([0, *range(len(counts) - 1)], counts)
    known = familiarity(whole_kernel(Space.of(features.channels[0], WEIGHTS), workers), owners)
    sides = np.split(known[owners == 0], counts[:1])
    low, usual = np.quantile(known[owners > 0], [0.05, 0.5])
    return bool(max(map(np.mean, sides)) < min(low, _FOREIGN * usual))


def _languages(accounts: Sequence[Work]) -> Counter[str]:
    return Counter(part.language for own in accounts for each in own for part in each.channel(CODE))


def _amount(samples: Work) -> Amount:
    messages = sum(bool(sample.channel(MESSAGE)) for sample in samples)
    return Amount(len(samples), sum(sample.code_lines for sample in samples), messages)
