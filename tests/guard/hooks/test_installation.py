import pytest
from guarded import ME, MY_ADDRESS, OTHER_STYLE, Ghost

EARLIER = '#!/bin/sh\n. "$(dirname "$0")/library"\nsay "$(basename "$0")"\n'
LIBRARY = 'say() { echo "earlier $1 $([ "$1" != pre-push ] || wc -l)"; }\n'


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mode) for path in files}


def write_hooks(folder):
    folder.mkdir(exist_ok=True)
    (folder / "library").write_text(LIBRARY)
    for name in ("pre-commit", "commit-msg", "pre-push"):
        (folder / name).write_text(EARLIER)
        (folder / name).chmod(0o755)


def is_guarded(clone):
    command = "git", "commit", "--allow-empty", "-m", f"By {ME}"
    return "commit is stopped" in clone.run(*command).stdout


@pytest.mark.parametrize("place", [".git/hooks", "tracked hooks", "../shared"])
def test_earlier_hooks_go_on_running_and_come_back(cli, ghost, place):
    folder = (ghost.path / place).resolve()
    write_hooks(folder)
    ghost.slip({})
    if place != ".git/hooks":
        ghost.git("config", "core.hooksPath", place)
    before = contents(folder)
    for _ in range(2):
        assert "earlier pre-commit, commit-msg, pre-push" in cli("hook", "install").out
    assert ghost.git("status", "--porcelain") == ""
    assert is_guarded(ghost)
    said = ghost.run("git", "commit", "-m", ghost.stage_style(OTHER_STYLE)).stdout
    said += ghost.run("git", "push").stdout
    earlier = [line.strip() for line in said.splitlines() if line.startswith("earlier")]
    assert earlier == ["earlier pre-commit", "earlier commit-msg", "earlier pre-push 1"]

    assert cli("hook", "uninstall").status == 0
    assert contents(folder) == before
    assert not list(folder.parent.glob("*.before-guard"))
    assert b"blame-attrib" not in b"".join(
        (ghost.path / ".git" / name).read_bytes() for name in ("config", "info/exclude")
    )
    assert "not installed" in cli("hook", "uninstall").out


def test_an_earlier_hook_can_refuse_and_what_it_adds_is_checked(cli, ghost):
    hook = ghost.path / ".git/hooks/commit-msg"
    hook.write_text(f'#!/bin/sh\ngrep -q Note "$1" && echo "Acked-by: {MY_ADDRESS}" >> "$1"\n')
    hook.chmod(0o755)
    cli("hook", "install")
    assert ghost.run("git", "commit", "--allow-empty", "-m", "Other").returncode == 1
    assert "in the trailer" in ghost.run("git", "commit", "--allow-empty", "-m", "Note").stdout


def test_a_shared_folder_guards_only_the_clones_that_asked(cli, ghost, tmp_path, monkeypatch):
    other = Ghost.init(tmp_path / "other").configure()
    for clone in (ghost, other):
        clone.git("config", "core.hooksPath", str(tmp_path / "shared"))
    cli("hook", "install")
    assert not is_guarded(other)
    monkeypatch.chdir(other.path)
    cli("hook", "install")
    cli("hook", "uninstall")
    assert (is_guarded(ghost), is_guarded(other)) == (True, False)


def test_a_linked_work_tree_is_guarded_too(guarded, tmp_path):
    guarded.git("worktree", "add", str(tmp_path / "linked"))
    assert is_guarded(Ghost(tmp_path / "linked"))


def test_nothing_that_names_me_is_written_into_the_clone(guarded, public, profile):
    guarded.run("git", "commit", "-m", guarded.stage_style(OTHER_STYLE))
    assert guarded.run("git", "push").returncode == 0
    secrets = (ME, MY_ADDRESS, "build-box-7", str(public.path), str(profile.parent))
    for path, (content, _) in contents(guarded.path).items():
        assert not [each for each in secrets if each.encode() in content], path


def test_with_no_profile_nothing_is_installed(cli, ghost, profile):
    profile.unlink()
    done = cli("hook", "install")
    assert (done.status, "blame-attrib enroll" in done.err) == (2, True)
    assert not (ghost.path / ".git/hooks/pre-push").exists()


def test_hooks_that_are_switched_off_are_refused(cli, ghost):
    ghost.git("config", "core.hooksPath", "/dev/null")
    done = cli("hook", "install")
    assert (done.status, "core.hooksPath" in done.err) == (2, True)


def test_repo_names_the_clone_from_elsewhere(cli, ghost, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    there = "--repo", "clone"
    assert cli("hook", "status", *there).out.count("not installed") == 1
    assert cli("hook", "install", *there).status == 0 and is_guarded(ghost)
    assert cli("hook", "status", *there).out.count("will run") == 1
    assert cli("hook", "uninstall", *there).status == 0
    ghost.git("commit", "--allow-empty", "-m", f"Note\n\nSigned-off-by: {ME} <{MY_ADDRESS}>")
    assert cli("check", "HEAD", *there).status == 1
    assert cli("scrub", *there).status == 0
    assert MY_ADDRESS not in ghost.git("log", "-1", "--format=%B")
    (ghost.path / "new.c").write_text("int main(void) {\n  if(1) return 0;\n}\n")
    for file in ("new.c", "clone/new.c"):
        assert cli("advise", file, *there).status == 0
