"""What names me, and the patterns that find it in text."""

import getpass
import re
import socket
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

EMAIL, NAME, HOME_PATH, HOST = "email", "name", "home-path", "host"

_SHARED_BY_MANY = frozenset(
    "admin administrator app archlinux computer debian default desktop dev docker ec2-user fedora"
    " git guest home host kali laptop linux local localdomain localhost macbook macbook-air"
    " macbook-pro me nixos nobody node none pc pi raspberrypi root runner runsc sandbox server test"
    " ubuntu unknown user username vagrant vm vscode".split()
)
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_FORGE_ADDRESS = re.compile(r"(?:\d+[+-])?(.+)@users\.noreply\..+")
_START, _END = r"(?<![a-z0-9])", r"(?![a-z0-9])"
# A single word may be a common one, so it counts only where it can be nothing but a name.
_BEFORE_PERSON = (
    r"(?:-by:|\b(?:written|created|made|reported|patch) by|\bthanks(?: to|,)?"
    r"|(?<![a-z])(?:author|maintainer)s?_*[\"']?(?: ?[:=]|(?<=@author))"
    r"|\bcopyright(?: \(c\)| ©)?[ \d,-]*|\b(?:todo|fixme|xxx) ?\(|git(?:hub|lab)\.com[/:]"
    r"|(?<=\S )@)[ \"']{0,3}"
)
_BEFORE_HOST = r"(?:\w@|://|\\\\|(?:host|hostname|machine)[\"']?(?: ?[:=] ?[\"']?| [\"']))"
_HOME = r"(?:[/\\](?:home|users)(?:/|\\+)|(?<![\w~])~(?=[\w.-]+/))"


class Match(NamedTuple):
    kind: str
    mark: str
    line: int
    """Counted from 0."""


class _Rule(NamedTuple):
    kind: str
    mark: str
    hint: str
    """Text without it can't match, which saves compiling and running the pattern."""
    pattern: str


@dataclass(frozen=True)
class Identifiers:
    names: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    users: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    zones: tuple[str, ...] = ()

    def with_this_machine(self) -> "Identifiers":
        users, host = set(self.users), socket.gethostname()
        with suppress(KeyError, OSError):  # a user id need not have a name
            users.add(getpass.getuser())
        hosts = {*self.hosts, host.partition(".")[0]}
        return replace(self, users=tuple(sorted(users)), hosts=tuple(sorted(hosts)))

    def is_my_name(self, name: str) -> bool:
        return fold(name).strip() in _telling([*self.names, *self._handles])

    def find(self, text: str) -> Iterator[Match]:
        """Each mark on each line. A name inside one of my addresses or paths is not told twice."""
        text = fold(text)
        for rule in self._rules:
            if rule.hint in text:
                line = position = 0
                for found in re.finditer(rule.pattern, text):
                    line += text.count("\n", position, found.start())
                    position = found.start()
                    yield Match(rule.kind, rule.mark, line)
                text = re.sub(rule.pattern, "\0", text)

    @cached_property
    def _handles(self) -> list[str]:
        return [found[1] for each in self.addresses if (found := _FORGE_ADDRESS.fullmatch(each))]

    @cached_property
    def _rules(self) -> list[_Rule]:
        rules = []
        for address in _telling(each for each in self.addresses if "@" in each):
            local, _, domain = address.rpartition("@")
            at = r"(?:\+[\w.-]+)?(?:@|%40| ?[\[(]at[\])] ?| at )"
            pattern = rf"{_START}(?<!\w[.+-]){re.escape(local)}{at}{re.escape(domain)}{_END}"
            rules.append(_Rule(EMAIL, address, domain, pattern))
        for user in _telling([*self.users, *self._handles, *self.names]):
            rules.append(_Rule(HOME_PATH, user, user, rf"{_HOME}{re.escape(user)}(?![\w-]|\.\w)"))
        for host in _telling(self.hosts):
            pattern = rf"{_START}{re.escape(host)}{_END}(?!-\w)"
            if host.isalpha():
                pattern = rf"{_BEFORE_HOST}{host}(?![\w-]|\.\w)|{_START}{host}\.(?:local|lan)\b"
            rules.append(_Rule(HOST, host, host, pattern))
        for name in _telling([*self.names, *self._handles]):
            if words := re.findall(r"[^\W_]+", name):
                rules.append(_Rule(NAME, name, max(words[0], words[-1], key=len), _name(words)))
        return rules


def fold(text: str) -> str:
    """The text without letter case and accents."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def _telling(identifiers: Iterable[str]) -> list[str]:
    return sorted({fold(mark).strip() for mark in identifiers} - _SHARED_BY_MANY - {""})


def _name(words: list[str]) -> str:
    first, last = words[0], words[-1]
    if len(words) == 1:
        could_be_a_word = first.isascii() and (first.isalpha() or first.isdigit())
        return f"{_BEFORE_PERSON if could_be_a_word or len(first) < 2 else _START}{first}{_END}"
    gap = r"(?:[ \t_-]|\. ?)?"
    middle = "".join(f"(?:{word}{gap})?" for word in words[1:-1])
    if min(len(first), len(last)) < 2:  # with an initial, the parts are easily something else
        return f"{_START}{r'[ ._-]{1,2}'.join(words)}{_END}"
    return rf"{_START}(?:{first}{gap}{middle}(?:[a-z]\.? )?{last}|{last}, {first}){_END}"
