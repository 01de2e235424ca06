"""Runs the command, and measures what it costs."""

import json
import os
import subprocess
import sys
import time

COMMAND = (sys.executable, "-P", "-m", "gitblame_attrib")


def git(*args: object) -> str:
    return subprocess.check_output(["git", *map(str, args)], text=True).strip()


def measured(*args: object) -> tuple[dict, dict]:
    """The command's JSON from a cold start, and its cost."""
    output, cost = timed(*COMMAND, *args, "--json", "--no-cache")
    return json.loads(output), cost


def timed(*command: object, allowed: int = 0, **settings: object) -> tuple[bytes, dict]:
    """A program's output, and its wall time, processor time and peak memory.

    `allowed` is an exit status that is no failure.
    """
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, **settings) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, allowed):
        sys.exit(f"{' '.join(map(str, command))} failed")
    return output, {
        "seconds": round(time.perf_counter() - start, 2),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "gigabytes": round(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9, 2),
    }
