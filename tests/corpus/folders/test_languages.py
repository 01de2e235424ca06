import random
import shutil

import pytest
import synthetic

from gitblame_attrib.api import Model, Options, Text, evaluate, snippets, train, who
from gitblame_attrib.features.blocks import Block
from gitblame_attrib.features.code import masked
from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.languages import LANGUAGES, language_of
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.syntax import outline
from gitblame_attrib.snippet import Sample, Snippet
from gitblame_attrib.vectors import block_of

PROGRAMS = {
    "a.java": ('class A { String s = "//"; } // note', "class_declaration"),
    "a.go": ("package a\nfunc f() string { return `//` } // note\n", "function_declaration"),
    "a.rs": ("fn f<'a>(s: &'a str) -> (&'a str, char) { (s, '\"') } // note's", "function_item"),
    "a.ts": ("interface A { n: number }; const s = `//`; // note", "interface_declaration"),
    "a.tsx": ("const a: B = <b>x</b>; // note", "jsx_element"),
    "a.cs": ("class A { int N { get; set; } } // note", "property_declaration"),
    "a.rb": ('def f(x)\n  "#{x}" # note\nend', "method"),
    "a.php": ("<?php\n#[Pure]\nfunction f($x) { return '#'; } # note", "function_definition"),
}


def sample(text, language):
    return Sample("a", "", (Snippet(text.encode(), language, whole_file=True),))


def blocks(vectors, row=0):
    return set(block_of(vectors.row(row)).tolist())


@pytest.mark.parametrize("path", PROGRAMS)
def test_each_language_is_parsed_and_has_its_comments_found(path):
    (text, node), language = PROGRAMS[path], language_of(path.upper())
    tree = outline(text.encode(), language).decode()
    assert f"({node} " in tree and "ERROR" not in tree
    (comment,) = masked(Snippet(text.encode(), language.name), Masker())[1]
    assert comment.lstrip(b"/# ").startswith(b"note")
    assert Block.SYNTAX in blocks(extract([sample(text, language.name)], "code", Masker()))


def test_php_is_parsed_without_its_opening_tag():
    assert b"(echo_statement" in outline(b"echo $x;", LANGUAGES["php"])


def test_a_repositorys_data_and_documents_are_source_only_when_named(tmp_path):
    files = dict.fromkeys(["a.go", "b.lua", "c.md", "d.txt", "e.json", "f.own"], "x = 1\n")
    change = synthetic.Change("dev-1", "dev-1@x.invalid", 1, "Add", files)
    repo = synthetic.write_repository(tmp_path, [change])
    found = {row.path: row.language for row in snippets(repo).rows}
    assert found == {"a.go": "go", "b.lua": "other"}
    (named,) = snippets(repo, options=Options(include="*.own")).rows
    assert (named.path, named.language) == ("f.own", "other")
    assert Block.SYNTAX not in blocks(extract([sample("x = 1", "other")], "code", Masker()))


def test_prose_and_code_keep_their_own_features_in_one_batch():
    samples = [sample("int x;", "c"), sample("It is so.", "prose"), sample("y = 2", "python")]
    together = extract(samples, "code", Masker())
    for row, each in enumerate(samples):
        assert together.row(row).tolist() == extract([each], "code", Masker()).keys.tolist()
    assert {Block.FUNCTION_WORDS, Block.PROSE_FORM} <= blocks(together, 1)
    assert blocks(together, 1).isdisjoint(blocks(together, 0))


def test_the_rates_of_function_words_tell_writers_apart(tmp_path):
    words, generator = ["upon", "while", "by", "also"], random.Random(0)
    for author in range(4):
        (tmp_path / f"dev-{author}").mkdir()
        weights = [6 if n == author else 1 for n in range(4)] + [15] * len(synthetic.NOUNS)
        for name in ("a.txt", "b.md", "c.TXT", "d.txt"):
            text = " ".join(generator.choices(words + synthetic.NOUNS, weights, k=2000))
            (tmp_path / f"dev-{author}" / name).write_text(text)
    result = evaluate(tmp_path)
    assert result.samples == 16 and result.accuracy == 1


def test_a_language_that_was_hardly_learned_gets_no_probability(corpus, tmp_path):
    folder = shutil.copytree(corpus, tmp_path / "corpus")
    for number in range(3):
        (folder / f"dev-1/more-{number}.c").write_text(synthetic.Author(1, number + 1).code())
    (folder / "dev-1/stray.js").write_text("let x = 1;")  # one file of 52
    train(folder).save(tmp_path / "model")
    code = "".join(synthetic.Author(3, seed).code() for seed in range(1, 4))
    asked = Text(code, "cpp"), Text(code, "javascript")
    near, far = who(*asked, model=Model.load(tmp_path / "model")).targets
    assert near.caveat is None and near.candidates[0].probability > 0.5
    assert (far.verdict, far.caveat) == ("unsure", "language not in training")
    assert far.candidates[0].probability is None and far.none_of_them is None
