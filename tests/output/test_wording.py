"""What the terminal says, and what it must not."""

import re
from dataclasses import replace

import pytest
import synthetic
from repos import Repo, address
from scipy.stats import binomtest

from gitblame_attrib import api
from gitblame_attrib.attribution.error_rates import wilson_interval
from gitblame_attrib.attribution.results import Candidate, ErrorRate
from gitblame_attrib.output import wording
from gitblame_attrib.output.text import chance

PRIVATE_WORDS = re.compile(r"(?i)rehears|telling|stranger|likeness|dossier|weighted")
MEASURED = r"wrong \d+% to \d+% of the time \(\d+ trials? on \d+ (people|person)\)\.$"


@pytest.mark.parametrize(
    "args, first",
    [
        (
            ["report", "--account", "ghost"],
            r"^ghost@\S+ is probably the work of dev-3@.*" + MEASURED,
        ),
        (["report", "--account", "newcomer"], r"^No match was found for newcomer@.*" + MEASURED),
        (["report", "--threshold", "0.5"], r"^Among the 26 accounts .* 1 pair .*" + MEASURED),
        (["link", "--threshold", "0.5"], r"^Among the 26 accounts .* 1 pair .*" + MEASURED),
        (["who", "HEAD"], r"HEAD.*dev-\d+@.*" + MEASURED),
        (["verify", "ghost", "dev-3"], r"probably have one author.*" + MEASURED),
        (["train", "-o", "model"], r"^Learned 26 authors.*" + MEASURED),
        (["evaluate"], r"right one of 26 candidates for \d+%.*guessing would be right for 4%\.$"),
    ],
)
def test_an_answer_starts_with_one_plain_sentence(cli, team, tmp_path, monkeypatch, args, first):
    monkeypatch.chdir(tmp_path)
    out = cli(*args, "--repo", team).out
    assert re.search(first, out.splitlines()[0])
    assert not PRIVATE_WORDS.search(out.replace(str(team), ""))
    assert args == ["evaluate"] or "coefficients fitted to held-out work of this corpus" in out


def test_the_ratio_is_in_words_with_activity_apart_and_a_pair_has_its_rank(cli, team):
    out = cli("verify", "ghost", "dev-3", "--repo", team).out
    assert re.search(r"evidence for: this work is [\d,]+ times likelier if one person wrote", out)
    assert re.search(r"Style alone: [\d,]+ to 1 for\. Activity alone: ", out)
    assert "ranks number 1 of 25" in out
    assert (
        "ctivity" not in cli("verify", "ghost", "dev-3", "--repo", team, "--channels", "code").out
    )


@pytest.mark.parametrize(
    "ratio, words",
    [
        (1234, "Strong evidence for: this work is 1,200 times likelier if dev-1 wrote it"),
        (0.04, "Moderate evidence against: this work is 25 times less likely if dev-1 wrote it"),
        (1.3, "No evidence either way"),
        (7e10, "Strong evidence for: this work is over a million times"),
    ],
)
def test_likelihood_ratios(ratio, words):
    assert next(wording.evidence(Candidate("dev-1", 0.5, ratio), "dev-1")).startswith(words)


def test_a_screening_without_a_match_leads_with_its_best_leads(cli, team):
    out = cli(team, "--threshold", "1").out
    assert "clears nobody; the best lead has" in out.splitlines()[0]
    assert re.search(r"Best leads.*\n  lead .* dev-3@\S+ ~ ghost@", out)
    assert "was estimated from these accounts" in out
    assert "was set at 10%" in cli(team, "--prior", "0.1").out


def test_default_coefficients_are_named_and_claim_no_test(cli, tmp_path):
    history = [*synthetic.team(4, 4), *synthetic.changes("ghost", 3, 4)]
    out = cli(synthetic.write_repository(tmp_path, history), "--account", "ghost").out
    assert "use the default coefficients" in out and "could not be tested here" in out
    assert "in tests" not in out.lower()


def test_the_probabilities_add_up(ghost_report):
    candidates = [Candidate(f"dev-{n}", p, 5) for n, p in enumerate([0.03, 0.01, 0.01, 0.004])]
    found = replace(
        ghost_report.accounts[0], verdict="unsure", candidates=candidates, none_of_them=0.53
    )
    assert [p for _, p in wording.breakdown(found)] == [0.03, 0.01, 0.01, 0.42, 0.53]


def test_unknown_names_nobody_and_clears_nobody(cli, team):
    out = cli(team, "--account", "newcomer").out
    assert "dev-" not in out and "clears nobody" in out


def test_few_trials_promise_nothing(ghost_report):
    exact = binomtest(1, 5).proportion_ci(method="wilson")
    assert wilson_interval(0.2, 5) == pytest.approx(tuple(exact), abs=1e-4)
    found = replace(ghost_report.accounts[0], error_rate=ErrorRate(5, 5, 0, *wilson_interval(0, 5)))
    assert "wrong 0% to 43% of the time (5 trials on 5 people)" in wording.answer("ghost", found)
    rate = ghost_report.accounts[0].error_rate  # one person's trials count once
    assert rate.high >= wilson_interval(rate.wrong, rate.people)[1] - 1e-4


def test_a_probability_is_never_rounded_up_to_a_match_or_down_to_nothing():
    assert list(map(chance, [0.8999, 0.9, 0.995, 0, 0.016])) == ["89%", "90%", ">99%", "<1%", "2%"]


def test_too_little_text_names_nobody(cli, team, tmp_path):
    clone = Repo.clone(team, tmp_path / "clone")
    clone.commit("passer-by", {"one.c": "int one = 1;\n"}, "Add one")
    model = api.train(clone.path)
    (account,) = (a for a in api.report(clone.path).accounts if a.account == address("passer-by"))
    runs = [api.blame("one.c", repo=clone.path, model=each).runs[0] for each in (None, model)]
    for found in (account, *runs):
        assert (found.verdict, found.judged) == ("unsure", False)
        assert (found.candidates, found.channels, found.row()["author"]) == ([], {}, None)
    out = cli("blame", "one.c", "--repo", clone.path).out
    assert "not judged: too little text" in out and "dev-" not in out and "undecided" not in out
    assert re.search(r"Accounts: .*undecided.* 1 not judged", cli(clone.path).out)
