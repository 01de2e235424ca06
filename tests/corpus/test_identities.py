import pytest

from gitblame_attrib.corpus.history.commits import Signature
from gitblame_attrib.corpus.identities import identify, machine, mixed_signatures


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
    "name, address, expected",
    [
        ("helper[bot]", "", "bot"),
        ("Release Bot", "", "bot"),
        ("dependabot", "", "bot"),
        ("projectbot", "", "bot"),
        ("Jenkins", "", "bot"),
        ("Example Project CI", "", "bot"),
        ("Example", "jenkins@x.invalid", "bot"),
        ("Travis CI User", "", "bot"),
        ("Build Server", "", "bot"),
        ("Copilot", "1+copilot@users.noreply.github.com", "coding agent"),
        ("Claude", "noreply@anthropic.com", "coding agent"),
        ("Cursor Agent", "", "coding agent"),
        ("devin-ai-integration[bot]", "", "coding agent"),
        ("Dev One (aider)", "", "coding agent"),
        ("Project CI", "", "bot"),
        ("Jules", "1+google-labs-jules[bot]@users.noreply.github.com", "coding agent"),
        ("Hudson", "", None),
        ("Talbot", "", None),
        ("Claude Example", "claude@x.invalid", None),
        ("Devin", "devin@x.invalid", None),
        ("Travis Example", "travis@x.invalid", None),
        ("Dev Jenkins", "jenkins@x.invalid", None),
        ("Cee Invalid", "ci@x.invalid", None),
    ],
)
def test_machines(name, address, expected):
    assert machine(signature(name, address or "a@x.invalid")) == expected


@pytest.mark.parametrize(
    "one, other, same",
    [
        ("Zoë Example", "Zoe Example", True),
        ("Zoë Example", "Zoe\u0308 EXAMPLE", True),
        ("Łucja Exämple", "Lucja Exaemple", True),
        ("Dev Example", "Example, Dev", True),
        ("Dev Example", "EXAMPLE Dev", True),
        ("Dev Example", "Dev Example (dexample)", True),
        ("Dev Example", 'Dr. Dev "D" Example', True),
        ("Dev Example", "Dev Q. Example", True),
        ("Dev Example", "dev.example", True),
        ("Dev Example", "DevExample", True),
        ("Ana-Dev Example", "Ana Dev Example", True),
        ("Dev P. Example", "Dev Q. Example", False),
        ("Dev Example", "Dev Example Jr.", False),
        ("Yue Example", "Yu Example", False),
        ("Sam (work)", "Sam (work)", False),
        ("dev-1", "dev-1", False),
    ],
)
def test_spellings_of_a_name(one, other, same):
    found = keys({signature(one, "a@x.invalid"): 2, signature(other, "b@x.invalid"): 1})
    assert (found[0] == found[1]) == same


@pytest.mark.parametrize(
    "one, other, host, same",
    [
        ("1+dev-1", "dev-1", "users.noreply.github.com", True),
        ("1+dev-1", "1+renamed", "users.noreply.github.com", True),
        ("1+dev-1", "2+dev-1", "users.noreply.github.com", False),
        ("1-dev", "dev", "users.noreply.github.com", False),
        ("1-dev-1", "dev-1", "users.noreply.gitlab.com", True),
        ("1+dev-1", "dev-1", "noreply.forge.invalid", True),
    ],
)
def test_no_reply_addresses(one, other, host, same):
    found = keys({signature("a", f"{one}@{host}"): 2, signature("b", f"{other}@{host}"): 1})
    assert (found[0] == found[1]) == same


@pytest.mark.parametrize("rival", ["Beta Sample", "bsample"])
@pytest.mark.parametrize("strays, people", [(1, 2), (2, 2), (8, 1)])
def test_merging_by_a_mixed_signature_takes_evidence(rival, strays, people):
    mixed = signature("Alpha Example", "b@x.invalid")
    counts = {signature("Alpha Example", "a@x.invalid"): 10, signature(rival, "b@x.invalid"): 10}
    counts[mixed] = strays
    assert len(set(keys(counts))) == people
    assert mixed_signatures(counts) == ({mixed} if people == 2 else set())


@pytest.mark.parametrize("alias", ["aexample", "Alpha Middle Example"])
def test_another_form_of_the_name_at_an_address_is_no_rival(alias):
    counts = {signature("Alpha Example", "a@x.invalid"): 9, signature(alias, "b@x.invalid"): 9}
    counts[signature("Alpha Example", "b@x.invalid")] = 1
    assert len(set(keys(counts))) == 1
