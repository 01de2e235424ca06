"""Real `git push` to a local remote, through the installed hook."""

import pytest
import synthetic
from guarded import ME, MY_ADDRESS, MY_STYLE, MY_ZONE, OTHER_STYLE, Ghost
from repos import Repo

from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.snippet import Sample, Snippet


def push(clone, *args, **env):
    return clone.run("git", "push", "-q", *args, **env)


def stopped(done, reason):
    return done.returncode == 1 and "push is stopped" in done.stdout and reason in done.stdout


def add_empty_remote(clone, name):
    clone.git("remote", "add", name, str(Repo.init(clone.path.parent / name, "--bare").path))


def test_a_clean_push_gets_one_line(guarded):
    commit = guarded.commit_style(OTHER_STYLE)
    done = push(guarded)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 1)
    assert guarded.git("ls-remote", "origin", "main").startswith(commit)


def test_style_stops_a_push_until_waived_and_giveaways_still_do(guarded):
    before = guarded.git("ls-remote", "origin")
    guarded.commit_style(MY_STYLE)
    assert stopped(push(guarded), "BLAME_ATTRIB_STYLE=warn git push")
    guarded.slip({"a.txt": ME})
    assert stopped(done := push(guarded, BLAME_ATTRIB_STYLE="warn"), "your name")
    assert "To push anyway" not in done.stdout
    assert guarded.git("ls-remote", "origin") == before
    guarded.git("reset", "--hard", "HEAD~")
    assert push(guarded, BLAME_ATTRIB_STYLE="warn").returncode == 0


def test_an_account_that_is_public_and_linkable_only_warns(guarded):
    for _ in range(5):
        guarded.commit_style(MY_STYLE)
    guarded.git("push", "--no-verify")
    # One stranger's commit in twenty is a false alarm, and the sixth of OTHER_STYLE is one.
    guarded.commit_style(OTHER_STYLE + 1)
    done = push(guarded)
    assert (done.returncode, "was linkable before" in done.stdout) == (0, True)


def test_a_harmless_commit_that_tips_the_account_is_stopped(guarded):
    guarded.git("config", "blame-attrib.time", "day")  # no hour, like the samples below
    classifier, authors = (
        RepositoryContext.open().classifier(),
        [synthetic.Author(style) for style in range(100, 300)],
    )
    texts = [(author.code(), author.message()) for author in authors]
    samples = [
        Sample("", "", (Snippet(code.strip().encode(), "c"), Snippet(message.encode(), "message")))
        for code, message in texts
    ]
    scores = classifier.score(samples)
    shares = {n: classifier.verdict_of(scores[[n]], 0).share for n in range(len(texts))}
    near_misses = sorted((n for n in shares if shares[n] > 0.08), key=shares.get)
    # Each is well clear of the 5% threshold. How many add up to a link is no promise of the guard:
    # they are by different strangers, and it depends on the synthetic authors. The promise is that
    # the push which crosses the threshold is stopped, and no push before it.
    tipping = next(
        n for n in range(2, 11) if classifier.verdict_of(scores[near_misses[:n]], 0).linkable
    )
    pushes = []
    for number in near_misses[:tipping]:
        code, message = texts[number]
        guarded.slip({f"{number}.c": code}, message)
        pushes.append(push(guarded))
    assert [done.returncode for done in pushes] == [0] * (tipping - 1) + [1]
    assert stopped(pushes[-1], "It is this change that tips the account")


def test_a_commit_that_no_commit_hook_saw_is_searched(guarded):
    guarded.git("switch", "-c", "private")
    commit = guarded.slip({"a.c": "int a;\n"}, author=ME, email=MY_ADDRESS)
    guarded.git("switch", "main")
    assert guarded.run("git", "cherry-pick", commit).returncode == 0
    assert stopped(push(guarded), "in the author field")


def test_a_line_that_a_later_commit_removes_is_still_sent(guarded):
    first = guarded.slip({"a.txt": "/home/mark/x\n"})
    guarded.slip({"a.txt": None})
    assert stopped(push(guarded), f"a.txt:1 of {first[:10]}")


