"""Makes the trials: each held-out account once with its author known, and once as a stranger."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from gitblame_attrib.model import activity, holdout
from gitblame_attrib.model.arrays import Indices, Mask
from gitblame_attrib.model.cohort_fit import CohortFit
from gitblame_attrib.model.trials import Trials
from gitblame_attrib.model.work import Work
from gitblame_attrib.workers import Workers

_FEWEST_AUTHORS = 3
_MOST_WINDOWS = 500
"""Of all cohorts together."""


def home_trials(fits: Sequence[CohortFit]) -> Trials | None:
    """Among the authors of the account's own source, whose newer work is hidden."""
    parts = []
    for fit in fits:
        splits = holdout.evenly(holdout.splits_by_time(fit.known), _MOST_WINDOWS // len(fits) + 1)
        if splits and len(fit.rows) >= _FEWEST_AUTHORS:
            parts.append(_at_home(fit, splits))
    return Trials.join(parts) if parts else None


def away_trials(fits: Sequence[CohortFit], workers: Workers) -> Trials | None:
    """Among the authors of another cohort, from the people who are in both."""
    pairs = [
        (fit, other.cohort, [(turn, fit.rows[turn]) for turn in shared.tolist()])
        for fit, other in permutations(fits, 2)
        if len(other.rows) >= _FEWEST_AUTHORS
        and len(shared := np.flatnonzero(np.isin(fit.cohort.authors, other.cohort.authors)))
    ]
    parts = []
    for fit, cohort, people in holdout.evenly(pairs, 20):
        windows = [each for turn, own in people for _, each in holdout.windows(own, turn)]
        windows = holdout.evenly(windows, _MOST_WINDOWS // min(len(pairs), 20))
        accounts = [account for each in windows for account in each]
        twice = np.repeat(np.arange(len(accounts)), 2)
        work = fit.scored_by(cohort, accounts, workers)[twice]
        first = fit.known[np.array([account[0] for account in accounts])[twice]]
        rivals = _rivals(cohort.authors, first.authors, np.arange(len(twice)) % 2 == 1)
        found = cohort.statistics(work, first.sources, rivals)
        parts.append(Trials.of(cohort, found, work, first.authors, rivals))
    return Trials.join(parts) if parts else None


def _at_home(fit: CohortFit, splits: Sequence[holdout.Split]) -> Trials:
    cohort, pooled, kept, rows, stranger = fit.cohort, [], [], [], []
    for hidden, accounts in splits:
        own = fit.rows[np.searchsorted(cohort.authors, fit.known.authors[hidden[0]])]
        for gone in (hidden, own):
            pooled.append(fit.held_out(gone).pooled([each - gone[0] for each in accounts]))
            kept += [np.setdiff1d(own, hidden, assume_unique=True)] * len(accounts)
            rows += [hidden[0]] * len(accounts)
            stranger += [gone is own] * len(accounts)
    work, first = Work.join(pooled), fit.known[np.array(rows)]
    rivals = _rivals(cohort.authors, first.authors, np.array(stranger)) & ~cohort.away(
        first.sources
    )
    found = cohort.statistics(work, first.sources, rivals)
    column = np.searchsorted(cohort.authors, first.authors)
    # Every candidate is counted as losing as much as the author, who would else stand out by it.
    share = np.array(list(map(len, kept))) / cohort.counts.sum(axis=0)[column]
    for channel in cohort.channels:
        found[f"{channel} known"] *= share[:, None]
    own_activity = fit.samples.pooled(kept).activity[:, None]
    with_own = activity.compare(work.activity, own_activity, cohort.activity)
    for name, values in with_own.items():
        found[name][np.arange(len(column)), column] = values[:, 0]
    return Trials.of(cohort, found, work, first.authors, rivals)


def _rivals(candidates: Indices, authors: Indices, stranger: Mask) -> Mask:
    """All but a stranger. Otherwise all but one other, so that their number gives nothing away."""
    left_out = (np.searchsorted(candidates, authors) + ~stranger) % len(candidates)
    return np.asarray(np.arange(len(candidates)) != left_out[:, None])
