"""Forked workers give the answers of threads, and end with their parent however it ends."""

import os
import signal
import subprocess
import sys
from textwrap import dedent

import psutil
import pytest
import synthetic

# The test runner has threads of its own, under which nothing is forked.
START = """
import os, signal, sys, threading, time
from gitblame_attrib.errors import InputError
from gitblame_attrib.workers import Workers
workers = Workers(jobs=2)
"""


def script(text, *args):
    return [sys.executable, "-c", START + dedent(text), *map(str, args)]


def output_of(text, *args):
    done = subprocess.run(script(text, *args), capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_results_come_in_order_from_other_processes():
    assert output_of("""
        offset = 10
        print("once")
        found = workers.in_processes(lambda n: (n + offset, os.getpid(), workers.count), range(9))
        print([n for n, _, _ in found], {(pid == os.getpid(), count) for _, pid, count in found})
    """) == ["once", f"{[*range(10, 19)]} {{(False, 1)}}"]


def test_nothing_is_forked_beside_another_thread():
    assert output_of("""
        threading.Thread(target=time.sleep, args=(99,), daemon=True).start()
        print(set(workers.in_processes(lambda _: os.getpid(), range(4))) == {os.getpid()})
    """) == ["True"]


@pytest.mark.parametrize(
    "failure, told",
    [("raise InputError('No such file.')", "No such file."), ("os.kill(os.getpid(), 9)", "killed")],
)
def test_a_failure_is_told_without_waiting_for_the_other_jobs(failure, told):
    (line,) = output_of(f"""
        def job(number):
            if not number:
                {failure}
            time.sleep(999)
        try:
            workers.in_processes(job, range(9))
        except InputError as error:
            print(error)
    """)
    assert told in line


@pytest.mark.parametrize("to_group", [False, True])
@pytest.mark.parametrize("sent", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_ends_the_workers_in_silence(sent, to_group):
    text = """
        for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(each, signal.default_int_handler)
        try:
            workers.in_processes(lambda _: (os.write(1, b"."), time.sleep(999)), range(9))
        except KeyboardInterrupt:
            sys.exit(130)
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen(script(text), start_new_session=True, **pipes)
    assert process.stdout.read(2) == b".."
    children = psutil.Process(process.pid).children()
    (os.killpg if to_group else os.kill)(process.pid, getattr(signal, sent))
    # The pipes close only when every worker has ended.
    assert process.communicate(timeout=100) == (b"", b"")
    assert (len(children), process.returncode) == (2, -9 if sent == "SIGKILL" else 130)


def test_each_worker_has_its_own_place_in_a_file_that_is_kept_open(tmp_path):
    assert output_of(
        """
        import numpy as np
        from pathlib import Path
        from gitblame_attrib.storage import archive
        path, kind = Path(sys.argv[1]), archive.FileKind("model", 1, "")
        archive.write_archive(path, kind, {}, {str(n): np.full(9_000, n) for n in range(50)})
        with archive.read_archive(path, kind) as opened:
            opener = archive.kept_open(opened, path, kind)
        path.unlink()
        def total(_):
            with opener() as kept:
                return sum(int(kept.array(str(n), int, None)[0]) for n in range(50))
        print(set(workers.in_processes(total, range(100))))
        """,
        tmp_path / "file",
    ) == ["{1225}"]


def test_processes_change_no_output(tmp_path):
    """Enough commits, and enough accounts too small to be candidates, for every step to fork."""
    small = [each for n in range(620) for each in synthetic.changes(f"new-{n}", n % 30, 1)]
    repo = synthetic.write_repository(tmp_path / "repo", [*synthetic.team(20, 24), *small])

    def outputs(jobs):
        (folder := tmp_path / jobs).mkdir()
        printed = [
            subprocess.check_output(
                [sys.executable, "-m", "gitblame_attrib", *args, "--no-cache", "--jobs", jobs],
                cwd=folder,
            )
            for args in (
                ["report", repo, "--json", "--html", "page.html"],
                ["snippets", repo, "--features", "-o", "table.csv"],
                ["train", repo, "-o", "model"],
            )
        ]
        return printed, {file.name: file.read_bytes() for file in folder.iterdir()}

    assert outputs("1") == outputs("3")
