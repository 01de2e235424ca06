"""What real repositories do to a reader of git, each with its right result."""

import os
import subprocess
import sys

import pytest
from repos import Repo, address, python_code
from synthetic import Author

from gitblame_attrib import api
from gitblame_attrib.corpus.gathering import read_corpus

ONE, TWO, THREE = (Author(style).function() for style in (1, 2, 3))


def owners(path, history=False, **options):
    """Who is credited with which lines of which file."""
    rows = api.snippets(path, history=history, options=api.Options(**options)).rows
    return [
        (row.author.partition("@")[0], row.path, row.text + "\n")
        for row in rows
        if row.channel == "code"
    ]


def hunks(path, **options):
    corpus = read_corpus([path], api.Options(**options))
    return sorted(
        (sample.author.partition("@")[0], snippet.path, snippet.text.decode() + "\n")
        for sample in corpus.samples
        for snippet in sample.channel("code")
    )


@pytest.fixture
def two(repo):
    repo.commit("dev-1", {"a.c": ONE})
    repo.commit("dev-2", {"a.c": ONE + TWO})
    return repo


BOTH = [("dev-1", "a.c", ONE), ("dev-2", "a.c", TWO)]


def assert_both(path):
    assert owners(path) == hunks(path) == BOTH


def test_blame_and_history_give_each_author_their_lines(two):
    assert_both(two.path)
    assert [(r.first_line, r.last_line) for r in api.snippets(two.path).rows] == [
        (1, ONE.count("\n")),
        (ONE.count("\n") + 1, (ONE + TWO).count("\n")),
    ]


def test_latin1_in_a_name_a_path_and_source(repo):
    repo.write({os.fsdecode(b"caf\xe9.c"): b"int caf\xe9 = 1;\n"})
    repo.git("add", "-A")
    who = b"Ren\xe9 <dev-1@synthetic.invalid> 1600000000 +0000"
    tree = repo.git("write-tree").encode()
    raw = b"tree %b\nauthor %b\ncommitter %b\n\nd\xe9j\xe0\n" % (tree, who, who)
    repo.git("update-ref", "HEAD", repo.git("hash-object", "-tcommit", "-w", "--stdin", stdin=raw))
    assert owners(repo.path) == [("dev-1", "caf\ufffd.c", "int caf\ufffd = 1;\n")]


def test_only_a_line_feed_ends_a_line(repo):
    odd = "int a; \f\nint b; /* \r \u2028 */\n"
    repo.commit("dev-1", {"a.c": odd})
    repo.commit("dev-2", {"a.c": odd + TWO})
    assert owners(repo.path) == hunks(repo.path) == [("dev-1", "a.c", odd), BOTH[1]]
    assert api.snippets(repo.path).rows[1].first_line == 3


def test_crlf_and_a_byte_order_mark_change_nothing(repo):
    repo.commit("dev-1", {"a.c": "\ufeff" + ONE.replace("\n", "\r\n")})
    repo.commit("dev-2", {"a.c": "\ufeff" + (ONE + TWO).replace("\n", "\r\n")})
    assert_both(repo.path)


def test_utf16_is_skipped_and_named(two):
    two.commit("dev-3", {"wide.c": THREE.encode("utf-16")})
    assert_both(two.path)
    assert api.report(two.path).skipped_files == {"wide.c": "binary or UTF-16"}


@pytest.mark.parametrize(
    "name", ["a b.c", 'a"b.c', "a\nb.c", "-a.c", "[x].c", "*.c", "é.c", "a\\b.c", ":a.c", "A.CPP"]
)
def test_awkward_paths(repo, name):
    repo.commit("dev-1", {name: ONE})
    repo.commit("dev-2", {"x.c": TWO})
    expected = [("dev-1", name, ONE), ("dev-2", "x.c", TWO)]
    assert sorted(owners(repo.path)) == hunks(repo.path) == expected


