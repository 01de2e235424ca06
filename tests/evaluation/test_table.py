import pandas as pd
import pytest

from gitblame_attrib.api import snippets
from gitblame_attrib.output.tables import write_table


def test_the_export_has_a_number_in_every_column(corpus, cli, tmp_path):
    assert cli("snippets", corpus, "--features", "-o", tmp_path / "a.csv").status == 0
    table = pd.read_csv(tmp_path / "a.csv")
    numbers = table.filter(like=".")
    assert len(table) == 48 and numbers.notna().all().all()
    assert table["line.count"].equals(table["last_line"].astype(float))
    assert (table["node.for_statement"] > 0).all()


def test_a_repositorys_messages_are_measured_as_text(team):
    table = snippets(team, history=True, features=True).to_frame()
    assert (table["ast.nodes"] > 0).equals(table["channel"] == "code")


@pytest.mark.parametrize("features", [False, True])
def test_every_format_has_the_frames_cells(team, tmp_path, features):
    result = snippets(team, history=True, features=features)
    if features:
        result.measures[0]["line.count"] = None
    readers = {
        "csv": pd.read_csv,
        "jsonl": lambda path: pd.read_json(path, lines=True, dtype=False),
        "parquet": pd.read_parquet,
    }
    for extension, read in readers.items():
        write_table(result, path := tmp_path / f"table.{extension}")
        table = read(path)
        if extension == "csv":
            table["text"] = table["text"].str.removeprefix("'")
            table["path"] = table["path"].fillna("")  # a message has none
        pd.testing.assert_frame_equal(table, result.to_frame(), check_dtype=False)
