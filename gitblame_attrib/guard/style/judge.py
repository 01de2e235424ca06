"""Judges any samples against my profile and a crowd. Knows nothing of git."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.profile import Profile
from gitblame_attrib.guard.results import (
    FEW_AUTHORS,
    LINKABLE,
    LITTLE_TEXT,
    NOT_DETECTED,
    TOO_LITTLE,
    Place,
    Verdict,
)
from gitblame_attrib.guard.style.ranking import FEWEST_TO_RANK, Scale, rank
from gitblame_attrib.guard.style.reference import ReferenceAuthors
from gitblame_attrib.guard.style.scorer import Floats, Scores
from gitblame_attrib.snippet import CODE, Sample, Snippet

_ENOUGH_BYTES = np.array([60.0, 12.0])
"""Of code, or of message, without white space."""
# The share of true links that go unnoticed, for one commit and for ten: by code alone, by messages
# alone, and by both. Measured between real projects; see docs/guard-accuracy.md.
_MISSED = {(True, False): (0.82, 0.56), (False, True): (0.63, 0.25), (True, True): (0.58, 0.18)}
_PLACES = 3
_PLACE_LINES = 12


@dataclass(frozen=True)
class Judge:
    profile: Profile
    reference: ReferenceAuthors
    masker: Masker

    def scores(self, samples: Sequence[Sample]) -> Scores:
        return self.profile.scorer.score(samples, self.masker)

    def likeness(self, samples: Sequence[Sample]) -> Floats:
        """How like me each sample is on its own; 0 is the crowd's average. Quick for many."""
        return np.asarray(Scale(self.reference.scores).parts(self.scores(samples)).sum(axis=1))

    def verdict(self, samples: Sequence[Sample]) -> Verdict:
        """The verdict on the samples as one whole."""
        return self.verdict_of(self.scores(samples), sum(each.code_lines for each in samples))

    def verdict_of(self, scores: Scores, lines: int) -> Verdict:
        commits = int(scores.sizes.any(axis=1).sum())
        if (scores.sizes.sum(axis=0) / _ENOUGH_BYTES).sum() < 1:
            return Verdict(TOO_LITTLE, commits, lines, LITTLE_TEXT)
        standing = rank(scores, self.reference)
        compared = [self.reference.people[n] for n in standing.compared] if standing else []
        here = sum(person.here for person in compared)
        unjudged = Verdict(TOO_LITTLE, commits, lines, FEW_AUTHORS)
        unjudged = replace(unjudged, authors_here=here, authors_enrolled=len(compared) - here)
        if not standing or (len(compared) < FEWEST_TO_RANK and not standing.linkable):
            return unjudged
        return replace(
            unjudged,
            verdict=LINKABLE if standing.linkable else NOT_DETECTED,
            reason=None,
            score=round(standing.score, 3),
            share=round(standing.share, 4),
            outranks=standing.outranks,
            miss_rate=self._miss_rate(scores, commits),
        )

    def heaviest(self, samples: Sequence[Sample]) -> list[Place]:
        """The few passages that are most like me, of those more so than the crowd's average."""
        pieces = [
            replace(sample, snippets=(piece,))
            for sample in samples
            for snippet in sample.snippets
            for piece in _pieces(snippet)
        ]
        likeness = self.likeness(pieces)
        order = np.argsort(-likeness, kind="stable")[:_PLACES]
        chosen = [pieces[number].snippets[0] for number in order if likeness[number] > 0]
        return [Place(s.commit or None, s.path or None, s.line, s.last_line) for s in chosen]

    def _miss_rate(self, scores: Scores, commits: int) -> float:
        """As measured on others, or as at my enrolment where that was worse."""
        has_code, has_message = (bool(size) for size in scores.sizes.sum(axis=0))
        rates = [
            measured if recognized is None else max(measured, 1 - recognized)
            for measured, recognized in zip(
                _MISSED[has_code, has_message], self.profile.recognized, strict=True
            )
        ]
        return round(float(np.interp(np.log10(commits), (0, 1), rates)), 2)


def _pieces(snippet: Snippet) -> Iterator[Snippet]:
    if snippet.channel != CODE:
        yield snippet
        return
    lines = snippet.text.split(b"\n")
    for start in range(0, len(lines), _PLACE_LINES):
        if (text := b"\n".join(lines[start : start + _PLACE_LINES])).strip():
            yield replace(snippet, text=text, line=snippet.line + start, context=b"")
