"""Rehearsal: accounts made from known authors' own samples, so that the right answer is known."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.ballot import Scores
from gitblame_attrib.model.ridge import Training
from gitblame_attrib.model.space import Indices
from gitblame_attrib.model.twins import find_twins

GAP_SECONDS = 14 * 86_400
"""Known work ends this long before an account starts, or a patch series would pass for style."""
ANYWHERE = -1
"""The source of a text that is taken to be at home in all of them."""
_MIN_KEPT = 3
_USUAL_KEPT, _KEPT_SHARE = 6, 0.55
"""An author who is left with much less than they have would be harder to find than in earnest."""
_WINDOWS = (8, 8, 16, 8, 4)
_PARTS = (1, 2, 1, 4, 1, 3)
_MAX_ACCOUNTS = 500


@dataclass(frozen=True)
class Known:
    """The known samples, sorted by author, source and time."""

    labels: Indices
    sources: Indices
    times: NDArray[np.float64]
    """NaN for a sample that has no date."""
    source_count: int

    @property
    def authors(self) -> int:
        return int(self.labels[-1]) + 1

    def only(self, kept: NDArray[np.bool_]) -> "Known":
        return Known(self.labels[kept], self.sources[kept], self.times[kept], self.source_count)

    def of(self, author: int) -> Indices:
        return np.arange(*np.searchsorted(self.labels, [author, author + 1]))

    def counts(self) -> Indices:
        """The number of samples, by source and author."""
        counts = np.zeros((self.source_count, self.authors), np.intp)
        np.add.at(counts, (self.sources, self.labels), 1)
        return counts


@dataclass(frozen=True)
class Plan:
    """One hold-out: which of an author's samples are hidden, and which of those are the account."""

    author: int
    source: int
    hidden: Indices
    account: Indices


@dataclass(frozen=True)
class Act:
    """One rehearsal account. Its author is a stranger where they have no evidence left."""

    author: int
    scores: Scores
    evidence: Indices


def candidate_evidence(counts: Indices, source: int | None, *, away: bool) -> Indices:
    """Each author's samples; none for those outside the group that is judged together.

    At home are the authors known from the account's own source, and away are the others.
    """
    at_home = source == ANYWHERE if source in (None, ANYWHERE) else counts[source] > 0
    return np.where(at_home != away, counts.sum(axis=0), 0)


def held_out(trainings: Sequence[Training], hidden: Indices) -> Scores:
    values = np.stack([training.held_out(hidden) for training in trainings], axis=1)
    return Scores(values, np.stack([training.sizes[hidden] for training in trainings], axis=1))


def rehearse(known: Known, trainings: Sequence[Training], *, away: bool) -> Iterator[Act]:
    """Each planned account twice, with its author known and as a stranger, whole and in part."""
    counts = known.counts()
    plans = _thin(list(_away_plans(known)) if away else _home_plans(known))
    if not plans:
        return
    planned, twins = {plan.author for plan in plans}, _twins(known, trainings, plans)
    if not away:  # most accounts of a real repository are small, so some strangers must be too
        others = [known.of(author) for author in range(known.authors) if author not in planned]
        plans += _thin([_stranger_plan(known, own) for own in others], len(planned))
    for number, plan in enumerate(plans):
        own = known.of(plan.author)
        for hidden in (plan.hidden, own) if len(plan.hidden) < len(own) else (own,):
            left = counts.copy()
            np.subtract.at(left[:, plan.author], known.sources[hidden], 1)
            evidence = candidate_evidence(left, plan.source, away=away)
            # Counted as before the hold-out, or the true author would stand out by having less.
            evidence[plan.author] = len(own) * bool(evidence[plan.author])
            if plan.author in twins:
                evidence[twins[plan.author]] = 0
            scores = held_out(trainings, hidden)[np.searchsorted(hidden, plan.account)]
            if evidence.any():
                yield Act(plan.author, scores, evidence)
                if (part := _PARTS[number % len(_PARTS)]) < len(scores):
                    yield Act(plan.author, scores[-part:], evidence)


def _twins(known: Known, trainings: Sequence[Training], plans: list[Plan]) -> dict[int, int]:
    owns = {author: known.of(author) for author in range(known.authors)}
    as_strangers = {
        author: held_out(trainings, own).joint.mean(axis=0)
        for author, own in owns.items()
        if len(own) >= _MIN_KEPT
    }
    oldest = {plan.author: plan for plan in plans}  # which hides the most
    as_known = {
        a: held_out(trainings, p.hidden).values[:, :, 0].mean(axis=0) for a, p in oldest.items()
    }
    return find_twins(as_strangers, as_known)


def gap_for(times: NDArray[np.float64]) -> float:
    """Two weeks, or a tenth of a history so young that no account in it is that far away."""
    dated = times[~np.isnan(times)]
    return min(GAP_SECONDS, float(np.ptp(dated)) / 10) if len(dated) else 0.0


def _home_plans(known: Known) -> list[Plan]:
    plans = list(_windows(known, _USUAL_KEPT))
    enough = len({plan.author for plan in plans}) >= 10
    return plans if enough else list(_windows(known, _MIN_KEPT))


def _windows(known: Known, kept: int) -> Iterator[Plan]:
    """Windows of each author's work in a source, from the newest back to the middle."""
    gap = gap_for(known.times)
    for author in range(known.authors):
        own = known.of(author)
        for source in np.unique(known.sources[own]):
            here = own[known.sources[own] == source]
            times = np.nan_to_num(known.times[here])
            # How many samples stay known where an account starts at each one.
            before = np.minimum(np.searchsorted(times, times - gap, "right"), np.arange(len(here)))
            first = int(np.searchsorted(before, max(kept, math.ceil(len(here) * _KEPT_SHARE))))
            end, turn = len(here), author
            while end > first:
                start = max(first, end - _WINDOWS[turn % len(_WINDOWS)])
                account = here[start:end]
                hidden = account if np.isnan(known.times[here[0]]) else here[before[start] :]
                yield Plan(author, int(source), hidden, account)
                end, turn = start, turn + 1


def _away_plans(known: Known) -> Iterator[Plan]:
    """All of an author's work in one source is hidden, so that only their other sources tell."""
    for author in range(known.authors):
        own = known.of(author)
        for source in np.unique(known.sources[own]):
            here = own[known.sources[own] == source]
            if len(own) - len(here) >= _MIN_KEPT:
                for end in range(len(here), 0, -_WINDOWS[0])[:4]:
                    yield Plan(author, int(source), here, here[:end][-_WINDOWS[0] :])


def _stranger_plan(known: Known, own: Indices) -> Plan:
    source = known.sources[own[-1]]
    account = own[known.sources[own] == source][-_WINDOWS[0] :]
    return Plan(int(known.labels[own[0]]), int(source), own, account)


def _thin(plans: list[Plan], most: int = _MAX_ACCOUNTS) -> list[Plan]:
    if len(plans) <= most:
        return plans
    return [plans[index * len(plans) // most] for index in range(most)]
