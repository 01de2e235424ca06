"""One person is one identity: by .mailmap, the same address, or the same full name."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from gitblame_attrib.corpus.filters.machines import machine_signature
from gitblame_attrib.corpus.history.commits import Signature
from gitblame_attrib.corpus.names import forge_account, full_names, mailboxes, words
from gitblame_attrib.errors import InputError

_GENERIC_ADDRESS = re.compile(
    r"[^@]*|(root|admin|user|ubuntu|unknown|none|nobody|devnull)@(localhost.*|none|unknown|.*\(none\))"
    r"|(you|your[._-]?email|e?mail|user)@example\.com|no-?reply@.*"
)
_FEWEST_COMMITS, _ENOUGH_COMMITS, _ENOUGH_SHARE = 3, 10, 0.25
"""What it takes to show that a name belongs to an address that mostly has another."""


@dataclass(frozen=True)
class Identity:
    key: str
    """The most frequent address, or the name where there is no usable address."""
    names: tuple[str, ...]
    addresses: tuple[str, ...]
    commits: int
    selected: bool = False
    """Chosen by a glob, and so never a candidate."""

    @property
    def logins(self) -> list[str]:
        """Those that forges' no-reply addresses give."""
        return [account.login for account in map(forge_account, self.addresses) if account]


def machine(signature: Signature) -> str | None:
    """The reason why a signature is no person's, if it is a machine's."""
    return machine_signature(*signature[:2]) or machine_signature(*signature[2:])


def mixed_signatures(commits: Mapping[Signature, int]) -> set[Signature]:
    """Those that pair one person's name with another's address, too seldom to make them one."""
    links = _links(commits)
    pairs: Counter[tuple[str, str]] = Counter()
    for signature, (box, name) in links.items():
        pairs[box, name or f"@{signature.mapped_name.casefold()}"] += commits[signature]
    names_at: dict[str, Counter[str]] = defaultdict(Counter)
    boxes_of: dict[str, Counter[str]] = defaultdict(Counter)
    for (box, name), count in pairs.items():
        names_at[box][name] = boxes_of[name][box] = count

    def is_mixed(signature: Signature, box: str, name: str) -> bool:
        count, own = pairs[box, name], [w for w in words(signature.mapped_name) if len(w) > 2]
        local = signature.mapped_address.partition("@")[0]
        rivals = (
            number
            for other, number in names_at[box].items()
            if other != name and not _resembles(other, local, own)
        )
        share = _ENOUGH_SHARE * min(names_at[box].total(), boxes_of[name].total())
        enough = min(max(_FEWEST_COMMITS, share), _ENOUGH_COMMITS)
        return len(boxes_of[name]) > 1 and count < enough and max(rivals, default=0) >= count

    return {each for each, (box, name) in links.items() if name and is_mixed(each, box, name)}


def _resembles(other: str, local_part: str, own: Sequence[str]) -> bool:
    """Whether another name at an address has two of a name's words, or a login ("@") has one."""
    if other.startswith("@"):
        return any(word in other + local_part for word in own)
    return sum(word in other for word in own) >= 2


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
        for group in _merge({s: n for s, n in commits.items() if (s in selected) == chosen}):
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
                f"No author's name or address matches {glob!r} (machines are left out);"
                " a glob must match all of one, as 'sam*' does, and `git shortlog -se` lists them."
            )
        selected |= found
    return set() if len(selected) == len(signatures) else selected


def _merge(commits: Mapping[Signature, int]) -> list[list[Signature]]:
    parent: dict[str, str] = {}

    def root(key: str) -> str:
        while parent.setdefault(key, key) != key:
            key = parent[key]
        return key

    links, mixed = _links(commits), mixed_signatures(commits)
    for signature, (box, name) in links.items():
        if name and signature not in mixed:
            parent[root(f"name {name}")] = root(box)
    groups = defaultdict(list)
    for signature in sorted(commits):
        groups[root(links[signature][0])].append(signature)
    return list(groups.values())


def _links(signatures: Collection[Signature]) -> dict[Signature, tuple[str, str]]:
    """What may join each signature to others: its mailbox, and its full name or ""."""
    handles = {each: _handle(each) for each in signatures}
    boxes, names = mailboxes(handles.values()), full_names({s.mapped_name for s in signatures})
    return {each: (boxes[handles[each]], names.get(each.mapped_name, "")) for each in signatures}


def _handle(signature: Signature, *, mapped: bool = True) -> str:
    """The address, or the name where the address is empty or one that many people leave."""
    name, address = signature[2:] if mapped else signature[:2]
    return (name.lower() or address) if _GENERIC_ADDRESS.fullmatch(address) else address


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
