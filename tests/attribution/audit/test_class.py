import shutil

import pytest
import synthetic

from gitblame_attrib import api


@pytest.fixture
def week(tmp_path, write_corpus):
    return write_corpus(tmp_path / "week-9", files=1, seed=9)


def rows(result):
    return {each.author: each for each in result.authors}


def test_an_honest_class_passes(week, corpus, cli):
    done = cli("audit", week, "--known", corpus, "--json")
    assert done.status == 0
    assert [row["verdict"] for row in done.json["authors"]] == ["consistent"] * 8


def test_a_classmates_work_is_unusual_and_the_classmate_is_named(week, corpus):
    ghost = synthetic.Author(5, "for a friend")
    (week / "dev-2/task-0.c").write_text(ghost.code() + ghost.code() + ghost.code())
    (found,) = api.audit(week, known=[corpus]).unusual
    assert (found.author, found.looks_like.author) == ("dev-2", "dev-5")
    assert found.commits[0].copy_of is None and found.habits
    assert all(2 <= each.author_samples <= found.known for each in found.habits)


def test_a_copy_names_its_original(week, corpus, cli):
    earlier = (corpus / "dev-5/task-3.c").read_text()
    (week / "dev-2/task-0.c").write_bytes(b"\xef\xbb\xbf" + earlier.replace("\n", "\r\n").encode())
    shutil.copy(week / "dev-4/task-0.c", week / "dev-3/task-0.c")
    result = api.audit(week, known=[corpus])
    assert {each.author: each.commits[0].copy_of for each in result.unusual} == {
        "dev-2": f"{corpus}/dev-5/task-3.c",
        "dev-3": f"{week}/dev-4/task-0.c",
    }
    assert rows(result)["dev-4"].verdict == "consistent"
    assert "dev-5/task-3.c" in cli("audit", week, "--known", corpus).out


def test_starter_code_is_no_copy_and_no_style(week, corpus):
    teacher = synthetic.Author(99)
    starter = "".join(teacher.code() for _ in range(6))
    for file in week.glob("*/task-0.c"):
        file.write_text(starter + file.read_text() * (file.parent.name != "dev-8"))
    found = rows(api.audit(week, known=[corpus]))
    assert (found["dev-8"].verdict, found.pop("dev-8").reason) == ("too-little", "starter code")
    assert {(e.verdict, e.commits[0].copy_of) for e in found.values()} == {("consistent", None)}


def test_every_student_is_listed(week, corpus, tmp_path):
    (week / "dev-1").rename(week / "DEV-1")
    (week / "dev-2").rename(week / "transfer")
    (week / "dev-3/task-0.c").unlink()
    api.train(corpus).save(tmp_path / "model")
    for source in ({"known": [corpus]}, {"model": tmp_path / "model"}):
        found = rows(api.audit(week, **source))
        assert len(found) == 8 and found["dev-1"].verdict == "consistent"
        assert found["transfer"].verdict == found["dev-3"].verdict == "too-little"


def test_submissions_are_never_their_own_earlier_work(week, corpus, cli, tmp_path):
    ghost = synthetic.Author(77)
    (week / "dev-2/task-0.c").write_text(ghost.code() + ghost.code() + ghost.code())
    (found,) = api.audit(week, known=[corpus, week]).unusual
    assert (found.author, found.known) == ("dev-2", 6)
    shutil.copytree(corpus, tmp_path / "weeks/week-1")
    assert "same name" in cli("audit", week, "--known", tmp_path / "weeks").err


def test_the_answer_counts_students_with_no_verdict_and_no_starter_files(week, corpus, cli):
    teacher = synthetic.Author(99)
    starter = "".join(teacher.code() for _ in range(6))
    shutil.rmtree(week / "dev-1")
    (week / "dev-2/task-0.c").unlink()
    for folder in week.iterdir():
        (folder / "given.c").write_text(starter)
    done = cli("audit", week, "--known", corpus)
    first = done.out.splitlines()[0]
    assert first.startswith("Compared 6 files") and "could not be judged" not in first
    assert "nothing is said of 1 student " in first
    assert "nothing handed in: dev-1." in done.err
