"""Pairs of blobs are compared as git compares their files."""

import random

import pytest
from repos import Repo

from gitblame_attrib.git import patch_store
from gitblame_attrib.git.blob_diffs import blob_patches
from gitblame_attrib.git.diffs import commit_diffs, commit_patches
from gitblame_attrib.git.patches import (
    AS_BLAME_COMPARES,
    PATCH_OPTIONS,
    parse_file,
    parse_patch,
    regrouped,
)
from gitblame_attrib.git.repository import open_repository


def edited_at_random(repo, seed):
    """No line comes twice, so that there is one best diff."""
    generator, lines, commits = random.Random(seed), [f"line {n}" for n in range(80)], []
    for step in range(12):
        for edit in range(generator.randint(1, 6)):
            start = generator.choice([0, len(lines), *range(len(lines))])
            new = [f"line {step} {edit} {n}" for n in range(generator.randint(0, 2))]
            lines[start : start + generator.randint(not new, 2)] = new
        commits.append(repo.commit("dev-1", {"a.c": "\n".join(lines) + "\n"}))
    return commits


@pytest.mark.parametrize("seed", range(4))
def test_the_hunks_are_those_of_the_commits(repo, seed):
    commits = edited_at_random(repo, seed)
    with open_repository(repo.path) as repository:
        git = repository.git
        pairs = [entry.files for (entry,) in commit_diffs(git, commits)]
        expected = [file for patch in commit_patches(git, commits) for file in parse_patch(patch)]
        whole, bare = (
            [parse_file("a.c", patch) for patch in blob_patches(git, pairs, options)]
            for options in (PATCH_OPTIONS, AS_BLAME_COMPARES)
        )
    assert [file.hunks for file in whole] == [file.hunks for file in expected]

    def changes(files):
        return [[(h.added, h.removed, bool(h.unchanged)) for h in file.hunks] for file in files]

    assert changes(map(regrouped, bare)) == changes(expected)


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_a_pair_without_a_difference_keeps_its_place(tmp_path, object_format):
    repo = Repo.init(tmp_path / "repo", f"--object-format={object_format}")
    repo.commit("dev-1", {"a": "x y\n", "b": "x  y\n", "c": "diff --git a/000000000 z\n"})
    a, b, c = (repo.git("rev-parse", f"HEAD:{name}") for name in "abc")
    pairs = [(a, b), (a, a), (a, c), (None, c), (c, None), (b, a)]
    with open_repository(repo.path) as repository:
        files = [parse_file("", p) for p in blob_patches(repository.git, pairs, AS_BLAME_COMPARES)]
    counts = [[(len(hunk.removed), len(hunk.added)) for hunk in file.hunks] for file in files]
    assert counts == [[], [], [(1, 1)], [(0, 1)], [(1, 0)], []]


def test_patches_past_the_memory_wait_in_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr(patch_store, "_BYTES_IN_MEMORY", 20)
    patches = {(None, str(n)): b"%d" % n * n for n in range(12)}
    with patch_store.PatchStore(tmp_path) as store:
        for pair, patch in patches.items():
            store.add(pair, patch)
        store.flush()
        assert next(tmp_path.iterdir()).stat().st_size
        with store.reading() as read:
            assert {pair: read(pair) for pair in reversed(patches)} == patches
    assert not any(tmp_path.iterdir())
