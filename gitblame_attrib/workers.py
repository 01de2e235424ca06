"""Runs independent jobs side by side and reports their progress.

Threads are enough: git runs in its own process, and NumPy and tree-sitter release the GIL.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]
"""Called with what is being done, the steps done and the steps in all."""


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    progress: Progress | None = None
    cache: bool = False
    scheduler: str | None = None

    @property
    def count(self) -> int:
        return self.jobs or available_cores()

    def map(self, job: Callable[[Item], Result], items: Sequence[Item], label: str) -> list[Result]:
        """The results, in the order of the items."""
        if len(items) < 2:
            return [job(item) for item in items]
        results = []
        pool = ThreadPoolExecutor(self.count)
        try:
            for result in pool.map(job, items):
                results.append(result)
                if self.progress:
                    self.progress(label, len(results), len(items))
        finally:
            pool.shutdown(cancel_futures=True)
        return results


def chunks(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
