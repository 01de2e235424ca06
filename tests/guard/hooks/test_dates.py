"""Commits and tags come out in UTC, however git makes them."""

import pytest
from guarded import MY_ZONE, Ghost
from repos import needs

TIME = 1_700_003_723
LOCAL = {f"GIT_{role}_DATE": f"{TIME} {MY_ZONE}" for role in ("AUTHOR", "COMMITTER")}
IN_UTC = f"{TIME} +0000"


def git(clone, *args):
    done = clone.run("git", *args, GIT_EDITOR="true", **LOCAL)
    assert done.returncode == 0, done.stdout
    return done.stdout


def commit(clone, name, *options):
    clone.stage({name: f"{name}\n"})
    git(clone, "commit", "--no-verify", "-m", name, *options)


def dates(clone, commits="origin/main.."):
    return set(clone.git("log", "--date=raw", "--format=%ad%n%cd", commits).split("\n"))


def tag_date(clone, name):
    return clone.git("for-each-ref", "--format=%(taggerdate:raw)", f"refs/tags/{name}")


def test_every_way_to_make_a_commit(guarded):
    git(guarded, "switch", "-c", "side")
    commit(guarded, "a")
    commit(guarded, "b")
    git(guarded, "switch", "main")
    commit(guarded, "c")
    before = guarded.git("rev-parse", "HEAD")
    commit(guarded, "d", "--amend")
    assert guarded.git("rev-parse", "HEAD@{1}", "main@{1}").split() == [before, before]
    (guarded.path.parent / "patch").write_text(git(guarded, "format-patch", "-1", "--stdout"))
    for step in (
        ("revert", "HEAD"),
        ("am", "../patch"),
        ("rebase", "side"),
        ("reset", "--hard", "origin/main"),
        ("cherry-pick", "side", "side~"),
        ("merge", "--no-verify", "side"),
    ):
        git(guarded, *step)
        assert dates(guarded) <= {IN_UTC, ""}, step
    assert guarded.git("rev-list", "--count", "origin/main..") == "5"
    assert guarded.git("status", "--porcelain") == ""


def test_a_commit_and_a_tag_are_pushed_with_no_thought(guarded):
    guarded.stage({"a": "text\n"})
    git(guarded, "commit", "-m", "Note")
    git(guarded, "tag", "-am", "Release", "v1")
    git(guarded, "push", "origin", "main", "v1")
    assert (dates(guarded, "-1"), tag_date(guarded, "v1")) == ({IN_UTC}, IN_UTC)


def test_what_others_wrote_or_a_remote_has_keeps_its_date(guarded, tmp_path):
    elsewhere = Ghost.clone(tmp_path / "remote.git", tmp_path / "elsewhere").configure()
    commit(elsewhere, "a")
    git(elsewhere, "tag", "-am", "Release", "v1")
    git(elsewhere, "push", "origin", "main", "v1")
    git(guarded, "pull")
    assert guarded.git("rev-parse", "HEAD", "v1") == elsewhere.git("rev-parse", "HEAD", "v1")
    commit(guarded, "b", "--author=dev-1 <dev-1@example.invalid>")
    assert dates(guarded) == {f"{TIME} {MY_ZONE}", IN_UTC}


@pytest.mark.parametrize(
    ("precision", "seconds"), [("hour", 1_700_002_800), ("day", 1_699_920_000)]
)
def test_coarser_times(cli, ghost, precision, seconds):
    cli("hook", "install", "--time", precision)
    commit(ghost, "a")
    git(ghost, "tag", "-am", "Release", "v1")
    assert {*dates(ghost), tag_date(ghost, "v1")} == {f"{seconds} +0000"}


@needs("ssh-keygen")
def test_signatures_stay_valid(guarded, tmp_path):
    guarded.sign_with_new_key(tmp_path / "key")
    commit(guarded, "a", "-S")
    git(guarded, "tag", "-sm", "Release", "v1")
    assert (dates(guarded), tag_date(guarded, "v1")) == ({IN_UTC}, IN_UTC)
    git(guarded, "verify-commit", "HEAD")
    git(guarded, "verify-tag", "v1")
