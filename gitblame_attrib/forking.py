"""Runs jobs in forked copies of this process, which share its memory but not its GIL."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any

from gitblame_attrib.errors import InputError

_inherited: tuple[Callable[[Any], Any], Sequence[Any]]
"""In a copy, the job and its items. Only the results are pickled."""


def run_in_forks(
    job: Callable[[Any], Any], items: Sequence[Any], count: int
) -> Generator[Any, None, None]:
    """The results, in the order of the items. No other thread may be running."""
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (job, items))
    try:
        yield from pool.map(_run, range(len(items)))
    except BrokenProcessPool:
        raise InputError(
            "A worker process was killed, perhaps for lack of memory; try again with --jobs 1."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(job: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _inherited
    _inherited = job, items
    gc.freeze()  # a collection would copy every page
    for each in signal.Signals:  # the parent answers to these, and lets a running job end
        if each.name in ("SIGINT", "SIGHUP"):
            signal.signal(each, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A killed parent would leave its workers waiting for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(place: int) -> Any:
    job, items = _inherited
    return job(items[place])
