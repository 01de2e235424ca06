"""The ordinary ways to write one name, or one forge account's address."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from gitblame_attrib.spelling import SPELLED_OUT, without_accents

_GENERIC = re.compile(
    r"(your|my|first|full|user|no|unknown|anonymous|test|git|github|default|ec2|cloud|system|root"
    r"|admin|local|build|super) (name|last|user|author|administrator|admin|account)s?"
    r"|(john|jane) doe|firstname lastname|system administrator|live session user"
)
_UNSPACED = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2,}")  # Chinese, Japanese, Korean
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(?<=\s)\"[^\"]*\"(?=\s)|(?<=\s)@\S+| via .*")
_TITLES = frozenset({"dr", "prof", "mr", "mrs", "phd", "mba"})
_GENERATIONS = frozenset({"jr", "sr", "ii", "iii"})
_NO_REPLY = re.compile(r"(?:(\d+)\+)?([^@+]+)@(?:users?\.)?no-?reply\.(.+)")
_GITLAB_ID = re.compile(r"^(\d+)-(?=.+@users\.noreply\.(?!github\.com))")


class ForgeAccount(NamedTuple):
    number: str | None
    login: str
    host: str


def forge_account(address: str) -> ForgeAccount | None:
    """The account behind a no-reply address of GitHub, GitLab, Gitea and their like."""
    found = _NO_REPLY.fullmatch(_GITLAB_ID.sub(r"\1+", address))
    return ForgeAccount(*found.groups()) if found else None


def mailboxes(addresses: Iterable[str]) -> dict[str, str]:
    """One key for all no-reply addresses of an account. Any other address is its own key."""
    accounts = {address: forge_account(address) for address in addresses}
    numbers = defaultdict(set)
    for account in accounts.values():
        if account and account.number:
            numbers[account.login, account.host].add(account.number)

    def key(account: ForgeAccount) -> str:
        # The number outlasts a change of login, and a login that was given up may be taken again.
        known = numbers[account.login, account.host]
        number = account.number or (min(known) if len(known) == 1 else None)
        return f"{number} {account.host}" if number else f"@{account.login} {account.host}"

    return {address: key(account) if account else address for address, account in accounts.items()}


def full_names(names: Iterable[str]) -> dict[str, str]:
    """One key for all spellings of a full name. A name that is no full name has no entry."""
    spelled = {name: words(name) for name in names if "\ufffd" not in name}
    full = {
        name: parts
        for name, parts in spelled.items()
        if (_is_spaced(name, parts) or _UNSPACED.fullmatch("".join(parts)))
        and not _GENERIC.fullmatch(" ".join(parts))
    }
    # "Mueller" is "Muller" only where somebody signs "Müller".
    accented = {
        "".join(words(name, umlauts=True)): parts
        for name, parts in sorted(full.items())
        if words(name, umlauts=True) != parts
    }
    full = {name: accented.get("".join(parts), parts) for name, parts in full.items()}
    longer = defaultdict(set)
    for parts in full.values():
        if (short := _without_initials(parts)) != "".join(parts):
            longer[short].add("".join(parts))
    keys = {}
    for name, parts in full.items():  # two different middle initials are two people
        short = _without_initials(parts)
        keys[name] = short if len(longer[short]) < 2 else "".join(parts)
    # A login such as first.last or FirstLast counts only beside the name that it spells.
    known = set(keys.values())
    for name, parts in spelled.items():
        if name not in keys and "".join(parts) in known and _is_joined(name, parts):
            keys[name] = "".join(parts)
    return keys


@lru_cache(maxsize=1 << 15)
def words(name: str, *, umlauts: bool = False) -> tuple[str, ...]:
    """In lower case and with the given name first; without accents, titles or asides."""
    name = _ASIDE.sub(" ", unicodedata.normalize("NFKC", name))
    family, comma, given = name.partition(",")
    if comma and given.strip(" .").lower() not in _GENERATIONS:
        name = f"{given} {family}"
    elif len(parts := name.split()) == 2 and re.fullmatch("[A-Z]{3,} [A-Z][a-z]+", " ".join(parts)):
        name = f"{parts[1]} {parts[0]}"  # the family name is the one in capitals
    name = without_accents(name.casefold().translate(SPELLED_OUT if umlauts else {}))
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in name)
    return tuple(word for word in letters.split() if word not in _TITLES)


def _is_spaced(name: str, parts: tuple[str, ...]) -> bool:
    return len(parts) > 1 and ("," in name or len(_ASIDE.sub(" ", name).split()) > 1)


def _is_joined(name: str, parts: tuple[str, ...]) -> bool:
    return len(parts) > 1 or bool(re.fullmatch(r"([A-Z][a-z]+){2,}", without_accents(name)))


def _without_initials(parts: tuple[str, ...]) -> str:
    last = len(parts) - 1
    return "".join(
        word for n, word in enumerate(parts) if n in (0, last) or len(word) > 1 or word > "z"
    )
