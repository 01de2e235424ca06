"""Keeps the last digits of a sum from depending on the number of cores."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


def one_thread_for_sums() -> AbstractContextManager[Any]:
    """NumPy's linear algebra runs on one thread. Our own threads share the work in fixed parts."""
    limit: AbstractContextManager[Any] = _libraries().limit(limits=1)
    return limit


@cache
def _libraries() -> Any:
    import numpy  # noqa: F401  (only a library that is loaded can be found)

    return ThreadpoolController()
