"""An account's snippets, each beside the most similar one of a candidate."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gitblame_attrib.attribution.accounts import Case, Inquiry
from gitblame_attrib.attribution.explanations.details import Excerpt, Pair
from gitblame_attrib.attribution.explanations.explanation import highlights
from gitblame_attrib.attribution.explanations.reasons import Explanation, Highlight
from gitblame_attrib.attribution.explanations.top_evidence import (
    longest_snippets,
    places_of,
    scored_snippets,
)
from gitblame_attrib.evaluation.splits import by_author
from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.model.space import Floats
from gitblame_attrib.snippet import Sample, to_text

_ALIKE = 2
"""Pairs in each channel that speak for the best candidate. One more may speak against."""
_SEARCHED = 100
"""How many of a candidate's longest snippets are compared."""


class _Wish(NamedTuple):
    """A snippet of the account with this number, to be set beside one of this author."""

    number: int
    own: Sample
    author: int


def pairs_of(
    inquiry: Inquiry, cases: Sequence[Case], explanations: Sequence[Explanation]
) -> list[list[Pair]]:
    """For each account, the pairs that speak for its best candidate, and those for another."""
    found = [each for channel in inquiry.channels for each in _matched(inquiry, cases, channel)]
    places = places_of(inquiry, [each for wish, theirs, _ in found for each in (wish.own, theirs)])
    pairs: list[list[Pair]] = [[] for _ in cases]
    for wish, theirs, similarity in found:
        own_marks, their_marks = _shared_marks(wish.own, theirs, explanations[wish.number])
        excerpts = Excerpt(places[wish.own], own_marks), Excerpt(places[theirs], their_marks)
        pair = Pair(theirs.snippets[0].channel, theirs.author, *excerpts, round(similarity, 3))
        pairs[wish.number].append(pair)
    return pairs


def _shared_marks(own: Sample, theirs: Sample, explanation: Explanation) -> list[list[Highlight]]:
    if theirs.author != explanation.author:
        return [[], []]
    sides = [
        highlights(to_text(snippet.text), snippet.language, explanation)
        for snippet in (*own.snippets, *theirs.snippets)
    ]
    shared = {mark.name for mark in sides[0]} & {mark.name for mark in sides[1]}
    return [[mark for mark in side if mark.name in shared] for side in sides]


def _wishes(number: int, case: Case, own: Sequence[Sample], joint: Floats) -> Iterator[_Wish]:
    best, *others = (each.author for each in case.answer.ranking[: len(case.account.candidates)])
    order = np.argsort(-joint[:, best], kind="stable")
    yield from (_Wish(number, own[index], best) for index in order[:_ALIKE])
    if own and others:
        margins = joint[:, others] - joint[:, [best]]
        index, rival = divmod(int(margins.argmax()), len(others))
        if margins[index, rival] > 0:
            yield _Wish(number, own[index], others[rival])


def _matched(
    inquiry: Inquiry, cases: Sequence[Case], channel: int
) -> Iterator[tuple[_Wish, Sample, float]]:
    """A saved model keeps no text, so a candidate without work in the corpus gets no pair."""
    model, name = inquiry.model, inquiry.model.channels[channel]
    wishes = [
        wish
        for number, scored in enumerate(scored_snippets(inquiry, cases, name))
        for wish in _wishes(number, cases[number], *scored)
    ]
    work = by_author(inquiry.fitted.samples if inquiry.fitted else inquiry.corpus.samples)
    masker = Masker([*model.names, *inquiry.corpus.names])
    for author in dict.fromkeys(wish.author for wish in wishes):
        if theirs := longest_snippets(work.get(model.authors[author], []), name, _SEARCHED):
            wanted = [wish for wish in wishes if wish.author == author]
            texts = [*(wish.own for wish in wanted), *theirs]
            vectors = extract(texts, name, masker, inquiry.options.workers)
            values = model.panel.experts[channel].space.weigh(vectors)[1].tocsc()
            cosines = (values[:, : len(wanted)].T @ values[:, len(wanted) :]).toarray()
            shown: dict[int, set[int]] = defaultdict(set)
            for wish, row in zip(wanted, cosines, strict=True):
                taken = shown[wish.number]  # an account sees each of their snippets once
                nearest = next((n for n in np.argsort(-row, kind="stable") if n not in taken), None)
                if nearest is not None:
                    taken.add(nearest)
                    yield wish, theirs[nearest], float(row[nearest])