def test_source_lines_that_look_like_diff_headers(repo):
    tricky = "++ y;\n-- x\n++ b/other.c\n@@ -1 +1 @@\ndiff --git a/z.c b/z.c\n" + "f" * 40 + "\n"
    repo.commit("dev-1", {"a.c": tricky + ONE})
    repo.commit("dev-2", {"a.c": ONE + TWO})
    assert hunks(repo.path) == [("dev-1", "a.c", tricky + ONE), BOTH[1]]


@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\r\n")])
def test_mailmap_and_letter_case(repo, start, end):
    repo.commit("dev-1", {"a.c": ONE})
    repo.commit("dev-1", {"b.c": TWO}, email=address("dev-1").upper())
    repo.commit("old", {"c.c": THREE})
    repo.commit("dev-1", {".mailmap": f"{start}dev-1 <{address('dev-1')}> <{address('old')}>{end}"})
    assert {row[0] for row in owners(repo.path) + hunks(repo.path)} == {"dev-1"}


def test_an_empty_address_falls_back_to_the_name(repo):
    repo.commit("dev-1", {"a.c": ONE}, email="")
    repo.commit("dev-2", {"a.c": ONE + TWO}, email="")
    assert_both(repo.path)


def test_a_shallow_clone_credits_no_boundary_line(two, tmp_path):
    two.commit("dev-3", {"b.c": THREE})
    clone = Repo.clone(f"file://{two.path}", tmp_path / "shallow", "--depth=2")
    assert owners(clone.path) == hunks(clone.path) == [("dev-3", "b.c", THREE)]
    assert "git fetch --unshallow" in api.snippets(clone.path).notes[0]
    tip = Repo.clone(f"file://{two.path}", tmp_path / "tip", "--depth=1")
    with pytest.raises(api.InputError, match="--unshallow"):
        api.report(tip.path)


def test_a_blobless_clone_downloads_nothing_and_names_what_is_missing(two, tmp_path):
    two.commit("dev-3", {"b.c": THREE})
    two.git("config", "uploadpack.allowFilter", "true")
    clone = Repo.clone(f"file://{two.path}", tmp_path / "blobless", "--filter=blob:none")
    packs = sorted((clone.path / ".git/objects/pack").iterdir())
    assert owners(clone.path) == hunks(clone.path) == [("dev-3", "b.c", THREE)]
    assert "missing object: a.c" in api.snippets(clone.path).notes[0]
    assert sorted((clone.path / ".git/objects/pack").iterdir()) == packs


def test_a_blobless_clone_may_lack_links_and_data_that_are_named_like_source(two, tmp_path):
    for name in ("link.c", "later.c"):
        (two.path / name).symlink_to(f"to-{name}")
    two.commit(
        "dev-3",
        {"tools/c.txt": THREE, "d.c": THREE.replace("3", "4") + "\nint d;", "data.txt": "old"},
    )
    for name in ("link.c", "later.c"):
        (two.path / name).unlink()
    two.commit("dev-3", {"later.c": "int later;", "data.txt": "new"})
    two.git("config", "uploadpack.allowFilter", "true")
    clone = Repo.clone(f"file://{two.path}", tmp_path / "blobless", "--filter=blob:none")
    result = api.snippets(clone.path, options=api.Options(include=["*.c", "tools/*.txt"]))
    assert {"d.c", "tools/c.txt"} <= {row.path for row in result.rows}


def test_a_treeless_clone_is_refused_with_the_remedy(two, tmp_path):
    two.git("config", "uploadpack.allowFilter", "true")
    clone = Repo.clone(f"file://{two.path}", tmp_path / "treeless", "--filter=tree:0")
    for question in (api.report, api.snippets):
        with pytest.raises(api.InputError, match="--filter"):
            question(clone.path)


def test_sha256(tmp_path):
    repo = Repo.init(tmp_path / "repo", "--object-format=sha256")
    repo.commit("dev-1", {"a.c": ONE})
    repo.commit("dev-2", {"a.c": ONE + TWO})
    assert_both(repo.path)


