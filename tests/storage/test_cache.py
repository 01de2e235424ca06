import os
import random
import subprocess
import sys

import diskcache
import pytest
import synthetic
from repos import Repo, address

from gitblame_attrib import api
from gitblame_attrib.corpus.history import hunks as history
from gitblame_attrib.model import calibration
from gitblame_attrib.model.ridge import exact
from gitblame_attrib.storage import cache


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def small(tmp_path):
    return Repo(synthetic.write_repository(tmp_path / "small", synthetic.team(6, 12)))


def answers(repo, *, cached):
    options = api.Options(cache=cached)
    return api.report(repo.path, options=options), api.snippets(repo.path, options=options)


def test_a_cached_run_gives_the_cold_answer_whatever_changed(small):
    def rebase():
        small.git("rebase", "-q", "--onto", "HEAD~31", "HEAD~30")

    def mailmap():
        small.commit(
            "dev-1", {".mailmap": f"Count Buffer <{address('dev-1')}> <{address('dev-2')}>"}
        )

    def edit():
        path = small.git("ls-files", "src").split("\n")[0]
        small.commit("dev-4", {path: (small.path / path).read_text() + "int added_at_the_end;\n"})

    def ignore():
        small.commit("dev-1", {".git-blame-ignore-revs": small.git("rev-parse", "HEAD")})

    answers(small, cached=True)
    for change in (rebase, mailmap, edit, ignore):
        change()
        assert answers(small, cached=True) == answers(small, cached=False)


def test_a_blobless_clone_gets_nothing_from_the_cache_of_a_whole_one(small, tmp_path):
    for path in small.git("ls-files").split("\n")[:20]:
        small.commit("dev-4", {path: (small.path / path).read_text() + "int at_the_end;\n"})
    small.git("config", "uploadpack.allowFilter", "true")
    clone = Repo.clone(f"file://{small.path}", tmp_path / "blöbless", "--filter=blob:none")
    whole = answers(small, cached=True)
    assert answers(clone, cached=True) == answers(clone, cached=False)
    assert len(answers(clone, cached=True)[1].rows) < len(whole[1].rows)


def test_work_is_reused_until_an_upgrade(small, monkeypatch):
    read, original = [], history._read
    monkeypatch.setattr(history, "_read", lambda *args: read.extend(args[1]) or original(*args))
    api.report(small.path)
    read.clear()
    new = small.commit("dev-1", {"new.c": "int a;\n"})
    api.report(small.path)
    assert [commit.id for commit in read] == [new]
    monkeypatch.setattr(cache, "_installation", lambda: b"another version")
    api.report(small.path)
    assert len(read) == 1 + 73


def test_a_new_commit_is_learned_and_nothing_is_fitted_again(tmp_path, monkeypatch):
    team = [*synthetic.team(10, 20), *synthetic.changes("busy", 11, 72)]  # ends at a checkpoint
    repo = Repo(synthetic.write_repository(tmp_path / "team", team))
    fits = []
    for owner, name in ((exact, "_solve"), (calibration, "fit_coefficients")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args, real=real: fits.append(1) or real(*args))
    before = api.report(repo.path)
    for number, (author, files) in enumerate(
        [
            ("busy", {"a.c": synthetic.Author(11).code()}),
            ("dev-2", {"b.c": synthetic.Author(2).code()}),
            ("dev-2", {"README": "No code"}),
        ]
    ):
        repo.commit(author, files, f"Add {'another ' * number}file")
        fits.clear()
        after = api.report(repo.path)
        assert not fits
        assert after == api.report(repo.path, options=api.Options(cache=False))
        assert fits
        old, new = (
            next(row for row in each.accounts if row.account == address(author))
            for each in (before, after)
        )
        assert new.evidence.commits == old.evidence.commits + 1
        before = after


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_cache_changes_nothing(small, seed):
    expected = answers(small, cached=True)
    path, generator = cache.folder() / "cache.db", random.Random(seed)
    content = bytearray(path.read_bytes())
    for _ in range(300):
        content[generator.randrange(len(content))] ^= 0xFF
    path.write_bytes([content, content[: len(content) // 2], b"rubbish" * 999][seed])
    assert answers(small, cached=True) == expected


def test_an_unusable_cache_folder_changes_nothing(small, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert api.report(small.path) == api.report(small.path, options=api.Options(cache=False))


def test_private_cleared_and_absent_without_cache(small, cli, tmp_path):
    cli(small.path, "--no-cache")
    assert not (tmp_path / "cache").exists()
    cli(small.path)
    assert (cache.folder() / "cache.db").exists()
    assert not any(p.stat().st_mode & 0o077 for p in (cache.folder(), *cache.folder().iterdir()))
    assert cli("cache", "clear").status == 0
    assert not cache.folder().exists()


def test_a_page_without_cache_leaves_nothing_in_the_home_folder(team, tmp_path):
    (home := tmp_path / "home").mkdir()
    names = "HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"
    env = os.environ | dict.fromkeys(names, str(home)) | {"MPLCONFIGDIR": ""}
    command = [sys.executable, "-m", "gitblame_attrib", team, "--no-cache", "--html", "page.html"]
    subprocess.run(command, cwd=tmp_path, env=env, check=True, capture_output=True)
    assert "<svg" in (tmp_path / "page.html").read_text()
    assert not list(home.iterdir())


def test_bounded_by_dropping_the_oldest(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 1_000_000)
    keys = [cache.key_of(number) for number in range(100)]
    for key in keys:
        cache.write([(key, bytes(50_000))])
    assert (cache.folder() / "cache.db").stat().st_size <= 1_000_000
    assert list(cache.read([keys[0], keys[-1]])) == [keys[-1]]


def test_a_planted_pickle_is_never_loaded(tmp_path):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with diskcache.Cache(cache.folder()) as store:
        store[b"key"] = Planted()
    assert cache.read([b"key"]) == {}
    assert not (tmp_path / "ran").exists()


def test_the_hooks_never_wait_for_a_report_that_is_writing():
    hooks = cache.Cache(("clone",))
    with diskcache.Cache(cache.folder()) as store, store.transact():
        store[b"key"] = b"value"
        hooks.write(("name",), {"a": 1}, {})
        assert hooks.read(("name",), lambda archive: archive.document) == {"a": 1}


def test_two_runs_at_once(small):
    command = [sys.executable, "-m", "gitblame_attrib", small.path, "--json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second == subprocess.check_output(command) != b""
