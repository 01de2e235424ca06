"""Whatever stops a run leaves no half-written file, no process and no changed repository."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from repos import Repo, snapshot

COMMAND = [sys.executable, "-m", "gitblame_attrib"]
OLD_MODEL = (Path(__file__).parents[1] / "storage/format-1.model").read_bytes()


def group_is_gone(group):
    for _ in range(100):
        try:
            os.killpg(group, 0)
        except ProcessLookupError:
            return True
        time.sleep(0.1)
    return False


@pytest.mark.parametrize(
    "sent, status", [("SIGINT", 130), ("SIGTERM", 130), ("SIGHUP", 130), ("SIGKILL", -9)]
)
def test_a_signal(team, tmp_path, sent, status):
    (scratch := tmp_path / "scratch").mkdir()
    (model := tmp_path / "model").write_bytes(OLD_MODEL)
    process = subprocess.Popen(
        [*COMMAND, "train", team, "-o", model, "--no-cache"],
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: [
            signal.signal(s, signal.SIG_DFL) for s in (signal.SIGINT, signal.SIGHUP)
        ],
    )
    while process.poll() is None and not any(scratch.glob("*/view/mailmap")):
        time.sleep(0.002)
    process.send_signal(getattr(signal, sent))
    assert (process.communicate()[1], process.returncode) == (b"", status)
    assert model.read_bytes() == OLD_MODEL
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "scratch"]
    if sent != "SIGKILL":
        assert group_is_gone(process.pid)
        assert not any(scratch.iterdir())


@pytest.mark.parametrize(
    "args", [["train", ".", "-o"], ["snippets", "-o"], ["report", "--account", "ghost", "--html"]]
)
def test_a_full_disk(cli, team, tmp_path, monkeypatch, args):
    monkeypatch.chdir(team)
    target = tmp_path / "old.csv"
    assert cli(*args, target).status == 0
    before = snapshot(tmp_path)
    done = subprocess.run(
        [*COMMAND, *args, target],
        cwd=team,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert (done.returncode, "Cannot write" in done.stderr) == (2, True), done.stderr
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("form", ["--all", "--json"])
def test_a_closed_pipe(team, form):
    process = subprocess.Popen(
        [*COMMAND, team, form], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_read_only_repository_works_and_is_unchanged(team, tmp_path, cli, monkeypatch):
    clone = Repo.clone(team, tmp_path / "clone", "--no-hardlinks")
    file, profile = clone.git("ls-files").split("\n")[0], tmp_path / "profile"
    subprocess.run(["chmod", "-R", "a-w", clone.path], check=True)
    monkeypatch.chdir(clone.path)
    before = snapshot(clone.path), sorted(clone.path.rglob("*"))
    for args in (
        ["report"],
        ["report", "--account", "ghost", "--no-history", "--explain"],
        ["train", ".", "-o", tmp_path / "model"],
        ["who", file, "HEAD", "--model", tmp_path / "model"],
        ["blame", file],
        ["evaluate"],
        ["snippets", "--history", "-o", tmp_path / "out.csv"],
        ["link", "."],
        ["verify", "ghost", "dev-3"],
        ["enroll", "--me", "dev-3@synthetic.invalid", ".", "--profile", profile],
        ["check", "HEAD", "--profile", profile],
        ["advise", "HEAD", "--profile", profile],
    ):
        done = cli(*args)
        assert done.status in (0, 1), done.err
        assert (snapshot(clone.path), sorted(clone.path.rglob("*"))) == before, args
    subprocess.run(["chmod", "-R", "u+w", clone.path], check=True)
