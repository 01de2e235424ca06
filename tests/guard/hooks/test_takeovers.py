"""Other programs install their hooks after the guard, and before it."""

import shutil
import sys

import pytest
from guarded import ME, MY_ADDRESS, Ghost
from repos import Repo, needs

LEFTHOOK = "".join(
    f"{stage}:\n  commands:\n    greet:\n      run: echo greeting\n"
    for stage in ("pre-commit", "commit-msg", "pre-push", "post-commit")
)


@pytest.fixture(autouse=True)
def on_a_developers_machine(monkeypatch):
    for name in ("CI", "HUSKY", "LEFTHOOK"):
        monkeypatch.delenv(name, raising=False)


def must(clone, *command):
    done = clone.run(*command)
    assert done.returncode == 0, done.stdout
    return done.stdout


def stops_a_commit(clone):
    return "commit is stopped" in clone.run("git", "commit", "--allow-empty", "-m", ME).stdout


def stops_a_push(clone):
    clone.slip({}, author=ME, email=MY_ADDRESS)
    return "push is stopped" in clone.run("git", "push", "origin", "HEAD:topic").stdout


def test_status_before_and_after_installing(cli, ghost):
    assert cli("hook", "status").status == 1
    assert "hooks are not installed" in cli("check").err
    cli("hook", "install")
    assert (cli("hook", "status").status, cli("check").err) == (0, "")
    assert cli("hook", "status", "--json").json["hooks"]["pre-push"] is None


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        ("rm .git/hooks/pre-push", "it is missing"),
        ("chmod -x .git/hooks/pre-push", "not executable"),
        ("echo '#!/bin/sh' > .git/hooks/pre-push", "another script"),
        ("sed -i '3i exit' .git/hooks/pre-push", "was edited"),
        ("rm .git/hooks/blame-attrib.sh", "blame-attrib.sh is missing"),
        ('rm "$XDG_DATA_HOME"/blame-attrib/interpreter-*', "interpreter is gone"),
        ("git config core.hooksPath elsewhere", "core.hooksPath"),
    ],
)
def test_a_hook_that_will_not_run_is_told_and_repaired(cli, guarded, damage, told):
    must(guarded, "sh", "-c", damage)
    done = cli("hook", "status")
    assert (done.status, told in done.out, "hook install" in done.out) == (1, True, True)
    assert told in cli("check").err
    cli("hook", "install")
    assert cli("hook", "status").status == 0


@needs("husky")
def test_husky_in_a_project_that_has_it_displaces_nothing(cli, ghost):
    ghost.slip({".husky/pre-commit": "echo greeting\n", ".husky/post-checkout": "echo moved\n"})
    cli("hook", "install")
    must(ghost, "husky")
    assert cli("hook", "status").status == 0
    assert must(ghost, "git", "commit", "--allow-empty", "-m", "Note").count("greeting") == 1
    assert "moved" in must(ghost, "git", "switch", "-c", "topic")
    assert (stops_a_push(ghost), ghost.git("status", "--porcelain")) == (True, "")
    cli("hook", "uninstall")
    assert ghost.git("config", "core.hooksPath") == ".husky/_"


@needs("husky")
def test_husky_that_comes_with_a_pull_displaces_nothing(guarded, tmp_path):
    maintainer = Repo.clone(tmp_path / "remote.git", tmp_path / "maintainer")
    maintainer.commit("dev-1", {".husky/pre-commit": "echo greeting\n"})
    maintainer.git("push")
    must(guarded, "git", "pull")
    must(guarded, "husky")
    assert stops_a_push(guarded)


@needs("husky")
def test_husky_out_of_the_blue_is_told_and_cannot_displace_the_guard_twice(cli, guarded):
    must(guarded, "husky")
    assert "hook will not run" in cli("check").err
    cli("hook", "install")
    must(guarded, "husky")
    assert stops_a_commit(guarded)


@pytest.mark.parametrize(
    "files",
    [
        {"tools/git/pre-commit": "#!/bin/sh\n"},
        {"web/.husky/commit-msg": "true\n"},
        {"package.json": '{"devDependencies": {"husky": "9"}}'},
    ],
)
@pytest.mark.parametrize("comes_with_a_pull", [False, True])
def test_a_projects_own_hooks_displace_nothing(cli, ghost, tmp_path, files, comes_with_a_pull):
    maintainer = Repo.clone(tmp_path / "remote.git", tmp_path / "maintainer")
    maintainer.commit("dev-1", files)
    maintainer.git("push")
    if comes_with_a_pull:
        cli("hook", "install")
    must(ghost, "git", "pull")
    if not comes_with_a_pull:
        cli("hook", "install")
    ghost.git("config", "core.hooksPath", "tools/git")
    assert stops_a_push(ghost)


