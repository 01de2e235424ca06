"""Notebooks, scripts, build files, archives and patches are read; the rest is named."""

import io
import shutil
import tarfile
import zipfile
from contextlib import ExitStack

import pytest
from repos import Repo, notebook, snapshot
from repos import python_code as code

from gitblame_attrib import api
from gitblame_attrib.corpus import files
from gitblame_attrib.corpus.gathering import read_corpus
from gitblame_attrib.corpus.targets import TargetReader, Text
from gitblame_attrib.errors import InputError


def rows(source):
    return {row.path: (row.language, row.text + "\n") for row in api.snippets(source).rows}


def asked(folder, target, **options):
    with ExitStack() as stack:
        return TargetReader(folder, api.Options(**options), stack).read(target)


def texts(target):
    return [[each.text.decode() + "\n" for each in sample.snippets] for sample in target.samples]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "path, content, language, text",
    [
        ("a.ipynb", notebook(code(1), code(2)), "python", f"{code(1)}\n{code(2)}"),
        ("a.IPYNB", "\ufeff" + notebook("x <- 1", language="R", indent=None), "other", "x <- 1\n"),
        ("plots.ipynb", notebook(code(1), output="A" * 5_000_000), "python", code(1)),
        ("bin/deploy", "#!/usr/bin/env -S python3 -u\nx = 1\n", "python", None),
        ("bin/serve", "#!/usr/local/bin/node\nlet x;\n", "javascript", None),
        ("run", "#! /bin/sh\nls\n", "other", None),
        ("Makefile", "all:\n\tcc a.c\n", "build", None),
        ("sub/CMakeLists.txt", "project(a)\n", "build", None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_one_rule_for_repositories_folders_and_targets(
    repo, tmp_path, path, content, language, text
):
    expected = language, text or content
    repo.commit("dev-1", {path: content})
    assert rows(repo.path) == {path: expected}
    (sample,) = read_corpus([repo.path], api.Options(channels="code")).samples
    Repo(tmp_path / "class/dev-1").write({path: content})
    assert rows(tmp_path / "class") == {f"dev-1/{path}": expected}
    for each in (sample, *asked(repo.path, path).samples, *asked(tmp_path, "class").samples):
        assert [(s.language, s.text.decode() + "\n") for s in each.snippets] == [expected]


def test_each_author_has_the_cells_that_they_wrote(repo):
    repo.commit("dev-1", {"a.ipynb": notebook(code(1))})
    repo.commit("dev-2", {"a.ipynb": notebook(code(1) + code(2), output="B")})
    repo.commit("dev-3", {"a.ipynb": notebook(code(1) + code(2), output="C", indent=None)})
    table = api.snippets(repo.path, history=True, options=api.Options(channels="code"))
    found = [(row.author[:5], row.first_line, row.text + "\n") for row in table.rows]
    assert found == [("dev-1", 1, code(1)), ("dev-2", 9, code(2))]


def test_what_a_repository_does_not_read_is_named(repo):
    repo.commit("dev-1", {"a.py": code(1), "b.ipynb": "{", "c.cob": "x", "d.md": "x"})
    table = api.snippets(repo.path)
    assert table.left_out["files"] == {"damaged notebook": 1, "not source": 2}
    assert "b.ipynb" in table.notes[0] and table.notes[1].endswith(": c.cob.")


def test_archives_are_read_and_nothing_is_written_beside_them(tmp_path):
    root = tmp_path / "class"
    inner = zipped({"b.py": code(2), "__MACOSX/._b.py": "x"})
    work = zipped({"../../a.py": code(1), "in.zip": inner, "node_modules/c.js": "c"})
    Repo(root).write({"dev-1/work.ZIP": work, "dev-2.zip": zipped({"d\\d.py": code(3)})})
    Repo(tmp_path).write({"e.py": code(4)})
    (tmp_path / "link.py").symlink_to(tmp_path / "e.py")
    with tarfile.open(root / "dev-3.tar.gz", "w:gz") as tar:
        for name in ("e.py", "link.py"):
            tar.add(tmp_path / name, name)
    before = snapshot(tmp_path)
    found = [(row.author, row.path, row.text + "\n") for row in api.snippets(root).rows]
    assert found == [
        ("dev-1", "dev-1/work.ZIP/a.py", code(1)),
        ("dev-1", "dev-1/work.ZIP/in.zip/b.py", code(2)),
        ("dev-2", "dev-2.zip/d/d.py", code(3)),
        ("dev-3", "dev-3.tar.gz/e.py", code(4)),
    ]
    assert texts(asked(root, "dev-2.zip")) == [[code(3)]]
    assert snapshot(tmp_path) == before
    whole = shutil.make_archive(tmp_path / "all", "zip", tmp_path, "class")
    assert rows(whole) == rows(root)


def test_an_archive_of_the_corpus_is_no_author(tmp_path):
    members = {"dev-1/a.py": code(1), "dev-2/a.py": code(2)}
    Repo(tmp_path).write(members | {"all.zip": zipped(members)})
    assert rows(tmp_path).keys() == members.keys()


@pytest.mark.parametrize(
    "name, content, reason",
    [
        ("work.zip", zipped({"a.py": code(1)})[:-30], "damaged or encrypted archive"),
        ("work.zip", zipped({"a.py": "x" * 2000}), "archive past the limits"),
        ("work.zip", zipped({f"{n}.py": "x" for n in range(6)}), "archive past the limits"),
        ("work.7z", b"7z", "not source"),
        ("work.ipynb", b"[]", "damaged notebook"),
    ],
    ids=range(5),
)
def test_an_author_with_nothing_left_is_named(tmp_path, monkeypatch, name, content, reason):
    monkeypatch.setattr(files, "MAX_ARCHIVE_BYTES", 1000)
    monkeypatch.setattr(files, "MAX_ARCHIVE_FILES", 5)
    Repo(tmp_path).write({"dev-1/a.py": code(1), f"dev-2/{name}": content})
    (tmp_path / "dev-3").mkdir()
    table = api.snippets(tmp_path)
    assert table.left_out["files"] == {reason: 1} and f"dev-2/{name}" in table.notes[0]
    assert table.notes[1].endswith(f"dev-2 ({reason}), dev-3 (no files).")


@pytest.fixture
def topic(repo):
    repo.commit("dev-1", {"a b.py": code(1) + code("old") + "\n" + code(2)})
    repo.commit("dev-2", {"a b.py": code(1) + code("new") + "\n" + code(2), "x.md": "Words"})
    return repo


@pytest.mark.parametrize(
    "command",
    [
        ["format-patch", "--stdout", "-1"],
        ["diff", "HEAD~"],
        ["diff", "--no-prefix", "-U0", "HEAD~"],
        ["show", "--color=always"],
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_patch_is_its_added_lines(topic, tmp_path, command, saved):
    patch = saved(topic.git(*command) + "\n")
    Repo(tmp_path).write({"pr.PATCH": patch, "pr.txt": patch})
    for target in ("pr.PATCH", "pr.txt", Text(patch)):
        assert texts(asked(tmp_path, target)) == [[code("new")]]


def test_a_series_has_a_sample_for_each_commit(topic):
    topic.commit("Dév Three", {"c.py": code(3)}, email="three@x.invalid")
    target = asked(topic.path, Text(topic.git("format-patch", "--stdout", "-2")))
    assert texts(target) == [[code("new")], [code(3)]]
    assert target.commits == set(topic.git("rev-list", "-2", "HEAD").split())
    assert target.samples[1].own_names == ("Dév Three", "three@x.invalid")


def test_a_plain_diff_is_read_and_source_that_quotes_one_is_not(tmp_path):
    diff = "--- a.py\t2020-01-01\n+++ a.py\t2020-01-02\n@@ -1,2 +1,3 @@\n x = 1\n\n+++y\n"
    assert texts(asked(tmp_path, Text(diff))) == [["++y\n"]]
    quoting = f'DIFF = """\n{diff}"""\n'
    Repo(tmp_path).write({"test.py": quoting})
    assert texts(asked(tmp_path, "test.py")) == [[quoting]]


@pytest.mark.parametrize(
    "patch, cause",
    [
        ("--- a.py\n+++ a.py\n@@ -1 +1,3 @@\n x\n+y\n", "cut-off"),
        ("--- a.py\n+++ a.py\n@@ -1,2 +1 @@\n x\n-y\n", "adds no lines"),
        ("--- a.md\n+++ a.md\n@@ -0,0 +1 @@\n+x\n", "no source code"),
        ("--- a.ipynb\n+++ a.ipynb\n@@ -0,0 +1 @@\n+{}\n", "the notebook itself"),
        ("*** a.py\n--- a.py\n***************\n*** 1 ****\n! x\n", "no unified diff"),
    ],
)
def test_a_patch_with_nothing_to_judge_is_refused(tmp_path, patch, cause):
    with pytest.raises(InputError, match=cause):
        asked(tmp_path, Text(patch))


def test_a_bare_repository_has_the_files_of_its_revision(repo, tmp_path):
    commit = repo.commit("dev-1", {"src/a.py": code(1)})
    bare = Repo.clone(repo.path, tmp_path / "bare", "--bare").path
    repo.commit("dev-1", {"src/a.py": None})
    for folder, rev in ((bare, "main"), (bare, None), (repo.path, "main~")):
        for name in ("src/a.py", "./src/", "src/a.py:1-8"):
            target = asked(folder, name, rev=rev)
            assert (texts(target), target.commits) == ([[code(1)]], {commit})


@pytest.mark.parametrize("saved", [code(1).replace("\n", "\r"), code(1) + "\n  \n"])
def test_old_line_ends_and_blank_last_lines_change_nothing(tmp_path, saved):
    Repo(tmp_path).write({"dev-1/a.py": saved})
    assert rows(tmp_path) == {"dev-1/a.py": ("python", code(1))}
    assert (
        texts(asked(tmp_path, "dev-1/a.py")) == texts(asked(tmp_path, Text(saved))) == [[code(1)]]
    )


def test_a_piped_notebook_is_its_code(tmp_path):
    assert texts(asked(tmp_path, Text(notebook(code(1))))) == [[code(1)]]


def test_a_questioned_commit_by_an_agent_is_said_to_be(topic):
    topic.commit("dev-1", {"c.py": code(3)}, "Add\n\nMade-with: Cursor")
    (note,) = asked(topic.path, "HEAD~2..HEAD").notes
    assert "1 of 2 commits" in note and "coding agent" in note
