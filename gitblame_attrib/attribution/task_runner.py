"""Runs the tasks of many repositories, keeps their results, and skips the sources that fail."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from gitblame_attrib.attribution import tasks
from gitblame_attrib.attribution.tasks import RESULT, Outcome, Task
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.repository import is_url
from gitblame_attrib.storage.archive import Archive, read_archive
from gitblame_attrib.storage.cache import key_of
from gitblame_attrib.storage.spool import Spool

Group = tuple[int, ...]
"""The numbers of one task's sources."""
Job = Callable[[Task], Outcome]


class TaskRunner:
    def __init__(self, options: Options, required: int) -> None:
        """The first `required` sources are never skipped."""
        self.spool, self._options, self._required = (
            Spool(resumable=options.cache),
            options,
            required,
        )
        self.skipped: dict[int, str] = {}
        """The reason for each source."""

    def skip(self, number: int, reason: str) -> None:
        if number < self._required:
            raise InputError(reason)
        self.skipped[number] = reason

    def open(self, key: bytes) -> AbstractContextManager[Archive]:
        return read_archive(self.spool.path(key), RESULT)

    def learn(self, groups: Sequence[Group], task: Callable[[Group], Task]) -> dict[Group, bytes]:
        """A group of several that fails is checked one by one, and learned without the bad ones."""
        label = "Learning repositories"
        learned = self.run(tasks.learn, {each: task(each) for each in groups}, label, retried=True)
        failed = [group for group in groups if group not in learned and len(group) > 1]
        singly: dict[Group, Task] = {(n,): task((n,)) for group in failed for n in group}
        self.run(tasks.check, singly, "Checking repositories")
        rests = (tuple(n for n in group if n not in self.skipped) for group in failed)
        return learned | self.run(tasks.learn, {each: task(each) for each in rests if each}, label)

    def run(
        self,
        job: Job,
        planned: dict[Group, Task],
        label: str,
        *,
        retried: bool = False,
        here: bool = False,
    ) -> dict[Group, bytes]:
        """The key of each result. A failed group is skipped, unless it will be `retried`."""
        options = replace(self._options, scheduler=None) if here else self._options
        jobs = options.jobs or (1 if options.scheduler else None)  # a worker has one core
        theirs = replace(options, progress=None, scheduler=None, jobs=jobs)
        keys = {group: key_of(job.__name__, *task.inputs()) for group, task in planned.items()}
        groups = [group for group, key in keys.items() if not self.spool.has(key)]
        waiting = [replace(planned[group], options=theirs) for group in groups]
        outcomes = options.workers.as_completed(job, waiting)
        for place, outcome in options.workers.counting(outcomes, len(groups), label):
            group, first = groups[place], waiting[place].locations[0]
            if isinstance(outcome, bytes):
                # A path is surveyed again after an interruption, to see what has changed.
                is_fixed = job is not tasks.survey or is_url(first.address)
                self.spool.add(keys[group], outcome, resumable=is_fixed)
                continue
            del keys[group]
            if retried and len(group) > 1:
                continue
            if options.scheduler and isinstance(job(waiting[place]), bytes):
                raise InputError(
                    f"The workers of {options.scheduler} can't get at {first.name}, though this"
                    f" machine can ({outcome.partition(';')[0]}); give a URL that they can clone,"
                    " or a path that is the same on every machine."
                )
            for number in group:
                self.skip(number, outcome)
        return keys
