import json
import resource
import subprocess
import sys

import pytest
from synthetic import Author

from gitblame_attrib import api

MONSTERS = {
    "huge.c": (lambda: b"int a = 1;\n" * 10_000_000, "file too large"),
    "line.c": (lambda: b"x" * 10_000_000, "file too large"),
    "wide.c": (lambda: b"int a;\n" * 999 + b"x" * 100_000, "line too long"),
    "deep.py": (lambda: b"(\n" * 100_000 + b")\n" * 100_000, "nested too deeply"),
}


def capped(*args, cwd):
    """Runs with 3 GB of address space and a minute of processor time."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command = [sys.executable, "-m", "gitblame_attrib", *args, "--jobs=2"]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, preexec_fn=cap)


def test_files_past_a_limit_are_skipped_and_named(repo, tmp_path):
    repo.commit("dev-1", {"a.c": Author(1).code()})
    repo.commit(
        "dev-2", {name: make() for name, (make, _) in MONSTERS.items()} | {"b.c": Author(2).code()}
    )
    report = json.loads(capped("report", "--json", cwd=repo.path).stdout)
    assert report["skipped_files"] == {name: reason for name, (_, reason) in MONSTERS.items()}
    assert all(account["evidence"]["lines"] for account in report["accounts"])
    listed = capped("snippets", "-o", tmp_path / "out.csv", cwd=repo.path).stderr
    for name, (_, reason) in MONSTERS.items():
        assert name in listed
        done = capped("who", name, cwd=repo.path)
        assert (done.returncode, reason in done.stderr) == (2, True)


def test_a_folder_or_a_commit_that_is_asked_about_names_what_it_skips(repo, team):
    monsters = {f"d/{name}": MONSTERS[name][0]() for name in ("line.c", "wide.c", "deep.py")}
    repo.commit("dev-1", monsters | {"d/a.c": Author(1).code()})
    model = api.train(team)
    for target in ("d", "HEAD"):
        notes = " ".join(api.who(target, repo=repo.path, model=model).notes).replace("d/", "")
        for name in ("line.c", "wide.c", "deep.py"):
            assert f"{MONSTERS[name][1]}: {name}" in notes
    with pytest.raises(api.InputError, match="at most 4 MiB"):
        api.who("d/line.c", repo=repo.path, model=model)


@pytest.mark.parametrize(
    "unit", ["a<", "/*", '"\\', "a@", "'''\\", "Aa ", "TODO(", " \t", "-by", "* ", "a.", "\n", "#"]
)
def test_hostile_text_within_the_limits_is_judged_in_bounded_time(repo, unit):
    text = "\n".join(
        [unit * (19_000 // len(unit)) + "@:" + str(n) for n in range(20)] + ["x"] * 2000
    )
    repo.commit("dev-1", {"a.c": Author(1).code()})
    repo.write(
        {"a.cpp": "x\n" + text, "a.py": "y\n" + text, "message": f"copyright thanks\n\n{text}"}
    )
    repo.git("add", "a.cpp", "a.py")
    repo.git("commit", "-qF", "message", "--cleanup=verbatim", author="dev-2")
    assert capped("report", cwd=repo.path).returncode == 0
