"""`--run`, through the commands and the Python calls."""

import subprocess
import sys

import pandas as pd
import pytest
from sandboxed import needs_sandbox
from sklearn.tree import DecisionTreeClassifier

from gitblame_attrib.api import InputError, evaluate, snippets
from gitblame_attrib.evaluation import trees
from gitblame_attrib.features.runtime import measures, sandbox

ECHO = """#include <stdio.h>
void step(void) {}
int main(void) { while (getchar() != EOF) step(); }
"""


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


@pytest.fixture
def programs(tmp_path):
    files = {
        "dev-1/echo.c": ECHO,
        "dev-1/empty.cpp": "int main() {}",
        "dev-2/broken.c": "int main( {",
        "dev-2/crash.c": "int main(void) { return *(int *)0; }",
        "dev-2/script.py": "print(1)",
    }
    return write(tmp_path / "programs", files)


def test_without_the_flag_only_git_is_started(programs, cli, tmp_path, monkeypatch):
    started, real = set(), subprocess.Popen.__init__
    monkeypatch.setattr(trees, "_TREES", 2)

    def record(self, command, *args, **settings):
        started.add(command[0])
        real(self, command, *args, **settings)

    monkeypatch.setattr(subprocess.Popen, "__init__", record)
    assert cli("snippets", programs, "--features", "-o", tmp_path / "a.csv").status == 0
    assert cli("evaluate", programs).status == 0
    assert cli("evaluate", programs, "--classifier", "forest").status == 0
    assert "add --run" in cli("evaluate", programs, "--run-input", programs / "dev-1/echo.c").err
    assert started == {"git"} and "run." not in (tmp_path / "a.csv").read_text()


@needs_sandbox
def test_failures_get_missing_values_and_are_counted(programs, cli, tmp_path):
    (tmp_path / "input").write_bytes(b"\xef\xbb\xbfab\r\nc\r\n")
    given = "--features", "--run", "--run-input", tmp_path / "input"
    outcome = cli("snippets", programs, *given, "-o", tmp_path / "a.csv")
    table = pd.read_csv(tmp_path / "a.csv", index_col="path")
    assert table["run.built"].tolist() == [1, 1, 0, 1, 0]
    assert table["run.finished"].tolist() == [1, 1, 0, 0, 0]
    assert table["run.function.step"].fillna(-1).tolist() == [5, 0, -1, -1, -1]
    assert table["run.assembly_instructions"].notna().equals(table["run.built"] == 1)
    assert table["run.peak_memory_kb"].notna().equals(table["run.finished"] == 1)
    assert table["line.count"].notna().all()
    assert "1 of 5 files (did not build): dev-2/broken.c." in outcome.err
    assert "(crashed or ran out of memory): dev-2/crash.c." in outcome.err
    assert "(not C or C++): dev-2/script.py." in outcome.err


@needs_sandbox
def test_the_input_is_empty_unless_named(tmp_path):
    table = snippets(write(tmp_path, {"dev-1/a.c": ECHO}), run=True).to_frame()
    assert table["run.calls"].tolist() == [0] and table["run.library.getchar"].tolist() == [1]


@needs_sandbox
def test_evaluate_finds_authors_who_differ_only_when_run(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(trees, "_TREES", 100)
    text = (
        "void f() {{}} void g() {{ f(); }} void h() {{ g(); }}"
        " int main() {{ int v{} = {} - {}; if (v{} > 0) h(); }}"
    )
    files = {
        f"dev-{author}/{n}.c": text.format(n, *numbers, n)
        for author, numbers in enumerate([(1, 2), (2, 1)])
        for n in range(4)
    }
    folder = write(tmp_path, files)
    assert evaluate(folder, classifier="forest").accuracy == 0.5
    result = cli("evaluate", folder, "--run", "--json").json
    assert (result["classifier"], result["accuracy"]) == ("forest", 1)


@needs_sandbox
def test_evaluate_counts_the_failures_for_any_classifier(programs):
    result = evaluate(programs, classifier=DecisionTreeClassifier(), run=True)
    assert result.samples == 5 and sum("No run-time" in note for note in result.notes) == 3


@needs_sandbox
def test_what_is_no_folder_of_programs_is_refused(team, tmp_path):
    with pytest.raises(InputError, match="not for a repository's snippets"):
        snippets(team, run=True)
    with pytest.raises(InputError, match="there are none"):
        snippets(write(tmp_path / "scripts", {"dev-1/a.py": "pass"}), run=True)


def test_a_bad_input_file_is_refused(programs, monkeypatch):
    with pytest.raises(InputError, match=r"Cannot read .*absent"):
        snippets(programs, run=True, run_input=programs / "absent")
    monkeypatch.setattr(measures, "MAX_INPUT_BYTES", 5)
    with pytest.raises(InputError, match="give a smaller input"):
        snippets(programs, run=True, run_input=programs / "dev-1/echo.c")


def test_without_bubblewrap_nothing_is_run(programs, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = cli("snippets", programs, "--run", "-o", tmp_path / "a.csv")
    assert outcome.status == 2 and "apt install bubblewrap" in outcome.err
    assert not (tmp_path / "a.csv").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox is for Linux")
def test_a_sandbox_that_cannot_start_is_refused_with_its_reason(programs, cli, monkeypatch):
    refusal = subprocess.CompletedProcess([], 1)

    def refuse(command, stderr, **_):
        stderr.write(b"bwrap: No permissions to create new namespace\n")
        return refusal

    monkeypatch.setattr(sandbox.shutil, "which", lambda name: name)
    monkeypatch.setattr(sandbox.subprocess, "run", refuse)
    outcome = cli("evaluate", programs, "--run")
    assert outcome.status == 2 and "No permissions to create new namespace" in outcome.err


@needs_sandbox
def test_a_program_is_built_with_its_starter_code(tmp_path):
    given = "".join(f"int given_function_{n}(int value) {{ return value; }}\n" for n in range(12))
    files = {f"dev-{n}/a.c": given + f"int main() {{ given_function_{n}(1); }}" for n in range(4)}
    table = snippets(write(tmp_path, files), run=True).to_frame()
    assert table["line.count"].tolist() == table["run.calls"].tolist() == [1] * 4
