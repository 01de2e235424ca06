"""The ways to split a corpus into training and test samples."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gitblame_attrib.model.holdout import gap_for, known_before
from gitblame_attrib.snippet import Sample, by_author

MIN_TRAINING = 5
"""An author is tested only with this many commits left to learn from."""
MAX_FOLDS = 10
_TEST_SHARE = 0.25


class Fold(NamedTuple):
    training: list[Sample]
    test: list[Sample]


def by_time(samples: Sequence[Sample]) -> Iterator[Fold]:
    """Each author's newest commits, learned from those that end a gap in time before."""
    gap = gap_for(np.array([sample.time for sample in samples], float))

    def split(own: list[Sample]) -> Fold:
        own = sorted(own, key=lambda sample: sample.time or 0)
        start, times = len(own) - _test_size(own), np.array([each.time for each in own], float)
        return Fold(own[: known_before(times, start, gap)], own[start:])

    yield _each_author(samples, split)


def by_commit(samples: Sequence[Sample]) -> Iterator[Fold]:
    """Commits drawn at random, so that neighbours in a patch series land on both sides."""
    generator = random.Random(0)

    def split(own: list[Sample]) -> Fold:
        drawn = set(generator.sample(range(len(own)), _test_size(own)))
        test = [sample for number, sample in enumerate(own) if number in drawn]
        return Fold([sample for number, sample in enumerate(own) if number not in drawn], test)

    yield _each_author(samples, split)


def at_random(samples: Sequence[Sample]) -> Iterator[Fold]:
    """Single snippets drawn at random, as in papers, so that one commit lands on both sides."""
    generator = random.Random(0)

    def split(own: list[Sample]) -> Fold:
        fold = Fold([], [])
        for sample in own:
            kept = []
            for snippet in sample.snippets:
                if generator.random() < _TEST_SHARE:
                    fold.test.append(replace(sample, snippets=(snippet,)))
                else:
                    kept.append(snippet)
            if kept:
                fold.training.append(replace(sample, snippets=tuple(kept)))
        return fold

    yield _each_author(samples, split)


def by_repository(samples: Sequence[Sample]) -> Iterator[Fold]:
    """Each repository in turn, learned from the others, for the people who are in both."""
    for source in sorted({sample.source for sample in samples}):
        training = [sample for sample in samples if sample.source != source]
        known = {author for author, own in by_author(training).items() if len(own) >= MIN_TRAINING}
        yield Fold(training, [s for s in samples if s.source == source and s.author in known])


def by_file(samples: Sequence[Sample]) -> Iterator[Fold]:
    """Stratified k-fold, as in the Code Jam papers: fold n has each author's n-th file by name."""
    authors = [sorted(own, key=lambda sample: sample.id) for own in by_author(samples).values()]
    folds = min(max(map(len, authors)), MAX_FOLDS)
    for number in range(folds):
        fold = Fold([], [])
        for own in authors:
            for place, sample in enumerate(own):
                tested = place % folds == number and len(own) > 1
                (fold.test if tested else fold.training).append(sample)
        yield fold


SPLITS: dict[str, Callable[[Sequence[Sample]], Iterator[Fold]]] = {
    "time": by_time,
    "commit": by_commit,
    "random": at_random,
    "repo": by_repository,
    "file": by_file,
}


def _each_author(samples: Sequence[Sample], split: Callable[[list[Sample]], Fold]) -> Fold:
    """Authors with too little to be tested stay as candidates."""
    fold = Fold([], [])
    for own in by_author(samples).values():
        training, test = split(own)
        tested = len(training) >= MIN_TRAINING
        fold.training.extend(training if tested else own)
        fold.test.extend(test if tested else ())
    return fold


def _test_size(own: Sequence[Sample]) -> int:
    return max(1, round(len(own) * _TEST_SHARE))
