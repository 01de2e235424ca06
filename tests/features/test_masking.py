import pytest

from gitblame_attrib.features.code import masked
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.snippet import Snippet

MASKER = Masker(["Zoë Sample", "Lengthier Placeholder", "otherlogin", "dev42", "sam", "continue"])
OWN = "Abc Example", "1234+abc7@users.noreply.github.com"


def comment(text):
    return masked(Snippet(f"x = 1  # {text}".encode(), "python"), MASKER, OWN)[0].decode()[9:]


@pytest.mark.parametrize(
    "name",
    "AbcExample aexample abc7 ZoeSample zoë_sample lengthierplaceholder otherlogin Dev42".split(),
)
def test_names_and_logins(name):
    assert comment(f"ask {name} first") == "ask first"


@pytest.mark.parametrize(
    "one, other",
    [
        ("TODO stranger: tidy", "TODO abc7: tidy"),
        ("see #12", "see #123456"),
        ("see issue 7, gh-12 and PROJ-1", "see issue 77, gh-3456 and OTHER-234"),
        ("https://x.invalid/issues/1", "https://x.invalid/issues/2345"),
        ("since 2020-01-05", "since 5 March 2021"),
        ("since 1/5/20", "since Tue, Mar 5th, 1999 10:30:00"),
        ("since May 2020", "since 31.12.2021"),
        ("as in commit 1234abc", "as in commit abcdef0123456789"),
    ],
)
def test_dates_and_ids(one, other):
    assert comment(one) == comment(other)


@pytest.mark.parametrize(
    "text", ["sam may continue", "UTF-8 needs 2048 bytes, 3/4 of 1.2.3", "TODO: tidy: soon"]
)
def test_other_words_and_numbers_stay(text):
    assert comment(text) == text
