"""A real Dask scheduler with two worker processes on loopback, started as docs/speed.md says."""

import socket
import subprocess
import sys

import pytest
from distributed import Client

from gitblame_attrib import api
from gitblame_attrib.features import extract


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()


@pytest.fixture
def cluster(tmp_path):
    host, port = free_address()
    address, dask = f"tcp://{host}:{port}", [sys.executable, "-m", "dask"]
    quiet = ["--no-dashboard", "--dashboard-address", f"{host}:0", "--host", host]
    worker = [*dask, "worker", address, "--nthreads", "1", "--no-nanny", *quiet]
    commands = [[*dask, "scheduler", "--port", str(port), *quiet], worker, worker]
    processes = [subprocess.Popen(c, cwd=tmp_path, stderr=subprocess.DEVNULL) for c in commands]
    try:
        with Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_answer_is_the_local_one_though_a_worker_is_killed(team, cluster, monkeypatch):
    address, workers = cluster
    monkeypatch.setattr(extract, "_BATCH_BYTES", 3_000)

    def kill_one_on_the_way(label, done, total):
        if label == "Reading code style" and done == 5 < total:
            workers[0].kill()

    options = api.Options(scheduler=address, cache=False, progress=kill_one_on_the_way)
    remote = api.report(team, ["ghost"], options=options)
    assert workers[0].wait(10) == -9
    assert remote == api.report(team, ["ghost"], options=api.Options(cache=False))


def test_no_scheduler(team, cli, monkeypatch):
    monkeypatch.setattr("gitblame_attrib.cluster._CONNECT_SECONDS", 0.2)
    done = cli(team, "--no-cache", "--scheduler", "tcp://{}:{}".format(*free_address()))
    assert (done.status, "No Dask scheduler" in done.err) == (2, True)
