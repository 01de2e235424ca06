"""A refusal for too little evidence names what removed it, and the remedy."""

import pytest
from repos import Repo
from repos import python_code as code


@pytest.fixture
def two(repo):
    for number in range(6):
        repo.commit(
            f"dev-{number % 2}", {f"{number % 2}/a.py": code(number)}, f"Add {'x' * number}"
        )
    return repo


def refusal(cli, *args):
    outcome = cli(*args)
    assert outcome.status == 2, outcome.out
    return outcome.err


@pytest.mark.parametrize("last, depth", [("tidy[bot]", 1), ("dev-1", 1), ("dev-1", 2)])
def test_a_shallow_clone(two, tmp_path, cli, monkeypatch, last, depth):
    two.commit(last, {"b.py": code("b")})
    clone = Repo.clone(f"file://{two.path}", tmp_path / "clone", f"--depth={depth}")
    monkeypatch.chdir(clone.path)
    for args in (
        ["report"],
        ["train", ".", "-o", tmp_path / "m"],
        ["who", "0/a.py"],
        ["who", "HEAD"],
    ):
        said = refusal(cli, *args)
        assert "git fetch --unshallow" in said and "bot" not in said


@pytest.mark.parametrize("options", [[], ["--bare"]])
def test_a_blobless_clone(two, tmp_path, cli, options):
    two.commit("dev-1", {"b.py": code("b")})
    two.git("config", "uploadpack.allowFilter", "true")
    clone = Repo.clone(f"file://{two.path}", tmp_path / "clone", "--filter=blob:none", *options)
    assert "without --filter" in refusal(cli, "report", clone.path, "--channels", "code")


def test_globs(two, cli):
    assert "--exclude" in refusal(cli, "report", two.path, "--exclude", "0/")


def test_machines(repo, cli):
    repo.commit("dev-1", {"a.py": code(1)})
    assert "add other people's" in refusal(cli, "report", repo.path)
    repo.commit("dev-2", {"b.py": code(2)}, "Add b\n\nMade-with: Cursor")
    assert "left out (coding agent)" in refusal(cli, "report", repo.path)


def test_folders_that_hold_only_libraries(tmp_path, cli):
    Repo(tmp_path).write({"dev-1/a.py": code(1), "dev-2/vendor/a.py": code(2)})
    assert "left out (vendored)" in refusal(cli, "report", tmp_path)
