"""An account's snippets, each beside the most similar one of a candidate."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gitblame_attrib.attribution.accounts import Case, Inquiry
from gitblame_attrib.attribution.explanations.details import Excerpt, SnippetPair
from gitblame_attrib.attribution.explanations.explanation import highlights
from gitblame_attrib.attribution.explanations.reasons import Explanation, Highlight
from gitblame_attrib.attribution.explanations.top_evidence import (
    longest_snippets,
    places_of,
    scored_snippets,
)
from gitblame_attrib.model.arrays import Floats
from gitblame_attrib.snippet import Sample, by_author
from gitblame_attrib.text import to_text

_ALIKE = 2
"""Pairs in each channel that speak for the best candidate. One more may speak against."""
_SEARCHED = 100
"""How many of a candidate's longest snippets are compared."""


class _Request(NamedTuple):
    """A snippet of the account, to be set beside one of this author."""

    own: Sample
    author: int


def pairs_of(inquiry: Inquiry, case: Case, explanation: Explanation) -> list[SnippetPair]:
    """The pairs that speak for an account's best candidate, and those for another."""
    found = [
        each
        for channel in inquiry.comparer.text_channels
        for each in _matched(inquiry, case, channel)
    ]
    places = places_of(inquiry, [each for own, theirs, _ in found for each in (own, theirs)])
    pairs = []
    for own, theirs, similarity in found:
        own_highlights, their_highlights = _shared_highlights(own, theirs, explanation)
        excerpts = Excerpt(places[own], own_highlights), Excerpt(places[theirs], their_highlights)
        pairs.append(
            SnippetPair(theirs.snippets[0].channel, theirs.author, *excerpts, round(similarity, 3))
        )
    return pairs


def _shared_highlights(
    own: Sample, theirs: Sample, explanation: Explanation
) -> list[list[Highlight]]:
    if theirs.author != explanation.author:
        return [[], []]
    sides = [
        highlights(to_text(snippet.text), snippet.language, explanation)
        for snippet in (*own.snippets, *theirs.snippets)
    ]
    shared = {mark.name for mark in sides[0]} & {mark.name for mark in sides[1]}
    return [[mark for mark in side if mark.name in shared] for side in sides]


def _requests(case: Case, own: Sequence[Sample], joint: Floats) -> Iterator[_Request]:
    best, *others = case.posterior.ranking[: len(case.account.candidates)].tolist()
    order = np.argsort(-joint[:, best], kind="stable")
    yield from (_Request(own[index], best) for index in order[:_ALIKE])
    if own and others:
        margins = joint[:, others] - joint[:, [best]]
        index, rival = divmod(int(margins.argmax()), len(others))
        if margins[index, rival] > 0:
            yield _Request(own[index], others[rival])


def _matched(inquiry: Inquiry, case: Case, name: str) -> Iterator[tuple[Sample, Sample, float]]:
    """A saved model keeps no text, so a candidate without work in the corpus gets no pair."""
    model, fitted = inquiry.model, inquiry.comparer.fitted
    (scored,) = scored_snippets(inquiry, [case], name)
    requests = list(_requests(case, *scored))
    work = by_author(inquiry.corpus.samples)
    for author in dict.fromkeys(request.author for request in requests):
        key = model.authors[author]
        known = fitted.samples_of(key) if fitted else work.get(key, [])
        if theirs := longest_snippets(known, name, _SEARCHED):
            wanted = [request for request in requests if request.author == author]
            texts = [*(request.own for request in wanted), *theirs]
            (vectors,) = inquiry.comparer.extraction.vectors(texts, [name])
            values = model.classifier.ridge_of(author, name)[0].index.weigh(vectors)[1].tocsc()
            cosines = (values[:, : len(wanted)].T @ values[:, len(wanted) :]).toarray()
            taken: set[int] = set()  # the account sees each of their snippets once
            for request, row in zip(wanted, cosines, strict=True):
                nearest = next((n for n in np.argsort(-row, kind="stable") if n not in taken), None)
                if nearest is not None:
                    taken.add(nearest)
                    yield request.own, theirs[nearest], float(row[nearest])