def test_submodules_symlinks_and_lfs_pointers_are_no_source(two):
    (two.path / "link.c").symlink_to("a.c")
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 1\n"
    two.commit("dev-3", {"big.c": pointer})
    two.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module.js")
    two.git("commit", "-qm", "module", author="dev-3")
    assert_both(two.path)


def test_bare_linked_subfolder_detached_and_url(two, tmp_path):
    assert_both(Repo.clone(two.path, tmp_path / 'ba"re:\n.git', "--bare").path)
    two.git("worktree", "add", "-q", "--detach", str(tmp_path / "linked"))
    assert_both(tmp_path / "linked")
    (two.path / "sub").mkdir()
    assert_both(two.path / "sub")
    assert_both(f"file://{two.path}")


def test_respacing_keeps_the_first_author(two):
    two.commit("dev-3", {"a.c": "".join(f"  {line}  \n" for line in (ONE + TWO).splitlines())})
    assert [row[0] for row in owners(two.path)] == ["dev-1", "dev-2"]
    assert hunks(two.path) == BOTH


def test_lines_that_move_past_respaced_ones_are_credited_to_nobody(repo):
    """Blame keeps the long part in place, where a diff that sees spaces keeps the short one."""
    long, short = python_code(1, 3), python_code(2, 1)
    repo.commit("dev-1", {"a.py": long + short})
    repo.commit("dev-2", {"a.py": short + "".join(f"\t{line}" for line in long.splitlines(True))})
    table = api.snippets(repo.path)
    assert [(row.author, row.first_line) for row in table.rows] == [(address("dev-1"), 5)]
    assert table.left_out["lines"] == {"moved": 4}


def test_rewrapping_is_credited_to_nobody(repo):
    repo.commit(
        "dev-1", {"a.py": "total = add_them_up(first_number, 'second number')\n", "b.c": ONE}
    )
    wrapped = 'total = add_them_up(\n    first_number,\n    "second number",\n)\n'
    repo.commit("dev-2", {"a.py": wrapped})
    assert {row[0] for row in owners(repo.path) + hunks(repo.path)} == {"dev-1"}
    assert api.snippets(repo.path).left_out["lines"] == {"reformatted": 4}


@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\r\n")])
def test_ignore_revs(two, start, end):
    renamed = two.commit("dev-3", {"a.c": (ONE + TWO).replace("int ", "long ")})
    listed = [renamed.upper(), "# a comment", "not-an-id", "1" * 40]
    two.commit("dev-3", {".git-blame-ignore-revs": start + end.join(listed)})
    assert {row[0] for row in owners(two.path)} == {"dev-1", "dev-2"}
    assert hunks(two.path) == BOTH


def test_moves_renames_and_copies_are_not_credited(two):
    two.commit("dev-3", {"a.c": None, "b.c": ONE + TWO})
    assert [row[0] for row in owners(two.path)] == ["dev-1", "dev-2"]
    two.commit("dev-3", {"b.c": ONE, "c.c": TWO})
    two.commit("dev-3", {"copy.c": ONE})
    assert "dev-3" not in {row[0] for row in owners(two.path)}
    assert hunks(two.path) == BOTH


def test_a_revert_is_not_credited(two):
    two.commit("dev-2", {"a.c": TWO})
    two.git("revert", "--no-edit", "HEAD", author="dev-3")
    assert "dev-3" not in {row[0] for row in owners(two.path) + hunks(two.path)}


def test_vendored_generated_minified_and_bots_are_counted(two):
    files = {
        "third_party/x.c": Author(4).function(),
        "theirs/x.c": Author(5).function(),
        "made.c": "/* Generated by a tool. */\n" + Author(6).function(),
        "tables.c": Author(7).function(),
        "app.js": "var a=1;" * 500,
        ".gitattributes": "\ufefftheirs/** linguist-vendored\r\nt*.c linguist-generated=true\r\n",
    }
    two.commit("dev-3", files)
    two.commit("helper[bot]", {"bot.c": THREE})
    two.commit("dev-3", {"list.c": Author(8).function()}, "[automated] Update the list")
    assert_both(two.path)
    counts = api.report(two.path).left_out
    assert counts["files"] == {"generated": 2, "minified": 1, "vendored": 2}
    assert counts["commits"] == {"bot": 2}


