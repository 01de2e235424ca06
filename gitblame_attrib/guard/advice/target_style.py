"""The style that advice steers toward: the project's usual one, or one author's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.features.habits.habit import C_FAMILY, SCRIPTS, Form, Habit
from gitblame_attrib.features.habits.rates import Rates, count_votes
from gitblame_attrib.features.habits.table import KEYS
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.git.records import Stamp
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.style.classifier import StyleClassifier
from gitblame_attrib.guard.style.project import read_project
from gitblame_attrib.guard.style.reference import to_handles
from gitblame_attrib.snippet import Sample, by_author
from gitblame_attrib.storage.archive import Archive, require

if TYPE_CHECKING:
    from gitblame_attrib.corpus.gathering import Corpus

Votes = NDArray[np.float32]

_ANY_LANGUAGE = ""
"""Only for one author, whose habits carry from language to language as a project's don't."""
_FEWEST_VOTES = 2.5
_MAJORITY = 0.505
"""The least share that is shown as more than 50%."""
_COMMITS_EACH = 10
_HALF_LIFE, _NEWEST = 60, 300
"""In commits of one language: a vote halves with so many newer ones, and only so many count."""

CONVENTIONS = {
    None: {
        *("keyword space", "call space", "comma space", "assignment space", "comparison space"),
        *("parenthesis padding", "trailing space", "comment space", "return value"),
        *("subject end", "tense"),
    },
    "python": {
        *("indentation", "keyword argument space", "variable case", "function case", "formatting"),
        *("triple quotes", "object base", "super", "encoding line"),
    },
    "rust": {"indentation", "variable case", "function case"},
}
"""Habits whose first form is the convention: of every language, or of one."""


@dataclass(frozen=True)
class TargetStyle:
    rates: Mapping[str, Rates]
    """By language family. Messages are one."""
    like: str | None = None
    classifier: StyleClassifier | None = None
    """Tells how similar a sample is to that author's work."""

    def share(self, language: str, habit: Habit, form: Form) -> float | None:
        """None where too little is known."""
        for rates in filter(None, map(self.rates.get, (family(language), _ANY_LANGUAGE))):
            if rates.samples(habit) >= _FEWEST_VOTES:
                return rates.share(habit, form)
        return None

    def usual_form(self, language: str, habit: Habit) -> Form | None:
        """The majority's, if there is one; where too little is known, the convention."""
        if self.share(language, habit, habit.forms[0]) is None:
            conventions = CONVENTIONS[None] | CONVENTIONS.get(language, set())
            return habit.forms[0] if habit.name in conventions and not self.like else None
        shares = ((form, self.share(language, habit, form) or 0) for form in habit.forms)
        return next((form for form, share in shares if share >= _MAJORITY), None)


@dataclass(frozen=True)
class ProjectHabits:
    """The habits of a project's regular authors, in a row for each author and language family."""

    people: list[frozenset[str]]
    languages: list[str]
    votes: Votes

    @classmethod
    def of(cls, corpus: "Corpus") -> "ProjectHabits":
        work = by_author(corpus.samples)
        samples = [each for own in work.values() for each in own[-_COMMITS_EACH:]]
        rows = _recent_votes(samples, Masker(corpus.names))
        identities = (corpus.identities[author] for author, _ in rows)
        people = [to_handles([*who.addresses, *who.names]) for who in identities]
        votes = np.array(list(rows.values()), np.float32).reshape(-1, len(KEYS))
        return cls(people, [language for _, language in rows], votes)

    @classmethod
    def read(cls, archive: Archive) -> "ProjectHabits":
        require(archive.document["keys"] == list(KEYS))
        people = [frozenset(each) for each in archive.document["people"]]
        votes = archive.array("votes", np.float32, len(people), len(KEYS))
        return cls(people, archive.document["languages"], votes)

    def style(self, ignored: frozenset[str]) -> TargetStyle:
        totals: dict[str, Votes] = {}
        for handles, language, votes in zip(self.people, self.languages, self.votes, strict=True):
            if handles.isdisjoint(ignored):
                totals[language] = totals.get(language, 0) + votes
        return TargetStyle({language: Rates(votes) for language, votes in totals.items()})


def family(language: str) -> str:
    """Languages that share their files or their conventions count as one."""
    return "c" if language in C_FAMILY else "javascript" if language in SCRIPTS else language


def project_style(context: RepositoryContext, author: Stamp | None) -> TargetStyle:
    """Of everybody but me and the author. It is cached for as long as the reference authors are."""
    revision = context.project.revision
    if not revision:
        return TargetStyle({})

    def current(archive: Archive) -> ProjectHabits:
        require(archive.document["revision"] == revision)
        return ProjectHabits.read(archive)

    habits = context.cache.read(("habits",), current)
    if not habits:
        habits = ProjectHabits.of(read_project(context.clone, revision, context.options)[0])
        rows = {"people": [sorted(each) for each in habits.people], "languages": habits.languages}
        document = {"revision": revision, "keys": KEYS, **rows}
        context.cache.write(("habits",), document, {"votes": habits.votes})
    return habits.style(context.ignored(author))


def author_style(context: RepositoryContext, like: str) -> TargetStyle:
    from gitblame_attrib.guard.advice.classifiers import train_on_author  # too slow for a hook

    address, samples, classifier = train_on_author(context, like)
    rows = _recent_votes(samples, classifier.masker)
    rates = {language: Rates(votes) for (_, language), votes in rows.items()}
    rates[_ANY_LANGUAGE] = Rates(np.sum(list(rows.values()), axis=0))
    return TargetStyle(rates, address, classifier)


def _recent_votes(samples: list[Sample], masker: Masker) -> dict[tuple[str, str], Votes]:
    """By author and language family. Newer commits weigh more, since a project's style changes."""
    rows: dict[tuple[str, str], Votes] = {}
    newer: dict[str, int] = defaultdict(int)
    for sample in sorted(samples, key=lambda sample: -(sample.time or 0)):
        for language, part in _by_family(sample):
            if newer[language] < _NEWEST:
                votes = count_votes([part], masker) * 0.5 ** (newer[language] / _HALF_LIFE)
                rows[sample.author, language] = rows.get((sample.author, language), 0) + votes
            newer[language] += 1
    return rows


def _by_family(sample: Sample) -> Iterator[tuple[str, Sample]]:
    for language in dict.fromkeys(family(snippet.language) for snippet in sample.snippets):
        own = tuple(snippet for snippet in sample.snippets if family(snippet.language) == language)
        yield language, replace(sample, snippets=own)
