import subprocess

import pytest
import synthetic
from repos import address
from synthetic import changes, write_repository

from gitblame_attrib import api
from gitblame_attrib.corpus.gathering import read_corpus
from gitblame_attrib.evaluation.splits import at_random, by_author, by_commit, by_time
from gitblame_attrib.model.holdout import GAP_SECONDS


def test_only_the_random_split_has_a_commit_on_both_sides(team):
    samples = read_corpus([team], api.Options()).samples
    for split, shared in ((by_time, False), (by_commit, False), (at_random, True)):
        (fold,) = split(samples)
        assert bool({s.id for s in fold.training} & {s.id for s in fold.test}) == shared
    (fold,) = by_time(samples)
    learned = by_author(fold.training)
    assert all(s.time - learned[s.author][-1].time > GAP_SECONDS for s in fold.test)


def test_the_figures_of_a_split_by_time(team):
    result = api.evaluate(team)
    assert (result.split, result.authors, result.flattering) == ("time", 26, False)
    assert 0.8 < result.accuracy <= result.top5
    assert result.by_commits[0].accuracy == result.accuracy < result.by_commits[2].accuracy
    assert sum(point.trials for point in result.by_length) == result.samples
    assert sum(each.answers for each in result.calibration.curve) == result.samples
    frame = result.to_frame()
    assert frame["recall"] @ frame["samples"] / result.samples == pytest.approx(
        result.accuracy, abs=1e-3
    )
    confused = [{each.author, each.taken_for} for each in result.confusions]
    assert {address("ghost"), address("dev-3")} in confused


def test_authors_with_one_style_are_told_apart_by_chance_only(tmp_path):
    alike = [each for n in range(12) for each in changes(f"dev-{n}", 1, 24)]
    folder = write_repository(tmp_path, alike)
    assert api.evaluate(folder).accuracy < 0.25
    assert not api.report(folder).links


def test_a_random_split_is_labelled(team, cli):
    done = cli("evaluate", team, "--split", "random", "--channels", "code")
    assert "random (flattering)" in done.out


def test_a_split_by_repository_tests_those_in_both(team, tmp_path, cli):
    second = write_repository(tmp_path, synthetic.team(6, 8, seed="second"))
    result = cli("evaluate", team, second, "--split", "repo", "--json").json
    assert (result["authors"], result["split"]) == (6, "repo")
    assert result["accuracy"] > 0.7


def test_a_shallow_clone_is_named_as_the_cause(team, tmp_path):
    subprocess.run(["git", "clone", "-q", "--depth=4", team.as_uri(), tmp_path], check=True)
    with pytest.raises(api.InputError, match=r"too little to test on.*--unshallow"):
        api.evaluate(tmp_path)