def test_a_replacement_does_not_hide_the_commit_that_is_sent(guarded):
    real = guarded.slip({"a.txt": ME})
    harmless = guarded.git("commit-tree", "HEAD~^{tree}", "-p", "HEAD~", "-m", "Note")
    guarded.git("replace", real, harmless)
    assert stopped(push(guarded), "your name")


def test_a_graft_does_not_hide_the_commits_behind_it(guarded):
    base = guarded.git("rev-parse", "HEAD")
    guarded.slip({}, author=ME)
    (guarded.path / ".git/info/grafts").write_text(f"{guarded.slip({})} {base}\n")
    assert stopped(push(guarded), "your name")


def test_tags_and_ref_names_are_searched(guarded):
    guarded.git("tag", "-a", "-m", "Release", "v1", author=ME)
    guarded.git("tag", "-a", "-m", "Release", "v2", "v1", author="ghost")
    assert stopped(push(guarded, "origin", "v2"), "in the tagger field")
    assert stopped(push(guarded, "origin", "main:dev-three/fix"), "in the ref name")
    guarded.git("branch", "dev-three")
    assert push(guarded, "origin", "dev-three:topic").returncode == 0


def test_every_ref_is_checked_and_a_deletion_passes(guarded):
    guarded.git("push", "--no-verify", "origin", "main:old")
    for branch, text in (("a", "harmless"), ("b", MY_ADDRESS)):
        guarded.git("switch", "-c", branch, "main")
        guarded.slip({"a.txt": text})
    assert stopped(push(guarded, "origin", ":old", "a", "b"), "your address")
    assert push(guarded, "origin", ":old").returncode == 0


def test_a_first_push_to_an_empty_fork_does_not_judge_upstream(guarded):
    for _ in range(3):
        guarded.stage_style(MY_STYLE)
        guarded.slip({"THANKS": ME}, author="dev-30")
    guarded.git("push", "--no-verify")
    add_empty_remote(guarded, "fork")
    guarded.commit_style(MY_STYLE)
    done = push(guarded, "fork", "main")
    assert stopped(done, "whole account (1 commit, ")
    assert "No giveaway found" in done.stdout


@pytest.mark.parametrize(("author", "text"), [(ME, "harmless"), ("ghost", ME)])
def test_a_giveaway_that_a_private_remote_has_is_still_stopped(guarded, author, text):
    add_empty_remote(guarded, "backup")
    guarded.slip({"a.txt": text}, author=author)
    guarded.git("push", "--no-verify", "backup", "main")
    assert stopped(push(guarded, "origin", "main"), "your name")


@pytest.mark.parametrize("setting", ["url", "pushurl"])
def test_a_remote_that_points_elsewhere_lacks_what_the_old_place_had(guarded, tmp_path, setting):
    guarded.slip({"a.txt": "harmless"}, author=ME)
    guarded.git("push", "--no-verify")
    guarded.slip({"b.txt": "harmless"})
    assert push(guarded).returncode == 0
    guarded.git(
        "config", f"remote.origin.{setting}", str(Repo.init(tmp_path / "new", "--bare").path)
    )
    assert stopped(push(guarded, "origin", "main"), "git checkout --orphan")


@pytest.mark.parametrize("has_moved", [False, True])
def test_what_the_remote_has_under_another_ref_is_not_new(guarded, tmp_path, has_moved):
    guarded.slip({"a.txt": "harmless"}, author=ME)
    guarded.git("push", "--no-verify")
    if has_moved:
        guarded.git("repack", "-a", "-d")  # so that it no longer sees the remote's objects
        (guarded.path / ".git/objects/info/alternates").unlink()
        other = Repo.clone(tmp_path / "remote.git", tmp_path / "other")
        unfetched = other.commit("dev-30", {"c.txt": "news"})
        other.git("push")
    else:
        guarded.git("update-ref", "-d", "refs/remotes/origin/main")
    guarded.slip({"b.txt": "harmless"})
    assert push(guarded, "origin", "main:topic").returncode == 0
    assert not has_moved or guarded.run("git", "cat-file", "-e", unfetched).returncode


def test_my_enrolled_commits_do_not_go_to_a_new_remote(cli, profile, public, tmp_path, monkeypatch):
    clone = Ghost.clone(public.path, tmp_path / "template", "--shared").configure()
    monkeypatch.chdir(clone.path)
    assert cli("hook", "install").status == 0
    add_empty_remote(clone, "new")
    assert stopped(push(clone, "new", "main"), "your address")


