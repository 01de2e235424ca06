from dataclasses import asdict, replace

import pytest
import synthetic
from repos import Repo, address
from synthetic import DAY, changes, write_repository

from gitblame_attrib import api


def best(account):
    return account.verdict, account.candidates[0].author


@pytest.fixture(scope="module")
def screened(team):
    return api.report(team)


@pytest.fixture(scope="module")
def selected(team):
    return api.report(team, ["ghost", "newcomer@*"])


def test_screening_finds_the_second_account_and_no_other_link(screened):
    assert [set(link.accounts) for link in screened.links] == [{address("ghost"), address("dev-3")}]
    assert len(screened.accounts) == 26
    assert screened.prior == pytest.approx(2 / 26, abs=0.03)
    assert screened.leads[:1] == screened.links and len(screened.leads) == 50
    assert screened.accounts[0].verdict == "match"
    for account in screened.accounts:
        assert account.account not in [each.author for each in account.candidates]
        assert account.recognizable is not None


def test_selected_accounts_get_a_match_or_unknown(selected):
    ghost, newcomer = selected.accounts
    assert best(ghost) == ("match", address("dev-3"))
    assert newcomer.verdict == "unknown"
    assert (selected.prior, selected.candidates, ghost.evidence.commits) == (0.5, 24, 10)
    assert [ghost.channels[name].author for name in ("code", "message")] == [address("dev-3")] * 2
    for account in selected.accounts:
        stated = [each.probability for each in account.candidates]
        assert stated == sorted(stated, reverse=True)
        assert sum(stated) + account.none_of_them <= 1.001
    assert list(selected.to_frame()["verdict"]) == ["match", "unknown"]


def test_telling_snippets_are_where_they_are_said_to_be(team, selected):
    assert len(selected.accounts[0].telling) == 3
    for place in selected.accounts[0].telling:
        lines = (team / place.path).read_text().split("\n")
        assert "\n".join(lines[place.first_line - 1 : place.last_line]) == place.text


def test_the_prior_moves_the_probability_and_the_threshold_the_verdict(team, selected):
    doubting = api.report(team, ["ghost", "newcomer"], prior=0.001, threshold=1.0)
    assert doubting.accounts[0].verdict != "match"
    assert doubting.accounts[0].none_of_them > selected.accounts[0].none_of_them


@pytest.mark.parametrize(
    "options", [{"channels": "message"}, {"channels": "code", "history": False}]
)
def test_each_channel_alone(team, options):
    (ghost,) = api.report(team, ["ghost"], options=api.Options(**options)).accounts
    assert ghost.candidates[0].author == address("dev-3")
    assert list(ghost.channels) == [options["channels"]]


def test_neither_dates_nor_jobs_nor_the_cache_change_an_answer(tmp_path):
    def answer(name, shift, **options):
        ghost = [replace(each, time=each.time + shift) for each in changes("ghost", 3, 8)]
        folder = write_repository(tmp_path / name, [*synthetic.team(10, 16), *ghost])
        result = api.report(folder, ["ghost"], options=api.Options(**options))
        return asdict(replace(result.accounts[0], telling=[])), result.calibration

    assert answer("late", 900 * DAY, jobs=1, cache=False) == answer("early", -900 * DAY, jobs=3)


def test_thin_and_overwritten_accounts(team, tmp_path):
    clone = Repo.clone(team, tmp_path / "clone")
    line = synthetic.Author(3).function().split("\n")[1]
    clone.commit("trivial", {"one.c": line}, synthetic.Author(3).message().split("\n")[0])
    for change in changes("erased", 5, 8):
        clone.commit("erased", change.files, change.message)
        clone.commit("dev-1", dict.fromkeys(change.files))
    options = api.Options(channels="code")
    clone.commit("writer", {"README.md": "words"})
    result = api.report(clone.path, ["trivial", "erased", "writer"], prior=1, options=options)
    found = {account.name: account for account in result.accounts}
    assert best(found["erased"]) == ("match", address("dev-5"))
    assert not found["erased"].telling[0].current
    assert (found["trivial"].verdict, found["trivial"].caveat) == ("unsure", "too little text")
    assert (found["writer"].verdict, found["writer"].candidates) == ("unsure", [])


@pytest.mark.parametrize("style", range(40, 43))
def test_a_small_project_gets_the_default_coefficients(tmp_path, style):
    history = [*synthetic.team(3, 20), *changes("ghost", 2, 8), *changes("stranger", style, 8)]
    result = api.report(write_repository(tmp_path, history), ["ghost", "stranger"], prior=0.75)
    ghost, stranger = result.accounts
    assert (ghost.name, *best(ghost)) == ("ghost", "match", address("dev-2"))
    assert ghost.candidates[0].likelihood_ratio > 3 * stranger.candidates[0].likelihood_ratio
    assert (ghost.coefficients, result.calibration) == ("default", None)


def test_one_candidate_alone_gets_no_probability(tmp_path):
    folder = write_repository(tmp_path, [*synthetic.team(1, 12), *changes("ghost", 1, 6)])
    result = api.report(folder, ["ghost"], prior=1)
    assert (result.accounts[0].verdict, result.accounts[0].candidates) == ("unsure", [])
    assert "add other people's work" in result.notes[-1]


def test_a_candidate_from_another_repository_has_its_own_calibration(team, tmp_path):
    here = write_repository(tmp_path / "here", [*changes("stranger", 4, 8)])
    (alone,) = api.report(here, ["stranger"], known=[team]).accounts
    assert (alone.candidates[0].author, alone.coefficients) == (address("dev-4"), "default")

    second = write_repository(tmp_path / "second", synthetic.team(20, 10, seed="second"))
    measured = api.report(here, ["stranger"], known=[team, second])
    assert best(measured.accounts[0]) == ("match", address("dev-4"))
    assert measured.accounts[0].coefficients == "corpus"
    assert measured.candidates == 26  # one person is one candidate across them


def test_unknown_needs_evidence_and_not_only_a_low_prior(team):
    ghost, newcomer = api.report(team, ["ghost", "newcomer"], prior=1e-9).accounts
    assert ghost.none_of_them > 0.9
    assert (ghost.verdict, newcomer.verdict) == ("unsure", "unknown")


def test_a_saved_model_gives_no_probability_for_what_it_saw(team, tmp_path):
    clone = Repo.clone(team, tmp_path / "clone")
    api.train(clone.path).save(tmp_path / "model")
    for change in changes("later", 7, 8):
        clone.commit("later", change.files, change.message)
    later, seen = api.report(clone.path, ["later", "ghost"], model=tmp_path / "model").accounts
    assert best(later) == ("match", address("dev-7"))
    assert (seen.caveat, seen.candidates[0].probability) == ("seen in training", None)


def test_a_glob_for_everyone_is_the_default_report(team, screened):
    assert api.report(team, ["*"]) == screened


def test_a_thousand_accounts_fit_a_screen(tmp_path, cli):
    crowd = [each for n in range(1000) for each in changes(f"once-{n}", 100 + n, 1)]
    folder = write_repository(tmp_path, [*synthetic.team(8, 16), *crowd])
    assert len(cli(folder).out.splitlines()) <= 40
    assert len(cli(folder, "--all").out.splitlines()) > 1008


def test_a_second_account_is_found_among_few_authors(tmp_path):
    folder = write_repository(tmp_path, [*synthetic.team(7, 30), *changes("ghost", 2, 30)])
    links = [set(link.accounts) for link in api.report(folder).links]
    assert links == [{address("ghost"), address("dev-2")}]
