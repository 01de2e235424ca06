"""The snippets of an account that speak most for its best candidate."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gitblame_attrib.analysis.results import Place
from gitblame_attrib.analysis.trained import Model
from gitblame_attrib.model.panel import Ranked
from gitblame_attrib.snippet import CODE, Sample, Snippet, to_text
from gitblame_attrib.sources.places import places_today
from gitblame_attrib.sources.repository import Repository
from gitblame_attrib.workers import Workers

SHOWN = 3
_TRIED = 12
_LINES = 30


def telling_places(
    model: Model,
    accounts: Sequence[tuple[Sequence[Sample], Ranked]],
    repositories: Sequence[Repository],
    names: Sequence[str],
    workers: Workers,
) -> list[list[Place]]:
    """For each account's samples and candidate, the snippets that score highest on their own."""
    if CODE not in model.channels:
        return [[] for _ in accounts]
    tried = [_longest_snippets(samples) for samples, _ in accounts]
    joint = model.score([each for own in tried for each in own], workers, names).joint
    chosen, start = [], 0
    for own, (_, candidate) in zip(tried, accounts, strict=True):
        best = np.argsort(-joint[start : start + len(own), candidate.author], kind="stable")
        chosen.append([own[index] for index in best[:SHOWN]])
        start += len(own)
    today: dict[Snippet, tuple[str, int] | None] = {}
    for number, repository in enumerate(repositories):
        snippets = [each.snippets[0] for own in chosen for each in own if each.source == number]
        today.update(zip(snippets, places_today(repository, snippets), strict=True))
    return [[_place(s.snippets[0], today.get(s.snippets[0])) for s in own] for own in chosen]


def _longest_snippets(samples: Sequence[Sample]) -> list[Sample]:
    alone = [replace(s, snippets=(part.head(_LINES),)) for s in samples for part in s.channel(CODE)]
    return sorted(alone, key=lambda sample: -len(sample.snippets[0].text))[:_TRIED]


def _place(snippet: Snippet, today: tuple[str, int] | None) -> Place:
    path, line = today or (snippet.path, snippet.line)
    last = line + snippet.line_count - 1
    return Place(path, line, last, snippet.commit, bool(today), to_text(snippet.text))
