"""One thing has one flag in every command."""

import pytest
import synthetic
from repos import Repo, address

from gitblame_attrib.cli.main import COMMANDS, GROUPS

ANSWERING = ["report", "who", "blame", "verify", "link", "evaluate"]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    history = [*synthetic.team(5, 5), *synthetic.changes("ghost", 3, 5)]
    return synthetic.write_repository(tmp_path_factory.mktemp("small"), history)


@pytest.mark.parametrize("command", [*ANSWERING, "train"])
def test_the_flags_are_there(cli, command):
    wanted = ["--repo", "--known", *["--explain", "--html", "--json"] * (command in ANSWERING)]
    shown = cli(command, "--help").out
    assert all(f"  {flag} " in shown for flag in wanted)


def test_help_groups_the_commands_by_who_uses_them(cli):
    shown = cli("--help").out
    places = [
        shown.index(text) for users, own in GROUPS.items() for text in (users, f"\n  {own[0]} ")
    ]
    assert places == sorted(places) and all(f"\n  {name} " in shown for name in COMMANDS)
    assert "Did you mean `verify`?" in cli("verfy").err


def test_repo_is_the_same_as_being_there(cli, small, tmp_path, monkeypatch):
    file = f"src/{min((small / 'src').iterdir()).name}"
    asked = [["who", f"{file}:2-9"], ["blame", file], ["verify", "ghost", "dev-3"], ["link"]]

    def answers(*more):
        found = [cli(*args, "--json", *more).json for args in [*asked, ["report"]]]
        return [
            {k: v for k, v in each.items() if k not in ("sources", "background")} for each in found
        ]

    monkeypatch.chdir(small)
    inside = answers()
    monkeypatch.chdir(tmp_path)
    assert answers("--repo", small) == inside
    assert "leave out one" in cli("report", small, "--repo", small).err


def test_a_target_may_be_beside_the_user_and_not_in_the_repository(
    cli, small, tmp_path, monkeypatch
):
    (tmp_path / "found.c").write_text(synthetic.Author(2, "new").code() * 2)
    monkeypatch.chdir(tmp_path)
    (answer,) = cli("who", "found.c:1-18", "--repo", small, "--json").json["targets"]
    assert answer["candidates"][0]["author"] == address("dev-2")


def test_blame_takes_lines_known_work_and_explain(cli, small, repo):
    code = synthetic.Author(2, "new").code() + synthetic.Author(2, "more").code()
    repo.commit("somebody", {"a.c": code})
    asked = "--repo", repo.path, "--known", small
    (run,) = cli("blame", "a.c:3-30", *asked, "--explain", "--json").json["runs"]
    assert (run["first_line"], run["last_line"]) == (3, 30)
    assert run["text"].split("\n") == code.split("\n")[2:30]
    assert run["explanation"]["author"] == run["candidates"][0]["author"] == address("dev-2")
    assert "has lines from 1 to" in cli("blame", "a.c:3-3000", *asked).err


def test_verify_follows_up_a_report_with_the_same_flags(cli, small, tmp_path):
    here = Repo.init(tmp_path / "here")
    for change in synthetic.changes("visitor", 4, 6):
        here.commit("visitor", change.files, change.message)
    flags = "--repo", here.path, "--known", small, "--json"
    best = cli("report", "--account", "visitor", *flags).json["accounts"][0]["candidates"][0]
    pair = cli("verify", "visitor", best["author"], "--explain", *flags).json
    assert pair["likelihood_ratio"] == pytest.approx(best["likelihood_ratio"], rel=0.05)
    assert pair["explanation"]["habits"]


def test_for_two_files_known_is_the_background(cli, small, corpus, monkeypatch):
    monkeypatch.chdir(small)
    files = sorted((corpus / "dev-1").iterdir())[:2]
    known, background = (
        cli("verify", *files, f, corpus, "--json").json for f in ("--known", "--background")
    )
    assert known == background


def test_an_error_gives_the_remedy_for_the_case(cli, tmp_path, monkeypatch):
    (tmp_path / "a.c").write_text(synthetic.Author(2).code())
    monkeypatch.chdir(tmp_path)
    assert "`blame-attrib who a.c:1-3`" in cli("a.c:1-3").err
    assert "--repo, --known or --model" in cli("who", "a.c").err


def test_the_current_folder_is_not_called_a_dot(cli, small, monkeypatch):
    monkeypatch.chdir(small)
    assert "accounts of the current folder," in cli("report").out
    assert "Other people's work: the current folder." in cli("verify", "ghost", "dev-3").out
