import pytest

from gitblame_attrib.corpus.history.commits import Signature
from gitblame_attrib.corpus.identities import identify, is_bot


def signature(name, address, mapped=None):
    return Signature(name, address, *(mapped or (name, address)))


def keys(counts, *globs):
    return [identity.key for identity in map(identify(counts, globs).get, counts)]


def test_a_full_name_or_an_address_merges_under_the_most_frequent_address():
    counts = {
        signature("Dev One", "a@x.invalid"): 1,
        signature("dev  ONE", "b@x.invalid"): 5,
        signature("one", "a@x.invalid"): 1,
    }
    assert keys(counts) == ["b@x.invalid"] * 3


@pytest.mark.parametrize("name", ["root", "Your Name", "unknown", "sam", "Test User", ""])
def test_a_generic_or_single_name_merges_nobody(name):
    counts = {signature(name, "a@x.invalid"): 1, signature(name, "b@x.invalid"): 1}
    assert keys(counts) == ["a@x.invalid", "b@x.invalid"]


@pytest.mark.parametrize("address", ["", "root@localhost", "you@example.com", "noreply@github.com"])
def test_a_placeholder_address_merges_nobody(address):
    assert keys({signature("one", address): 1, signature("two", address): 1}) == ["one", "two"]


def test_a_selected_account_is_never_merged_into_a_candidate():
    person = "Dev One", "a@x.invalid"
    counts = {
        signature(*person): 9,
        signature("Dev One", "ghost-1@x.invalid"): 1,
        signature("other", "ghost-2@x.invalid", person): 1,
    }
    assert keys(counts, "ghost-1@*") == ["a@x.invalid", "ghost-1@x.invalid", "a@x.invalid"]
    assert keys(counts, "GHOST-2@*") == ["a@x.invalid", "a@x.invalid", "ghost-2@x.invalid"]
    shared = {signature(*person): 9, signature("ghost", "a@x.invalid"): 1}
    assert keys(shared, "ghost") == ["a@x.invalid", "ghost <a@x.invalid>"]


@pytest.mark.parametrize(
    "name, expected",
    [
        ("helper[bot]", True),
        ("Release Bot", True),
        ("dependabot", True),
        ("projectbot", True),
        ("Talbot", False),
    ],
)
def test_bots(name, expected):
    assert is_bot(signature(name, "a@x.invalid")) == expected
