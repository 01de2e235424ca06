"""Searches an account's commits for a stretch that is unlike its earlier work."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil

import numpy as np

from gitblame_attrib.attribution.audit.scoring import ClaimScore

_SHORT, _LONG = 4, 8
_ACCOUNTS_AT_FULL_RATE = 25
"""Beyond this many accounts, a scan expects no more false alarms than it would of these."""
_TYPICAL = 0.05
_STRONGEST = 4
"""In finding where a change starts, no commit counts for more than this log ratio."""


def scan_threshold(false_alarms: float, accounts: int) -> float:
    return false_alarms * min(1, _ACCOUNTS_AT_FULL_RATE / max(accounts, 1))


def windows(commits: int) -> list[range]:
    """All that `most_unusual` needs a score for."""
    runs = _runs(commits)
    return list(dict.fromkeys([*runs, *filter(None, map(_before, runs))]))


def _runs(commits: int) -> list[range]:
    """Every run of eight commits, and the newest few, since a takeover may have just begun."""
    starts = range(max(commits - _SHORT, 0) + 1)
    return [range(start, min(start + _LONG, commits)) for start in starts]


def _before(run: range) -> range:
    """Empty for a run so early that the known work itself comes before it."""
    return range(max(run.start - _LONG, 0), run.start if run.start >= _SHORT else 0)


def most_unusual(
    scores: Mapping[range, ClaimScore | None], singles: Sequence[ClaimScore | None]
) -> tuple[ClaimScore, range] | None:
    """The worst run's score, allowing for the number tried, and the stretch around that run.

    A style that drifts is unlike the old one in the end too, so a run counts only where the
    commits just before it were typical. The stretch is that which speaks most against the author.
    """

    def is_sudden(run: range) -> bool:
        before = scores.get(_before(run))
        return not before or (before.p_value >= _TYPICAL and bool(before.pair.total > 0))

    scored = [
        (score, run) for run in _runs(len(singles)) if (score := scores[run]) and is_sudden(run)
    ]
    if not scored:
        return None
    worst, run = min(scored, key=lambda each: (each[0].p_value, float(each[0].pair.total)))
    alone = np.clip([each.pair.total if each else 0 for each in singles], -_STRONGEST, _STRONGEST)
    sums, anchor = np.r_[0, np.cumsum(alone)], run.start + int(alone[run].argmin())
    start = anchor - int(sums[anchor::-1].argmax())
    stop = anchor + 1 + int(sums[anchor + 1 :].argmin())
    p_value = min(1.0, worst.p_value * ceil(len(singles) / _LONG))
    return replace(worst, p_value=p_value), range(start, stop)
