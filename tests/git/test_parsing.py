"""Output of git that does not parse is an error, on every supported Python."""

import re
import shutil
from pathlib import Path

import pytest
from synthetic import Author

import gitblame_attrib
from gitblame_attrib import api
from gitblame_attrib.errors import InputError

PROJECT = Path(__file__).parents[2]


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.2 goes on from the wrong place after one. `(?>(?:...)*)` says the same."""
    sources = Path(gitblame_attrib.__file__).parent.rglob("*.py")
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")
    assert [path.name for path in sources if possessive.search(path.read_text("utf-8"))] == []


def test_every_line_of_an_edited_file_is_blamed(repo):
    parts = [Author(style).function() for style in range(1, 5)]
    for number in range(4):
        repo.commit(f"dev-{number}", {"a.c": "".join(parts[: number + 1])}, "filename a.c")
    assert [row.text + "\n" for row in api.snippets(repo.path).rows] == parts


def test_the_projects_own_lines_are_all_read_or_counted(repo):
    """On its own history where that is whole, and else on its files in two commits."""
    source, folder = PROJECT, "gitblame_attrib/git"
    if not (PROJECT / ".git").exists() or (PROJECT / ".git/shallow").exists():
        source = repo.path
        files = {f"{folder}/{p.name}": p.read_bytes() for p in (PROJECT / folder).glob("*.py")}
        repo.commit("dev-1", {path: text[: len(text) // 2] for path, text in files.items()})
        repo.commit("dev-2", files)
    table = api.snippets(source, options=api.Options(include=[folder]))
    names = repo.git("-C", source, "ls-tree", "-r", "--name-only", "HEAD", folder).split()
    texts = [repo.git("-C", source, "show", f"HEAD:{name}") for name in names]
    written = sum(bool(line.strip()) for text in texts for line in text.split("\n"))
    read = sum(row.last_line - row.first_line + 1 for row in table.rows)
    assert written > 500 and read + sum(table.left_out["lines"].values()) >= written


@pytest.mark.parametrize(
    "command, change",
    [
        ("blame", "s/^filename/file/"),
        ("blame", "d"),
        ("rev-list", "d"),
        ("check-mailmap", "d"),
        ("--raw", "d"),
        ("--patch", "s/^diff --git/diff/"),
        ("--patch", "/^+int/d"),
        ("-w --no-renames", "d"),
        ("ls-tree", "s/\\x00/ /g"),
        ("cat-file", "s/$/ x/"),
    ],
)
def test_changed_output_is_an_error(repo, tmp_path, monkeypatch, command, change):
    repo.commit("dev-1", {"a.c": "int a;\n"})
    repo.commit("dev-2", {"a.c": "int a;\nint b;\n"})
    repo.git("mv", "a.c", "b.c")  # only git blame can follow a rename with an edit
    repo.commit("dev-2", {"b.c": "int a;\nint b;\nint c;\n"})
    git, wrapper = shutil.which("git"), tmp_path / "git"
    wrapper.write_text(
        f'#!/bin/sh\ncase " $* " in *" {command} "*) "{git}" "$@" | sed \'{change}\';;'
        f' *) exec "{git}" "$@";; esac\n'
    )
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    with pytest.raises(InputError, match="could not be parsed"):
        api.snippets(repo.path, options=api.Options(cache=False))
