import importlib.util
from pathlib import Path

import pandas as pd
import pytest

from gitblame_attrib.api import snippets
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.measures import measure
from gitblame_attrib.snippet import Snippet

CODE = b"int twoWords(int n)\n{\n\tif (n) return MAX_N; // if so\n\n  return n_2;\n}"


def test_measures_have_their_stated_values():
    found = measure([Snippet(CODE, "c")], Masker())
    expected = {
        "line.count": 6,
        "line.length_max": 30,
        "layout.empty_lines": 1 / 6,
        "layout.tab_indents": 1 / 2,
        "layout.brace_on_own_line": 1,
        "layout.space_after_keyword": 1,
        "comment.per_line": 1 / 6,
        "comment.length_mean": 8,
        "keyword.all": 5 / 10,
        "keyword.if": 1 / 10,
        "identifier.length_mean": 17 / 4,
        "naming.camel": 1 / 4,
        "naming.upper": 1 / 4,
        "naming.snake": 1 / 4,
        "naming.one_letter": 1 / 4,
        "naming.pascal": 0,
        "ast.nodes": 17,
        "ast.depth_max": 5,
        "ast.branching_max": 3,
        "node.return_statement": 2 / 17,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_no_name_becomes_a_measure():
    snippet = Snippet(b'int ghost; // by ghost@x.invalid\nchar *s = "ghost";', "c")
    assert "ghost" in "".join(measure([Snippet(b"int ghost;", "c")], Masker(), terms=True))
    assert "ghost" not in "".join(measure([snippet], Masker(), ("ghost",), terms=True))


@pytest.mark.parametrize("text", [b"", b" \n", b"// only", b"\xff\xfe", b"(" * 900])
def test_odd_text_is_measured(text):
    assert measure([Snippet(text, "cpp")], Masker(), terms=True)["line.count"] >= 1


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


def test_the_benchmarks_disguises_change_only_what_they_say():
    path = Path(__file__).parents[3] / "benchmarks/disguises.py"
    spec = importlib.util.spec_from_file_location("disguises", path)
    spec.loader.exec_module(disguises := importlib.util.module_from_spec(spec))
    code = b'#define UP(i) i + top\n// a\nint top; // b\nint main() { puts("top //"); UP(top); }'
    assert disguises.without_comments(code) == code.replace(b"// a\n", b"").replace(b" // b", b"")
    assert disguises.renamed(code) == (
        b'#define v1(v2) v2 + v3\n// a\nint v3; // b\nint main() { puts("top //"); v1(v3); }'
    )
