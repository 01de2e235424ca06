"""Runs jobs in forked copies of this process, which share its memory but not its GIL."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any

from gitblame_attrib.errors import InputError

assert sys.platform != "win32"

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_SECONDS_TO_STOP = 5


@dataclass
class _Worker:
    """It inherits the job and the items. Only their results are pickled."""

    job: Callable[[Any], Any]
    items: Sequence[Any]
    is_busy: bool = False
    is_stopped: bool = False

    def run(self, place: int) -> Any:
        try:
            self.is_busy = True
            if self.is_stopped:
                raise KeyboardInterrupt
            return self.job(self.items[place])
        finally:
            self.is_busy = False

    def stop(self, *_: object) -> None:
        """Only a job is cut short, as the parent would wait for ever for the rest of a result."""
        self.is_stopped = True
        signal.alarm(_SECONDS_TO_STOP)
        if self.is_busy:
            self.is_busy = False
            raise KeyboardInterrupt


_worker: _Worker


def run_in_forks(
    job: Callable[[Any], Any], items: Sequence[Any], count: int
) -> Generator[Any, None, None]:
    """The results, in the order of the items. No other thread may be running."""
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (job, items))
    try:
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)  # until a copy is ready
        try:
            results = pool.map(_run, range(len(items)))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        yield from results
    except BrokenProcessPool:
        raise InputError(
            "A worker process was killed, perhaps for lack of memory; try again with --jobs 1."
        ) from None
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start(job: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _worker
    _worker = _Worker(job, items)
    gc.freeze()  # a collection would copy every page
    threading.Thread(target=_end_with_parent, daemon=True).start()
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    for each in _STOP_SIGNALS:
        if signal.getsignal(each) != signal.SIG_IGN:
            signal.signal(each, _worker.stop)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)


def _end_with_parent() -> None:
    """A killed parent would leave its workers waiting for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(place: int) -> Any:
    return _worker.run(place)