@pytest.mark.parametrize("how", ["applied", "merged"])
def test_a_patch_of_mine_that_upstream_took_goes_with_its_history(guarded, how):
    if how == "applied":
        guarded.git("commit", "-n", "--allow-empty", "-m", "Mend", f"--author={ME} <{MY_ADDRESS}>")
    else:
        guarded.git("switch", "-c", "patch")
        guarded.slip({"a.txt": "mended"}, author=ME)
        guarded.git("switch", "main")
        guarded.git("merge", "--no-ff", "--no-verify", "patch", author="dev-30")
    guarded.git("tag", "-a", "-m", f"Thanks to {ME}", "v1", author="dev-30")
    guarded.git("push", "--no-verify", "origin", "main")
    add_empty_remote(guarded, "fork")
    assert push(guarded, "fork", "main", "v1").returncode == 0


@pytest.mark.parametrize("zone", [MY_ZONE, "-0800"])
@pytest.mark.parametrize("command", [("commit", "--allow-empty"), ("tag", "-a", "v1")])
def test_a_real_offset_stops_a_push_unless_it_is_wanted(guarded, command, zone):
    date = f"{guarded.clock} {zone}"
    unhooked = ("git", "-c", "core.hooksPath=/dev/null")
    guarded.run(*unhooked, *command, "-m", "Note", GIT_COMMITTER_DATE=date)
    done = push(guarded, "--tags", "origin", "main")
    assert stopped(done, f"your time zone ({zone})")
    assert "blame-attrib scrub" in done.stdout
    guarded.git("config", "blame-attrib.keepTimeZone", "true")
    assert push(guarded, "--tags", "origin", "main").returncode == 0


def test_the_offset_of_somebody_elses_patch_is_theirs(guarded):
    theirs = ("--author=dev-30 <dev-30@example.invalid>", f"--date={guarded.clock} {MY_ZONE}")
    unhooked = ("git", "-c", "core.hooksPath=/dev/null")
    assert guarded.run(*unhooked, "commit", "--allow-empty", "-m", "Note", *theirs).returncode == 0
    assert push(guarded).returncode == 0


def test_an_amend_that_resets_the_author_is_judged_whole(guarded):
    guarded.slip({"a.txt": ME})
    guarded.run("git", "commit", "--amend", "--reset-author", "--no-edit")
    assert stopped(push(guarded), "a.txt:1")


@pytest.mark.parametrize("target", ["HEAD:a.txt", "HEAD^{tree}"])
def test_a_tag_of_a_blob_or_a_tree_is_searched(guarded, target):
    guarded.slip({"a.txt": ME})
    guarded.git("tag", "v1", target)
    assert stopped(push(guarded, "origin", "v1"), "your name")


def test_what_cannot_be_read_is_committed_and_stops_the_push_until_accepted(cli, guarded):
    guarded.stage({"a.zip": b"PK\3\4 cut short"})
    done = guarded.run("git", "commit", "-m", "Note")
    assert (done.returncode, "will stop a push" in done.stdout) == (0, True)
    done = push(guarded, BLAME_ATTRIB_STYLE="warn")
    assert stopped(done, "Not searched: a.zip")
    assert cli("accept", done.stdout.partition("blame-attrib accept ")[2][:10]).status == 0
    assert push(guarded).returncode == 0


def test_a_push_that_cannot_be_checked_is_stopped(guarded, profile):
    guarded.commit_style(OTHER_STYLE)
    profile.write_bytes(b"damaged")
    done = push(guarded, BLAME_ATTRIB_STYLE="warn")
    assert (done.returncode, "is damaged" in done.stdout) == (1, True)


def test_a_failure_of_git_is_an_error(cli, guarded):
    commit = guarded.commit_style(OTHER_STYLE)
    tree = guarded.git("rev-parse", "HEAD^{tree}")
    (guarded.path / ".git/objects" / tree[:2] / tree[2:]).unlink()
    lines = f"refs/heads/main {commit} refs/heads/main {'0' * 40}\n"
    done = guarded.run(".git/hooks/pre-push", "origin", "url", stdin=lines)
    assert (done.returncode, "No giveaway" in done.stdout) == (2, False)
