"""Trials: held-out accounts set against the candidates, from which the calibration is fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gitblame_attrib.model.arrays import Indices, Mask, Reals, Statistics
from gitblame_attrib.model.cohort import Cohort
from gitblame_attrib.model.work import Work

_NEAREST, _SAMPLED = 16, 12
"""A trial keeps its nearest candidates, and a sample that stands for the rest."""
_TRIALS_PER_PERSON = 12
"""One person's trials are alike, and together weigh as much as this many at most."""
_AMOUNTS = (4, 6, 9, 13, 20, 30)


@dataclass(frozen=True)
class Trials:
    """Each is one account. Unless that is a stranger's, its first candidate is its author."""

    statistics: Statistics
    """By trial and candidate."""
    candidates: Indices
    """By trial and candidate: the author's number."""
    shares: Reals
    """By trial and candidate: the share of all candidates that it stands for."""
    chances: Reals
    """The same, by how often a candidate with so much work is the author of a trial. Fitting with
    these keeps that out of the likelihood ratio, so that having few commits is no evidence."""
    stranger: Mask
    person: Indices
    samples: Indices
    """The size of the account."""

    def __len__(self) -> int:
        return len(self.person)

    def __getitem__(self, rows: Mask | Indices) -> "Trials":
        statistics, *others = vars(self).values()
        return Trials(
            {name: each[rows] for name, each in statistics.items()},
            *(each[rows] for each in others),
        )

    @classmethod
    def join(cls, parts: Sequence["Trials"]) -> "Trials":
        statistics, *others = zip(*(vars(each).values() for each in parts), strict=True)
        joined = {name: np.concatenate([s[name] for s in statistics]) for name in statistics[0]}
        return cls(joined, *map(np.concatenate, others))

    def without(self, pairs: Sequence[Indices]) -> "Trials":
        """In which neither author of a pair is a candidate for the other's work."""
        partners = np.full(self.candidates.max(initial=self.person.max()) + 1, -1)
        for one, other in pairs:
            if max(one, other) < len(partners):
                partners[[one, other]] = other, one
        kept = self.candidates != partners[self.person, None]
        shares, chances = (_normalized(each * kept) for each in (self.shares, self.chances))
        return replace(self, shares=shares, chances=chances)

    def having(self, channels: Sequence[str]) -> "Trials":
        """Those with text in any of the channels, and with two candidates or more."""
        text = np.sum([self.statistics[f"{name} questioned"] for name in channels], axis=(0, 2))
        return self[(text > 0) & (self.statistics["cohort"][:, 0] > 1)]

    @property
    def people(self) -> int:
        """How many are the known author of a trial."""
        return len(np.unique(self.person[~self.stranger]))

    @property
    def weights(self) -> Reals:
        """Bounded for each person, and in all the same for strangers as for known authors."""
        weights = np.minimum(1, _TRIALS_PER_PERSON / np.bincount(self.person)[self.person])
        weights[self.stranger] *= weights[~self.stranger].sum() / weights[self.stranger].sum()
        return np.asarray(weights)

    @classmethod
    def of(
        cls,
        cohort: Cohort,
        statistics: Statistics,
        work: Work,
        person: Indices,
        rivals: Mask,
    ) -> "Trials":
        """`rivals`, by account and author, marks the candidates."""
        is_author = (cohort.authors == person[:, None]) & rivals
        amount = np.digitize(cohort.counts.sum(axis=0), _AMOUNTS)
        rate = np.bincount(amount, is_author.sum(axis=0) + 0.01) / np.bincount(amount).clip(1)
        nearness = sum(statistics[f"{name} z"] for name in cohort.channels) + statistics["offset"]
        order = np.argsort(np.where(is_author, -np.inf, np.where(rivals, -nearness, np.inf)))
        chosen, stands_for = _shortlist(len(cohort))

        def shares(weights: Reals) -> Reals:
            return _normalized(np.take_along_axis(weights, order[:, chosen], axis=1) * stands_for)

        return cls(
            {
                n: np.take_along_axis(each, order[:, chosen], axis=1)
                for n, each in statistics.items()
            },
            cohort.authors[order[:, chosen]],
            shares(rivals.astype(float)),
            shares(rivals * rate[amount]),
            ~is_author.any(axis=1),
            person,
            work.samples.max(axis=1).astype(np.intp),
        )


def _normalized(rows: Reals) -> Reals:
    return np.asarray(rows / rows.sum(axis=1, keepdims=True).clip(1e-12))


def _shortlist(candidates: int) -> tuple[Indices, Reals]:
    """Places in a ranking, and for how many each stands. A short one is padded."""
    places = np.arange(_NEAREST + _SAMPLED)
    if candidates <= len(places):
        return places % candidates, (places < candidates).astype(float)
    # The higher a candidate ranks, the more of the total ratio it has; so the steps grow.
    edges = np.geomspace(1, candidates - len(places) + 1, _SAMPLED + 1).round().astype(np.intp)
    edges += _NEAREST - 1 + np.arange(_SAMPLED + 1)
    sampled = (edges[:-1] + edges[1:] - 1) // 2
    return np.r_[places[:_NEAREST], sampled], np.r_[np.ones(_NEAREST), np.diff(edges)]
