"""`scrub`, from the command line and through real pushes."""

import random

import pytest
from guarded import ME, MY_ADDRESS, MY_ZONE, Ghost
from repos import Repo, address, needs, snapshot

from gitblame_attrib import api

AS_ME = {"author": ME, "email": MY_ADDRESS}
GHOST = f"ghost <{address('ghost')}>"


def refs(clone):
    return clone.git("for-each-ref", "--format=%(refname) %(objectname)")


def everything_in(path):
    return Repo(path).git("cat-file", "--batch-all-objects", "--batch")


def test_a_stopped_push_goes_through_and_no_old_object_with_it(cli, ghost, tmp_path):
    message = f"Note\n\nSigned-off-by: {ME} <{MY_ADDRESS}>\nAcked-by: dev-1 <{address('dev-1')}>"
    first = ghost.slip({"a.txt": "text\n"}, message, **AS_ME)
    ghost.git("notes", "add", "-m", "A remark", **AS_ME)
    ghost.git("revert", "HEAD", author="ghost")
    ghost.git(
        "commit", "--allow-empty", "-m", "Late", f"--date=1700000000 {MY_ZONE}", author="ghost"
    )
    ghost.git("tag", "-am", "Inner", "inner", **AS_ME)
    ghost.git("tag", "-am", "Outer", "outer", "inner", author="ghost")
    ghost.git("tag", "light", first)
    cli("hook", "install")
    assert "blame-attrib scrub" in ghost.run("git", "push").stdout
    ghost.write({"a.txt": "not committed\n"})
    trees, status = ghost.git("log", "--format=%T %at"), ghost.git("status", "--porcelain")

    assert cli("scrub").status == 0
    assert (ghost.git("log", "--format=%T %at"), ghost.git("status", "--porcelain")) == (
        trees,
        status,
    )
    assert f"Signed-off-by: {GHOST}\nAcked-by: dev-1" in ghost.git(
        "log", "-1", "--format=%B", "light"
    )
    assert ghost.git("rev-parse", "light") in ghost.git("log", "-1", "HEAD~")
    assert ghost.git("notes", "show", "light") == "A remark"
    assert cli("scrub", "--json").json["rewritten"] == []
    done = ghost.run("git", "push", "--mirror")
    assert done.returncode == 0, done.stdout
    arrived = everything_in(tmp_path / "remote.git")
    assert not [each for each in (ME, MY_ADDRESS, MY_ZONE) if each in arrived]


@pytest.mark.parametrize("seed", range(3))
def test_any_history_keeps_its_trees_and_shape_and_comes_back(cli, ghost, seed):
    generator, commits = random.Random(seed), [ghost.git("rev-parse", "HEAD")]
    for number in range(12):
        parents = [f"-p{id_}" for id_ in dict.fromkeys(generator.choices(commits, k=2))]
        who = generator.choice([AS_ME, {"author": "ghost"}, {"author": "dev-1"}])
        tree = f"HEAD~{number}^{{tree}}"
        commits.append(ghost.git("commit-tree", *parents, "-m", f"Step {number}", tree, **who))
        ghost.git("branch", f"b{number}", commits[-1])
    shape = "log", "--all", "--graph", "--format=%T %at %s"
    before = (
        refs(ghost),
        ghost.git(*shape),
        ghost.git("log", "--all", "--format=%an").count("dev-1"),
    )
    assert api.scrub(ghost.path).rewritten
    authors = ghost.git("log", "--all", "--format=%an")
    assert (ghost.git(*shape), authors.count("dev-1"), ME in authors) == (*before[1:], False)
    ghost.git("reflog", "expire", "--expire=now", "--all")
    ghost.git("gc", "--prune=now")
    assert cli("scrub", "--undo").status == 0
    assert refs(ghost) == before[0]
    ghost.git("fsck", "--connectivity-only")


def test_a_dry_run_shows_and_changes_nothing(cli, ghost):
    old = ghost.slip({"a.txt": "text\n"}, **AS_ME)
    before = snapshot(ghost.path)
    done = cli("scrub", "--dry-run")
    assert (done.status, f"commit {old[:10]}: author, committer (Note)" in done.out) == (0, True)
    assert snapshot(ghost.path) == before


def test_an_accepted_name_stays(cli, ghost):
    meant = ghost.slip({"a.txt": "text\n"}, **AS_ME)
    cli("accept", *(each["id"] for each in cli("check", meant, "--json").json["leaks"]))
    ghost.slip({"b.txt": "text\n"}, **AS_ME)
    assert cli("scrub").status == 0
    assert ghost.git("log", "-2", "--format=%an").split("\n") == ["ghost", ME]


