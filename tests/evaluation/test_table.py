import pandas as pd

from gitblame_attrib.api import snippets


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
