"""How much memory this process may take."""

import sys
from contextlib import suppress
from pathlib import Path

import psutil


def memory_limit() -> int:
    """In bytes: the least of the machine's memory, the container's, and `ulimit -v`."""
    limits: list[int] = [psutil.virtual_memory().total]
    if sys.platform != "win32":
        import resource

        if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            limits.append(address_space)
    with suppress(OSError, ValueError):  # there is no container, or its limit is "max"
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(limits)
