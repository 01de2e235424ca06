"""Patches and commits are read as git itself shows them."""

import pytest

from gitblame_attrib.corpus.history.commits import read_commits
from gitblame_attrib.git import command
from gitblame_attrib.git.command import Git
from gitblame_attrib.git.diffs import commit_patches
from gitblame_attrib.git.patches import parse_patch
from gitblame_attrib.git.repository import open_repository
from gitblame_attrib.workers import Workers


@pytest.mark.parametrize("block", [1, 41, 100, 1 << 16])
def test_patches_are_whole_wherever_a_block_ends(repo, monkeypatch, block):
    monkeypatch.setattr(command, "_BLOCK_BYTES", block)
    first = repo.commit("dev-1", {"a.c": "int a;\n"})
    repo.git("-c", "user.name=a", "-c", "user.email=a@b", "commit", "--allow-empty", "-m", "None")
    empty = repo.git("rev-parse", "HEAD")
    last = repo.commit("dev-1", {"a.c": f"int a;\n{first}\nint b;"})
    added = [
        [run for file in parse_patch(patch) for hunk in file.hunks for run in hunk.added]
        for patch in commit_patches(Git(repo.path), [first, empty, last, empty])
    ]
    assert added == [[(1, [b"int a;"])], [], [(2, [first.encode(), b"int b;"])], []]


@pytest.mark.parametrize(
    "author, encoding",
    [
        (b"Dev \xc9 <Dev-1@example.invalid>", b"encoding ISO-8859-1\n"),
        (b"Dev \xc9 <dev-2@example.invalid>", b""),
        (b"dev-3 <>", b""),
        (b"<dev-4@example.invalid>", b""),
    ],
)
def test_a_commit_is_read_as_git_log_shows_it(repo, author, encoding):
    repo.commit(
        "dev-1", {".mailmap": b"Dev Two <two@example.invalid> Dev \xc9 <dev-2@example.invalid>\n"}
    )
    git = Git(repo.path)
    tree = git.line("rev-parse", "HEAD^{tree}").encode()
    stamps = b"author %b 1000 -0330\ncommitter %b 1000 +0000\n" % (author, author)
    content = b"tree %b\n%b%b\nCaf\xe9\n" % (tree, stamps, encoding)
    stored = git.run("hash-object", "-w", "--literally", "-t", "commit", "--stdin", stdin=content)
    id_ = stored.decode().strip()
    *who, message = git.fields("log", "-z", "--format=%an%x00%ae%x00%aN%x00%aE%x00%B", id_)
    name, address, mapped, mapped_address = (each.decode(errors="replace") for each in who)
    with open_repository(repo.path, id_) as repository:
        (commit,) = read_commits(repository, Workers(), [repository.revision])
    assert commit.signature == (name, address.lower(), mapped, mapped_address.lower())
    assert (commit.message, commit.time, commit.utc_offset) == (message, 1000, -210)
