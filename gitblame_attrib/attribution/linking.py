"""Which accounts look like one person? No author is known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gitblame_attrib.attribution import pairing, verdicts
from gitblame_attrib.attribution.accounts import Inquiry
from gitblame_attrib.attribution.candidates import cap_within
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.pairing import Features, Work
from gitblame_attrib.attribution.results import Link
from gitblame_attrib.attribution.verdicts import is_trivial as is_trivial
from gitblame_attrib.attribution.verdicts import rounded as rounded
from gitblame_attrib.corpus.gathering import read_corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source
from gitblame_attrib.errors import InputError
from gitblame_attrib.model import grouping
from gitblame_attrib.model.calibration import Reals
from gitblame_attrib.model.pair_odds import PairOdds, probabilities
from gitblame_attrib.model.pairs import Pairs

MAX_ACCOUNTS = 2_500
LISTED_FROM = 0.25
_FIRST_GUESS, _ROUNDS = 0.5, 6
"""The prior is estimated from the ratios, which depend on the prior; so both take turns."""
_ENOUGH_TO_ESTIMATE = 50
"""Among fewer accounts, an estimate of the prior would feed on a few chance likenesses."""
_MAX_SAMPLES = 8_000
_UNJUDGED_LISTED = 10
_REHEARSED_SIZES = ((1, 1), (1, 8), (2, 2), (4, 4), (4, 16), (8, 16))
_REPORT_BACKGROUND = 500


@dataclass(frozen=True)
class Group:
    accounts: list[str]
    probability: float
    """The mean of its pairs'."""


@dataclass(frozen=True)
class Pair:
    accounts: tuple[str, str]
    probability: float | None
    score: float


@dataclass(frozen=True, kw_only=True)
class Linking:
    prior: float
    threshold: float
    accounts: int
    groups: list[Group]
    pairs: list[Pair]
    not_compared: list[str]
    caveat: str | None
    notes: list[str]


def link(
    *sources: Source,
    prior: float | None = None,
    threshold: float | None = None,
    options: Options | None = None,
) -> Linking:
    """Group the accounts of the sources. The prior is estimated from them unless it is given."""
    options, odds = (
        options or Options(),
        verdicts.Odds.of(prior, threshold, verdicts.PRIOR_SCREENING),
    )
    corpus = read_corpus(sources or ["."], options)
    accounts = _comparable(pairing.by_account(corpus.samples))
    if len(accounts) < 2:
        raise InputError(
            f"{corpus.source_names} has fewer than two accounts with enough text; add a source."
        )
    keys, workers, everybody = list(accounts), options.workers, np.arange(len(accounts))
    channels = [c for c in options.channels if any(s.channel(c) for s in corpus.samples)]
    extraction = Extraction(corpus.names, options)
    scorer = Features.of(list(accounts.values()), channels, extraction).scorer(workers)
    pairs = scorer.among(everybody)
    # The real pairs stand for strangers too: they show how alike thin accounts get by chance.
    rehearsed = Pairs.join([scorer.rehearse(everybody, _REHEARSED_SIZES), pairs])
    used, stated = _judge(
        pairs,
        rehearsed,
        len(keys),
        odds.prior,
        estimate=prior is None and len(keys) >= _ENOUGH_TO_ESTIMATE,
    )
    notes = corpus.notes + [pairing.TOO_FEW_TO_PAIR] * (stated is None)
    if len(accounts) == MAX_ACCOUNTS:
        notes.append(f"Only the {MAX_ACCOUNTS:,} accounts with the most work are compared.")
    return Linking(
        prior=round(used, 4),
        threshold=odds.threshold,
        accounts=len(keys),
        groups=[] if stated is None else _groups(keys, stated, odds.threshold),
        pairs=_listed(keys, pairs, stated, min(LISTED_FROM, odds.threshold)),
        not_compared=sorted(corpus.identities.keys() - accounts.keys()),
        caveat=verdicts.NOT_REHEARSED if stated is None else None,
        notes=notes,
    )


