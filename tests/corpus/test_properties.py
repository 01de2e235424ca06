"""Our readers against git's own answers and PyDriller's, on generated histories."""

import random
import re
import subprocess
from collections import Counter

import pytest
from pydriller import Repository
from repos import Repo, address

from gitblame_attrib import api
from gitblame_attrib.corpus.gathering import read_corpus
from gitblame_attrib.git.patches import parse_patch

STARTS = ["", "++ ", "-- ", "@@ ", "\t", "\\ ", "diff --git "]


def generate(path, seed):
    """Random edits on two branches that are merged. Every line written is unique."""
    generator, repo, serial = random.Random(seed), Repo.init(path), iter(range(10**6, 10**7))

    def edit(names):
        for name in generator.sample(names, 2):
            file = repo.path / name
            lines = file.read_text().splitlines() if file.exists() else []
            start = generator.randint(0, len(lines))
            new = [
                f"{generator.choice(STARTS)}value_{next(serial)} = 1"
                for _ in range(generator.randint(1, 5))
            ]
            lines[start : start + generator.randint(0, 3)] = new
            repo.write({name: "\n".join(lines) + "\n"})
        repo.commit(f"dev-{generator.randint(1, 4)}", {})

    main, side = [f"m {n}.py" for n in range(7)], ["s1.c", "s2.c", "s3.c"]
    for _ in range(8):
        edit(main + side)
    repo.git("checkout", "-qb", "side")
    for _ in range(4):
        edit(side)
    repo.git("checkout", "-q", "main")
    for _ in range(8):
        edit(main)
    repo.git("merge", "-q", "--no-edit", "side")
    edit(main + side)
    return repo


@pytest.fixture(scope="module", params=range(3))
def history(request, tmp_path_factory):
    return generate(tmp_path_factory.mktemp("history"), request.param)


def lines_of(rows):
    return [
        (row.path, number, row.commit, text)
        for row in rows
        for number, text in enumerate(row.text.split("\n"), row.first_line)
    ]


def test_snippets_cover_each_line_once_and_agree_with_git_blame(history):
    expected = []
    for path in history.git("ls-files").split("\n"):
        porcelain = history.git("blame", "--line-porcelain", "--", path)
        found = re.findall(r"(?ms)^([0-9a-f]{40}) \d+ (\d+).*?^\t(.*?)$", porcelain)
        expected += [(path, int(number), commit, text) for commit, number, text in found]
    assert lines_of(api.snippets(history.path).rows) == expected


def test_with_history_each_line_ever_written_comes_once(history):
    rows = [row for row in api.snippets(history.path, history=True).rows if row.channel == "code"]
    log = history.git("log", "-p", "--format=")
    written = Counter(re.findall(r"(?m)^\+(.*value_\d+ = 1)$", log))
    assert Counter(text for *_, text in lines_of(rows)) == written


def test_pydriller_reads_the_same_history(history, tmp_path):
    clone = Repo.clone(history.path, tmp_path / "clone")  # PyDriller rewrites .git/config
    theirs = {
        (commit.hash, commit.author.email, file.new_path, number, text)
        for commit in Repository(str(clone.path), only_no_merge=True).traverse_commits()
        for file in commit.modified_files
        # Its parser takes a source line that starts with "++" or "--" for a header.
        if not re.search(r"(?m)^(\+\+\+|---)", file.diff)
        for number, text in file.diff_parsed["added"]
    }
    compared = {(commit, path) for commit, _, path, _, _ in theirs}
    ours = {
        (sample.id, sample.author, snippet.path, number, text)
        for sample in read_corpus([history.path], api.Options()).samples
        for snippet in sample.channel("code")
        if (sample.id, snippet.path) in compared
        for number, text in enumerate(snippet.text.decode().split("\n"), snippet.line)
    }
    assert len(theirs) > 20
    assert ours == theirs


def test_a_pydriller_traversal_is_a_source(team, tmp_path):
    clone = Repo.clone(team, tmp_path / "clone")
    chosen = ["dev-3", "dev-4", "dev-5", "ghost"]
    commits = Repository(str(clone.path), only_authors=chosen).traverse_commits()
    result = api.report(commits, ["ghost"])
    assert result.candidates == 3
    assert result.accounts[0].candidates[0].author == address("dev-3")


@pytest.mark.parametrize("seed", range(20))
def test_patches_of_any_bytes_rebuild_the_new_file(tmp_path, seed):
    generator = random.Random(seed)
    pieces = [
        b"\n",
        b"\n",
        b"+",
        b"-",
        b"@@ -1 +1 @@",
        b"\\",
        b" ",
        b"\xff",
        b"\f",
        b"diff --git ",
        b"x",
    ]
    old, new = (b"".join(generator.choices(pieces, k=120)) for _ in range(2))
    (tmp_path / "old").write_bytes(old)
    (tmp_path / "new").write_bytes(new)
    command = ["git", "diff", "--no-index", "--text", "--unified=999", "old", "new"]
    patch = subprocess.run(command, cwd=tmp_path, capture_output=True).stdout
    ((hunk,),) = (file.hunks for file in parse_patch(patch))
    lines = list(hunk.unchanged)
    for number, added in hunk.added:
        lines[number - 1 : number - 1] = added
    assert lines == new.removesuffix(b"\n").split(b"\n")


def test_a_commit_that_owns_only_moved_lines_keeps_its_message_without_history(repo):
    moved = "int a_line_that_is_long_enough = 1;\n"
    repo.commit("dev-1", {"a.c": f"int first;\n{moved}", "b.c": "int second;\n"})
    mover = repo.commit("dev-2", {"a.c": "int first;\n", "b.c": f"int second;\n{moved}"}, "Move it")
    samples = read_corpus([repo.path], api.Options(history=False)).samples
    assert [[s.text for s in each.snippets] for each in samples if each.id == mover] == [
        [b"Move it"]
    ]
