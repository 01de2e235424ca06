import numpy as np
import pytest
import synthetic

from gitblame_attrib.features.habits.rates import Rates, count_votes, in_table_order
from gitblame_attrib.features.habits.reading import Reading
from gitblame_attrib.features.habits.table import HABITS, KEYS, find_uses
from gitblame_attrib.features.languages import LANGUAGES
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.snippet import MESSAGE, Sample, Snippet

BY_NAME = {habit.name: habit for habit in HABITS}
LONG = (
    "The cache was read twice for each of the files, which made every start slow, so read it once."
)

# A language, a habit, a text, the form to put it in, and the result.
# fmt: off
REWRITES = [
    ("c", "keyword space", "if(a) b();", "spaced", "if (a) b();"),
    ("c", "call space", "if (a) b (c);", "tight", "if (a) b(c);"),
    ("c", "comma space", 'f(a,"x,y");', "spaced", 'f(a, "x,y");'),
    ("c", "assignment space", "a=b;", "spaced", "a = b;"),
    ("c", "arithmetic space", "a = b+1e-5;", "spaced", "a = b + 1e-5;"),
    ("c", "pointer", "void f(char* p);", "name", "void f(char *p);"),
    ("c", "parenthesis padding", 'f( "a" );', "tight", 'f("a");'),
    ("c", "block brace", "\tif (a) {\n\t}", "own line", "\tif (a)\n\t{\n\t}"),
    ("c", "function brace", "int f(void)\n{\n}", "same line", "int f(void) {\n}"),
    ("c", "else", "  } else {", "own line", "  }\n  else {"),
    ("c", "lone statement", "  if (a)\n    b();", "braced", "  if (a) {\n    b();\n  }"),
    ("c", "indentation", "{\n  a {\n    b\n     c", "tabs", "{\n\ta {\n\t\tb\n\t\t c"),
    ("c", "increment", "for (;; i++)", "prefix", "for (;; ++i)"),
    ("c", "null test", "if (p == NULL)", "not", "if (!p)"),
    ("c", "comment marker", "a; // so it is", "block", "a; /* so it is */"),
    ("c", "variable case", "int myCount = 1;\nmyCount++;", "snake_case",
     "int my_count = 1;\nmy_count++;"),
    ("c", "name for a result", "int rc = 1;\nreturn rc;", "ret", "int ret = 1;\nreturn ret;"),
    ("python", "quotes", "a = 'b' # it's", "double", "a = \"b\" # it's"),
    ("python", "trailing comma", "f(\n  a\n)", "comma", "f(\n  a,\n)"),
    ("python", "operator at break", "(a and\n b)", "before", "(a\n and b)"),
    ("python", "comment case", "# read it\n# and more", "capital", "# Read it\n# and more"),
    ("python", "comment end", "# we read it\n# and so on", "period", "# we read it\n# and so on."),
    ("python", "don't in comments", "# Do not read", "don't", "# Don't read"),
    ("python", "quotes", r"a = 'b\n'", "double", r'a = "b\n"'),
    ("python", "triple quotes", "'''It's\nso.'''", "double", '"""It\'s\nso."""'),
    ("python", "formatting", "f('%s is %r' % (a.b, c))", "f", "f(f'{a.b} is {c!r}')"),
    ("python", "formatting", "a = '%.1f s'%t", "format", "a = '{:.1f} s'.format(t)"),
    ("python", "formatting", "a = '{:>3}%'[0]; b = '{!r}'.format(c)", "f",
     "a = '{:>3}%'[0]; b = f'{c!r}'"),
    ("python", "object base", "class A(object):", "implied", "class A:"),
    ("python", "optional", "a: t.Optional[str]", "union", "a: str | None"),
    (MESSAGE, "prefix", "parser: read it once", "none", "read it once (parser)"),
    (MESSAGE, "prefix", "fix(parser): tidy the parser", "none", "tidy the parser"),
    (MESSAGE, "prefix", "[io] Read it.", "colon", "io: Read it."),
    (MESSAGE, "subject case", "io: read it", "capital", "io: Read it"),
    (MESSAGE, "tense", "Simplified the cache", "imperative", "Simplify the cache"),
    (MESSAGE, "tense", "fix the cache", "present", "fixes the cache"),
    (MESSAGE, "tense", "Drop the cache", "gerund", "Dropping the cache"),
    (MESSAGE, "verb remove", "Dropped the cache", "remove", "Removed the cache"),
    (MESSAGE, "subject end", "Read it.\n\nSo it is.", "none", "Read it\n\nSo it is."),
    (MESSAGE, "quoting", "Call 'read_all' once", "backticks", "Call `read_all` once"),
    (MESSAGE, "bullets", "A\n\n* one\n* two", "-", "A\n\n- one\n- two"),
    (MESSAGE, "wrapping", f"A\n\n{LONG}", "72", "A\n\n" + LONG.replace("start ", "start\n")),
    (MESSAGE, "make sure in messages", "Ensure `ensure`", "make sure", "Make sure `ensure`"),
]
# fmt: on


