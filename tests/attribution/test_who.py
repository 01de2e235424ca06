import io
import sys

import pytest
from repos import Repo, address
from synthetic import Author

from gitblame_attrib import api


@pytest.fixture(scope="module")
def model(team, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "team.model"
    api.train(team).save(path)
    return path


@pytest.fixture
def clone(team, tmp_path, monkeypatch):
    """With a file that git gives to `committer`: half in dev-5's style, half in dev-8's."""
    clone = Repo.clone(team, tmp_path / "clone")
    first, second = (Author(n, "new").code() + Author(n, "more").code() for n in (5, 8))
    clone.commit("committer", {"new.c": first}, Author(5, "new").message())
    clone.commit("committer", {"new.c": first + second}, Author(8, "new").message())
    clone.middle = first.count("\n")
    monkeypatch.chdir(clone.path)
    return clone


def named(answers):
    return [answer["candidates"][0]["author"].partition("@")[0] for answer in answers]


@pytest.mark.parametrize("saved", [False, True])
def test_lines_commits_and_stdin(clone, cli, model, monkeypatch, saved):
    pasted = Author(11, "pasted").code() + Author(11, "more").code()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pasted.encode())))
    targets = f"new.c:1-{clone.middle}", "HEAD", "HEAD~2..HEAD~1", "-"
    answers = cli("who", *targets, "--json", *["--model", model] * saved).json["targets"]
    assert named(answers) == ["dev-5", "dev-8", "dev-5", "dev-11"]
    assert all(each["candidates"][0]["probability"] and not each["seen"] for each in answers)


def test_nothing_is_scored_by_a_model_that_saw_it(clone, model, tmp_path):
    commit = clone.git("log", "-1", "--format=%H", "--author=dev-9@")
    path = clone.git("show", "--name-only", "--format=", commit)
    text = api.Text((clone.path / path).read_bytes())
    for answer in api.who(path, commit, text, model=model).targets:
        assert (answer.seen, answer.verdict) == (True, "unsure")
        assert answer.candidates[0].probability is None
    clone.commit("only-once", {"own.c": Author(77).code()})
    for target in ("own.c", "HEAD", api.Text((clone.path / "own.c").read_text())):
        (answer,) = api.who(target).targets
        assert address("only-once") not in [each.author for each in answer.candidates]


def test_a_file_as_windows_saves_it_gets_the_same_answer(model, tmp_path):
    code = Author(6, "new").code()
    (tmp_path / "a.c").write_text(code)
    (tmp_path / "B.C").write_bytes(("\ufeff" + code.replace("\n", "\r\n")).encode())
    plain, windows = api.who(tmp_path / "a.c", tmp_path / "B.C", model=model).targets
    assert plain.candidates == windows.candidates


def test_a_file_from_another_project_gets_no_borrowed_confidence(model, repo):
    repo.commit("somebody", {"a.c": Author(6, "new").code()})
    (answer,) = api.who(repo.path / "a.c", model=model).targets
    (at_home,) = api.who(api.Text((repo.path / "a.c").read_text()), model=model).targets
    assert answer.candidates[0].author == address("dev-6")
    assert (answer.coefficients, at_home.coefficients) == ("default", "corpus")
    assert answer.candidates[0].probability < at_home.candidates[0].probability


def test_candidates_can_come_from_elsewhere(team, repo, cli, monkeypatch):
    repo.commit("somebody", {"a.c": Author(6, "new").code() + Author(6, "more").code()})
    monkeypatch.chdir(repo.path)
    assert named(cli("who", "a.c", "--known", team, "--json").json["targets"]) == ["dev-6"]


def test_blame_shows_both_authors(clone, cli):
    runs = cli("blame", "new.c", "--json").json["runs"]
    assert [run["git_author"] for run in runs] == [address("committer")] * 2
    assert named(runs) == ["dev-5", "dev-8"]
    assert (runs[0]["last_line"], runs[1]["first_line"]) == (clone.middle, clone.middle + 1)
    table = cli("blame", "new.c").out
    shown = [run["candidates"][0]["author"] in table for run in runs]
    assert any(shown)
    assert shown == [run["verdict"] != "unknown" for run in runs]
