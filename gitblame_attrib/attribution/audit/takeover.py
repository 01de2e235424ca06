"""Searches an account's commits for a stretch that is unlike its earlier work."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np

from gitblame_attrib.attribution.audit.scoring import ClaimScore

_SHORT, _LONG = 4, 8
_ACCOUNTS_AT_FULL_RATE = 25
"""Beyond this many accounts, a scan expects no more false alarms than it would of these."""
_STRONGEST = 4
"""In finding where a change starts, no commit counts for more than this log ratio."""


def scan_threshold(false_alarms: float, accounts: int) -> float:
    return false_alarms * min(1, _ACCOUNTS_AT_FULL_RATE / max(accounts, 1))


def windows(commits: int) -> list[range]:
    """Every run of eight commits, and the newest four, since a takeover may have just begun."""
    runs = [range(start, start + _LONG) for start in range(commits - _LONG + 1)] or [range(commits)]
    return runs + [range(commits - _SHORT, commits)] * (commits > _SHORT)


def most_unusual(
    runs: Sequence[range], scores: Sequence[ClaimScore | None], singles: Sequence[ClaimScore | None]
) -> tuple[ClaimScore, range] | None:
    """The worst run's score, allowing for the number tried, and the stretch around that run.

    The stretch is that whose commits speak most against the author in sum.
    """
    scored = [(score, run) for score, run in zip(scores, runs, strict=True) if score]
    if not scored:
        return None
    worst, run = min(scored, key=lambda each: (each[0].p_value, float(each[0].pair.total)))
    alone = np.clip([each.pair.total if each else 0 for each in singles], -_STRONGEST, _STRONGEST)
    sums, anchor = np.r_[0, np.cumsum(alone)], run.start + int(alone[run].argmin())
    start = anchor - int(sums[anchor::-1].argmax())
    stop = anchor + 1 + int(sums[anchor + 1 :].argmin())
    p_value = min(1.0, worst.p_value * ceil(len(singles) / _LONG))
    return replace(worst, p_value=p_value), range(start, stop)
