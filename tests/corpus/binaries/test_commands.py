import shutil

import pytest
from programs import AUTHORS, build, program
from repos import needs

from gitblame_attrib import api

ARM = "aarch64-linux-gnu-gcc"
pytestmark = needs("g++")


@pytest.fixture(scope="module")
def model(compiled):
    api.train(compiled / "objects").save(compiled / "objects.model")
    return compiled / "objects.model"


@pytest.fixture
def unknown(tmp_path):
    return build(program(3, 7), tmp_path / "new.c", tmp_path / "new.o", "-c")


def test_evaluate(cli, compiled):
    result = cli("evaluate", compiled / "objects", "--json").json
    assert result["authors"] == AUTHORS
    assert result["accuracy"] > 0.9


def test_who_names_the_author_and_knows_what_it_saw(cli, compiled, model, unknown):
    known = compiled / "objects" / "dev-3" / "0.o"
    new, seen = cli("who", unknown, known, "--model", model, "--json").json["targets"]
    assert new["candidates"][0]["author"] == "dev-3"
    assert new["candidates"][0]["probability"] > 0.5
    assert (new["seen"], seen["seen"]) == (False, True)


def test_verify(cli, compiled, tmp_path):
    first, same, other = (
        build(program(author, n), tmp_path / "a.c", tmp_path / f"{n}.o", "-c")
        for n, author in enumerate((21, 21, 22))
    )
    found = [
        cli("verify", first, second, "--background", compiled / "objects", "--json").json
        for second in (same, other)
    ]
    assert found[0]["probability"] > 0.5 > found[1]["probability"]


def test_source_and_binaries_are_never_compared(cli, compiled, model, unknown, tmp_path):
    api.train(compiled / "sources").save(tmp_path / "sources.model")
    for command, message in [
        (["who", unknown, "--model", tmp_path / "sources.model"], "learned from source code"),
        (["who", tmp_path / "new.c", "--model", model], "learned from x86-64 binaries"),
        (["who", unknown], "--model"),
        (["who", unknown, "--model", model, "--explain"], "is for source code"),
        (["verify", unknown, tmp_path / "new.c"], "Cannot compare"),
        (["evaluate", compiled / "objects", compiled / "sources"], "Cannot compare"),
        (["snippets", compiled / "objects", "-o", tmp_path / "a.csv"], "is for source code"),
    ]:
        outcome = cli(*command)
        assert (outcome.status, message in outcome.err) == (2, True), outcome.err


@needs(ARM)
def test_a_model_judges_one_machine(cli, model, tmp_path):
    built = build(program(3, 7), tmp_path / "a.c", tmp_path / "a.o", "-c", compiler=ARM)
    outcome = cli("who", built, "--model", model)
    assert outcome.status == 2
    assert "aarch64 binaries" in outcome.err


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda elf: elf[:700], "truncated"),
        (lambda elf: elf[:40] + bytes(8) + elf[48:58] + bytes(6) + elf[64:], "packed"),
        (lambda elf: elf[:18] + b"\xf3\0" + elf[20:], "not an ELF program for x86-64"),
        (lambda elf: b"MZ\x90\0" + bytes(200), "not an ELF program for x86-64"),
    ],
)
def test_bad_binaries_are_refused_or_skipped_by_name(cli, compiled, model, unknown, spoil, message):
    unknown.write_bytes(spoil(unknown.read_bytes()))
    outcome = cli("who", unknown, "--model", model)
    assert (outcome.status, message in outcome.err) == (2, True)
    corpus = shutil.copytree(compiled / "objects", unknown.parent / "corpus")
    shutil.copy(unknown, corpus / "dev-1" / "bad.o")
    assert any(message in note and "dev-1/bad.o" in note for note in api.train(corpus).notes)


def test_build_products_beside_their_sources_are_left_out(compiled, tmp_path):
    for part in ("objects", "sources"):
        shutil.copytree(compiled / part, tmp_path / "both", dirs_exist_ok=True)
    assert api.train(tmp_path / "both").language == "c"
