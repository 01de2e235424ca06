"""Whose style a commit shows."""

from dataclasses import replace

import pytest
from repos import Repo, address
from repos import python_code as code

from gitblame_attrib import api
from gitblame_attrib.corpus.filters.brought_in import library_in_banner
from gitblame_attrib.corpus.gathering import read_corpus
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.git.repository import open_repository


def credited(path, prefix=""):
    """Who has which lines below a prefix. Blame and history must agree."""
    rows = [row for row in api.snippets(path).rows if row.path.startswith(prefix)]
    blamed = {(row.author.partition("@")[0], row.text + "\n") for row in rows}
    assert blamed == {
        (sample.author.partition("@")[0], snippet.text.decode() + "\n")
        for sample in read_corpus([path], api.Options()).samples
        for snippet in sample.channel("code")
        if snippet.path.startswith(prefix)
    }
    return blamed


def reason(repository, commit):
    evidence = Evidence(repository, api.Options().paths, api.Options().workers)
    return evidence.why_not_own(evidence.commits[commit])


@pytest.fixture
def two(repo):
    repo.commit("dev-1", {"a.py": code(1), ".mailmap": f"<{address('dev-1')}> <old@x.invalid>\n"})
    repo.commit("dev-2", {"b.py": code(2)})
    return repo


@pytest.mark.parametrize(
    "body, expected",
    [
        (f"Co-authored-by: dev-2 <{address('dev-2')}>", "several authors"),
        ("co-developed-by: Some Stranger <s@x.invalid>\r", "several authors"),
        (f"commit 0123abc\nAuthor: dev-2 <{address('dev-2')}>", "several authors"),
        (f"commit 0123abc\nAuthor: dev-1 <{address('dev-1')}>", None),
        (f"Co-authored-by: other <{address('dev-1').upper()}>", None),
        ("Co-authored-by: other <old@x.invalid>", None),
        ("Co-authored-by: Full Name <7+dev-1@users.noreply.github.com>", None),
        ("Co-authored-by: tidy[bot] <tidy@x.invalid>", None),
        ("Co-Authored-By: Claude <noreply@anthropic.com>", "coding agent"),
        ("Generated with [Claude Code](https://x.invalid)", "coding agent"),
        ("Assisted-by: Codex:some-model", "coding agent"),
        ("Made-with: Cursor", "coding agent"),
        ("Assisted-by: Claude Example", None),
        ("Created with cursor positions in mind.", None),
        (f"Reviewed-by: dev-2 <{address('dev-2')}>", None),
    ],
)
def test_what_a_message_says_of_its_makers(two, body, expected):
    commit = two.commit("dev-1", {"c.py": code(3)}, f"Add c\n\n{body}")
    with open_repository(two.path) as repository:
        assert reason(repository, commit) == expected
    assert credited(two.path, "c.py") == (set() if expected else {("dev-1", code(3))})


def test_much_work_with_an_agent_is_told_and_so_is_nothing_left(two):
    for number, author in enumerate(["dev-1", "dev-1", "dev-3"]):
        two.commit(author, {f"{number}.py": code(number + 3)}, "Add\n\nMade-with: Cursor")
    corpus = read_corpus([two.path], api.Options())
    assert corpus.left_out.commits["coding agent"] == 3
    much, nothing = corpus.notes
    assert f"{address('dev-1')} (2 of 3 commits)" in much
    assert f"{address('dev-3')} (coding agent)" in nothing


def test_settings_can_come_from_another_revision(two):
    base, commit = two.git("rev-parse", "HEAD"), two.commit("dev-1", {"c.py": code(3)})
    mailmap = f"tidy[bot] <{address('dev-2')}>\n"
    settings = {".mailmap": mailmap, ".gitattributes": "c.py linguist-vendored\n"}
    two.commit("dev-1", settings | {".git-blame-ignore-revs": commit})
    with open_repository(two.path) as repository:
        earlier, options = replace(repository, base=base), api.Options()
        assert [reason(repository, each) for each in (base, commit)] == ["bot", "reformatted"]
        assert [reason(earlier, each) for each in (base, commit)] == [None, None]
        for each, kept in ((repository, 0), (earlier, 1)):
            evidence = Evidence(each, options.paths, options.workers)
            assert len(evidence.hunks([commit])[commit]) == kept