def test_what_is_published_stays_even_with_no_tracking_ref(cli, ghost, tmp_path):
    public = ghost.slip({"a.txt": "text\n"}, **AS_ME)
    ghost.git("tag", "-am", "Release", "pushed", **AS_ME)
    ghost.git("push", str(tmp_path / "remote.git"), "main", "pushed")
    ghost.git("tag", "-am", "Release", "local", **AS_ME)
    ghost.slip({"b.txt": "text\n"}, **AS_ME)
    moved = [each["ref"] for each in cli("scrub", "--json").json["refs"]]
    assert (moved, ghost.git("rev-parse", "HEAD~")) == (
        ["refs/heads/main", "refs/tags/local"],
        public,
    )


def test_with_the_remote_out_of_reach_a_tag_that_it_may_have_stays(cli, ghost, tmp_path):
    ghost.git("tag", "-am", "Release", "unknown", **AS_ME)
    ghost.slip({"a.txt": "text\n"}, **AS_ME)
    ghost.git("remote", "set-url", "origin", str(tmp_path / "gone"))
    result = cli("scrub", "--json").json
    assert [each["ref"] for each in result["refs"]] == ["refs/heads/main"]
    assert "origin did not answer" in result["notes"][0]


def test_enrolled_commits_stay(cli, public, profile, tmp_path, monkeypatch):
    clone = Ghost.clone(public.path, tmp_path / "template").configure()
    clone.git("remote", "remove", "origin")
    monkeypatch.chdir(clone.path)
    done = cli("scrub")
    assert ("Nothing to rewrite" in done.out, "--orphan" in done.err) == (True, True)


def test_a_giveaway_in_a_file_or_in_prose_is_left_and_located(cli, ghost):
    ghost.slip({"a.txt": f"text\n{MY_ADDRESS}\n"}, f"Note\n\nAs {ME} asked.", **AS_ME)
    left = cli("scrub", "--dry-run", "--json").json["remaining"]
    assert sorted(each["where"] for each in left) == ["file", "message"]
    done = cli("scrub")
    new = ghost.git("rev-parse", "HEAD")[:10]
    assert (done.status, f"a.txt:2 of {new}" in done.out) == (1, True)
    assert f"line 3 of the message of {new}" in done.out


def test_undo_loses_no_later_work_and_drop_ends_it(cli, ghost):
    ghost.slip({"a.txt": "text\n"}, **AS_ME)
    cli("scrub")
    later = ghost.slip({"b.txt": "text\n"})
    assert "has moved since" in cli("scrub", "--undo").err
    assert (ghost.git("rev-parse", "HEAD"), cli("scrub", "--drop", "--json").json["dropped"]) == (
        later,
        1,
    )
    assert "nothing to undo" in cli("scrub", "--undo").err


def test_refusals_change_nothing(cli, ghost):
    ghost.slip({"a.txt": "text\n"}, **AS_ME)
    before = refs(ghost)
    assert cli("scrub", "--undo", "--dry-run").status == 2
    ghost.run("git", "rebase", "--exec", "false", "HEAD~")
    assert "rebase is under way" in cli("scrub").err
    ghost.git("rebase", "--abort")
    ghost.git("config", "user.email", MY_ADDRESS)
    assert "git config user.email" in cli("scrub").err
    assert refs(ghost) == before


def test_a_detached_head_of_another_work_tree(cli, ghost, tmp_path):
    ghost.git("worktree", "add", "--detach", str(tmp_path / "linked"))
    linked = Ghost(tmp_path / "linked")
    linked.slip({"a.txt": "text\n"}, **AS_ME)
    cli("scrub")
    assert linked.git("log", "-1", "--format=%an") == "ghost"


def test_a_commit_in_another_encoding(cli, ghost):
    message = f"Café\n\nAcked-by: {ME}\n".encode("latin-1")
    command = "-c", "i18n.commitEncoding=latin1", "commit", "--allow-empty", "-F-"
    ghost.git(*command, stdin=message, **AS_ME)
    assert cli("scrub").status == 0
    assert ghost.git("log", "-1", "--format=%an %B") == f"ghost Café\n\nAcked-by: {GHOST}"


@needs("ssh-keygen")
def test_only_the_pseudonyms_signatures_are_made_again(cli, ghost, tmp_path):
    ghost.sign_with_new_key(tmp_path / "key")
    for who in (AS_ME, {"author": "ghost"}):
        ghost.git("commit", "--allow-empty", "-S", "-m", "Note", **who)
    ghost.git("tag", "-sm", "Release", "v1", author="ghost")
    before = refs(ghost)
    cli("scrub")
    assert ghost.git("log", "-2", "--format=%G?").split() == ["G", "N"]
    ghost.git("verify-tag", "v1")
    assert ghost.git("rev-parse", "v1^{}") == ghost.git("rev-parse", "HEAD")
    cli("scrub", "--undo")
    assert refs(ghost) == before
