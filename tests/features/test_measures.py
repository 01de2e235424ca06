import pytest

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
