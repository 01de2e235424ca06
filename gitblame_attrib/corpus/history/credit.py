"""Whether a commit is its author's work alone: no machine's, and made with nobody else."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.machines import machine_mark, machine_signature
from gitblame_attrib.corpus.history.commits import Commit, Signature, map_signatures
from gitblame_attrib.corpus.identities import Identity, identify, machine, mixed_signatures
from gitblame_attrib.corpus.names import forge_account, full_names, mailboxes
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.text import to_text

_CO_AUTHOR = rb"[ \t*]*+co-?(?:authored|developed|written)[- ]by:"
_CONTACT = rb"[ \t]*([^<>\r\n]*)(?:<([^<>\r\n]*)>)?"
_CO_AUTHORS = re.compile(rb"\n%b%b" % (_CO_AUTHOR, _CONTACT), re.IGNORECASE)
_SQUASHED_AUTHORS = re.compile(rb"\ncommit [0-9a-f]{7,}.*\n(?:Merge: .*\n)?Author:%b" % _CONTACT)
_PAIR = re.compile(r"\w (?:and|&|\+) \w|^\w+ \w+, \w+ \w+$")


class Credit:
    """Judges the commits of one history."""

    def __init__(self, repository: Repository, history: Sequence[Commit]) -> None:
        self._repository, self._history = repository, history
        counts = Counter(commit.signature for commit in history)
        self._nobody = {each: why for each in counts if (why := _why_nobody(each))}
        human = {each: count for each, count in counts.items() if each not in self._nobody}
        self._nobody.update(dict.fromkeys(mixed_signatures(human), left_out.MIXED))
        self.people = {each: count for each, count in human.items() if each not in self._nobody}
        """The signatures that are one person's, with their numbers of commits."""

    def why_not_alone(self, commit: Commit) -> str | None:
        if reason := self._nobody.get(commit.signature) or machine_mark(commit.message):
            return reason
        if not (co_authors := _co_authors(commit.message)):
            return None
        named = {each: machine_signature(*each) for each in co_authors}
        if left_out.AGENT in named.values():
            return left_out.AGENT
        # A bot that tidied a branch does not make its squash joint work.
        others = (self._mapped[each] for each, is_machine in named.items() if not is_machine)
        is_joint = any(not self._is_same(each, commit.signature) for each in others)
        return left_out.JOINT if is_joint else None

    def person(self, signature: Signature) -> str:
        """One key for all signatures of a person."""
        identity = self._identities.get(signature)
        return identity.key if identity else signature.address

    @cached_property
    def _mapped(self) -> dict[tuple[str, str], Signature]:
        named = {each for commit in self._history for each in _co_authors(commit.message)}
        contacts = {(name, address): f"{name} <{address}>".encode() for name, address in named}
        return map_signatures(self._repository, contacts)

    @cached_property
    def _identities(self) -> dict[Signature, Identity]:
        return identify(self.people)

    def _is_same(self, named: Signature, author: Signature) -> bool:
        """Forges list a squash's own author too, under each other signature that they used."""
        person = self._identities[author]
        boxes = mailboxes([named.address, named.mapped_address, *person.addresses])
        if {boxes[named.address], boxes[named.mapped_address]} & {
            *map(boxes.get, person.addresses)
        }:
            return True
        theirs = _aliases([named.name, named.mapped_name], [named.address])
        own = _aliases(person.names, person.addresses)
        keys = full_names(theirs | own)
        spelled = [{keys.get(name, name.casefold()) for name in each} for each in (theirs, own)]
        return not spelled[0].isdisjoint(spelled[1])


def _aliases(names: Iterable[str], addresses: Iterable[str]) -> set[str]:
    return {*names, *(account.login for account in map(forge_account, addresses) if account)} - {""}


def _why_nobody(signature: Signature) -> str | None:
    is_pair = _PAIR.search(signature.mapped_name.partition("(")[0])
    return machine(signature) or (left_out.JOINT if is_pair else None)


def _co_authors(message: bytes) -> list[tuple[str, str]]:
    """Those whom the trailers name, or the list that `git merge --squash` writes."""
    if not (found := _CO_AUTHORS.findall(message) + _SQUASHED_AUTHORS.findall(message)):
        return []
    named = ((to_text(name).strip(), to_text(address).strip().lower()) for name, address in found)
    return [each for each in named if any(each)]
