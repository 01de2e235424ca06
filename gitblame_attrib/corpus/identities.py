"""One person is one identity: by .mailmap, the same address, or the same full name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from gitblame_attrib.corpus.history.commits import Signature
from gitblame_attrib.errors import InputError

_BOT = re.compile(
    r"\[bot\]|(^|[ _.-])(ro)?bot(@|$)|^\w+(?<!tal)(?<!ab)(?<!ca)(?<!cha)bot$"
    r"|\b(dependabot|renovate|greenkeeper|github[- ]actions?"
    r"|pre-commit-ci|weblate|transifex|buildbot|mergify|semantic-release|actions?@github\.com)\b",
    re.IGNORECASE,
)
_GENERIC_NAME = re.compile(
    r"(your|my|first|full|user|no|unknown|anonymous|test|git|github|default|ec2|cloud|system|root"
    r"|admin|local|build|super)[ -](name|last|user|author|administrator|admin|account)s?"
    r"|(john|jane) doe|\(no author\)|firstname lastname|system administrator|live session user"
)
_GENERIC_ADDRESS = re.compile(
    r"[^@]*|(root|admin|user|ubuntu|unknown|none|nobody|devnull)@(localhost.*|none|unknown|.*\(none\))"
    r"|(you|your[._-]?email|e?mail|user)@example\.com|no-?reply@.*"
)
_UNSPACED_NAME = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2,}")  # Chinese, Japanese, Korean


@dataclass(frozen=True)
class Identity:
    key: str
    """The most frequent address, or the name where there is no usable address."""
    names: tuple[str, ...]
    addresses: tuple[str, ...]
    commits: int
    selected: bool = False
    """Chosen by a glob, and so never a candidate."""


def is_bot(signature: Signature) -> bool:
    return any(_BOT.search(part) for part in signature)


def identify(
    commits: Mapping[Signature, int], globs: Sequence[str] = ()
) -> dict[Signature, Identity]:
    """Merge signatures, given with their numbers of commits, into people.

    Signatures that a glob selects merge only among themselves.
    """
    selected = _select(list(commits), globs)
    identities: dict[Signature, Identity] = {}
    taken: set[str] = set()
    for chosen in (False, True):
        for group in _merge(sorted(each for each in commits if (each in selected) == chosen)):
            identity = _identity({each: commits[each] for each in group}, chosen, taken)
            taken.add(identity.key)
            identities.update(dict.fromkeys(group, identity))
    return identities


def matches(signature: Signature, glob: str) -> bool:
    glob = glob.lower()
    return any(part.lower() == glob or fnmatchcase(part.lower(), glob) for part in signature)


def _select(signatures: Sequence[Signature], globs: Sequence[str]) -> set[Signature]:
    selected = set()
    for glob in globs:
        found = {signature for signature in signatures if matches(signature, glob)}
        if not found:
            raise InputError(
                f"No author's name or address matches {glob!r} (bots are left out);"
                " a glob must match all of one, as 'sam*' does, and `git shortlog -se` lists them."
            )
        selected |= found
    return set() if len(selected) == len(signatures) else selected


def _merge(signatures: Sequence[Signature]) -> list[list[Signature]]:
    parent: dict[str, str] = {}

    def root(key: str) -> str:
        while parent.setdefault(key, key) != key:
            key = parent[key]
        return key

    for signature in signatures:
        if name := _full_name(signature.mapped_name):
            parent[root(f"name {name}")] = root(_handle(signature))
    groups = defaultdict(list)
    for signature in signatures:
        groups[root(_handle(signature))].append(signature)
    return list(groups.values())


def _handle(signature: Signature, *, mapped: bool = True) -> str:
    """The address, or the name where the address is empty or one that many people leave."""
    name, address = signature[2:] if mapped else signature[:2]
    return (name.lower() or address) if _GENERIC_ADDRESS.fullmatch(address) else address


def _full_name(name: str) -> str | None:
    name = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    is_full = " " in name or _UNSPACED_NAME.fullmatch(name)
    return name if is_full and not _GENERIC_NAME.fullmatch(name) and "\ufffd" not in name else None


def _identity(commits: Mapping[Signature, int], selected: bool, taken: set[str]) -> Identity:
    names: Counter[str] = Counter()
    handles: Counter[str] = Counter()
    for signature, count in commits.items():
        names[signature.mapped_name] += count
        names[signature.name] += 0
        # An account that .mailmap gives to a candidate keeps its own address.
        handles[_handle(signature, mapped=_handle(signature) not in taken)] += count
    all_names = tuple(name for name, _ in names.most_common() if name)
    key = handles.most_common(1)[0][0] or "(no author)"
    if key in taken:
        key = f"{min(commits).name} <{key}>"
    addresses = {address for each in commits for address in (each.address, each.mapped_address)}
    return Identity(key, all_names, tuple(sorted(addresses - {""})), handles.total(), selected)
