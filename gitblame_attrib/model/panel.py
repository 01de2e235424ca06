"""The whole classifier: experts for each channel, and a judge for each kind of question."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from gitblame_attrib.model.ballot import Ballot, Scores
from gitblame_attrib.model.calibration import OTHER, with_prior
from gitblame_attrib.model.judge import Judge, Ruling
from gitblame_attrib.model.rehearsal import Known, candidate_evidence, rehearse
from gitblame_attrib.model.ridge import Experts, Learned
from gitblame_attrib.model.space import Floats, Indices
from gitblame_attrib.storage.archive import pack, unpack
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Codec, Workers


class Setting(NamedTuple):
    """A kind of question. Confidence is never carried from one to another."""

    channels: tuple[int, ...]
    away: bool
    """Whether the candidates are known only from other sources than the account's."""


@dataclass(frozen=True)
class Question:
    scores: Scores
    source: int | None
    """The source that the account is from; None for one that the panel has not seen."""
    author: int | None = None
    """The known author whose own account this is, who is then no candidate for it."""


@dataclass(frozen=True)
class Hearing:
    """A question before one judge, with that judge's candidates."""

    ballot: Ballot
    judge: Judge | None
    ruling: Ruling | None = None


@dataclass(frozen=True)
class Ranked:
    author: int
    probability: float | None
    votes: Floats
    """Each sample's vote: the forest's log-odds, or ridge's score where there is no forest."""
    strangers_as_high: float | None
    away: bool


@dataclass(frozen=True)
class Answer:
    ranking: list[Ranked] = field(default_factory=list)
    nobody: float | None = None
    """The probability that the author is none of the candidates, where all could be judged."""


@dataclass(frozen=True)
class Panel:
    experts: tuple[Experts, ...]
    counts: Indices
    """The known samples, by source and author."""
    judges: Mapping[Setting, Judge]

    def score(self, channels: Sequence[Vectors], workers: Workers) -> Scores:
        with threadpool_limits(1):  # as in training, or the last digits depend on the machine
            values = [e.score(v, workers) for e, v in zip(self.experts, channels, strict=True)]
        sizes = np.stack([vectors.sizes for vectors in channels], axis=1, dtype=np.float32)
        return Scores(np.stack(values, axis=1), sizes)

    def answer(
        self,
        questions: Sequence[Question],
        channels: tuple[int, ...],
        prior: float,
        workers: Workers,
    ) -> list[Answer]:
        home, away = (
            self._hear(questions, Setting(channels, away), workers) for away in (False, True)
        )
        return [
            _combine(
                {
                    side: each[number]
                    for side, each in ((False, home), (True, away))
                    if number in each
                },
                prior,
            )
            for number in range(len(questions))
        ]

    def _hear(
        self, questions: Sequence[Question], setting: Setting, workers: Workers
    ) -> dict[int, Hearing]:
        ballots = {}
        for number, question in enumerate(questions):
            evidence = candidate_evidence(self.counts, question.source, away=setting.away)
            if question.author is not None:
                evidence[question.author] = 0
            if evidence.any() and len(scores := question.scores.channels(setting.channels)):
                ballots[number] = Ballot.of(scores, evidence)
        judge = self.judges.get(setting)
        if not judge or not ballots:
            return {number: Hearing(ballot, None) for number, ballot in ballots.items()}
        authors = [questions[number].author for number in ballots]
        rulings = judge.rule(list(ballots.values()), authors, workers)
        return {
            number: Hearing(ballot, judge, ruling)
            for (number, ballot), ruling in zip(ballots.items(), rulings, strict=True)
        }


def train_judges(
    known: Known,
    learned: Sequence[Learned],
    channel_sets: Iterable[tuple[int, ...]],
    workers: Workers,
) -> dict[Setting, Judge]:
    """The judges for which the settled samples, which `known` lists, give enough rehearsal."""

    def judge_for(setting: Setting) -> Judge | None:
        width, keys = len(setting.channels), [each.key for each in learned]
        places = known.source_count, known.sources.tobytes(), known.times.tobytes()
        codec: Codec[None, Judge | None] = Codec(
            lambda _: ("judge", setting, *keys, *places),
            lambda judge: pack(judge.arrays("")) if judge else b"",
            lambda value: Judge.load(unpack(value), "", width, known.authors) if value else None,
        )
        acts = rehearse(known, [each.settled for each in learned], away=setting.away)
        return workers.remember(lambda: Judge.train(acts, setting.channels, workers), codec)

    settings = [Setting(channels, away) for channels in channel_sets for away in (False, True)]
    steps = workers.counting(settings, len(settings), "Rehearsing")
    return {setting: judge for setting in steps if (judge := judge_for(setting))}


def _combine(hearings: Mapping[bool, Hearing], prior: float) -> Answer:
    """One ranking of the candidates at home and away, who share the prior by their number."""
    sizes = {away: len(h.ballot.candidates) + h.ballot.others for away, h in hearings.items()}
    rulings = {away: hearing.ruling for away, hearing in hearings.items() if hearing.ruling}
    log_odds = [
        ruling.log_odds[: OTHER + 1] + np.log(sizes[away] / sum(sizes.values()))
        for away, ruling in rulings.items()
    ]
    stated = with_prior(np.concatenate([*log_odds, [0.0]]), prior) if rulings else np.zeros(1)
    probabilities = dict(zip(rulings, stated[:-1].reshape(-1, OTHER + 1), strict=True))
    all_judged = bool(rulings) and len(rulings) == len(hearings)
    ranking = []
    for away, hearing in hearings.items():
        ballot, judge, ruling = hearing.ballot, hearing.judge, hearing.ruling
        strangers = judge.record.strangers_as_high(ruling.log_odds) if judge and ruling else None
        for place, author in enumerate(ballot.candidates):
            probability = float(probabilities[away][place]) if ruling else None
            votes = (ruling.votes if ruling else ballot.joint)[:, place]
            merit = probabilities[away][place] if all_judged else ballot.joint[:, place].mean()
            ranking.append((merit, Ranked(int(author), probability, votes, strangers, away)))
    ranking.sort(key=lambda entry: -entry[0])
    return Answer([ranked for _, ranked in ranking], float(stated[-1]) if all_judged else None)
