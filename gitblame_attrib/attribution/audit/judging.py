"""From one author's scores to verdicts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.audit import takeover
from gitblame_attrib.attribution.audit.claims import NEWCOMER, TINY, Claim
from gitblame_attrib.attribution.audit.differences import activity_difference, habit_differences
from gitblame_attrib.attribution.audit.results import AuditedAuthor, AuditedChange
from gitblame_attrib.attribution.audit.scoring import ClaimedAuthor, ClaimScore
from gitblame_attrib.attribution.results import Candidate
from gitblame_attrib.model.work import Work

COPY = "copy of another's file"
_NAMED_FROM = 0.75
"""The probability at which a classmate is named."""


def not_judged(key: str, claims: Sequence[Claim], known: int = 0) -> AuditedAuthor:
    """An author of whom nothing can be scored. A copy shows all the same."""
    changes = [_change(replace(c, reason=c.reason or NEWCOMER), None, 0) for c in claims]
    answer = _answer(None, 0, _commonest_reason(changes))
    return AuditedAuthor(
        author=key,
        known=known,
        evidence=verdicts.amount_of([]),
        commits=changes,
        **_with_copies(answer, changes),
    )


def judge(
    author: ClaimedAuthor,
    claims: Sequence[Claim],
    work: Work,
    false_alarms: float,
    scan_threshold: float | None,
) -> AuditedAuthor:
    """`work` has a row for each claim that has a sample."""
    scored = [each for each in claims if each.sample]
    samples = [each.sample for each in scored if each.sample]
    stretch, threshold = range(len(samples)), scan_threshold or false_alarms
    runs = takeover.windows(len(samples)) if scan_threshold else [stretch]
    scores = author.score(scored, work, [*(range(n, n + 1) for n in stretch), *runs])
    singles, whole = scores[: len(samples)], scores[-1]
    if scan_threshold:
        whole, stretch = takeover.most_unusual(
            dict(zip(runs, scores[len(samples) :], strict=True)), singles
        ) or (
            None,
            stretch,
        )
    is_unusual = bool(whole and whole.is_unusual(threshold))
    # A scan of thousands of commits would else flag dozens in accounts that did not change.
    level = threshold / len(samples) if scan_threshold and not is_unusual else false_alarms
    alone = {claim.id: score for claim, score in zip(scored, singles, strict=True)}
    changes = [_change(claim, alone.get(claim.id), level) for claim in claims]
    vouched = any(not each.reason for each in scored)
    answer = _answer(whole, threshold, None if vouched else _commonest_reason(changes))
    result = AuditedAuthor(
        author=claims[0].author,
        known=author.known,
        evidence=verdicts.amount_of(samples),
        commits=changes,
        **_with_copies(answer, changes),
    )
    if not (whole and is_unusual):
        stretch = range(0)
    shown = [samples[n] for n in stretch] or [
        sample for sample, s in zip(samples, singles, strict=True) if s and s.is_unusual(level)
    ]
    if not shown:
        return result
    return replace(
        result,
        changed_from=scored[stretch.start].id if scan_threshold and stretch else None,
        looks_like=_look_alike(author, whole)
        if whole and stretch and samples[0].time is None
        else None,
        habits=habit_differences(author, shown),
        activity=activity_difference(author, shown),
    )


def _change(claim: Claim, score: ClaimScore | None, threshold: float) -> AuditedChange:
    answer = _answer(score, threshold, claim.reason)
    # Of two files that were handed in together, the original is in its own author's style.
    if claim.copy and (claim.copy.is_earlier or (score and score.pair.total < 0)):
        answer |= {"verdict": "unusual", "reason": COPY}
    return AuditedChange(
        commit=None if claim.id == claim.path else claim.id,
        path=claim.path,
        subject=claim.subject,
        left_out=dict(claim.left_out),
        copy_of=claim.copy.path if claim.copy else None,
        **answer,
    )


def _answer(score: ClaimScore | None, threshold: float, reason: str | None) -> dict[str, Any]:
    """The fields of an `AuditAnswer`."""
    if not score or (reason and not score.is_unusual(threshold)):
        return {"verdict": "too-little", "reason": reason or TINY}
    _, style, activity = verdicts.stated_ratios(score.pair)
    return {
        "verdict": "unusual" if score.is_unusual(threshold) else "consistent",
        "p_value": verdicts.rounded(score.p_value),
        "reason": reason,
        "style_ratio": style,
        "activity_ratio": activity,
    }


def _with_copies(answer: dict[str, Any], changes: Sequence[AuditedChange]) -> dict[str, Any]:
    has_copy = any(each.reason == COPY for each in changes)
    return answer | {"verdict": "unusual", "reason": COPY} if has_copy else answer


def _commonest_reason(changes: Sequence[AuditedChange]) -> str | None:
    return Counter(each.reason for each in changes).most_common(1)[0][0]


def _look_alike(author: ClaimedAuthor, score: ClaimScore) -> Candidate | None:
    names = author.comparer.model.authors
    others = np.arange(len(names)) != author.number
    found = verdicts.Posterior.of(score.everybody, others, verdicts.PRIOR_SINGLED_OUT)
    best = int(found.ranking[0])
    if found.probabilities[best] < _NAMED_FROM:
        return None
    probability = verdicts.rounded(found.probabilities[best])
    return Candidate(names[best], probability, *verdicts.stated_ratios(score.everybody[best]))
