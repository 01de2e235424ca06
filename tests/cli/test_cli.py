import contextlib
import os
import pty
import re
import subprocess
import sys

import pandas as pd
import pytest
from repos import Repo
from synthetic import Author

from gitblame_attrib import __version__
from gitblame_attrib.cli.main import COMMANDS

COMMAND = [sys.executable, "-m", "gitblame_attrib"]


def refusal(done):
    assert (done.status, done.out, len(done.err.splitlines())) == (2, "", 1), done.err
    return done.err


def test_bad_repositories(cli, repo, tmp_path):
    assert "not a folder" in refusal(cli(tmp_path / "absent"))
    (tmp_path / "plain").mkdir()
    assert "git repository" in refusal(cli(tmp_path / "plain"))
    assert "Cannot clone" in refusal(cli(f"file://{tmp_path}/absent"))
    assert "no commits" in refusal(cli(repo.path))
    repo.commit("dev-1", {"README.md": "words"})
    assert "no source" in refusal(cli(repo.path))
    repo.commit("dev-1", {"a.c": Author(1).code()})
    assert "only one author" in refusal(cli(repo.path))


@pytest.mark.parametrize(
    "args, cause",
    [
        (["report", "--account", "nobody"], "matches 'nobody'"),
        (["report", "--rev", "absent"], "no revision absent"),
        (["report", "--prior", "2"], "no probability"),
        (["report", "--threshold", "nan"], "no probability"),
        (["report", "--channels", "smell"], "no channel"),
        (["report", "--jobs", "0"], "1 or more"),
        (["report", "--exclude", "src"], "--exclude"),
        (["report", "--model", "absent"], "Cannot read the model"),
        (["who", "absent.c"], "neither a file nor a commit"),
        (["who", "HEAD..HEAD"], "has no commits"),
        (["blame", "absent.c"], "not a committed file"),
        (["snippets", "-o", "out.xls"], ".csv"),
        (["train", ".", "-o", "absent/model"], "folder does not exist"),
        (["evaluate", "--split", "repo"], "needs two"),
    ],
)
def test_bad_arguments(cli, team, monkeypatch, args, cause):
    monkeypatch.chdir(team)
    assert cause in refusal(cli(*args))


def test_help_and_version(cli):
    assert cli("--version").out == f"blame-attrib {__version__}\n"
    assert "Examples:" in cli("--help").out
    for command in COMMANDS:
        assert cli(command, "--help").status == 0


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "PARQUET"])
def test_snippets_as_a_table(cli, repo, tmp_path, suffix):
    repo.commit("dev-1", {"=a.c": "int a;\n", "b.c": "-1 + b;\n"})
    path = tmp_path / f"out.{suffix}"
    assert cli("snippets", repo.path, "-o", path).status == 0
    read = {"csv": pd.read_csv, "jsonl": lambda p: pd.read_json(p, lines=True)}
    table = read.get(suffix, pd.read_parquet)(path)
    guard = "'" * (suffix == "csv")  # so that a spreadsheet runs nothing
    assert list(table["path"]) == [f"{guard}=a.c", "b.c"]
    assert list(table["text"]) == ["int a;", f"{guard}-1 + b;"]


def on_a_terminal(folder, **env):
    reader, writer = pty.openpty()
    env = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm", **env}
    process = subprocess.Popen(
        [*COMMAND, "--no-cache"], cwd=folder, env=env, stdout=writer, stderr=writer
    )
    os.close(writer)
    shown = b""
    with contextlib.suppress(OSError):  # how Linux ends a terminal's output
        while chunk := os.read(reader, 65536):
            shown += chunk
    os.close(reader)
    assert process.wait() == 0
    return shown


def test_colour_and_progress_only_on_a_terminal(team):
    colour = re.compile(rb"\x1b\[[\d;]*3[1-8][\d;]*m")
    shown = on_a_terminal(team)
    assert colour.search(shown)
    assert b"Reading history" in shown
    assert not colour.search(on_a_terminal(team, NO_COLOR="1"))
    piped = subprocess.run(COMMAND, cwd=team, capture_output=True, check=True)
    assert (b"\x1b" in piped.stdout, piped.stderr) == (False, b"")


def test_the_same_answer_on_every_run(team, tmp_path):
    clone = Repo.clone(team, tmp_path / "clone")
    answers = {
        subprocess.run(
            [*COMMAND, "--json"],
            cwd=clone.path,
            env=os.environ | {"PYTHONHASHSEED": threads, "OPENBLAS_NUM_THREADS": threads},
            capture_output=True,
            check=True,
        ).stdout
        for threads in ("1", "2")
    }
    assert len(answers) == 1
