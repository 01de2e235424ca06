from dataclasses import replace
from itertools import pairwise

import pytest
import synthetic
from repos import Repo

from gitblame_attrib import api


def test_accounts_of_the_current_repository(cli, team, monkeypatch):
    monkeypatch.chdir(team)
    same = cli("verify", "ghost", "DEV-3@*", "--json").json
    assert same["targets"] == ["ghost@synthetic.invalid", "dev-3@synthetic.invalid"]
    assert (same["verdict"], same["channels"]) == ("same", ["code", "message", "activity"])
    assert same["calibration"]["people"] >= 20
    assert "two authors" in cli("verify", "newcomer", "dev-3").out


def test_files_of_strangers_to_the_background(crowd, write, tmp_path):
    files = [write(tmp_path / str(style), style, 2) for style in range(50, 58)]
    same = [api.verify(*own, background=crowd, prior=0.5).probability for own in files]
    apart = [
        api.verify(one[0], other[1], background=crowd, prior=0.5).probability
        for one, other in pairwise(files)
    ]
    assert sum(p > 0.5 for p in same) >= 7
    assert sum(p < 0.5 for p in apart) >= 6


def test_the_authors_own_work_in_the_background_does_not_hide_them(crowd):
    files = sorted((crowd / "dev-4").iterdir())
    assert api.verify(*files[:2], background=crowd, prior=0.5).probability > 0.8


def test_order_does_not_matter_and_the_prior_does(crowd, write, tmp_path):
    one, other = (write(tmp_path / name, 60, 3)[0].parent for name in "ab")
    even = api.verify(one, other, background=crowd, prior=0.5).probability
    assert api.verify(other, one, background=crowd, prior=0.5).probability == pytest.approx(
        even, abs=0.001
    )
    rare = api.verify(one, other, background=crowd, prior=0.001).probability
    assert even > 0.9
    assert rare < even - 0.01


def test_no_probability_where_none_can_be_calibrated(crowd, write, tmp_path):
    one, other = write(tmp_path / "a", 60, 2)
    scripts = [
        api.Text(
            "".join(
                f"def {verb}_{noun}(self):\n    return self.{noun}\n" for noun in synthetic.NOUNS
            ),
            "python",
        )
        for verb in ("read", "write")
    ]
    cases = {
        "no background": api.verify(one, other, repo=tmp_path),
        "too little text": api.verify(one, api.Text("int a = 1;"), background=crowd),
        "one is largely a copy of the other": api.verify(one, one, background=crowd),
        "unlike the background": api.verify(*scripts, background=crowd),
    }
    for caveat, result in cases.items():
        assert (result.caveat, result.probability, result.verdict) == (caveat, None, "unsure")
    assert "--known" in cases["no background"].notes[0]


def test_another_field_in_the_same_language_gets_no_probability(crowd):
    texts = [
        "".join(
            f"static const gpio_pin {bank}_PIN{n} = GPIO_DECLARE(PORT_{bank}, 0x{n * k:02X});\n"
            for n in range(30)
        )
        for bank, k in (("ALPHA", 3), ("OMEGA", 7))
    ]
    result = api.verify(*(api.Text(text, "c") for text in texts), background=crowd)
    assert result.caveat == "unlike the background"


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["nobody", "dev-1"], "no file, folder, account or commit"),
        (["dev-*", "dev-1"], "matches 30 accounts"),
        (["dev-1", "DEV-1"], "are both dev-1"),
    ],
)
def test_bad_names(cli, crowd, names, message):
    outcome = cli("verify", *names, "--background", crowd)
    assert (outcome.status, message in outcome.err) == (2, True)


def test_a_shared_licence_makes_no_shared_author(tmp_path):
    licence = "".join(
        f"/* Clause {n}: nobody may {verb} this. */\n" for n, verb in enumerate(synthetic.VERBS * 3)
    )
    history = [
        replace(each, files={path: licence + text for path, text in each.files.items()})
        for each in synthetic.team(14, 8)
    ]
    synthetic.write_repository(tmp_path, history)
    files = [next(iter(each.files)) for each in history]
    apart = [api.verify(files[n], files[n + 8], repo=tmp_path) for n in (0, 16, 32)]
    assert all(result.probability < 0.9 for result in apart)
    assert api.verify(files[0], files[1], repo=tmp_path).score > max(r.score for r in apart)


def test_every_command_gives_a_pair_the_same_ratio(team):
    ghost, author = "ghost@synthetic.invalid", "dev-3@synthetic.invalid"
    verified = api.verify(ghost, author, repo=team)
    assert (verified.rank, verified.candidates, verified.prior) == (1, 25, round(9 / 34, 4))
    reports = [api.report(team, asked) for asked in (["ghost"], ["ghost", "newcomer"], [])]
    rows = [next(row for row in each.accounts if row.account == ghost) for each in reports]
    found = [api.verify(author, ghost, repo=team), api.link(team).pairs[0], reports[-1].leads[0]]
    for each in (*found, *(row.candidates[0] for row in rows)):
        assert each.likelihood_ratio == verified.likelihood_ratio
        assert each.likelihood_ratio == pytest.approx(each.style_ratio * each.activity_ratio, 0.01)
    assert list(verified.to_frame()["verdict"]) == ["same"]


def test_a_range_in_question_is_no_known_work_of_its_author(team, tmp_path):
    clone = Repo.clone(team, tmp_path / "clone")
    before = api.verify("dev-3", "ghost", repo=clone.path).evidence[0].commits
    for change in synthetic.changes("dev-3", 40, 4):
        clone.commit(
            "dev-3", {f"new/{p}": text for p, text in change.files.items()}, change.message
        )
    result = api.verify("dev-3", "HEAD~4..HEAD", repo=clone.path)
    assert [each.commits for each in result.evidence] == [before, 4]
    assert result.verdict == "different"


def test_a_folder_is_not_given_to_an_account_that_did_not_write_it(team, write, tmp_path):
    folder = write(tmp_path / "files", 7, 6)[0].parent
    found = {n: api.verify(folder, f"dev-{n}", repo=team) for n in (7, 8, 9)}
    assert [n for n, each in found.items() if each.verdict == "same"] == [7]
    (answer,) = api.who(folder, repo=team).targets
    assert answer.candidates[0].likelihood_ratio == found[7].likelihood_ratio


def test_files_in_another_language_than_an_account_get_no_probability(team):
    script = api.Text(
        "".join(f"def get_{n}(self):\n    return self.{n}\n" for n in synthetic.NOUNS), "python"
    )
    result = api.verify(script, "dev-3", repo=team)
    assert (result.caveat, result.probability, result.rank) == ("unlike the background", None, None)
