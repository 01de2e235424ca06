"""Sets one author's changes against that author's known work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gitblame_attrib.attribution.audit.claims import NEW_LANGUAGE, NEWCOMER, Claim
from gitblame_attrib.attribution.extraction import times_and_offsets
from gitblame_attrib.attribution.questions import Comparer, Question
from gitblame_attrib.features.languages import family_of
from gitblame_attrib.model import activity
from gitblame_attrib.model.arrays import Floats
from gitblame_attrib.model.classifier import LogRatios
from gitblame_attrib.model.genuine import (
    FEWEST_COMMITS,
    FEWEST_FILES,
    GenuineChanges,
    unusual_times,
)
from gitblame_attrib.model.work import Work
from gitblame_attrib.snippet import ACTIVITY, CODE, squeeze

_LEAST_BYTES, _ENOUGH_BYTES, _FEWEST_LINES = 12, 50, 4
"""Of code and message, without white space. In between, it must change this many lines."""


@dataclass(frozen=True)
class ClaimScore:
    """Of one change, or of several as a whole."""

    pair: LogRatios
    """For the claimed author."""
    everybody: LogRatios
    p_value: float

    def is_unusual(self, threshold: float) -> bool:
        """Work that speaks for its author is never unusual, however well all others do."""
        return self.p_value <= threshold and bool(self.pair.total < 0)


@dataclass(frozen=True)
class ClaimedAuthor:
    """An author whom the model knows."""

    comparer: Comparer
    number: int
    source: int

    @cached_property
    def known(self) -> int:
        classifier = self.comparer.model.classifier
        return int(classifier.counts[classifier.authors == self.number].sum())

    @cached_property
    def activity(self) -> Floats:
        cohorts = self.comparer.model.classifier.cohorts
        return np.asarray(sum(c.activity[c.authors == self.number].sum(axis=0) for c in cohorts))

    @cached_property
    def genuine(self) -> GenuineChanges:
        """They were held out at home, and tell nothing of work in another repository."""
        model = self.comparer.model
        found = model.baseline.genuine.get(self.comparer.text_channels)
        if found is None or model.classifier.is_away(self.source)[self.number]:
            return GenuineChanges.of()
        return found if ACTIVITY in self.comparer.channels else found.without_activity()

    def comparable(self, claim: Claim) -> Claim:
        """The claim without what their known work says nothing about."""
        if not claim.sample:
            return claim
        model, sample = self.comparer.model, claim.sample.only(self.comparer.text_channels)
        if self.known < (FEWEST_FILES if sample.time is None else FEWEST_COMMITS):
            return replace(claim, sample=None, reason=NEWCOMER)
        written = (
            model.baseline.families[self.number] if model.baseline.families else model.families
        )
        new = {p.path for p in sample.channel(CODE) if family_of(p.language) not in written}
        sample = replace(sample, snippets=tuple(p for p in sample.snippets if p.path not in new))
        left_out = {**claim.left_out, **dict.fromkeys(sorted(new), NEW_LANGUAGE)}
        reason = claim.reason
        if left_out and not sample.channel(CODE) and CODE in self.comparer.text_channels:
            reason = reason or next(iter(left_out.values()))  # a message can't vouch for code
        return replace(
            claim, sample=sample if sample.snippets else None, reason=reason, left_out=left_out
        )

    def score(
        self, claims: Sequence[Claim], work: Work, groups: Sequence[range]
    ) -> list[ClaimScore | None]:
        """Each group of the claims, whose scores are the rows of `work`. None for a tiny one."""
        samples = [each.sample for each in claims if each.sample]
        times, offsets = times_and_offsets(samples, self.comparer.channels)
        histograms = [activity.histograms(times[g], offsets[g]).sum(axis=0) for g in groups]
        pooled = replace(work.pooled(groups), activity=np.array(histograms))
        ratios = self.comparer.compare_pooled(pooled, [Question((), self.source)] * len(groups))
        population = np.vstack([each.activity for each in self.comparer.model.classifier.cohorts])
        ratios.activity[:, self.number] += unusual_times(pooled.activity, self.activity, population)
        totals, sizes = ratios.total[:, self.number], np.array(list(map(len, groups)))
        p_values = self.genuine.p_values(totals, sizes, self.number, self.known)
        return [
            None
            if np.isnan(totals[row]) or _is_tiny(claims[group.start : group.stop])
            else ClaimScore(ratios[row, self.number], ratios[row], float(p_values[row]))
            for row, group in enumerate(groups)
        ]


def _is_tiny(claims: Sequence[Claim]) -> bool:
    """A commit that only takes code away has little text, but need not be small."""
    size = sum(len(squeeze(p.text)) for c in claims if c.sample for p in c.sample.snippets)
    is_small = sum(each.changed_lines for each in claims) < _FEWEST_LINES
    return size < (_ENOUGH_BYTES if is_small else _LEAST_BYTES)