def links_among_selected(inquiry: Inquiry) -> list[Link]:
    """The pairs of a report's selected accounts that reach its threshold, likeliest first."""
    corpus, workers = inquiry.corpus, inquiry.options.workers
    accounts = pairing.by_account(corpus.samples)
    asked = _comparable({k: own for k, own in accounts.items() if corpus.identities[k].selected})
    if len(asked) < 2:
        return []
    size = min(int(np.median([len(own) for own in asked.values()])), 8)
    others = (own for key, own in accounts.items() if not corpus.identities[key].selected)
    everybody = [*asked.values(), *pairing.background_of(others, 3 * size, _REPORT_BACKGROUND)]
    scorer = Features.of(everybody, inquiry.options.channels, inquiry.extraction).scorer(workers)
    prior = min(inquiry.odds.prior, verdicts.PRIOR_SINGLED_OUT) / (len(asked) - 1)
    rehearsed = scorer.rehearse(range(len(asked), len(everybody)), [(size, size), (1, size)])
    if not (odds := PairOdds.of(rehearsed, verdicts.PRIOR_SCREENING / len(everybody))):
        return []
    stated = probabilities(odds.log_ratios(scorer.among(range(len(asked)))), prior)
    links = [
        Link(pair, rounded(float(probability)) or 0.0)
        for pair, probability in zip(combinations(asked, 2), stated, strict=True)
        if probability >= inquiry.odds.threshold
    ]
    return sorted(links, key=lambda each: -each.probability)


def _comparable(accounts: Mapping[str, Work]) -> dict[str, Work]:
    """The newest samples of those with enough text, as many as one matrix can hold."""
    enough = [key for key, own in accounts.items() if not is_trivial(own)]
    kept = sorted(sorted(enough, key=lambda key: -len(accounts[key]))[:MAX_ACCOUNTS])
    cap = cap_within(_MAX_SAMPLES, (accounts[key] for key in kept), pairing.SAMPLES_PER_ACCOUNT)
    return {key: accounts[key][-cap:] for key in kept}


def _judge(
    pairs: Pairs, rehearsed: Pairs, accounts: int, prior: float, *, estimate: bool
) -> tuple[float, Reals | None]:
    """The prior, and the probabilities by account and account."""
    from scipy.spatial.distance import squareform

    least, prior = prior, _FIRST_GUESS if estimate else prior
    for _ in range(_ROUNDS if estimate else 1):
        if not (odds := PairOdds.of(rehearsed, prior / (accounts - 1))):
            return least, None
        ratios = squareform(np.nan_to_num(np.exp(odds.log_ratios(pairs))))
        assumed, prior = prior, grouping.estimate_prior(ratios, prior, least) if estimate else prior
        if abs(prior - assumed) < 0.02:
            break
    return prior, grouping.link_probabilities(ratios, prior)


def _groups(keys: Sequence[str], stated: Reals, threshold: float) -> list[Group]:
    groups = [
        Group(
            [keys[member] for member in members],
            rounded(float(np.mean([stated[pair] for pair in combinations(members, 2)]))) or 0.0,
        )
        for members in grouping.groups_of(stated, threshold)
    ]
    return sorted(groups, key=lambda group: (-group.probability, group.accounts))


def _listed(keys: Sequence[str], pairs: Pairs, stated: Reals | None, least: float) -> list[Pair]:
    scores = pairs.total
    if stated is None:
        own, rows = None, np.argsort(-scores, kind="stable")[:_UNJUDGED_LISTED]
    else:
        own = stated[tuple(pairs.accounts.T)]
        rows = np.flatnonzero(own >= least)
        rows = rows[np.argsort(-own[rows], kind="stable")]
    return [
        Pair(
            (keys[pairs.accounts[row, 0]], keys[pairs.accounts[row, 1]]),
            None if own is None else rounded(float(own[row])),
            round(float(scores[row]), 2),
        )
        for row in rows
    ]
