"""What `verify`, `link` and the report's links share: accounts, made ready for the pair scorer."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.results import Calibration
from gitblame_attrib.attribution.training import one_thread_for_sums
from gitblame_attrib.attribution.verdicts import calibration_of
from gitblame_attrib.features.blocks import WEIGHTS
from gitblame_attrib.model.likeness import Likeness
from gitblame_attrib.model.pair_odds import MIN_PEOPLE, PairOdds, probabilities
from gitblame_attrib.model.pairs import PairScorer
from gitblame_attrib.model.space import Space
from gitblame_attrib.snippet import Sample
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

SAMPLES_PER_ACCOUNT = 24
TOO_FEW_TO_PAIR = (
    f"Probabilities need {MIN_PEOPLE} authors whose work can be cut into two parts of like size"
    " (files, or commits two weeks apart), so likeness is only scored."
)

Work = Sequence[Sample]
"""One account's samples, oldest first."""


@dataclass(frozen=True)
class Features:
    accounts: Sequence[Work]
    channels: Sequence[Vectors]
    """A row for each sample of each account in turn."""

    @classmethod
    def of(
        cls, accounts: Sequence[Work], channels: Sequence[str], extraction: Extraction
    ) -> "Features":
        return cls(
            accounts, extraction.vectors([each for own in accounts for each in own], channels)
        )

    def without(self, account: int) -> "Features":
        owners = np.repeat(np.arange(len(self.accounts)), [len(own) for own in self.accounts])
        return Features(
            [own for number, own in enumerate(self.accounts) if number != account],
            [vectors.take(np.flatnonzero(owners != account)) for vectors in self.channels],
        )

    def scorer(self, workers: Workers) -> PairScorer:
        counts = np.array([len(own) for own in self.accounts])
        with one_thread_for_sums():
            channels = [
                Likeness(Space.of(each, WEIGHTS), counts, workers) for each in self.channels
            ]
        sizes = np.sum([vectors.sizes for vectors in self.channels], axis=0) + 1
        amounts = np.minimum(sizes / np.median(sizes), 1)
        times = [np.array([sample.time for sample in own], float) for own in self.accounts]
        return PairScorer(channels, np.split(amounts, np.cumsum(counts)[:-1]), times)


def by_account(samples: Iterable[Sample]) -> dict[str, list[Sample]]:
    accounts = defaultdict(list)
    for sample in sorted(samples, key=lambda sample: (sample.author, sample.time or 0)):
        accounts[sample.author].append(sample)
    return dict(accounts)


def background_of(accounts: Iterable[Work], each: int, budget: int) -> list[Work]:
    """The newest samples, `each` at most, of those who have the most, within a budget for all."""
    ordered = [own[-each:] for own in sorted(accounts, key=len, reverse=True)]
    return ordered[: int((np.cumsum([len(own) for own in ordered]) <= budget).sum())]


def pair_calibration(odds: PairOdds, prior: float) -> Calibration:
    """How the cross-fitted probabilities of the rehearsal pairs fared, at this prior for a pair."""
    same = odds.pairs.same
    stated = probabilities(odds.log_ratios(odds.pairs), prior)
    return calibration_of(
        stated, same, odds.weights * np.where(same, prior, 1 - prior), odds.people
    )