@pytest.mark.parametrize("join", ["replace", "grafts"])
@pytest.mark.parametrize("files", [1, 9])
def test_joined_history_is_followed(repo, join, files):
    texts = {f"old/{n}.py": code(n) for n in range(files)}
    old = repo.commit("dev-1", texts)
    root = repo.git("commit-tree", "HEAD^{tree}", "-m", "Move", author="dev-2")
    repo.git("reset", "-q", "--hard", root)
    repo.commit("dev-2", {"old/0.py": code(0) + code("more")})
    assert {author for author, _ in credited(repo.path)} == {"dev-2"}  # and now in the cache
    if join == "replace":
        repo.git("replace", "--graft", root, old)
    else:
        repo.write({".git/info/grafts": f"{root} {old}\n"})
    expected = {("dev-1", text) for text in texts.values()} | {("dev-2", code("more"))}
    assert credited(repo.path) == expected


@pytest.mark.parametrize("added", ["", code("edit")])
def test_a_file_put_back_is_not_the_restorers(two, added):
    two.commit("dev-2", {"a.py": None})
    two.commit("dev-3", {"a.py": code(1) + added})
    rows = api.snippets(two.path)
    assert [row.text + "\n" for row in rows.rows if row.path == "a.py"] == [added] * bool(added)
    assert rows.left_out["lines"] == {"put back": 8}


def test_a_file_that_its_author_puts_back_stays_theirs(two):
    two.commit("dev-2", {"a.py": None})
    two.commit("dev-1", {"a.py": code(1)})
    assert credited(two.path, "a.py") == {("dev-1", code(1))}


@pytest.mark.parametrize(
    "message, files, extra, is_own",
    [
        ("Import libthing 1.2", 2, None, False),
        ("Vendor the parser", 10, None, False),
        ("Add a copy of the parser", 1, None, False),
        ("Add a parser", 2, "new/LICENSE.txt", False),
        ("Add a parser", 100, None, False),
        ("Add a parser", 30, None, True),
        ("Add a parser", 2, "new/license_check.txt", True),
        ("Import tables from disk", 3, None, True),
    ],
)
def test_an_import_of_another_project(two, message, files, extra, is_own):
    new = {f"new/{n}.py": code(f"new {n}", 1) for n in range(files)}
    two.commit("dev-1", new | ({extra: "Terms"} if extra else {}) | {"c.txt": "x"}, message)
    assert len(credited(two.path, "new/")) == files * is_own


def test_an_environment_is_nobodys_whatever_its_name(two, tmp_path):
    files = {"e/pyvenv.cfg": "home = x", "e/bin/tool": f"#!/e/bin/python\n{code(4)}"}
    files["e/own.py"] = code(5)
    two.commit("dev-1", files)
    assert credited(two.path, "e/") == {("dev-1", code(5))}
    Repo(tmp_path / "class/dev-1").write(files)
    assert [row.path for row in api.snippets(tmp_path / "class").rows] == ["dev-1/e/own.py"]


@pytest.mark.parametrize(
    "banner, library",
    [
        ("/*!\n * Bootstrap v3.3.1\n * Copyright The Authors\n */", "bootstrap"),
        ("\ufeff/**\r\n * @license\r\n * Lodash <https://x.invalid>\r\n */", "lodash"),
        ("//     Underscore.js 1.8.3\n//     (c) The Authors", "underscore"),
        ("/* stb_image - v2.28 - public domain image loader */", "stb_image"),
        ("/*! thing v1.2.3 | MIT License */", "thing"),
        ("// Our wrapper around Bootstrap v3.3.1\n// Copyright us", None),
        ("/*\n * Chart\n * Copyright us\n */", None),
        ("/*\n * Copyright us. Apache License, Version 2.0\n */", None),
        ("/*\n * Chart\n * Copyright us. Apache License, Version 2.0\n */", None),
        ("/**\n * @license MIT\n * thing v1.2.3\n */", None),
    ],
)
def test_banners(banner, library):
    assert library_in_banner(f"{banner}\nvar a = 1;\n".encode()) == library


