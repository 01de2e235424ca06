"""How much of a file or a folder each candidate is likely to have written."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from gitblame_attrib.attribution.results import Attribution, Share
from gitblame_attrib.attribution.targets import attribute_targets
from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.attribution.verdicts import Odds
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.targets import Target
from gitblame_attrib.model.arrays import Reals
from gitblame_attrib.snippet import Sample

PASSAGE_LINES = 30
LEAST_SHARE = 0.05
_MOST_PASSAGES = 300
_NEWCOMERS = 4.0
"""The prior on a passage's author weighs as much as this many other passages of the target."""


def shares_of(
    model: Model,
    targets: Sequence[Target],
    found: Sequence[Attribution],
    odds: Odds,
    options: Options,
    untracked: int,
) -> list[list[Share]]:
    """For each target; empty for commits, for a single passage, and where `found` has a caveat."""
    cut = [
        [] if whole.caveat else _passages(target, model.whole_files)
        for target, whole in zip(targets, found, strict=True)
    ]

    def judge(target: Target, bodies: Iterable[list[Sample]]) -> list[Attribution]:
        asked = [replace(target, samples=body) for body in bodies]
        return attribute_targets(model, asked, odds, options, untracked=untracked) if asked else []

    shares: list[list[Share]] = []
    for target, whole, passages in zip(targets, found, cut, strict=True):
        answers = judge(target, ([each] for each in passages))
        if not any(answer.judged for answer in answers):
            shares.append([])
            continue
        parts = _by_likeliest_author(model, passages, answers, odds.prior)
        lines = sum(each.code_lines for each in passages)
        sizes = {key: sum(each.code_lines for each in own) / lines for key, own in parts.items()}
        large = [author for author in parts if sizes[author] >= LEAST_SHARE]
        pooled = zip(large, judge(target, (parts[author] for author in large)), strict=True)
        shares.append(consistent({a: sizes[a] * _probability(a, x) for a, x in pooled}, whole))
    return shares


def consistent(estimates: Mapping[str, float], whole: Attribution) -> list[Share]:
    """The shares, cut down to what the answer for the whole target allows.

    Nobody's share is above their probability. Only where the parts name several people, each
    may have up to a half, as the probabilities are for a single author.
    """
    several = sum(share >= LEAST_SHARE for share in estimates.values()) > 1
    allowed = {
        author: round(min(share, max(_probability(author, whole), 0.5 * several)), 2)
        for author, share in estimates.items()
    }
    ordered = sorted(allowed.items(), key=lambda each: -each[1])
    named = [Share(author, share) for author, share in ordered if share >= LEAST_SHARE]
    rest = round(1 - sum(each.share for each in named), 2)
    return named + [Share(None, rest)] * (rest > 0)


def _probability(author: str, found: Attribution) -> float:
    return next((each.probability or 0 for each in found.leads if each.author == author), 0)


def _passages(target: Target, whole_files: bool) -> list[Sample]:
    if any(snippet.commit for sample in target.samples for snippet in sample.snippets):
        return []
    passages = target.samples
    if not whole_files or len(passages) == 1:
        passages = [passage for sample in passages for passage in _cut(sample)]
    return passages[:: len(passages) // _MOST_PASSAGES + 1] if len(passages) > 1 else []


def _cut(sample: Sample) -> Iterator[Sample]:
    """Passages that end at a blank line where there is one."""
    (snippet,) = sample.snippets
    lines, start = snippet.text.split(b"\n"), 0
    while start < len(lines):
        ends = range(start + PASSAGE_LINES, min(start + PASSAGE_LINES * 3 // 2, len(lines)))
        end = next((end for end in ends if not lines[end].strip()), ends.stop)
        if len(lines) - end < PASSAGE_LINES // 2:
            end = len(lines)
        if (text := b"\n".join(lines[start:end])).strip():
            yield replace(
                sample, snippets=(replace(snippet, text=text, line=snippet.line + start),)
            )
        start = end


def _by_likeliest_author(
    model: Model, passages: Sequence[Sample], answers: Sequence[Attribution], prior: float
) -> dict[str, list[Sample]]:
    """Only a grouping. Passages share a topic and err together, so each group is judged anew."""
    numbers = {author: number for number, author in enumerate(model.authors)}
    priors = np.append(np.full(len(numbers), prior / len(numbers)), 1 - prior + 1e-9)
    stated = np.zeros((len(answers), len(priors)))
    for row, answer in zip(stated, answers, strict=True):
        for candidate in answer.candidates:
            row[numbers[candidate.author]] = candidate.probability or 0
        row[-1] = 1 if answer.none_of_them is None else answer.none_of_them
    unlisted = np.maximum(1 - stated.sum(axis=1, keepdims=True), 1e-4) / len(numbers)
    stated[:, :-1] += unlisted
    parts: dict[str, list[Sample]] = {}
    for passage, number in zip(passages, _together(stated, priors).argmax(axis=1), strict=True):
        if number < len(numbers):
            parts.setdefault(model.authors[number], []).append(passage)
    return parts


def _together(stated: Reals, priors: Reals) -> Reals:
    """Each passage's probabilities, given that who wrote one is likelier to have written more."""
    beliefs = stated
    for _ in range(20):
        weighed = stated * (_NEWCOMERS + (beliefs.sum(axis=0) - beliefs) / priors)
        beliefs = (beliefs + weighed / weighed.sum(axis=1, keepdims=True)) / 2
    return beliefs
