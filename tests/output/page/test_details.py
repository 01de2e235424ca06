"""What a page shows is true, and costs nothing unless it is asked for."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
import synthetic
from repos import address
from synthetic import DAY

from gitblame_attrib import api
from gitblame_attrib.attribution.accounts import Case
from gitblame_attrib.attribution.reporting import _reconciled
from gitblame_attrib.attribution.results import Candidate
from gitblame_attrib.evaluation.metrics import Cell, Point, Trial, summarize
from gitblame_attrib.snippet import Sample

GHOST = address("ghost")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    history = [*synthetic.team(3, 4), *synthetic.changes("ghost", 3, 3)]
    return synthetic.write_repository(tmp_path_factory.mktemp("small"), history)


def git(folder, *args):
    return subprocess.check_output(["git", "-C", folder, *args], text=True)


def test_details_change_no_answer(team, ghost_report):
    assert api.report(team, ["ghost", "newcomer"]) == replace(ghost_report, details=None)


def test_the_vote_follows_the_commits_and_ends_at_the_answer(team, ghost_report):
    for account in ghost_report.accounts:
        details, best = ghost_report.details.dossiers[account.account], account.candidates[0]
        log = git(team, "log", "--reverse", f"--author={account.account}", "--format=%H %s")
        assert [f"{vote.commit} {vote.subject}" for vote in details.votes] == log.splitlines()
        assert all((v.favours == best.author) == (v.lead >= 0) for v in details.votes)
        ends = [course.probabilities[-1] for course in details.courses]
        assert ends == [each.probability for each in account.candidates[:3]]


def test_the_plots_come_from_work_that_the_model_has_not_seen(team, ghost_report, tmp_path):
    found, refitted = ghost_report.details.evaluation, api.evaluate(team)
    assert found.accuracy == pytest.approx(refitted.accuracy, abs=0.06)
    assert (found.candidates, found.chance) == (24, pytest.approx(1 / 24, abs=1e-4))
    alike = [each for n in range(12) for each in synthetic.changes(f"dev-{n}", 1, 24)]
    folder = synthetic.write_repository(tmp_path, alike)
    assert api.report(folder, details=True).details.evaluation.accuracy < 0.25


def test_the_error_rate_of_a_match_is_the_calibration_curves(ghost_report):
    rate, band = ghost_report.details.dossiers[GHOST].error_rate, ghost_report.calibration.curve[-1]
    assert (rate.answers, rate.wrong) == (band.answers, pytest.approx(1 - band.right, abs=2e-4))


def test_pairs_quote_the_right_people(team, ghost_report):
    for account in ghost_report.accounts:
        details, best = ghost_report.details.dossiers[account.account], account.candidates[0].author
        assert {(p.channel, p.author) for p in details.alike} == {("code", best), ("message", best)}
        assert len({pair.theirs.place for pair in details.alike}) == 4
        assert best not in {pair.author for pair in details.against}
        for pair in details.alike + details.against:
            for found, author in ((pair.own, account.account), (pair.theirs, pair.author)):
                place = found.place
                assert git(team, "log", "-1", "--format=%ae", place.commit).strip() == author
                if pair.channel == "code":
                    lines = (team / place.path).read_text().split("\n")
                    assert place.text.split("\n") == lines[place.first_line - 1 : place.last_line]
    assert ghost_report.details.dossiers[address("newcomer")].against


def test_marks_are_habits_of_the_explanation_that_both_sides_show(ghost_report):
    details = ghost_report.details.dossiers[GHOST]
    named = {each.name for each in details.explanation.habits + details.explanation.words}
    for pair in details.alike:
        own, theirs = ({mark.name for mark in side.marks} for side in (pair.own, pair.theirs))
        assert own == theirs <= named
    assert any(pair.own.marks for pair in details.alike)


def test_explain_lists_habits_in_the_terminal_and_in_json(cli, small):
    asked = "report", small, "--account", "ghost"
    assert cli(*asked, "--json").json["accounts"][0]["explanation"] is None
    found = cli(*asked, "--explain", "--json").json["accounts"][0]["explanation"]
    assert found["author"] == address("dev-3")
    assert found["habits"][0]["words"] in cli(*asked, "--explain").out


def test_the_most_similar_snippet_is_found(tmp_path):
    ghost = list(synthetic.changes("ghost", 3, 1))
    code = next(iter(ghost[0].files.values()))
    echo = replace(
        next(synthetic.changes("dev-3", 3, 1)), files={"echo.c": code.replace(";", "+0;")}
    )
    history = [*synthetic.team(3, 6), *ghost, replace(echo, message="again")]
    result = api.report(synthetic.write_repository(tmp_path, history), "ghost", details=True)
    assert result.details.dossiers[GHOST].alike[0].theirs.place.path == "echo.c"


def test_the_other_end_of_a_match_is_not_unknown(ghost_report):
    def case(key, verdict, best):
        candidates = [Candidate(best, 0.95)]
        account = replace(
            ghost_report.accounts[0], account=key, verdict=verdict, candidates=candidates
        )
        return Case(None, None, account)

    cases = [case("a", "match", "b"), case("b", "unknown", "c"), case("c", "unknown", "a")]
    assert [each.account.verdict for each in _reconciled(cases)] == ["match", "unsure", "unknown"]


def test_evidence_and_age_are_binned():
    def trial(right, learned, days):
        training = [Sample("", "a", (), -n * DAY) for n in range(learned)]
        tested = [Sample("", "a", (), None if days is None else days * DAY)]
        return Trial("a", ["a" if right else "b"], None, tested, False, training, 2)

    trials = [trial(True, 5, 14), trial(False, 9, 29), trial(False, 10, 400), trial(True, 10, None)]
    found = summarize([*trials, replace(trials[0], whole=True)], "time")
    assert found.by_evidence == [Cell(5, 1, 2, 0.5), Cell(10, 1, 2, 0.5)]
    assert found.by_age == [Point(14, 2, 0.5), Point(365, 1, 0.0)]


def test_the_command_writes_the_same_bytes_as_python_whatever_the_settings(
    team, ghost_report, tmp_path
):
    command = [sys.executable, "-m", "gitblame_attrib", "report", team, "--json", "--jobs", "1"]
    command += ["--account", "ghost", "--account", "newcomer", "--html", tmp_path / "command.html"]
    settings = {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    printed = subprocess.check_output(command, env=os.environ | settings)
    assert json.loads(printed)["details"]["dossiers"][GHOST]["featured"]
    api.write_html(ghost_report, tmp_path / "python.html")
    assert (tmp_path / "command.html").read_bytes() == (tmp_path / "python.html").read_bytes()


def test_a_plain_report_loads_nothing_for_pages(small):
    code = (
        "import sys; from gitblame_attrib import api; api.report(sys.argv[1]); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, small], text=True).split()
    assert "scipy" in loaded and "jinja2" not in loaded


@pytest.mark.parametrize("more", [(), ("--account", "ghost"), ("--channels", "message")])
def test_two_accounts_alone_get_no_match(cli, tmp_path, more):
    history = [*synthetic.team(1, 12), *synthetic.changes("ghost", 1, 6)]
    folder = synthetic.write_repository(tmp_path / "two", history)
    assert cli("report", folder, "--html", tmp_path / "a.html", *more).status == 0
    page = (tmp_path / "a.html").read_text()
    assert "too few authors to compare with" in page and "the work of" not in page


def test_a_saved_model_has_no_text_of_absent_candidates(small, tmp_path):
    other = synthetic.write_repository(tmp_path / "other", synthetic.changes("ghost-2", 2, 3))
    result = api.report(other, "ghost-2", model=api.train(small), details=True)
    api.write_html(result, tmp_path / "a.html")
    assert f"no text of {address('dev-2')}" in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize("command", [("report",), ("evaluate", "--split", "file")])
def test_pages_of_author_folders_count_files(cli, tmp_path, command):
    for number in range(1, 4):
        author, folder = synthetic.Author(number), tmp_path / "corpus" / f"dev-{number}"
        folder.mkdir(parents=True)
        for name in "abcdefgh":
            (folder / f"{name}.c").write_text(author.code())
    assert cli(*command, tmp_path / "corpus", "--html", tmp_path / "a.html").status == 0
    page = (tmp_path / "a.html").read_text()
    assert "For single files." in page and "single commits" not in page


def test_refusals(cli, ghost_report, tmp_path):
    outcome = cli("report", "nowhere", "--html", tmp_path / "missing" / "a.html")
    assert outcome.status == 2 and "folder does not exist" in outcome.err
    with pytest.raises(api.InputError, match="details=True"):
        api.write_html(replace(ghost_report, details=None), tmp_path / "a.html")
    assert not list(tmp_path.iterdir())
