"""Runs the command, and measures what it costs."""

import json
import os
import subprocess
import sys
import time


def measured(*args: object) -> tuple[dict, dict]:
    """The command's JSON from a cold start, and its wall time, processor time and peak memory."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "gitblame_attrib", *map(str, args), "--json", "--no-cache"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return json.loads(output), {
        "seconds": round(time.perf_counter() - start, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "gigabytes": round(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9, 2),
    }
