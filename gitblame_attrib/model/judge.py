"""The judge: forests that vote on ballots, their calibration, and their record in rehearsal.

All of it is cross-fitted by person. Each rehearsal account, and each known author's own account,
is judged by a forest and a calibration that saw none of that person's accounts.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model import calibration
from gitblame_attrib.model.ballot import Ballot, pair_features
from gitblame_attrib.model.calibration import NOBODY, OTHER, Outcomes, Reals
from gitblame_attrib.model.forest import Forest
from gitblame_attrib.model.record import Record
from gitblame_attrib.model.rehearsal import Act
from gitblame_attrib.model.space import Floats, Indices
from gitblame_attrib.storage.archive import Archive, require
from gitblame_attrib.workers import Workers

FOLDS = 3
MIN_PEOPLE = 5
"""With fewer authors to rehearse, there is no judge and so no probability."""
_ACCOUNTS_PER_PERSON = 12
"""One person's rehearsal accounts are alike, and together weigh as much as this many."""


@dataclass(frozen=True)
class Ruling:
    votes: Floats
    """The forest's log-odds, by sample and shortlisted candidate."""
    log_odds: Reals
    """Of each outcome against "nobody", at even prior odds."""


@dataclass(frozen=True)
class Judge:
    forests: tuple[Forest, ...]
    coefficients: Reals
    """One row without each fold, and a last one from all."""
    folds: NDArray[np.int64]
    """The fold of each known author."""
    record: Record

    @classmethod
    def train(
        cls, acts: Iterable[Act], channels: Sequence[int], workers: Workers
    ) -> "Judge | None":
        ballots, people, truths, authors = [], [], [], 0
        for act in acts:
            if len(scores := act.scores.channels(channels)):
                ballots.append(ballot := Ballot.of(scores, act.evidence))
                people.append(act.author)
                listed = np.flatnonzero(ballot.candidates == act.author)
                unlisted = OTHER if act.evidence[act.author] else NOBODY
                truths.append(listed[0] if len(listed) else unlisted)
                authors = len(act.evidence)
        person, truth = np.array(people, np.int64), np.array(truths, np.int64)
        found = np.unique(person[truth < OTHER])
        if len(found) < MIN_PEOPLE or not (truth == NOBODY).any():
            return None
        folds = np.arange(authors, dtype=np.int64) % FOLDS
        folds[found] = np.arange(len(found)) % FOLDS
        fold = folds[person]
        forests = tuple(
            workers.map(
                lambda n: _grow(ballots, truth, fold != n, n), range(FOLDS), "Growing trees"
            )
        )
        votes = [each.mean(axis=0) for each in _vote(forests, ballots, fold, workers)]
        sizes = np.array([len(ballot.pairs) for ballot in ballots], np.int64)
        outcomes = Outcomes.of(ballots, votes, int(sizes.max()))
        weights = _weights(person, sizes, truth == NOBODY)
        coefficients = np.array(
            [
                calibration.fit(outcomes[fold != n], truth[fold != n], weights[fold != n])
                for n in range(FOLDS + 1)
            ]
        )
        log_odds = np.choose(fold[:, None], [outcomes.log_odds(row) for row in coefficients])
        return cls(forests, coefficients, folds, Record(log_odds, truth, person, sizes, weights))

    def rule(
        self, ballots: Sequence[Ballot], authors: Sequence[int | None], workers: Workers
    ) -> list[Ruling]:
        """`authors` names the known author whose own account each ballot is, if any."""
        fold = np.array([FOLDS if author is None else self.folds[author] for author in authors])
        votes = _vote(self.forests, ballots, fold, workers)
        means = [each.mean(axis=0) for each in votes]
        outcomes = Outcomes.of(ballots, means, int(self.record.sizes.max()))
        log_odds = np.choose(fold[:, None], [outcomes.log_odds(row) for row in self.coefficients])
        return [Ruling(*ruling) for ruling in zip(votes, log_odds, strict=True)]

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        arrays = {f"{prefix}/coefficients": self.coefficients, f"{prefix}/folds": self.folds}
        for number, forest in enumerate(self.forests):
            arrays |= forest.arrays(f"{prefix}/forest-{number}")
        return arrays | self.record.arrays(f"{prefix}/record")

    @classmethod
    def load(cls, archive: Archive, prefix: str, channels: int, authors: int) -> "Judge":
        width = pair_features(channels)
        forests = tuple(Forest.load(archive, f"{prefix}/forest-{n}", width) for n in range(FOLDS))
        shape = FOLDS + 1, calibration.outcome_features(channels)
        coefficients = archive.array(f"{prefix}/coefficients", np.float64, *shape)
        folds = archive.array(f"{prefix}/folds", np.int64, authors)
        require(folds.min() >= 0 and folds.max() < FOLDS)
        return cls(forests, coefficients, folds, Record.load(archive, f"{prefix}/record"))


def _grow(ballots: Sequence[Ballot], truth: Indices, used: NDArray[np.bool_], seed: int) -> Forest:
    numbers: list[int] = np.flatnonzero(used).tolist()
    matches = [
        np.tile(np.arange(len(ballots[n].candidates)) == truth[n], len(ballots[n].pairs))
        for n in numbers
    ]
    return Forest.grow(_rows([ballots[n] for n in numbers]), np.concatenate(matches), seed)


def _vote(
    forests: Sequence[Forest], ballots: Sequence[Ballot], fold: Indices, workers: Workers
) -> list[Floats]:
    """Each ballot's votes, by its fold's forest; by all forests for the fold FOLDS."""
    rows = _rows(ballots)
    lengths = [ballot.pairs[:, :, 0].size for ballot in ballots]
    row_folds = np.repeat(fold, lengths)

    def vote(number: int) -> Floats:
        own = (row_folds == number) | (row_folds == FOLDS)
        probability = np.clip(forests[number].probability(rows[own]), 0.003, 0.997)
        votes = np.zeros(len(rows), np.float32)
        votes[own] = np.log(probability / (1 - probability))
        return votes

    votes = np.sum(workers.map(vote, range(FOLDS), "Voting"), axis=0)
    votes[row_folds == FOLDS] /= FOLDS
    parts = np.split(votes, np.cumsum(lengths)[:-1])
    return [part.reshape(each.pairs.shape[:2]) for part, each in zip(parts, ballots, strict=True)]


def _rows(ballots: Sequence[Ballot]) -> Floats:
    return np.concatenate([ballot.pairs.reshape(-1, ballot.pairs.shape[2]) for ballot in ballots])


def _weights(person: Indices, sizes: Indices, stranger: NDArray[np.bool_]) -> Reals:
    """Bounded for each person, and at each size of account the same for strangers as for others."""
    weights = np.minimum(1, _ACCOUNTS_PER_PERSON / np.bincount(person)[person])
    size_class = np.log2(sizes).astype(int)
    for members in (size_class == each for each in np.unique(size_class)):
        if (strangers := weights[members & stranger].sum()) and (members & ~stranger).any():
            weights[members & stranger] *= weights[members & ~stranger].sum() / strangers
    return np.asarray(weights, np.float64)
