"""An account's snippets, each beside the most similar one of a candidate."""

from collections import defaultdict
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
    """A snippet of the account with this number, to be set beside one of this author."""

    number: int
    own: Sample
    author: int


def pairs_of(
    inquiry: Inquiry, cases: Sequence[Case], explanations: Sequence[Explanation]
) -> list[list[SnippetPair]]:
    """For each account, the pairs that speak for its best candidate, and those for another."""
    found = [
        each
        for channel in inquiry.comparer.text_channels
        for each in _matched(inquiry, cases, channel)
    ]
    places = places_of(
        inquiry, [each for request, theirs, _ in found for each in (request.own, theirs)]
    )
    pairs: list[list[SnippetPair]] = [[] for _ in cases]
    for request, theirs, similarity in found:
        own_highlights, their_highlights = _shared_highlights(
            request.own, theirs, explanations[request.number]
        )
        excerpts = (
            Excerpt(places[request.own], own_highlights),
            Excerpt(places[theirs], their_highlights),
        )
        pair = SnippetPair(
            theirs.snippets[0].channel, theirs.author, *excerpts, round(similarity, 3)
        )
        pairs[request.number].append(pair)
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


def _requests(number: int, case: Case, own: Sequence[Sample], joint: Floats) -> Iterator[_Request]:
    best, *others = case.posterior.ranking[: len(case.account.candidates)].tolist()
    order = np.argsort(-joint[:, best], kind="stable")
    yield from (_Request(number, own[index], best) for index in order[:_ALIKE])
    if own and others:
        margins = joint[:, others] - joint[:, [best]]
        index, rival = divmod(int(margins.argmax()), len(others))
        if margins[index, rival] > 0:
            yield _Request(number, own[index], others[rival])


def _matched(
    inquiry: Inquiry, cases: Sequence[Case], name: str
) -> Iterator[tuple[_Request, Sample, float]]:
    """A saved model keeps no text, so a candidate without work in the corpus gets no pair."""
    model, fitted = inquiry.model, inquiry.comparer.fitted
    requests = [
        request
        for number, scored in enumerate(scored_snippets(inquiry, cases, name))
        for request in _requests(number, cases[number], *scored)
    ]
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
            shown: dict[int, set[int]] = defaultdict(set)
            for request, row in zip(wanted, cosines, strict=True):
                taken = shown[request.number]  # an account sees each of their snippets once
                nearest = next((n for n in np.argsort(-row, kind="stable") if n not in taken), None)
                if nearest is not None:
                    taken.add(nearest)
                    yield request, theirs[nearest], float(row[nearest])
