"""An output replaces only an earlier one of its kind."""

import shutil
from pathlib import Path

import pytest
import synthetic

from gitblame_attrib import api

STORED = Path(__file__).parents[1] / "storage"
COMMANDS = {
    "out.model": ("train", "-o"),
    "out.html": ("report", "--html"),
    "eval.html": ("evaluate", "--html"),
    "out.csv": ("snippets", "-o"),
    "out.jsonl": ("snippets", "-o"),
    "out.parquet": ("snippets", "-o"),
    "profile": ("enroll", "--me", "dev-1@synthetic.invalid", "--profile"),
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return synthetic.write_repository(tmp_path_factory.mktemp("source"), synthetic.team(4, 12))


@pytest.mark.parametrize("name", COMMANDS)
def test_another_file_is_refused_before_any_source_is_opened(cli, tmp_path, name):
    other_kind = STORED / ("format-1.model" if name == "profile" else "format-1.profile")
    for content in (b"<!DOCTYPE html>\n", b"author,title\n", b"PAR1", other_kind.read_bytes()):
        (tmp_path / name).write_bytes(content)
        done = cli(*COMMANDS[name], tmp_path / name, tmp_path / "no such source")
        assert (done.status, "is left as it is" in done.err) == (2, True)
        assert (tmp_path / name).read_bytes() == content


@pytest.mark.parametrize("name", COMMANDS)
def test_an_earlier_output_is_replaced_and_keeps_its_permissions(cli, source, tmp_path, name):
    path = tmp_path / name
    assert cli(*COMMANDS[name], path, source).status == 0
    path.chmod(0o640)
    first = path.stat().st_ino
    assert cli(*COMMANDS[name], path, source).status == 0
    assert (path.stat().st_mode & 0o777, path.stat().st_ino != first) == (0o640, True)


@pytest.mark.parametrize("name", COMMANDS)
def test_an_option_is_not_taken_for_a_file_name(cli, source, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    done = cli(*COMMANDS[name], "--json", source)
    assert (done.status, "./--json" in done.err, list(tmp_path.iterdir())) == (2, True, [])


def test_the_same_holds_in_python(source, tmp_path):
    notes, model = tmp_path / "notes.txt", api.train(source)
    notes.write_text("The only copy.\n")
    for write in (
        model.save,
        lambda path: api.write_html(api.report(source, details=True), path),
        lambda path: api.enroll("dev-1@synthetic.invalid", source, path, fresh=True),
    ):
        with pytest.raises(api.InputError, match="is left as it is"):
            write(notes)
    assert notes.read_text() == "The only copy.\n"
    model.save(shutil.copy(STORED / "format-1.model", tmp_path))
