"""Learns from many sources, each large repository in a task of its own.

A census of all commits comes first, so that a person is one candidate and a commit counts once.
The tasks do not depend on where they run, and so neither does the answer.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from pathlib import Path

import numpy as np

from gitblame_attrib.attribution import tasks
from gitblame_attrib.attribution.batches import Batch
from gitblame_attrib.attribution.candidates import is_large
from gitblame_attrib.attribution.task_runner import Group, TaskRunner
from gitblame_attrib.attribution.tasks import Location, Task
from gitblame_attrib.corpus.census import Survey, first_seen, starter_files
from gitblame_attrib.corpus.filters.duplicates import fingerprint
from gitblame_attrib.corpus.folders import AuthorFolders, is_author_folders
from gitblame_attrib.corpus.gathering import COMMITS_PER_AUTHOR, Corpus, gather, identify_everybody
from gitblame_attrib.corpus.history.commits import Signature
from gitblame_attrib.corpus.identities import Identity
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import (
    Reader,
    Source,
    describe,
    open_folders,
    open_readers,
    refuse_folder_options,
)
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.repository import Repository, is_url, without_credentials

_FEWEST_SOURCES = 2
_POOLED_COMMITS = 6_000
"""Small repositories are read together, about so many commits in a batch."""


@dataclass(frozen=True)
class Sources:
    corpus: Corpus
    """It has everybody, and the samples of those sources that are in no batch."""
    repositories: Sequence[Repository | None]
    """None for author folders, and for a repository in a batch."""
    own: int
    """How many of the first sources hold the accounts in question."""
    batches: Sequence[Batch] = ()


@contextmanager
def read_sources(
    own: Sequence[Source],
    known: Sequence[Source],
    options: Options,
    accounts: Sequence[str] = (),
    *,
    checkpoint: bool = False,
    habits: bool = True,
) -> Iterator[Sources]:
    """The `own` sources are read here. Of several `known` ones, a bad one is named and skipped.

    Without `habits`, a model of the batches can't explain its answers.
    """
    sources = [*own, *known]
    paths = [str(each) for each in sources if isinstance(each, str | Path)]
    is_many = len(known) >= _FEWEST_SOURCES and len(paths) == len(sources)  # and no traversal
    with ExitStack() as stack:
        if is_many and not all(is_author_folders(each, options) for each in paths):
            many = _ManySources(paths, len(own), options)
            yield many.read(accounts, stack, habits=habits)
            many.runner.spool.finish()
        else:
            readers = stack.enter_context(open_readers(sources, options))
            corpus = gather(readers, options, accounts, checkpoint=checkpoint)
            yield Sources(corpus, [each.repository for each in readers], len(readers) - len(known))


class _ManySources:
    """They go by their numbers."""

    def __init__(self, sources: Sequence[str], own: int, options: Options) -> None:
        self.options, self.own = options, own
        self.runner = TaskRunner(options, required=own or bool(options.rev))
        self.names = list(map(without_credentials, sources))
        self.folders: dict[int, AuthorFolders] = {}
        self.locations: dict[int, Location] = {}
        for number, source in enumerate(sources):
            rev = None if number else options.rev
            if not is_author_folders(source, options):
                address = source if is_url(source) else os.path.abspath(source)
                self.locations[number] = Location(self.names[number], address, rev)
                continue
            try:
                self.folders[number] = open_folders(source, replace(options, rev=rev))
            except InputError as error:
                self.runner.skip(number, str(error))
        if not self.folders:
            refuse_folder_options(options)

    def read(self, accounts: Sequence[str], stack: ExitStack, *, habits: bool) -> Sources:
        surveys, signatures = self._census()
        everybody: Counter[Signature] = Counter()
        for counts in signatures.values():
            everybody.update(counts)
        people = identify_everybody(list(self.folders.values()), accounts, everybody)
        here, groups = self._plan(signatures, people)
        copies = starter_files(surveys.values(), people)
        corpus, readers = self._read_here(here, people, copies, stack)

        # What was read here holds the questioned work, which no batch may know.
        marks = (fingerprint(part.text) for each in corpus.samples for part in each.snippets)
        copied = np.array(sorted(copies.union(filter(None, marks))), np.uint64)
        names, skipped = "\n".join(corpus.names), self.runner.skipped

        def task(group: Group) -> Task:
            theirs = {each: people[each] for number in group for each in signatures[number]}
            locations = [self.locations[number] for number in group]
            return Task(locations, self.options, theirs, names, copied, habits)

        learned = self.runner.learn(groups, task)
        if len(skipped) == len(self.names) - self.own:
            raise InputError(skipped[min(skipped)])
        kept = [number for number in range(len(self.names)) if number not in skipped]
        places, order = {number: place for place, number in enumerate(kept)}, list(readers)
        corpus.sources = [surveys[n].source if n in surveys else describe(readers[n]) for n in kept]
        corpus.samples = [replace(s, source=places[order[s.source]]) for s in corpus.samples]
        corpus.notes[:0] = [f"Skipped {self.names[n]}: {skipped[n]}" for n in sorted(skipped)]
        batches = [
            Batch.load(partial(self.runner.open, key), [places[n] for n in group], corpus)
            for group, key in sorted(learned.items())
        ]
        repositories = [readers[n].repository if n in readers else None for n in kept]
        return Sources(corpus, repositories, self.own, batches)

    def _census(self) -> tuple[dict[int, Survey], dict[int, Counter[Signature]]]:
        """Each repository's survey, and by signature the commits that count there."""
        surveys, signatures = {}, {}
        for here in (True, False):
            planned: dict[Group, Task] = {
                (number,): Task([location], self.options)
                for number, location in self.locations.items()
                if (number < self.own) == here
            }
            keys = self.runner.run(tasks.survey, planned, "Listing commits", here=here)
            for (number,), key in keys.items():
                with self.runner.open(key) as archive:
                    surveys[number] = Survey.load(archive)
        for number, is_new in zip(surveys, first_seen(list(surveys.values())), strict=True):
            survey, location = surveys[number], self.locations[number]
            revision, counted = survey.source.revision, survey.commits[~is_new]
            self.locations[number] = replace(location, revision=revision, counted=counted)
            signatures[number] = survey.count(is_new)
        return surveys, signatures

    def _plan(
        self, signatures: Mapping[int, Counter[Signature]], people: Mapping[Signature, Identity]
    ) -> tuple[list[int], list[Group]]:
        """The sources to read here, and those of each batch, the largest first."""
        here, large, sizes = {*range(self.own), *self.folders}, set(), {}
        selected = {each.key for each in people.values() if each.selected}
        for number, counts in signatures.items():
            commits: Counter[str] = Counter()
            for signature, count in counts.items():
                commits[people[signature].key] += count
            if is_large(commits):
                large.add(number)
            if not selected.isdisjoint(commits):  # an account is judged by its first source's work
                here.add(number)
                selected.difference_update(commits)
            is_mirror = not commits and len(self.locations[number].counted)
            if number not in here and not is_mirror:
                sizes[number] = sum(min(count, COMMITS_PER_AUTHOR) for count in commits.values())
        pools = _pools({number: size for number, size in sizes.items() if number not in large})
        if pools and not here <= large:
            here.update(pools.pop(0))  # small sources share a cohort
        groups = [*pools, *((number,) for number in sizes if number in large)]
        return sorted(here), sorted(groups, key=lambda group: -sum(sizes[n] for n in group))

    def _read_here(
        self,
        numbers: Sequence[int],
        people: Mapping[Signature, Identity],
        copies: set[int],
        stack: ExitStack,
    ) -> tuple[Corpus, dict[int, Reader]]:
        def read(chosen: Sequence[int], stack: ExitStack) -> tuple[Corpus, dict[int, Reader]]:
            readers: dict[int, Reader] = {
                n: self.folders.get(n) or stack.enter_context(self.locations[n].open(self.options))
                for n in chosen
            }
            corpus = gather(list(readers.values()), self.options, people=people, copies=copies)
            return corpus, readers

        try:
            return read(numbers, stack)
        except InputError:
            for number in numbers:
                try:
                    with ExitStack() as alone:
                        read([number], alone)
                except InputError as error:
                    self.runner.skip(number, str(error))
        return read([number for number in numbers if number not in self.runner.skipped], stack)


def _pools(sizes: Mapping[int, int]) -> list[Group]:
    """Neighbours, in groups of about equal size. A small last one could not find starter code."""
    total, end, pools = sum(sizes.values()), 0, defaultdict(list)
    for number, size in sizes.items():
        end += size
        pools[end * ceil(total / _POOLED_COMMITS) // (total + 1)].append(number)
    return list(map(tuple, pools.values()))
