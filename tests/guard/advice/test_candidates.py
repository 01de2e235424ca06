"""What would be advised on a text, before any profile has scored it."""

import numpy as np
import pytest

from gitblame_attrib.features.habits.rates import Rates
from gitblame_attrib.features.habits.table import HABITS, KEYS
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.advice.candidates import find_departures
from gitblame_attrib.guard.advice.editable import EditableChange, EditableText, splice
from gitblame_attrib.guard.advice.target_style import (
    CONVENTIONS,
    TargetStyle,
    _recent_votes,
    family,
)
from gitblame_attrib.snippet import MESSAGE, Sample, Snippet

BY_NAME = {habit.name: habit for habit in HABITS}


def style_of(language, votes):
    counts = np.array([votes.get(key, 0) for key in KEYS], np.float32)
    assert counts.sum() == sum(votes.values())
    return TargetStyle({family(language): Rates(counts)})


def advised(text, language, style, old="", habit=None):
    """The text with all the advice taken, where it was added to the `old` lines of a file."""
    snippet = Snippet(text.encode(), language, line=old.count("\n") + 1)
    document = EditableText((old + text).encode(), [snippet])
    change = EditableChange(Sample("", "", ()), [document])
    found = [d for d in find_departures([change], style, Masker()) if habit in (None, d.habit.name)]
    edits = [each for d in found for rewrite in d.rewrites for each in rewrite.replacements]
    return splice(document.text, edits).removeprefix(old)


# A language, the project's form, a text, and the advised text or None for the same.
# fmt: off
CASES = [
    ("python", "function case/snake_case", "class RateLimiter(Base):\n def waitFor(a):",
     "class RateLimiter(Base):\n def wait_for(a):"),
    ("python", "function case/snake_case", "def setUp(self):", None),
    ("rust", "function case/snake_case", "pub struct RateLimit(u8);\nfn waitFor() {}",
     "pub struct RateLimit(u8);\nfn wait_for() {}"),
    ("cpp", "function case/snake_case", "explicit RateLimit(int a);\nint WaitFor(void);",
     "explicit RateLimit(int a);\nint wait_for(void);"),
    ("javascript", "function case/camelCase", "function RateLimit(a) {}", None),
    ("go", "function case/camelCase", "func ReadAll(a int) {}", None),
    ("python", "variable case/snake_case", "myCount = 1\nmy_count = 2", None),
    ("python", "name for an index/i", "for k in table:", None),
    ("python", "quotes/double", "a = 'say \"b\"', 'c'", "a = 'say \"b\"', \"c\""),
    ("python", "formatting/f", "a = '%s' % b * 2", None),
    ("python", "formatting/f", "a = ('%s'\n '%s' % b)", None),
    ("python", "formatting/f", "a = b'%s' % c", None),
    ("python", "trailing comma/comma", "f(\n    a, b\n)", None),
    ("python", "comment case/lower", "# Windows has none", None),
    ("python", "comment end/none", "# We read it. Then we stop.", None),
    ("c", "arithmetic space/spaced", "a = (size_t)-1, f(b)-1;", "a = (size_t)-1, f(b) - 1;"),
    ("c", "variable case/snake_case", "int myCount = 1;\ntheirCount = 2;",
     "int my_count = 1;\ntheirCount = 2;"),
    ("c", "comment end/period", "/* If it has none, use the\n   default */", None),
    ("c", "null test/compare", "if (!count)", None),
    ("rust", "keyword space/spaced", "a.skip_while(b); poll_catch(c);", None),
    ("rust", "call space/tight", "a as &mut (dyn B)", None),
    ("rust", "arithmetic space/spaced", 'a("\\\nHTTP/1\\\n", b+c)', 'a("\\\nHTTP/1\\\n", b + c)'),
    ("rust", "comment case/capital", "// use std::mem;", None),
    ("javascript", "keyword space/spaced", "a.catch(b)", None),
    ("javascript", "call space/tight", "function a (b) { c (b) }", "function a (b) { c(b) }"),
    ("javascript", "arithmetic space/spaced", "a(/b c/i, `\nd+e`)", None),
    ("javascript", "equality/===", "a == null || typeof a == 'b'", "a == null || typeof a === 'b'"),
    (MESSAGE, "articles/none", "Add a test for the cache", None),
    (MESSAGE, "tense/imperative", "Fixed the cache", "Fix the cache"),
    (MESSAGE, "tense/imperative", "Fixed the cache and added a test", None),
    (MESSAGE, "tense/past", "Support for proxies", None),
    (MESSAGE, "subject case/lower", "Windows builds again", None),
    (MESSAGE, "prefix/none", "fix: crash at start", None),
    (MESSAGE, "verb avoid/avoid", "Prevent it from closing", None),
    (MESSAGE, "verb fix/fix", "Resolve links first", None),
    (MESSAGE, "make sure in messages/make sure", "Ensure safety", None),
    (MESSAGE, "make sure in messages/make sure", "Ensure that it ends", "Make sure that it ends"),
    (MESSAGE, "fillers in messages/none", "Drop a really old test", None),
    (MESSAGE, "quoting/backticks", 'Call stop("at_exit") to "wrap" it', None),
]
# fmt: on


@pytest.mark.parametrize(("language", "form", "text", "expected"), CASES)
def test_advice_is_what_its_author_would_take(language, form, text, expected):
    style = style_of(language, {form: 10})
    assert advised(text, language, style, habit=form.split("/")[0]) == (expected or text)


def test_old_python_is_brought_up_to_date_all_at_once():
    old = (
        "# -*- coding: utf-8 -*-\n\nclass RateLimiter(object):\n"
        "    def show(self, name):\n        return 'limit of %s' % name"
    )
    new = 'class RateLimiter:\n    def show(self, name):\n        return f"limit of {name}"'
    assert advised(old, "python", style_of("python", {"quotes/double": 10})) == new


@pytest.mark.parametrize(("prefix", "expected"), [(37, "i += 1"), (50, "i += 1"), (51, "++i")])
def test_only_a_majority_is_followed(prefix, expected):
    votes = {"increment/prefix": prefix, "increment/postfix": 70 - prefix, "increment/sum": 30}
    assert advised("\ti += 1;", "c", style_of("c", votes)) == f"\t{expected};"


def test_one_language_does_not_set_the_style_of_another():
    text = "if a:\n    b"
    assert advised(text, "python", style_of("c", {"indentation/tabs": 10})) == text


def test_the_rest_of_the_file_keeps_its_names_and_its_indentation():
    style = style_of("python", {"indentation/4 spaces": 10, "variable case/snake_case": 10})
    old, text = "if a:\n  myCount = 1\n", "if b:\n  myCount = 2"
    assert advised(text, "python", style, old) == text
    assert advised(text, "python", style) == "if b:\n    my_count = 2"


def test_a_project_that_changed_its_style_is_followed_in_the_new_one():
    texts = [b"a = 'b'"] * 200 + [b'a = "b"'] * 100
    samples = [Sample("", "dev-1", (Snippet(t, "python"),), n) for n, t in enumerate(texts)]
    style = TargetStyle({"python": Rates(_recent_votes(samples, Masker())["dev-1", "python"])})
    assert style.usual_form("python", BY_NAME["quotes"]).name == "double"


def test_each_convention_is_a_habit():
    assert set().union(*CONVENTIONS.values()) <= set(BY_NAME)
