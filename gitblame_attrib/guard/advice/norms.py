"""The style that advice steers toward: the project's usual one, or one author's."""

import difflib
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.corpus.gathering import Corpus, count_signatures
from gitblame_attrib.corpus.identities import identify
from gitblame_attrib.corpus.readers import open_sources
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.habits.habit import Form, Habit
from gitblame_attrib.features.habits.rates import Rates, count_votes
from gitblame_attrib.features.habits.table import KEYS
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.git.records import Stamp
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.style.authors import read_authors
from gitblame_attrib.guard.style.judge import Judge
from gitblame_attrib.guard.style.project import read_project
from gitblame_attrib.guard.style.reference import ReferenceAuthors, to_handles
from gitblame_attrib.storage.archive import Archive, require

_FEWEST_SAMPLES = 3
_COMMON_ENOUGH = 0.25
"""In wording and naming a project has no one way, and any form this common in it will do."""
_COMMITS_EACH = 10


@dataclass(frozen=True)
class Norm:
    rates: Rates
    like: str | None = None
    judge: Judge | None = None
    """Tells how like that author a sample is."""

    def share(self, habit: Habit, form: Form) -> float | None:
        enough = self.rates.samples(habit) >= _FEWEST_SAMPLES - 0.5
        return self.rates.share(habit, form) if enough else None

    def instead_of(self, habit: Habit, form: Form) -> list[Form]:
        """The forms that would be a step toward this style, or at least not one out of it."""
        now = self.share(habit, form)
        if now is None:
            return [] if self.like or form is habit.forms[0] else [habit.forms[0]]
        is_free = not self.like and habit.topic in ("message", "comments", "naming")
        least = min(now, _COMMON_ENOUGH) if is_free else now
        others = (each for each in habit.forms if each is not form)
        return [each for each in others if (self.share(habit, each) or 0) > least]


@dataclass(frozen=True)
class Census:
    """The habits of a project's regular authors, one by one."""

    people: list[frozenset[str]]
    votes: NDArray[np.float32]

    @classmethod
    def of(cls, corpus: Corpus) -> "Census":
        people, votes, masker = [], [], Masker(corpus.names)
        for author, own in groupby(corpus.samples, lambda sample: sample.author):
            identity = corpus.identities[author]
            people.append(to_handles([*identity.addresses, *identity.names]))
            votes.append(count_votes(list(own)[-_COMMITS_EACH:], masker))
        return cls(people, np.array(votes, np.float32).reshape(-1, len(KEYS)))

    @classmethod
    def read(cls, archive: Archive) -> "Census":
        require(archive.document["keys"] == list(KEYS))
        people = [frozenset(each) for each in archive.document["people"]]
        return cls(people, archive.array("votes", np.float32, len(people), len(KEYS)))

    def norm(self, ignored: frozenset[str]) -> Norm:
        counted = np.array([each.isdisjoint(ignored) for each in self.people], bool)
        return Norm(Rates(self.votes[counted].sum(axis=0)))


def project_norm(context: RepositoryContext, author: Stamp | None) -> Norm:
    """Of everybody but me and the author. It is kept for as long as the crowd is."""
    revision, identifiers = context.project.revision, context.profile.identifiers
    if not revision:
        return Norm(Rates(np.zeros(len(KEYS), np.float32)))

    def current(archive: Archive) -> Census:
        require(archive.document["revision"] == revision)
        return Census.read(archive)

    census = context.cache.read(("habits",), current)
    if not census:
        census = Census.of(read_project(context.clone, revision, context.options)[0])
        people = [sorted(each) for each in census.people]
        document = {"revision": revision, "keys": KEYS, "people": people}
        context.cache.write(("habits",), document, {"votes": census.votes})
    return census.norm(
        to_handles([*identifiers.addresses, *identifiers.names, *(author or ())[:2]])
    )


def author_norm(context: RepositoryContext, like: str) -> Norm:
    """Of one of the project's authors, with a profile of them that is made for the occasion."""
    from gitblame_attrib.guard.style.training import train  # SciPy, which a hook has no time for

    if not context.project.revision:
        raise InputError(f"There is no commit here by {like} or anybody else; leave out --like.")
    options = replace(context.options, rev=context.project.revision)
    with open_sources([context.clone.common_dir], options) as readers:
        people = sorted(set(identify(count_signatures(readers)).values()), key=lambda p: p.key)
        known = {h: who for who in people for h in to_handles([*who.addresses, *who.names])}
        if not (who := known.get(like.strip().strip("<>").lower())):
            close = difflib.get_close_matches(like.lower(), known, 3)
            hint = f"did you mean {' or '.join(close)}?" if close else "see `git shortlog -se`."
            raise InputError(f"No commit here is by {like}; {hint}")
        corpus = read_authors(readers, who.addresses)
    own = [sample for sample in corpus.samples if sample.author == who.key]
    others = [sample for sample in corpus.samples if sample.author != who.key]
    if len(own) < _FEWEST_SAMPLES:
        raise InputError(f"Too few commits by {like} show a style; choose a more regular author.")
    masker = Masker([*corpus.names, *context.profile.identifiers.names])
    scorer, _, scores = train(own, others, masker, options.workers)
    profile = replace(context.profile, scorer=scorer, recognized=(None, None))
    judge = Judge(profile, ReferenceAuthors.of(corpus, others, scores, True), masker)
    return Norm(Rates(count_votes(own, masker)), who.key, judge)
