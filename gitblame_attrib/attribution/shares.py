"""How much of a file or a folder each candidate is likely to have written."""

from collections.abc import Iterator, Sequence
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
    asked = [replace(t, samples=[s]) for t, own in zip(targets, cut, strict=True) for s in own]
    answers = iter(
        attribute_targets(model, asked, odds, options, untracked=untracked) if asked else ()
    )
    return [_shares(model, own, [next(answers) for _ in own], odds.prior) for own in cut]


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


def _shares(
    model: Model, passages: Sequence[Sample], answers: Sequence[Attribution], prior: float
) -> list[Share]:
    if all(answer.none_of_them is None for answer in answers):
        return []
    numbers = {author: number for number, author in enumerate(model.authors)}
    priors = np.append(np.full(len(numbers), prior / len(numbers)), 1 - prior + 1e-9)
    stated = np.zeros((len(answers), len(priors)))
    for row, answer in zip(stated, answers, strict=True):
        for candidate in answer.candidates:
            row[numbers[candidate.author]] = candidate.probability or 0
        row[-1] = 1 if answer.none_of_them is None else answer.none_of_them
    unlisted = np.maximum(1 - stated.sum(axis=1, keepdims=True), 1e-4) / len(numbers)
    stated[:, :-1] += unlisted
    lines = [passage.code_lines for passage in passages]
    # In a repository the passages of a file share a topic, and so would agree in error too.
    beliefs = _together(stated, priors) if model.whole_files else stated
    shares = np.average(beliefs, axis=0, weights=lines)[:-1].round(2)
    named = [
        Share(model.authors[number], float(shares[number]))
        for number in np.argsort(-shares, kind="stable")
        if shares[number] >= LEAST_SHARE
    ]
    rest = round(1 - sum(each.share for each in named), 2)
    return named + [Share(None, rest)] * (rest > 0)


def _together(stated: Reals, priors: Reals) -> Reals:
    """Each passage's probabilities, given that who wrote one is likelier to have written more."""
    beliefs = stated
    for _ in range(20):
        weighed = stated * (_NEWCOMERS + (beliefs.sum(axis=0) - beliefs) / priors)
        beliefs = (beliefs + weighed / weighed.sum(axis=1, keepdims=True)) / 2
    return beliefs