def test_moving_code_out_of_a_vendored_folder_is_not_writing_it(two):
    two.commit("dev-3", {"vendor/b.c": THREE})
    two.commit("dev-4", {"vendor/b.c": None, "b.c": THREE})
    assert_both(two.path)


def test_an_attribute_can_claim_a_vendored_folder(repo):
    repo.commit("dev-1", {"vendor/a.c": ONE, ".gitattributes": "vendor/** -linguist-vendored\n"})
    assert owners(repo.path) == [("dev-1", "vendor/a.c", ONE)]


def test_another_users_repository_gets_gits_message(two, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(api.InputError, match=r"dubious ownership.*safe\.directory"):
        api.report(two.path)


@pytest.mark.parametrize("scope", ["--local", "--global"])
def test_config_neither_shapes_output_nor_runs_programs(two, tmp_path, monkeypatch, scope):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    two.commit("dev-1", {".gitattributes": "*.c -diff filter=x\n*.c diff=x\n"})
    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    programs = (
        "diff.external diff.x.textconv diff.x.command core.fsmonitor filter.x.clean gpg.program"
    )
    settings = dict.fromkeys(programs.split(), str(program)) | {
        "color.ui": "always",
        "diff.noprefix": "true",
        "log.showSignature": "true",
        "i18n.logOutputEncoding": "UTF-16",
        "blame.ignoreRevsFile": "missing-file",
    }
    for name, value in settings.items():
        two.git("config", scope, name, value)
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u0")
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    assert_both(two.path)
    assert not (tmp_path / "ran").exists()


def test_a_callers_git_dir_does_not_redirect_the_reading(two, tmp_path, monkeypatch):
    other = Repo.init(tmp_path / "other")
    other.commit("dev-3", {"b.c": THREE})
    monkeypatch.setenv("GIT_DIR", str(other.path / ".git"))
    assert_both(two.path)


def test_escape_codes_and_markup_stay_text(repo, cli):
    repo.commit("dev-1", {"\x1b[2J[bold].c": ONE}, email="x\x1b[31m[red]x@synthetic.invalid")
    repo.commit("dev-2", {"b.c": TWO})
    repo.commit("dev-3", {"c.c": THREE})
    out = cli(repo.path).out + cli(repo.path, "--account", "dev-1").out
    out += cli("blame", "\x1b[2J[bold].c", "--repo", repo.path).out
    assert "\x1b" not in out
    assert "\\x1b[31m[red]x@" in out
    assert "\\x1b[2J[bold].c" in out


def test_include_exclude_and_rev(two):
    two.commit("dev-3", {"lib/b.c": THREE, "notes.cfg": "a = 1\n"})
    third = [("dev-3", "lib/b.c", THREE)]
    for options, expected in [
        ({"rev": "HEAD~1"}, BOTH),
        ({"exclude": ["lib"]}, BOTH),
        ({"exclude": ["b.c"]}, BOTH),
        ({"include": ["lib/*"]}, third),
        ({"include": ["./lib/"]}, third),
        ({"include": ["**/b.c"]}, third),
        ({"include": ["*.cfg"]}, [("dev-3", "notes.cfg", "a = 1\n")]),
    ]:
        assert owners(two.path, **options) == hunks(two.path, **options) == expected, options


def test_history_adds_overwritten_lines_and_no_line_twice(two):
    two.commit("dev-3", {"a.c": TWO})
    assert owners(two.path, history=True) == [BOTH[1], BOTH[0]]


def test_without_git(two, tmp_path):
    command = [sys.executable, "-m", "gitblame_attrib", two.path]
    done = subprocess.run(command, env=os.environ | {"PATH": str(tmp_path)}, capture_output=True)
    assert (done.returncode, b"git was not found" in done.stderr) == (2, True)
