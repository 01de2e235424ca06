"""A real Dask scheduler with two workers on loopback, started as docs/speed.md says."""

import re
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import synthetic
from distributed import Client

from gitblame_attrib import api
from gitblame_attrib.features import extract

MANUAL = Path(__file__).parents[2] / "docs/speed.md"


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()


@pytest.fixture
def cluster(tmp_path):
    host, port = free_address()
    address, manual = f"tcp://{host}:{port}", MANUAL.read_text().replace("\\\n", "")
    scheduler, worker = (
        [sys.executable, "-m", *line.replace("8786", str(port)).split()]
        for line in re.findall(r"(?m)^dask .*", manual)
    )
    commands = [scheduler, worker, worker]
    processes = [subprocess.Popen(c, cwd=tmp_path, stderr=subprocess.DEVNULL) for c in commands]
    try:
        with Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_answer_is_the_local_one_though_a_worker_is_killed(team, cluster, monkeypatch):
    address, (scheduler, *workers) = cluster
    sockets = (
        s for each in (scheduler, *workers) for s in psutil.Process(each.pid).net_connections()
    )
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    monkeypatch.setattr(extract, "_BATCH_BYTES", 3_000)

    def kill_one_on_the_way(label, done, total):
        if label == "Reading code style" and done == 5 < total:
            workers[0].kill()

    options = api.Options(scheduler=address, cache=False, progress=kill_one_on_the_way)
    remote = api.report(team, ["ghost"], options=options)
    assert workers[0].wait(10) == -9
    assert remote == api.report(team, ["ghost"], options=api.Options(cache=False))


def test_many_repositories_give_the_local_model_though_a_worker_is_killed(
    cluster, tmp_path, monkeypatch
):
    address, (_, *workers) = cluster
    (here := tmp_path / "here").mkdir()
    monkeypatch.chdir(here)  # which is not the workers' folder
    for seed in range(4):
        synthetic.write_repository(here / str(seed), synthetic.team(10, 4, seed))
    sources = ["0", "1", "missing", "2", (here / "3").as_uri()]

    def kill_one_on_the_way(label, done, total):
        if label == "Learning repositories" and done == 1:
            workers[0].kill()

    local = api.train(*sources, options=api.Options(cache=False))
    monkeypatch.setattr("gitblame_attrib.attribution.tasks.fit", None)  # only workers can fit
    options = api.Options(scheduler=address, cache=False, progress=kill_one_on_the_way)
    remote = api.train(*sources, options=options)
    assert workers[0].wait(10) == -9
    assert remote.notes == local.notes and remote.notes[0].startswith("Skipped missing")
    local.save("local"), remote.save("remote")
    assert Path("local").read_bytes() == Path("remote").read_bytes()


def test_a_source_that_only_this_machine_can_get_at_is_an_error(team, cluster, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config := team.parent / "only-here"))
    config.write_text(f'[url "{team.as_uri()}"]\ninsteadOf = file:///no/such/project\n')
    options = api.Options(scheduler=cluster[0], cache=False)
    with pytest.raises(api.InputError, match="can't get at file:///no/such/project"):
        api.train(team, "file:///no/such/project", options=options)
    # The reported repository is read here.
    assert api.report("file:///no/such/project", ["ghost"], known=[team, team], options=options)


@pytest.mark.parametrize(
    "lost, said", [(slice(1, 3), "no workers"), (slice(1), "failed on the way")]
)
def test_losing_the_cluster_is_an_error(team, cluster, monkeypatch, lost, said):
    address, processes = cluster
    monkeypatch.setattr(extract, "_BATCH_BYTES", 1_000)
    for name in ("_WORKER_SECONDS", "_POLL_SECONDS"):
        monkeypatch.setattr(f"gitblame_attrib.cluster.{name}", 1)

    def kill(label, done, total):
        if label == "Reading code style" and done == 1:
            for process in processes[lost]:
                process.kill()

    with pytest.raises(api.InputError, match=said):
        api.report(team, options=api.Options(scheduler=address, cache=False, progress=kill))


def test_no_scheduler(team, cli, monkeypatch):
    monkeypatch.setattr("gitblame_attrib.cluster._CONNECT_SECONDS", 0.2)
    done = cli(team, "--no-cache", "--scheduler", "tcp://{}:{}".format(*free_address()))
    assert (done.status, "No Dask scheduler" in done.err) == (2, True)