def test_an_earlier_hook_finds_its_neighbour_where_links_are_refused(cli, ghost, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr("pathlib.Path.symlink_to", refuse)
    hooks = ghost.path / ".git/hooks"
    hooks.mkdir(exist_ok=True)
    (hooks / "common.sh").write_text("echo greeting\n")
    (hooks / "pre-commit").write_text('#!/bin/sh\n. "${0%/*}/common.sh"\n')
    (hooks / "pre-commit").chmod(0o755)
    assert cli("hook", "install").status == 0
    assert "greeting" in must(ghost, "git", "commit", "--allow-empty", "-m", "Note")
    cli("hook", "uninstall")
    assert not hooks.with_name("hooks.before-guard").exists()


@pytest.mark.parametrize("has_own_hook", [False, True])
def test_a_fetch_is_looked_at_once_but_an_earlier_hook_sees_each_ref(
    cli, ghost, tmp_path, has_own_hook
):
    def count(script, log):
        script.parent.mkdir(exist_ok=True)
        script.write_text(f"#!/bin/sh\n[ $1 = prepared ] || cat >> '{log}'\n")
        script.chmod(0o755)

    seen, hooks = tmp_path / "seen", ghost.path / ".git/hooks"
    if has_own_hook:
        count(hooks / "reference-transaction", seen)
    cli("hook", "install")
    if not has_own_hook:
        with (hooks / "reference-transaction").open("a") as script:
            script.write(f"[ $1 = prepared ] || printf %s \"$input\" >> '{seen}'\n")
    for number in range(5):
        ghost.git("-C", str(tmp_path / "remote.git"), "branch", f"topic-{number}")
    must(ghost, "git", "fetch")
    looked_at = seen.read_text().count("origin/topic-")
    assert looked_at == 5 if has_own_hook else looked_at <= 1


@needs("lefthook")
def test_lefthook_is_outlived_and_goes_on_running(cli, guarded):
    guarded.slip({"lefthook.yml": LEFTHOOK})
    for _ in range(2):
        must(guarded, "lefthook", "install")
        assert "lefthook has taken its place" in cli("hook", "status").out
        assert stops_a_push(guarded)
    assert cli("hook", "status").status == 0
    guarded.stage({"a.txt": "text\n"})
    assert "greeting" in must(guarded, "git", "commit", "-m", "Note")


@needs("git-lfs")
@pytest.mark.parametrize("lfs", ["--skip-repo", "--force", "before"])
def test_lfs_content_arrives_in_any_order_of_installing(cli, ghost, tmp_path, lfs):
    if lfs == "before":
        must(ghost, "git", "lfs", "install", "--local")
    cli("hook", "install")
    must(ghost, "git", "lfs", "install", "--local", "--skip-repo" if lfs == "before" else lfs)
    must(ghost, "git", "lfs", "track", "*.bin")
    ghost.slip({"model.bin": b"weights\0"})
    assert "No giveaway" in must(ghost, "git", "push")
    stored = (tmp_path / "remote.git/lfs/objects").rglob("*")
    assert [path.read_bytes() for path in stored if path.is_file()] == [b"weights\0"]


def test_a_relative_hooks_path_in_a_linked_work_tree_and_after_a_move(cli, ghost, tmp_path):
    ghost.git("config", "core.hooksPath", "tools/hooks")
    cli("hook", "install")
    ghost.git("worktree", "add", str(tmp_path / "linked"))
    assert stops_a_commit(Ghost(tmp_path / "linked"))
    assert stops_a_commit(Ghost(shutil.move(ghost.path, tmp_path / "moved")))


def test_submodules_are_guarded_whenever_they_come(cli, ghost, tmp_path):
    library = Repo.init(tmp_path / "library")
    library.commit("dev-1", {"a.txt": "text\n"})
    add = "-c", "protocol.file.allow=always", "submodule", "add", str(library.path)
    ghost.git(*add, "early")
    cli("hook", "install")
    ghost.git(*add, "late")
    assert cli("hook", "status", "--json").json["unguarded"] == [str(ghost.path / "late")]
    must(ghost, "git", "commit", "-m", "Add the libraries")
    submodules = [Ghost(ghost.path / name).configure() for name in ("early", "late")]
    assert all(map(stops_a_commit, submodules))
    cli("hook", "uninstall")
    assert not any(map(stops_a_commit, submodules))


def test_the_hooks_are_in_place_before_the_slow_part(cli, ghost, monkeypatch):
    def interrupt(repository):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("gitblame_attrib.guard.context.RepositoryContext.open", interrupt)
        done = cli("hook", "install")
    assert (done.status, "hooks are installed" in done.err) == (130, True)
    assert cli("hook", "status").status == 0


def test_the_interpreters_path_stays_out_of_the_clone(guarded):
    files = (path for path in (guarded.path / ".git").rglob("*") if path.is_file())
    assert not [path for path in files if sys.executable.encode() in path.read_bytes()]
