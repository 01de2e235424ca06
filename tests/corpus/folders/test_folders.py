import os
import shutil
import subprocess

import numpy as np
import pytest
import synthetic
from repos import snapshot

from gitblame_attrib.api import Options, snippets
from gitblame_attrib.corpus import folders
from gitblame_attrib.corpus.folders import is_author_folders
from gitblame_attrib.corpus.gathering import read_corpus
from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker


def ids(folder, **options):
    return [sample.id for sample in read_corpus([folder], Options(**options)).samples]


def keys(folder):
    return extract(read_corpus([folder], Options()).samples, "code", Masker()).keys


def test_a_file_is_one_whole_sample_under_its_folders_exact_name(tmp_path):
    for name in ("Ghost", "ghost-2"):
        (tmp_path / name / "inner").mkdir(parents=True)
        (tmp_path / name / "inner" / "A.C").write_text("int x;\n" * 400)
    first, second = read_corpus([tmp_path], Options()).samples
    assert (first.author, second.author) == ("Ghost", "ghost-2")
    assert (first.id, first.time, first.code_lines) == ("Ghost/inner/A.C", None, 400)
    assert first.snippets[0].whole_file


def test_commands_only_read_the_folder(corpus, cli, tmp_path):
    before, model, asked = snapshot(corpus), tmp_path / "model", tmp_path / "asked.c"
    asked.write_text("".join(synthetic.Author(3, n).code() for n in range(1, 4)))
    assert cli("train", corpus, "-o", model).status == 0
    (answer,) = cli("who", asked, "--model", model, "--json").json["targets"]
    assert answer["candidates"][0]["author"] == "dev-3"
    assert len(cli("report", corpus, "--json").json["accounts"]) == 8
    assert cli("snippets", corpus, "-o", tmp_path / "all.csv").status == 0
    assert cli("enroll", "--me", "dev-3", corpus, "--profile", tmp_path / "me").status == 0
    assert snapshot(corpus) == before


def test_a_folder_gives_candidates_for_a_repository(corpus, team, cli):
    asked = "report", team, "--account", "ghost*", "--known", corpus, "--json"
    (account,) = cli(*asked).json["accounts"]
    assert account["candidates"][0]["author"].startswith("dev-3")


def test_a_folder_named_by_an_address_is_that_person(team, tmp_path):
    address = f"dev-1@{synthetic.DOMAIN}"
    (tmp_path / address.upper()).mkdir()
    (tmp_path / address.upper() / "a.c").write_text("int x;")
    samples = read_corpus([team, tmp_path], Options()).samples
    assert [sample.author for sample in samples if sample.source] == [address]


def test_names_of_files_and_folders_reach_no_feature(corpus, tmp_path):
    for path in corpus.glob("*/*"):
        (tmp_path / f"x{path.parent.name}").mkdir(exist_ok=True)
        signed = path.read_bytes() + f"// x{path.parent.name}".encode()
        (tmp_path / f"x{path.parent.name}" / f"other-{path.name}").write_bytes(signed)
    signed = keys(tmp_path)
    for path in tmp_path.glob("*/*"):
        path.write_bytes(path.read_bytes().removesuffix(f" {path.parent.name}".encode()))
        path.rename(path.with_name(path.name.replace("other", "third")))
    assert np.array_equal(signed, keys(tmp_path))


def test_files_saved_on_windows_give_the_same_features(corpus, tmp_path):
    for path in shutil.copytree(corpus, tmp_path / "copy").glob("*/*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert np.array_equal(keys(corpus), keys(tmp_path / "copy"))


def test_subsets_follow_the_seed_and_nest(corpus):
    small = ids(corpus, authors=3, files=2, seed=1)
    assert len(small) == 6 and len({each.split("/")[0] for each in small}) == 3
    assert small == ids(corpus, authors=3, files=2, seed=1) != ids(corpus, authors=3, files=2)
    assert set(small) < set(ids(corpus, authors=5, files=4, seed=1))


def test_the_cap_on_files_is_told_and_can_be_lifted(corpus, monkeypatch):
    monkeypatch.setattr(folders, "FILES_PER_AUTHOR", 4)
    capped = read_corpus([corpus], Options())
    assert len(capped.samples) == 32 and "--files" in capped.notes[0]
    assert len(ids(corpus, files=6)) == 48


def test_what_is_not_an_authors_text_is_counted_and_left_out(tmp_path):
    own = tmp_path / "vendor"  # only a folder inside an author's is taken for a library
    files = {"a.c": "int a;", "b.c": "\0", "c.c": " \n", "d.csv": "1", "node_modules/e.js": "e"}
    for name, text in {**files, ".hidden.c": "int h;", "../README.md": "Data"}.items():
        (own / name).parent.mkdir(exist_ok=True)
        (own / name).write_text(text)
    os.mkfifo(own / "pipe.c")
    (own / "ring").symlink_to(tmp_path)
    table = snippets(tmp_path)
    assert [row.path for row in table.rows] == ["vendor/a.c"]
    reasons = "binary or UTF-16", "empty", "not source", "vendored", "outside the author folders"
    assert table.left_out["files"] == dict.fromkeys(reasons, 1)
    assert "vendor/b.c" in table.notes[0]


def test_files_without_an_extension_need_a_language(tmp_path, write_corpus, cli):
    write_corpus(tmp_path, 2, 2, extension="")
    refused = cli("evaluate", tmp_path)
    assert refused.status == 2 and "--language" in refused.err
    rows = snippets(tmp_path, options=Options(language="C++")).rows
    assert [row.language for row in rows] == ["cpp"] * 4


def test_a_corpus_in_a_work_tree_is_told_from_a_projects_own_folder(tmp_path, write_corpus):
    history = [
        synthetic.Change("dev-1", "dev-1@x.invalid", n, "Add", {f"src/{n % 2}/{n}.c": "int x;"})
        for n in range(4)
    ]
    top = synthetic.write_repository(tmp_path, history)
    data = write_corpus(top / "data", 3, 2)
    assert is_author_folders(data, Options())
    git = ["git", "-C", top, "-c", "user.name=dev-1", "-c", "user.email=dev-1@x.invalid"]
    subprocess.run([*git, "add", "."], check=True)
    subprocess.run([*git, "commit", "-qm", "Add data"], check=True)
    assert is_author_folders(data, Options())
    assert not any(is_author_folders(top / each, Options()) for each in ("", "src", ".git/refs"))
    assert is_author_folders(top / "src", Options(folders=True))
    assert not is_author_folders(data, Options(folders=False))


@pytest.mark.parametrize(
    ("args", "remedy"),
    [
        (["--rev", "HEAD"], "leave out --rev"),
        (["--channels", "message"], "leave out --channels"),
        (["--language", "cobol"], "use one of"),
        (["--authors", "0"], "1 or more"),
        (["--authors", "1"], "only one author"),
        (["--files", "1"], "two files"),
        (["--split", "time"], "no dates"),
        (["--exclude", "*.c"], "left out (excluded)"),
        (["--split", "file", "--test", "."], "--split or --test"),
        (["--classifier", "default", "--explain"], "--classifier forest"),
    ],
)
def test_bad_input_gets_its_remedy(corpus, cli, args, remedy):
    outcome = cli("evaluate", corpus, *args)
    assert outcome.status == 2 and remedy in outcome.err


@pytest.mark.parametrize("args", [["--authors", "3"], ["--split", "file"]])
def test_a_repository_refuses_what_is_for_folders(team, cli, args):
    outcome = cli("evaluate", team, *args)
    assert outcome.status == 2 and "--folders" in outcome.err
