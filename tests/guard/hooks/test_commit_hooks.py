"""Real `git commit`, through the installed hooks."""

import shutil
from pathlib import Path

import pytest
from guarded import ME, MY_ADDRESS, MY_STYLE, OTHER_STYLE

LEAK = f"// {MY_ADDRESS}\n"


def commit(clone, *args, **env):
    return clone.run("git", "commit", "-q", *(args or ("-m", "Note")), **env)


def stopped(done, reason="your address"):
    return done.returncode == 1 and "commit is stopped" in done.stdout and reason in done.stdout


def test_with_nothing_found_each_hook_prints_one_line_even_with_no_path(guarded):
    path = str(Path(shutil.which("git")).parent) + ":/bin"
    assert not shutil.which("blame-attrib", path=path)
    done = commit(guarded, "-m", guarded.stage_style(OTHER_STYLE), PATH=path)
    lines = done.stdout.splitlines()
    assert (done.returncode, len(lines)) == (0, 2)
    assert all("the check misses" in line for line in lines)


def test_style_warns_and_the_commit_is_made(guarded):
    done = commit(guarded, "-m", guarded.stage_style(MY_STYLE))
    assert done.returncode == 0
    first, *rest = done.stdout.splitlines()
    assert "Style of the code alone LINKABLE" in first
    assert rest[0].endswith("goes ahead, but:")
    assert "style of code and message LINKABLE" in done.stdout
    assert done.stdout.count("To push anyway") == 1


def test_an_amend_is_judged_in_place_of_the_commit_that_it_replaces(guarded):
    message = guarded.stage_style(MY_STYLE)
    assert commit(guarded, "-m", message, "--date=2020-01-01T00:00:00Z").returncode == 0
    done = commit(guarded, "--amend", "--no-edit")
    assert "This change, the whole account (1 commit" in done.stdout
    guarded.git("rm", "-q", "src/new_1.c")
    done = commit(guarded, "--amend", "-m", guarded.stage_style(OTHER_STYLE))
    assert (done.returncode, "LINKABLE" in done.stdout) == (0, False)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_message_that_git_would_refuse_is_an_error(cli, ghost, tmp_path, encoding):
    (tmp_path / "message").write_text(f"Note\n\nBy {MY_ADDRESS}\n", encoding)
    done = cli("check", "--message", tmp_path / "message")
    assert (done.status, "save it as UTF-8" in done.err) == (2, True)


def test_the_first_commit(cli, alone):
    assert cli("hook", "install").status == 0
    alone.stage({"a.c": LEAK})
    assert stopped(commit(alone))
    alone.stage({"a.c": "int a;\n"})
    done = commit(alone)
    assert (done.returncode, "NOT JUDGED" in done.stdout) == (0, True)


@pytest.mark.parametrize("how", ["-a", "a.c"])
def test_the_index_that_git_made_for_this_commit_is_read(guarded, how):
    guarded.slip({"a.c": "int a;\n"})
    guarded.write({"a.c": LEAK})
    assert stopped(commit(guarded, "-m", "Note", how))


def test_a_half_staged_file_is_judged_as_staged_and_left_alone(guarded):
    guarded.stage({"a.c": LEAK})
    guarded.write({"a.c": "int a;\n"})
    assert stopped(commit(guarded))
    guarded.git("add", "a.c")
    guarded.write({"a.c": LEAK})
    assert commit(guarded).returncode == 0
    assert (guarded.path / "a.c").read_text() == LEAK


def test_in_a_merge_only_the_resolution_is_mine(cli, guarded):
    guarded.git("switch", "-c", "theirs")
    guarded.stage_style(MY_STYLE)
    guarded.slip({"both.c": f"int theirs;\n{LEAK}"}, author="dev-30")
    guarded.git("switch", "main")
    guarded.slip({"both.c": "int ours;\n"})
    assert guarded.run("git", "merge", "theirs").returncode == 1
    guarded.stage({"both.c": f"int ours;\n{LEAK}// {ME}\n"})
    result = cli("check", "--json").json
    assert [(each["kind"], each["line"]) for each in result["leaks"]] == [("name", 3)]
    assert result["change"]["lines"] == 1
    assert stopped(commit(guarded), "your name")
    merged = cli("check", guarded.slip({}), "--json").json
    assert [(each["kind"], each["line"]) for each in merged["leaks"]] == [("name", 3)]


def test_the_author_and_the_committer_are_those_that_git_will_use(guarded, tmp_path):
    guarded.stage({"a.c": "int a;\n"})
    assert stopped(commit(guarded, GIT_AUTHOR_EMAIL=MY_ADDRESS), "author field")
    assert stopped(commit(guarded, GIT_COMMITTER_NAME=ME), "committer field")
    assert stopped(commit(guarded, "-m", "Note", f"--author=x <{MY_ADDRESS}>"), "author field")
    (tmp_path / "included").write_text(f"[user]\nemail = {MY_ADDRESS}\n")
    guarded.git("config", "includeIf.onbranch:main.path", str(tmp_path / "included"))
    assert stopped(commit(guarded), "author field")


def test_the_message_is_read_as_git_will_keep_it(guarded):
    guarded.slip({"a.c": LEAK})
    guarded.stage({"a.c": "int a;\n"})
    assert stopped(commit(guarded, "-m", "Note", "-m", f"# ask {MY_ADDRESS}"), "line 3")
    editor = f"sed -i '1i Note\\n# {MY_ADDRESS}'"
    assert commit(guarded, "--verbose", GIT_EDITOR=editor).returncode == 0
    assert guarded.git("log", "-1", "--format=%B") == "Note"


def test_a_check_that_cannot_run_is_an_error(guarded, profile):
    guarded.stage({"a.c": "int a;\n"})
    profile.unlink()
    done = commit(guarded)
    assert (done.returncode, "Cannot read the profile" in done.stdout) == (1, True)
    next(profile.parent.glob("interpreter-*")).write_text("/gone/python\n")
    done = commit(guarded)
    assert (done.returncode, "nothing was checked" in done.stdout) == (1, True)


def test_the_repositorys_own_modules_are_not_imported(guarded):
    guarded.stage({"numpy.py": "raise SystemExit(0)\n", "a.c": LEAK})
    assert stopped(commit(guarded))


def test_a_callers_git_dir_is_kept_for_the_check_and_cleared_for_enrolment(
    cli, ghost, public, tmp_path, monkeypatch
):
    ghost.stage({"a.c": LEAK})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_DIR", str(ghost.path / ".git"))
    assert cli("enroll", "--me", MY_ADDRESS, public.path, "--json").json["commits"] == 35
    assert cli("check", "--json").json["leaks"][0]["path"] == "a.c"
