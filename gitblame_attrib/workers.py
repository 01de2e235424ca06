"""Runs independent jobs side by side and reports their progress.

Threads serve where git or NumPy does the work, and processes where Python does.
"""

import marshal
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]
"""Called with what is being done, the steps done and the steps in all."""


_WORTH_CACHING, _WORTH_FORKING = 20, 4
_IS_FORK = ContextVar("is_fork", default=False)
_IS_QUIET = ContextVar("is_quiet", default=False)


@dataclass(frozen=True)
class Codec(Generic[Item, Result]):
    """How a kind of result is cached."""

    inputs: Callable[[Item], Iterable[object]]
    """Everything that the result depends on."""
    encode: Callable[[Result], bytes | None]
    """None for a result that must not be kept."""
    decode: Callable[[bytes], Result]


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _can_fork() -> bool:
    """A copy would inherit the locks that other threads hold."""
    if threading.active_count() > 1:
        return False
    from multiprocessing import current_process

    return not current_process().daemon  # which may have no children


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    progress: Progress | None = None
    cache: bool = False
    scheduler: str | None = None

    @property
    def count(self) -> int:
        return 1 if _IS_FORK.get() else self.jobs or available_cores()

    def map(
        self, job: Callable[[Item], Result], items: Sequence[Item], label: str = ""
    ) -> list[Result]:
        """The results, in the order of the items. Without a label, no progress is shown."""
        return list(self._each_in_threads(job, items, label))

    def _each_in_threads(
        self, job: Callable[[Item], Result], items: Sequence[Item], label: str
    ) -> Iterator[Result]:
        if min(self.count, len(items)) < 2:
            yield from self.counting(map(job, items), len(items), label)
            return
        pool = ThreadPoolExecutor(self.count)
        try:
            yield from self.counting(pool.map(job, items), len(items), label)
        finally:
            pool.shutdown(cancel_futures=True)

    def together(self, *jobs: Callable[[], Any]) -> list[Any]:
        """The results of unlike jobs, so that one can use the cores that another leaves idle.

        Only the first shows its progress.
        """
        if min(self.count, len(jobs)) < 2:
            return [job() for job in jobs]
        with ThreadPoolExecutor(len(jobs) - 1, initializer=_IS_QUIET.set, initargs=(True,)) as pool:
            others = [pool.submit(job) for job in jobs[1:]]
            return [jobs[0](), *(each.result() for each in others)]

    def in_processes(
        self, job: Callable[[Item], Result], items: Sequence[Item], label: str = ""
    ) -> list[Result]:
        """As `map`, for a job that holds the GIL. What it changes is lost, all but its result."""
        return list(self.each_in_processes(job, items, label))

    def each_in_processes(
        self, job: Callable[[Item], Result], items: Sequence[Item], label: str = ""
    ) -> Iterator[Result]:
        """Those results as they come, in order. They must be taken to the end."""

        def alone(item: Item) -> Result:
            _IS_FORK.set(True)
            return job(item)

        count = min(self.count, len(items))
        # On macOS the system's own libraries may hold locks that a fork would inherit.
        if sys.platform == "linux" and count > 1 and _can_fork():
            from gitblame_attrib.forking import run_in_forks

            with closing(run_in_forks(alone, items, count)) as results:
                yield from self.counting(results, len(items), label)
        else:
            yield from self._each_in_threads(job, items, label)

    def spread(
        self, job: Callable[[Item], Result], items: Sequence[Item], label: str
    ) -> list[Result]:
        """For a job that needs nothing but its item, and so can run on a cluster too."""
        if not self.scheduler or not items or _IS_FORK.get():
            is_worth_it = len(items) >= _WORTH_FORKING
            return (self.in_processes if is_worth_it else self.map)(job, items, label)
        results = dict(self.counting(self.as_completed(job, items), len(items), label))
        return [results[place] for place in range(len(items))]

    def as_completed(
        self, job: Callable[[Item], Result], items: Sequence[Item]
    ) -> Iterator[tuple[int, Result]]:
        """Each item's place with its result: from the cluster, or else one after the other."""
        if not self.scheduler or not items:
            return enumerate(map(job, items))
        from gitblame_attrib.cluster import run_on_cluster

        return run_on_cluster(self.scheduler, job, items)

    def cached(
        self,
        compute: Callable[[Sequence[Item]], Sequence[Result]],
        items: Sequence[Item],
        codec: Codec[Item, Result],
        least: int = _WORTH_CACHING,
    ) -> list[Result]:
        """One result for each item, computed only for those that the cache does not have."""
        if not self.cache or len(items) < least:
            return list(compute(items))
        from gitblame_attrib.storage import cache

        keys = [cache.key_of(*codec.inputs(item)) for item in items]
        results = {key: codec.decode(value) for key, value in cache.read(keys).items()}
        missing = {key: item for key, item in zip(keys, items, strict=True) if key not in results}
        if missing:
            new = dict(zip(missing, compute(list(missing.values())), strict=True))
            cache.write((key, codec.encode(result)) for key, result in new.items())
            results |= new
        return [results[key] for key in keys]

    def in_batches(
        self,
        read: Callable[[Sequence[str]], list[Result]],
        ids: Sequence[str],
        *inputs: object,
        label: str,
    ) -> list[Result]:
        """As `cached`, for small results of built-in types, one for each commit of a history.

        They are kept a thousand together. With the oldest first, the cache outlives new commits.
        """
        codec: Codec[Sequence[str], list[Result]] = Codec(
            lambda batch: (label, *inputs, "\n".join(batch).encode()),
            marshal.dumps,
            marshal.loads,
        )
        batches = list(chunks(ids, 1_000))
        found = self.cached(lambda new: self.map(read, new, label), batches, codec, least=2)
        return [result for results in found for result in results]

    def remember(self, compute: Callable[[], Result], codec: Codec[None, Result]) -> Result:
        """As `cached`, for one costly result."""
        return self.cached(lambda _: [compute()], [None], codec, least=1)[0]

    def counting(self, items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
        """The items, with progress shown as they are taken."""
        is_shown = label and total > 1 and not _IS_FORK.get() and not _IS_QUIET.get()
        progress = self.progress if self.progress and is_shown else lambda *_: None
        progress(label, 0, total)
        for done, item in enumerate(items, 1):
            yield item
            progress(label, done, total)


def chunks(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