def uses(text, language, habit=None, names=()):
    reading = Reading.of(text, language).masked(Masker(names))
    return [use for use in find_uses(reading) if habit in (None, use.habit.name)]


@pytest.mark.parametrize(("language", "habit", "text", "form", "expected"), REWRITES)
def test_a_form_is_rewritten_and_then_found_as_the_new_one(language, habit, text, form, expected):
    (target,) = (each for each in BY_NAME[habit].forms if each.name == form)
    edited = text
    for use in sorted(uses(text, language, habit), key=lambda use: -use.start):
        edited = edited[: use.start] + use.rewritten(text, target) + edited[use.end :]
    assert edited == expected
    assert {use.form for use in uses(edited, language, habit)} == {target}


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("c", 'puts("if(a,b) x=1");'),
        ("c", "/* if(a,b) x=1 */"),
        ("c", "#define F(a,b) \\\n if(a) x=1"),
        ("python", '"""\nif(a,b)\n"""'),
    ],
)
def test_strings_comments_and_macros_are_not_code(language, text):
    assert not {"keyword space", "comma space"} & {use.habit.name for use in uses(text, language)}


@pytest.mark.parametrize("comment", ["#noqa", "# type: ignore it all", "#!/bin/env python is it"])
def test_a_directive_is_no_comment(comment):
    found = uses(f"{comment}\n", "python")
    assert not [use for use in found if use.habit.topic == "comments" and use.habit.mechanical]


@pytest.mark.parametrize("subject", ["fixup! add the cache.", "squash! Added it"])
def test_a_subject_that_git_reads_is_left_alone(subject):
    assert not [use for use in uses(subject, MESSAGE) if use.habit.mechanical and use.start < 9]
    assert not uses(subject, MESSAGE, "subject end")


def test_what_is_masked_has_no_habits_and_the_rest_keeps_its_place():
    text = "Fix 123 leaks for Dev Seven\n\nSigned-off-by: Dev Seven <dev-7@synthetic.invalid>"
    reading = Reading.of(text, MESSAGE).masked(Masker(["Dev Seven"]))
    assert [(word, text[a:b]) for word, a, b in reading.words()] == [
        ("fix", "Fix"),
        ("leaks", "leaks"),
        ("for", "for"),
    ]
    assert [use.form.name for use in uses(text, MESSAGE, "body")] == ["none"]


def test_the_table_is_consistent():
    assert len(set(KEYS)) == len(KEYS)
    for habit in HABITS:
        assert len(habit.forms) > 1
        assert (habit.languages or set()) <= {*LANGUAGES, MESSAGE}
        assert all(form.regex and (form.pattern or habit.finder) for form in habit.forms)


@pytest.mark.parametrize("style", range(8))
def test_rates_find_the_habits_that_an_author_was_given(style):
    author = synthetic.Author(style)
    texts = [(author.code().encode(), author.message().encode()) for _ in range(20)]
    samples = [Sample("", "", (Snippet(c, "c"), Snippet(m, MESSAGE))) for c, m in texts]
    rates = Rates(count_votes(samples, Masker()))

    def usual(name):
        return max(BY_NAME[name].forms, key=lambda form: rates.share(BY_NAME[name], form)).name

    given = author.habits
    assert usual("keyword space") == ("spaced" if given["gap"] else "tight")
    assert usual("assignment space") == ("spaced" if given["operator"] else "tight")
    assert usual("subject end") == ("period" if given["end"] else "none")
    assert usual("function case").lower().startswith(given["naming"])
    assert usual("indentation").startswith(str(len(given["indent"])).replace("1", "tabs"))


def test_stored_rates_outlive_a_change_of_the_table():
    votes = in_table_order(["gone/form", KEYS[3]], np.array([[5, 7]], np.float32))
    assert votes[0, 3] == votes.sum() == 7
