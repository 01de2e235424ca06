"""The hooks of .pre-commit-hooks.yaml, through the real pre-commit program."""

import json
import os
import sys
from pathlib import Path

import pytest
from guarded import ME, MY_ADDRESS, MY_STYLE, OTHER_STYLE
from pre_commit.clientlib import load_manifest
from repos import Repo

MANIFEST = Path(__file__).parents[3] / ".pre-commit-hooks.yaml"
PRE_COMMIT = (sys.executable, "-m", "pre_commit")
STAGES = ("-t", "pre-commit", "-t", "commit-msg", "-t", "pre-push")


def install_framework(clone, hooks, *options, **settings):
    config = clone.path / ".git/private.yaml"
    config.write_text(json.dumps({"repos": [{"repo": "local", "hooks": hooks}], **settings}))
    assert (
        clone.run(*PRE_COMMIT, "install", "--config", str(config), *STAGES, *options).returncode
        == 0
    )


@pytest.fixture
def framed(ghost, monkeypatch):
    """Each hook as offered, but run from this environment, so that nothing is downloaded."""
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    install_framework(ghost, [{**hook, "language": "system"} for hook in load_manifest(MANIFEST)])
    return ghost


def test_each_hook_runs_once_and_is_heard(framed):
    framed.stage({f"notes/{number}.txt": "text\n" for number in range(40)})
    done = framed.run("git", "commit", "-m", framed.stage_style(OTHER_STYLE))
    assert (done.returncode, done.stdout.count("the check misses")) == (0, 2)
    done = framed.run("git", "push")
    assert (done.returncode, done.stdout.count("the check misses")) == (0, 1)


def test_giveaways_stop_a_commit(framed):
    assert "of the message" in framed.run("git", "commit", "--allow-empty", "-m", ME).stdout
    framed.stage({"a.txt": ME})
    done = framed.run("git", "commit", "-m", "Note")
    assert (done.returncode, "a.txt:1" in done.stdout) == (1, True)


def test_a_second_ref_is_checked_though_only_the_first_is_told(framed):
    for branch, text in (("a", "harmless"), ("b", ME)):
        framed.git("switch", "-c", branch, "main")
        framed.slip({"a.txt": text})
    framed.git("switch", "a")
    done = framed.run("git", "push", "origin", "a", "b")
    assert (done.returncode, "your name" in done.stdout) == (1, True)


def test_a_first_push_is_checked(framed, tmp_path):
    framed.git("remote", "add", "fork", str(Repo.init(tmp_path / "fork", "--bare").path))
    framed.commit_style(MY_STYLE)
    done = framed.run("git", "push", "fork", "main")
    assert (done.returncode, "whole account (1 commit, " in done.stdout) == (1, True)


def test_our_own_hooks_live_beside_the_framework_in_either_order(cli, ghost):
    hooks = [
        {
            "id": "hi",
            "name": "greeting",
            "entry": "true",
            "language": "system",
            "stages": ["pre-commit"],
        }
    ]
    install_framework(ghost, hooks)
    for step in (lambda: cli("hook", "install"), lambda: install_framework(ghost, hooks)):
        step()
        done = ghost.run("git", "commit", "--allow-empty", "-m", "Note")
        assert done.returncode == 0
        assert (done.stdout.count("greeting"), done.stdout.count("blame-attrib:")) == (1, 2)
    cli("hook", "uninstall")
    done = ghost.run("git", "commit", "--allow-empty", "-m", "Note")
    assert (done.stdout.count("greeting"), done.stdout.count("blame-attrib:")) == (1, 0)


def test_a_tag_alone_is_checked_once_the_guard_has_run(framed):
    assert "its own hooks too" in framed.run("git", "commit", "--allow-empty", "-m", "Note").stdout
    assert framed.run("git", "push").returncode == 0
    framed.git("tag", "-am", "Release", "v1", author=ME, email=MY_ADDRESS)
    done = framed.run("git", "push", "origin", "v1")
    assert (done.returncode, "tagger" in done.stdout) == (1, True)


@pytest.mark.parametrize(("message", "status"), [("Note", 0), (ME, 1)])
def test_the_message_is_found_though_the_framework_filters_it_out(framed, message, status):
    hook = {**load_manifest(MANIFEST)[1], "language": "system"}
    install_framework(framed, [hook], files="^src/")
    done = framed.run("git", "commit", "--allow-empty", "-m", message)
    assert (done.returncode, "of the message" in done.stdout) == (status, bool(status))


@pytest.mark.parametrize(("options", "status"), [((), 0), (("--overwrite",), 1)])
def test_the_framework_installed_later_is_outlived(cli, guarded, options, status):
    install_framework(guarded, [], *options)
    assert cli("hook", "status").status == status
    guarded.slip({"a.txt": ME})
    assert "push is stopped" in guarded.run("git", "push").stdout
