"""Gives any samples a verdict: are they linkable to one known author? Knows nothing of git."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.results import (
    FEW_AUTHORS,
    LINKABLE,
    LITTLE_TEXT,
    NOT_DETECTED,
    TOO_LITTLE,
    Passage,
    Verdict,
)
from gitblame_attrib.guard.style.error_rates import miss_rate
from gitblame_attrib.guard.style.reference import ReferenceAuthors
from gitblame_attrib.guard.style.scoring import measure
from gitblame_attrib.model.arrays import Reals
from gitblame_attrib.model.one_author.adaptation import Adaptation
from gitblame_attrib.model.one_author.author import KnownAuthor
from gitblame_attrib.model.one_author.ranking import Ranker
from gitblame_attrib.model.one_author.samples import ScoredSamples
from gitblame_attrib.model.priors import ratios_of
from gitblame_attrib.snippet import CODE, Sample, Snippet

FEWEST_TO_RANK = 8
"""With fewer reference authors, finding nothing means too little to be told as a result."""
_ENOUGH_BYTES = np.array([60.0, 12.0])
"""Of code, or of message, without white space."""
_PASSAGES = 3
_PASSAGE_LINES = 12


@dataclass(frozen=True)
class StyleClassifier:
    author: KnownAuthor
    reference: ReferenceAuthors
    masker: Masker
    away: bool = False
    """Whether the author's known work is from other projects than this one."""
    recognized: tuple[float | None, float | None] = (None, None)
    """The share of the author's held-out commits that were linkable: one at a time, and ten."""
    adaptations: Mapping[str, Adaptation] = field(default_factory=dict)
    held_out: Sequence[int] = ()
    """Those of the adaptations' authors who are the one whose samples are checked."""
    _similarity: dict[Sample, float] = field(default_factory=dict, init=False, repr=False)
    """A warning and its advice ask about the same texts several times."""

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker(self.author, self.reference.samples, self.reference.owners, self.away)

    def score(self, samples: Sequence[Sample]) -> ScoredSamples:
        vectors, scored = measure(samples, self.masker)
        for number, (channel, model) in enumerate(self.author.channels.items()):
            scored.scores[:, number] = (
                self.adaptations[channel].predict(model, vectors[number], self.held_out)
                if self.adaptations
                else model.predict(vectors[number], (1, 0))
            )
        return scored

    def similarity(self, samples: Sequence[Sample]) -> Reals:
        """Of each sample's text to the author's; 0 is the reference authors' average."""
        if new := [each for each in dict.fromkeys(samples) if each not in self._similarity]:
            self._similarity.update(zip(new, self.ranker.similarity(self.score(new)), strict=True))
        return np.array([self._similarity[each] for each in samples], float)

    def verdict(self, samples: Sequence[Sample]) -> Verdict:
        """The verdict on the samples as one whole."""
        return self.verdict_of(self.score(samples), sum(each.code_lines for each in samples))

    def verdict_of(self, scored: ScoredSamples, lines: int) -> Verdict:
        commits = int(scored.lengths.any(axis=1).sum())
        if (scored.lengths.sum(axis=0) / _ENOUGH_BYTES).sum() < 1:
            return Verdict(TOO_LITTLE, commits, lines, LITTLE_TEXT)
        rank = self.ranker.rank(scored)
        compared = [self.reference.people[n] for n in rank.compared] if rank else []
        here = sum(person.here for person in compared)
        unjudged = Verdict(TOO_LITTLE, commits, lines, FEW_AUTHORS)
        unjudged = replace(unjudged, authors_here=here, authors_enrolled=len(compared) - here)
        if not rank or (len(compared) < FEWEST_TO_RANK and not rank.stands_out):
            return unjudged
        return replace(
            unjudged,
            verdict=LINKABLE if rank.stands_out else NOT_DETECTED,
            reason=None,
            score=round(rank.score, 3),
            share=round(rank.share, 4),
            outranks=rank.outranks,
            miss_rate=miss_rate(scored, self.recognized, dated=rank.activity is not None),
            likelihood_ratio=_ratio(rank.style + (rank.activity or 0)),
            style_ratio=_ratio(rank.style),
            activity_ratio=None if rank.activity is None else _ratio(rank.activity),
        )

    def most_similar(self, samples: Sequence[Sample]) -> list[Passage]:
        """The few passages that are most like the author's, of those above the average."""
        pieces = [
            replace(sample, snippets=(piece,))
            for sample in samples
            for snippet in sample.snippets
            for piece in _pieces(snippet)
        ]
        similarity = self.similarity(pieces)
        order = np.argsort(-similarity, kind="stable")[:_PASSAGES]
        chosen = [pieces[number].snippets[0] for number in order if similarity[number] > 0]
        return [Passage(s.commit or None, s.path or None, s.line, s.last_line) for s in chosen]


def _ratio(log_ratio: float) -> float:
    return float(f"{ratios_of(np.array(log_ratio)):.3g}")


def _pieces(snippet: Snippet) -> Iterator[Snippet]:
    if snippet.channel != CODE:
        yield snippet
        return
    lines = snippet.text.split(b"\n")
    for start in range(0, len(lines), _PASSAGE_LINES):
        if (text := b"\n".join(lines[start : start + _PASSAGE_LINES])).strip():
            yield replace(snippet, text=text, line=snippet.line + start, context=b"")
