"""Habits and words that could explain an answer, judged by their rates alone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.features.blocks import Block
from gitblame_attrib.features.habits.habit import Form, Habit, Use
from gitblame_attrib.features.habits.rates import Rates
from gitblame_attrib.features.habits.reading import Reading, read
from gitblame_attrib.features.habits.table import find_uses
from gitblame_attrib.features.hashing import collect
from gitblame_attrib.features.lexer import TextBatch
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.vocabulary import KEYWORDS
from gitblame_attrib.snippet import CODE, MESSAGE, Sample
from gitblame_attrib.text import encode

WORD = "word"
_HASH_LIKE = re.compile(r"(?:\D*\d){4}")
_COMMON_WORD = 0.25
_FEWEST_SAMPLES, _LEAST_GAP = 2, 0.15
"""A rate needs this many of the candidate's samples, and must be this far from the others'."""


class Site(NamedTuple):
    """Where a clue shows, and what would stand there without it."""

    sample: int
    snippet: int
    start: int
    end: int
    without: str


@dataclass(frozen=True)
class Clue:
    name: str
    kind: str
    channel: str
    words: str
    sites: list[Site]
    here: int
    here_of: int
    candidate_rate: float
    others_rate: float

    @property
    def promise(self) -> float:
        """Above 0 if it speaks for the candidate."""
        odds = (self.candidate_rate + 0.03) / (self.others_rate + 0.03)
        return log(odds) * sqrt(len({site.sample for site in self.sites}))


@dataclass(frozen=True)
class Passages:
    """An account's samples, read once."""

    samples: Sequence[Sample]
    readings: list[list[Reading]]

    @classmethod
    def of(cls, samples: Sequence[Sample], masker: Masker) -> "Passages":
        return cls(samples, [[read(p, masker, s.own_names) for p in s.snippets] for s in samples])

    def __iter__(self) -> Iterator[tuple[int, int, Reading]]:
        for sample, readings in enumerate(self.readings):
            yield from ((sample, snippet, each) for snippet, each in enumerate(readings))

    def without(self, sites: Sequence[Site]) -> dict[int, Sample]:
        """The samples that change, by their number."""
        by_snippet = defaultdict(list)
        for site in sorted(sites):
            by_snippet[site[:2]].append(site)
        changed: dict[int, Sample] = {}
        for (number, place), own in by_snippet.items():
            text, parts, done = self.readings[number][place].text, [], 0
            for site in own:
                if site.start >= done:
                    parts += [text[done : site.start], site.without]
                    done = site.end
            sample = changed.get(number, self.samples[number])
            snippets = list(sample.snippets)
            snippets[place] = replace(snippets[place], text=encode("".join(parts) + text[done:]))
            changed[number] = replace(sample, snippets=tuple(snippets))
        return changed


def habit_clues(passages: Passages, theirs: Rates, others: Rates) -> Iterator[Clue]:
    """Each form that the passages takes, and that the candidate takes more or less than others."""
    found: dict[Habit, list[tuple[int, int, Use]]] = defaultdict(list)
    for sample, snippet, reading in passages:
        for use in find_uses(reading):
            found[use.habit].append((sample, snippet, use))
    for habit, uses in found.items():
        for form in habit.forms:
            own = [each for each in uses if each[2].form is form]
            rate, usual = theirs.share(habit, form), others.share(habit, form)
            if not own or rate is None or usual is None or abs(rate - usual) < _LEAST_GAP:
                continue
            # A lapse is no habit: the form must be more common here than among the others.
            if theirs.samples(habit) < _FEWEST_SAMPLES or len(own) < min(usual, 0.8) * len(uses):
                continue
            rivals = _rivals(habit, form, others if rate > usual else theirs)
            sites = [
                Site(s, n, use.start, use.end, _instead(use, passages.readings[s][n].text, rivals))
                for s, n, use in own
            ]
            channel = MESSAGE if habit.topic == MESSAGE else CODE
            named = habit.key(form), habit.topic, channel, form.words
            yield Clue(*named, sites, len(own), len(uses), rate, usual)


def word_clues(passages: Passages, model: Model, author: int, own: int) -> Iterator[Clue]:
    """Words and identifiers, with the share of samples that have them, from the model's index."""
    for channel in model.classifier.channels:
        sites = _word_sites(passages, channel)
        ridge, authors = model.classifier.ridge_of(author, channel)
        index = ridge.index
        theirs = index.filled & (authors == author)
        others = index.filled & ~theirs & (authors != own)
        if not (sites and theirs.any() and others.any()):
            continue
        text = TextBatch([encode(word) for word in sites])
        block = Block.TOKENS if channel == CODE else Block.PROSE_WORDS
        keys = collect([(block, [text.tokens[text.is_word]])], len(sites)).keys
        columns = np.searchsorted(index.keys, keys) % len(index.keys)
        samples = sum(bool(sample.channel(channel)) for sample in passages.samples)
        for word, key, column in zip(sites, keys, columns, strict=True):
            rows = index.rows[index.starts[column] : index.starts[column + 1]]
            if index.keys[column] == key and (count := int(theirs[rows].sum())) >= _FEWEST_SAMPLES:
                rate, usual = count / int(theirs.sum()), int(others[rows].sum()) / int(others.sum())
                if rate > 2 * usual and usual < _COMMON_WORD:
                    here = len({site.sample for site in sites[word]})
                    words = f"writes `{word}` in {'code' if channel == CODE else 'messages'}"
                    yield Clue(word, WORD, channel, words, sites[word], here, samples, rate, usual)


def _word_sites(passages: Passages, channel: str) -> dict[str, list[Site]]:
    sites: dict[str, list[Site]] = defaultdict(list)
    for sample, snippet, reading in passages:
        if passages.samples[sample].snippets[snippet].channel == channel:
            for word, start, end in reading.words():
                sites[word].append(Site(sample, snippet, start, end, ""))
    plain = (word for word in sites if word.isascii() and not _HASH_LIKE.match(word))
    return {word: sites[word] for word in plain if channel != CODE or word not in KEYWORDS}


def _rivals(habit: Habit, form: Form, rates: Rates) -> list[Form]:
    rivals = [each for each in habit.forms if each is not form]
    return sorted(rivals, key=lambda each: -(rates.share(habit, each) or 0))


def _instead(use: Use, text: str, rivals: list[Form]) -> str:
    """The commonest other form that can be written here, or else nothing."""
    written = (use.rewritten(text, form) for form in rivals)
    return next((each for each in written if each is not None), "")
