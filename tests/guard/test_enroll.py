import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import synthetic
from guarded import ME, MY_ADDRESS, MY_STYLE, MY_ZONE, OTHER_STYLE
from repos import address, snapshot

from gitblame_attrib.guard.profile import Profile


def test_tells_how_recognizable_i_am_and_writes_a_private_file(cli, public, profile):
    profile.unlink()
    before = snapshot(public.path)
    result = cli("enroll", "--me", MY_ADDRESS.upper(), public.path, "--json").json
    assert (result["profile"], result["commits"], result["other_authors"]) == (str(profile), 35, 23)
    assert (result["names"], result["time_zones"]) == ([ME], [MY_ZONE])
    assert result["recognized_one"] > 0.7
    assert result["recognized_ten"] == 1
    assert profile.stat().st_mode & 0o077 == 0
    assert snapshot(public.path) == before


def test_an_author_with_no_style_of_their_own_is_not_called_recognizable(cli, tmp_path):
    history = [each for n in range(14) for each in synthetic.changes(f"dev-{n}", 1, 15)]
    source = synthetic.write_repository(tmp_path / "uniform", history)
    done = cli("enroll", "--me", MY_ADDRESS, source, "--profile", tmp_path / "p", "--json")
    assert done.json["recognized_one"] < 0.3


def test_a_mistyped_address_gets_suggestions(cli, public, tmp_path):
    done = cli(
        "enroll", "--me", "dev-3@synthetic.invalod", public.path, "--profile", tmp_path / "p"
    )
    assert done.status == 2
    assert f"did you mean {MY_ADDRESS}" in done.err
    assert not (tmp_path / "p").exists()


@pytest.mark.parametrize("place", ["profile", ".git/profile"])
def test_the_profile_is_never_put_in_a_repository(cli, public, repo, place):
    done = cli("enroll", "--me", MY_ADDRESS, public.path, "--profile", repo.path / place)
    assert done.status == 2
    assert "outside every repository" in done.err
    assert not (repo.path / place).exists()


@pytest.fixture
def solo(cli, profile, tmp_path):
    source = synthetic.write_repository(tmp_path / "solo", synthetic.changes("dev-3", MY_STYLE, 25))
    done = cli("enroll", "--me", MY_ADDRESS, source, "--fresh")
    assert done.status == 0
    assert "add a repository with more authors" in done.out
    return source


def test_the_only_author_is_ranked_among_the_projects_own(cli, solo, ghost):
    mine, other = ghost.commit_style(MY_STYLE), ghost.commit_style(OTHER_STYLE)
    assert cli("check", mine, "--json").json["change"]["verdict"] == "linkable"
    assert cli("check", other, "--json").json["change"]["verdict"] == "not-detected"


def test_with_nobody_to_compare_with_it_says_how_to_supply_some(cli, solo, alone, upstream):
    alone.stage_style(MY_STYLE)
    done = cli("check")
    assert "NOT JUDGED, with nobody to compare with; enroll again" in done.out
    assert cli("check", "--json").json["change"]["reason"] == "few-authors"
    assert cli("enroll", "--me", MY_ADDRESS, solo, upstream).status == 0
    assert cli("check", "--json").json["change"]["verdict"] == "linkable"


def test_the_profile_keeps_my_text(enrolled, public):
    sample = Profile.load(enrolled).own_samples()[0]
    code = sample.channel("code")[0]
    assert code.text.decode() == public.git("show", f"{sample.id}:{code.path}")


@pytest.mark.parametrize("member", ["code/keys", "message/weights", "reference", "passages"])
def test_an_inconsistent_profile_is_refused(cli, alone, profile, enrolled, member):
    with zipfile.ZipFile(enrolled) as whole, zipfile.ZipFile(profile, "w") as damaged:
        for name in whole.namelist():
            with damaged.open(name, "w") as stream:
                if name == f"{member}.npy":
                    np.save(stream, np.load(whole.open(name))[:0:-1])
                else:
                    stream.write(whole.read(name))
    done = cli("check")
    assert (done.status, done.out) == (2, "")
    assert "is damaged" in done.err


@pytest.mark.parametrize("released", [False, True])
def test_a_second_enrolment_adds_unless_it_is_fresh(cli, profile, alone, tmp_path, released):
    if released:
        shutil.copyfile(Path(__file__).parents[1] / "storage/format-1.profile", profile)
    first = Profile.load(profile)
    commits = len(first.own_samples())
    source = synthetic.write_repository(tmp_path / "second", synthetic.changes("dev-90", 3, 6))
    for _ in range(2):
        result = cli("enroll", "--me", address("dev-90"), source, "--json").json
        assert result["addresses"] == [MY_ADDRESS, address("dev-90")]
        assert (result["commits"], result["other_authors"]) == (
            commits + 6,
            len(first.others.people),
        )
    both = Profile.load(profile)
    assert set(first.passages) < set(both.passages)
    assert set(first.public_commits) < set(both.public_commits)
    assert set(first.identifiers.hosts) <= set(both.identifiers.hosts)
    alone.stage_style(MY_STYLE)
    alone.stage({"a.txt": MY_ADDRESS})
    checked = cli("check", "--json").json
    assert ([each["found"] for each in checked["leaks"]], checked["stops"]) == ([MY_ADDRESS], True)
    result = cli("enroll", "--me", address("dev-90"), source, "--fresh", "--json").json
    assert (result["addresses"], result["commits"]) == ([address("dev-90")], 6)


def test_one_of_the_other_authors_can_turn_out_to_be_me(cli, profile, public):
    result = cli("enroll", "--me", address("dev-4"), public.path, "--json").json
    assert (result["commits"], result["other_authors"]) == (45, 22)
