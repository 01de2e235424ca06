import random

import numpy as np
import pytest
from synthetic import Author

from gitblame_attrib.features.blocks import Block
from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.languages import LANGUAGES
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.snippet import MESSAGE, Sample, Snippet
from gitblame_attrib.vectors import block_of

PEOPLE = Masker(["Dev One", "Second Coder"])


def rows(language, *texts, own_names=()):
    snippets = [Snippet(t if isinstance(t, bytes) else t.encode(), language) for t in texts]
    samples = [Sample("", "", (snippet,), own_names=own_names) for snippet in snippets]
    vectors = extract(samples, snippets[0].channel, PEOPLE)
    return [vectors.row(index).tolist() for index in range(len(texts))]


@pytest.mark.parametrize(
    "form, one, other",
    [
        ("Fix it\n\n{}", "", "Signed-off-by: Some Body <a@x.invalid>"),
        ("Fix it\n\nWhy.\n\n{}", "Co-authored-by: A <a@x.invalid>\nChange-Id: I12ab", ""),
        ("Fix it\n\n{}", "Fixes: #12\nX-Own-Trailer: value", "Reviewed By: somebody"),
        ("{}Fix it", "", "[svn r123] "),
        ("Fix it{}", "", "\n\n--HG--\nbranch : trunk"),
        ("Fix it (#{})", "7", "12345"),
        ("Undo {}", "0a1b2c3d", "9f8e7d6c5b4a39281706f5e4d3c2b1a098765432"),
        ("Ask {} about it", "@first", "@second-handle"),
        ("Ask {} about it", "a@x.invalid", "<other.address@y.invalid>"),
        ("Ask {} about it", "Dev One", "second coder"),
        ("Fix it, thanks to {}", "Some Body", "Another"),
        ("See https://{}", "x.invalid/one", "y.invalid/other/1"),
    ],
)
def test_names_and_numbers_in_a_message_are_not_style(form, one, other):
    first, second = rows(MESSAGE, form.format(one).strip(), form.format(other).strip())
    assert first == second


@pytest.mark.parametrize(
    "form",
    [
        "// TODO({}): later\nint a;",
        "// ask @{} first\nint a;",
        'char *to = "{}@x.invalid";',
        'char *path = "/home/{}/data";',
        'char *path = "C:\\\\Users\\\\{}\\\\data";',
        "/*\n * Author: {}\n */\nint a;",
        "/* Copyright (c) 2020 {} */\nint a;",
        " * @author {}\nint a;",
    ],
)
def test_names_in_code_are_not_style(form):
    first, second = rows("c", form.format("first"), form.format("another"))
    assert first == second


def test_the_authors_own_name_is_masked_in_any_case():
    own = ("Zed Quux", "zq99@x.invalid")
    masked = rows(
        "python", "# as ZED said\n", "# as quux said\n", "# as zq99 said\n", own_names=own
    )
    assert masked == rows("python", "# as said\n") * 3


def test_style_is_not_masked():
    assert len(set(map(tuple, rows("python", "@property\ndef f(): 1", "@cache\ndef f(): 1")))) == 2
    forms = "git-svn: fix it", "Fix it", "fix it", "Fix it.", "Fixed it"
    assert len(set(map(tuple, rows(MESSAGE, *forms)))) == len(forms)


@pytest.mark.parametrize("language", ["c", "cpp", "python", "javascript"])
def test_a_broken_fragment_still_has_syntax(language):
    (keys,) = rows(language, "  } else if (count > 1) { total = add(first,")
    assert (block_of(np.array(keys, np.uint32)) == Block.SYNTAX).sum() > 10


def test_a_row_does_not_depend_on_its_batch():
    for language, write in (("c", Author.code), (MESSAGE, Author.message)):
        texts = ["x", *(write(Author(style)) for style in range(6)), "\n  y"]
        assert rows(language, *texts) == [rows(language, text)[0] for text in texts]


@pytest.mark.parametrize("language", [MESSAGE, *(n for n in LANGUAGES if LANGUAGES[n].grammar)])
def test_features_never_raise_on_any_bytes(language):
    generator = random.Random(language)
    pieces = [*(bytes([b]) for b in b"\n\n \t(){}'\"`\\#@:*/a0\0\xff\r"), b"/*", b'"""', b"TODO("]
    texts = [b"", b"\n", b"(" * 5000, b"a+" * 5000, b"Signed-off-by: x"]
    texts += [generator.randbytes(generator.randrange(200)) for _ in range(40)]
    texts += [b"".join(generator.choices(pieces, k=generator.randrange(80))) for _ in range(80)]
    together = rows(language, *texts)
    assert all(keys == sorted(set(keys)) for keys in together)
    assert together[:40] == [rows(language, text)[0] for text in texts[:40]]
