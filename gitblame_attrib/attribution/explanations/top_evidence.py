"""The snippets of an account that speak most for a candidate."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gitblame_attrib.attribution.accounts import Case, Inquiry
from gitblame_attrib.attribution.results import Place
from gitblame_attrib.corpus.history.places import places_today
from gitblame_attrib.model.arrays import Floats
from gitblame_attrib.model.threads import one_thread_for_sums
from gitblame_attrib.snippet import CODE, Sample, Snippet
from gitblame_attrib.text import to_text
from gitblame_attrib.workers import Workers

SHOWN = 3
_TRIED = 12
_LINES = 30


def top_evidence(inquiry: Inquiry, cases: Sequence[Case]) -> list[list[Place]]:
    """For each account, the snippets that score highest on their own for its best candidate."""
    chosen = [
        [own[i] for i in np.argsort(-joint[:, case.posterior.ranking[0]], kind="stable")]
        for case, (own, joint) in zip(cases, scored_snippets(inquiry, cases, CODE), strict=True)
    ]
    found = places_of(inquiry, [each for own in chosen for each in own[:SHOWN]])
    return [[found[each] for each in own[:SHOWN]] for own in chosen]


def scored_snippets(
    inquiry: Inquiry, cases: Sequence[Case], channel: str
) -> list[tuple[list[Sample], Floats]]:
    """Each account's longest snippets, and ridge's score by snippet and author."""
    comparer, channels = inquiry.comparer, inquiry.model.classifier.channels
    if channel not in channels:
        return [([], np.empty((0, len(inquiry.model.authors)), np.float32)) for _ in cases]
    tried = [longest_snippets(case.question.samples, channel, _TRIED) for case in cases]
    (vectors,) = comparer.extraction.vectors([each for own in tried for each in own], [channel])
    edges = np.cumsum([0, *map(len, tried)])

    def scored(number: int) -> tuple[list[Sample], Floats]:
        classifier = comparer.unseen_by(cases[number].question, [channel]).classifier
        own = vectors.take(range(*edges[number : number + 2]))
        return tried[number], classifier.predict(own, channel, Workers(1))[
            :, classifier.main_columns
        ]

    with one_thread_for_sums():
        return inquiry.options.workers.map(scored, range(len(cases)))


def longest_snippets(samples: Sequence[Sample], channel: str, most: int) -> list[Sample]:
    """Each as a sample of its own, and short enough to be shown."""
    alone = [
        replace(sample, snippets=(part.head(_LINES),))
        for sample in samples
        for part in sample.channel(channel)
    ]
    return sorted(alone, key=lambda sample: -len(sample.snippets[0].text))[:most]


def places_of(inquiry: Inquiry, samples: Sequence[Sample]) -> dict[Sample, Place]:
    """Where each sample's one snippet is: in today's files, if it still stands there."""
    today: dict[Snippet, tuple[str, int] | None] = {}
    for number, repository in enumerate(inquiry.repositories):
        code = [part for each in samples if each.source == number for part in each.channel(CODE)]
        files = [None if each.commit else (each.path, each.line) for each in code]
        found = places_today(repository, code) if repository else files
        today.update(zip(code, found, strict=True))
    return {each: _place(each.snippets[0], today.get(each.snippets[0])) for each in samples}


def _place(snippet: Snippet, today: tuple[str, int] | None) -> Place:
    path, line = today or (snippet.path, snippet.line)
    last = line + snippet.line_count - 1
    return Place(path, line, last, snippet.commit, bool(today), to_text(snippet.text))