def test_a_library_is_nobodys_except_in_its_own_project(two, tmp_path):
    files = {"x.js": "/*! Bootstrap v3.3.1 | MIT license */\nvar a = 1;\n"}
    Repo(tmp_path / "class/dev-1").write(files | {"a.py": code(1)})
    assert api.snippets(tmp_path / "class").left_out["files"] == {"vendored": 1}
    two.commit("dev-1", files)
    assert not credited(two.path, "x.js")
    for claim in ({"README.md": "# Bootstrap\n"}, {".gitattributes": "x.js -linguist-vendored"}):
        two.commit("dev-1", {"README.md": "# Ours\n"} | claim)
        assert credited(two.path, "x.js") == {("dev-1", files["x.js"])}


def starter_with(own):
    """Stubs too short to be a passage each, with a student's line in every one."""
    stubs = [f'def task_{n}(numbers):\n    """Solve task {n}."""\n' for n in range(4)]
    return "".join(stub + line for stub, line in zip(stubs, own.splitlines(True), strict=True))


def lines_by_author(samples):
    found = {}
    for sample in samples:
        for snippet in sample.channel("code"):
            lines = snippet.text.decode().split("\n")
            found.setdefault(sample.author.partition("@")[0], set()).update(lines)
    return found


@pytest.mark.parametrize("kind", ["folders", "one repository", "a repository each"])
@pytest.mark.parametrize(
    "handed_in",
    [
        lambda n: {"given.py": code("given"), "own.py": code(n, 1)},
        lambda n: {"task.py": starter_with(code(n, 1))},
        lambda n: {f"task-{n}.py": code("given") + code(n, 1)},
    ],
)
def test_starter_code_is_nobodys(tmp_path, kind, handed_in):
    sources = [tmp_path / f"dev-{n}" for n in range(4)] if "each" in kind else [tmp_path]
    for n in range(4):
        files = {f"dev-{n}/{path}": text for path, text in handed_in(n).items()}
        if kind == "folders":
            Repo(tmp_path).write(files)
        else:
            Repo.init(sources[n % len(sources)]).commit(f"dev-{n}", files)
    found = lines_by_author(read_corpus(sources, api.Options()).samples)
    assert found == {f"dev-{n}": set(code(n, 1).splitlines()) for n in range(4)}


def test_an_authors_own_template_and_common_imports_stay(tmp_path):
    imports = "".join(f"import some_module_{n}\n" for n in range(9))
    for n in range(4):
        texts = (imports + code(f"template {n}") + code(f"{n} {task}") for task in range(4))
        Repo(tmp_path).write({f"dev-{n}/{task}.py": text for task, text in enumerate(texts)})
    samples = read_corpus([tmp_path], api.Options()).samples
    assert [sample.code_lines for sample in samples] == [25] * 16


def test_one_person_under_three_addresses_is_no_class(repo):
    for n in range(3):
        repo.commit("Dev One", {f"{n}/a.py": code("template") + code(n)}, email=f"{n}@x.invalid")
    assert [each.code_lines for each in read_corpus([repo.path], api.Options()).samples] == [16] * 3


def test_a_table_added_in_bulk_is_counted_and_not_kept(two):
    table = "".join(f"ROW_{n} = '{'x' * 100}'\n" for n in range(10_000))
    two.commit("dev-1", {"table.py": table, "table_user.py": code(3)})
    assert credited(two.path, "table") == {("dev-1", code(3))}
    assert api.snippets(two.path).left_out["lines"] == {"added in bulk": 10_000}
