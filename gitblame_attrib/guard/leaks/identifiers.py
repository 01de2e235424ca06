"""What names me, and the patterns that find it in text."""

import getpass
import hashlib
import re
import socket
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from gitblame_attrib.guard.leaks.spellings import Spellings
from gitblame_attrib.spelling import SPELLED_OUT

EMAIL, NAME, HOME_PATH, HOST, USER = "email", "name", "home-path", "host", "user-name"

_SHARED_BY_MANY = frozenset(
    "admin administrator app archlinux computer debian default desktop dev docker ec2-user fedora"
    " git guest home host kali laptop linux local localdomain localhost macbook macbook-air"
    " macbook-pro me nixos nobody node none pc pi raspberrypi root runner runsc sandbox server test"
    " ubuntu unknown user username vagrant vm vscode".split()
)
_UNSEEN = re.compile(r"[\u0300-\u036f\u00ad\u200b-\u200f\u2060]")  # accents, and no width
_STROKED = dict(zip("øłđıæœ", ("o", "l", "d", "i", "ae", "oe"), strict=True))
_FORGE_ADDRESS = re.compile(r"(?:\d+[+-])?(.+)@users\.noreply\..+")
_START, _END = r"(?<![a-z0-9])", r"(?![a-z0-9])"
# Where a part of a camelCase word starts and ends.
_HUMP_START = r"(?:(?<![^\W\d_])|(?=[A-Z][^\WA-Z])|(?<=[a-z])(?![a-z]))"
_HUMP_END = r"(?:(?![^\W\d_])|(?<![A-Z])(?=[A-Z]))"
# A single word may be a common one, so it counts only where it can be nothing but a name.
_BEFORE_PERSON = (
    r"(?:-by:|\b(?:written|created|made|reported|patch) by|\bthanks(?: to|,)?"
    r"|(?<![a-z])(?:author|maintainer)s?_*[\"']?(?: ?[:=]|(?<=@author))"
    r"|\bcopyright(?: \(c\)| ©)?[ \d,-]*|\b(?:todo|fixme|xxx) ?\(|git(?:hub|lab)\.com[/:]"
    r"|(?:creator|lastmodifiedby|author)>|(?<=\S )@)[ \"']{0,3}"
)
_BEFORE_HOST = r"(?:\w@|://|\\\\|(?:host|hostname|machine)[\"']?(?: ?[:=] ?[\"']?| [\"']))"
_HOME = r"(?:[/\\](?:home|users)(?:/|\\+)|/run/media/|(?<![\w~])~(?=[\w.-]+/))"
_FORGE = r"(?:git(?:hub|lab)\.com|codeberg\.org|bitbucket\.org)[/:]"
_CREATOR = r"(?:creator|lastmodifiedby|author)(?:>|: |=\")"  # as programs fill it in
_IN_PROGRAM_OUTPUT = (
    r"pytest-of-NAME(?![\w-])"
    r"|/-(?:home|users)-NAME-"  # a path as a folder's name
    r"|(?<![\w.-])NAME@[\w.-]+(?::[~/]| ~)"  # a shell's prompt
    r"|[r-][w-][xt-][.+@]? +\d+ NAME "  # ls -l
    r"|\blogname=NAME(?![\w-])"  # the environment
    r"|uid=\d+\(NAME\)"
)
_AT = r"(?:\+[\w.-]+)?(?:@|%40| ?[\[({<_]at[\])}>_] ?| at | @ )"
_DOT = r"(?:\.| ?[\[({<_]dot[\])}>_] ?| dot )"
# Between the parts of a name: spaces, or a line break with the marks of a comment or a string.
_WRAP = r"[ \t\"'\\+*/#,>-]{0,40}[\r\n\v][\s\"'#*/;%<>!|+:,-]{0,80}(?:(?:rem|dnl) +)?"
_JOIN = r" ?[\"'] ?(?:\+|\|\||\.\.?|&) ?[\"'] ?"  # of two strings
_GAP = rf"(?:(?:{_JOIN}){{1,2}}|[*_`]{{0,3}}[ \t]{{1,40}}[*_`]{{0,3}}|[_+~\0'-]|\. ?|{_WRAP})"
_BREAK = rf"(?:{_WRAP}|[\"'] ?\+? ?[\"'])?"  # an address in two lines or two strings
_NEXT_CELL = r"(?:[\"']?[,;|\t][\"']?|[\"'], [\"']| \| )"
_VALUE_START = r"(?:(?<=[:=\"'])|(?<=[:=] ))"
_NEXT_FIELD = r"[\"']?[,;]?\s{0,80}(?:- )?[\"']?[\w.-]{1,30}[\"']? ?[:=] ?[\"']?"
_TO_VALUE = r"(?:</\w+>\s*<\w+>|\W{1,12})"
_GIVEN_LABEL = rf"(?:(?:first|given|fore|f)[ _-]?names?|(?:first|given)(?=[\"':=<>])){_TO_VALUE}"
_FAMILY_LABEL = rf"(?:(?:last|family|sur|l)[ _-]?names?|(?:last|family)(?=[\"':=<>])){_TO_VALUE}"
_REACH = 400
"""No match reaches further from its rule's hint."""
_SHORTEST_IN_BINARY = 5
"""Bytes. Anything shorter turns up in compressed data by chance."""
_UNMISTAKABLE = 9
"""A mark of this length needs no word boundary in binary data, which has none between fields."""


class Match(NamedTuple):
    kind: str
    mark: str
    line: int
    """Counted from 0."""
    context: str
    """The text around it on its line."""


class _MarkRule(NamedTuple):
    kind: str
    mark: str
    hint: str
    """Text without it can't match, which saves compiling and running the pattern."""
    pattern: str
    bounded: bool = False
    """Whether the pattern must be whole words."""
    in_binary: str = ""
    """The pattern for binary data, where that is another."""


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

    def is_my_user(self, name: str) -> bool:
        return fold(name) in _telling(self.users) or self.is_my_name(name)

    def search(self, data: bytes) -> list[Match]:
        """Each mark in whatever spelling. Of a line's readings, the one with the most counts."""
        found: dict[tuple[str, str, int], list[Match]] = {}
        for text in self._readings(data):
            for key, group in groupby(sorted(self._find(text)), lambda match: match[:3]):
                found[key] = max(found.get(key, []), list(group), key=len)
        return [match for matches in found.values() for match in matches]

    def _find(self, text: str) -> Iterator[Match]:
        """Each mark on each line. A name inside one of my addresses or paths is not told twice."""
        binary = "\0" in text
        taken: set[int] = set()
        for rule in self._rules:
            line = position = 0
            for start, end in _spans(rule, text, binary):
                if taken.isdisjoint(range(start, end)):
                    taken.update(range(start, end))
                    line += text.count("\n", position, start)
                    position = start
                    before = text[max(start - 80, 0) : start].rpartition("\n")[2]
                    after = text[end : end + 80].partition("\n")[0]
                    context = " ".join((before + text[start:end] + after).split())
                    yield Match(rule.kind, rule.mark, line, context)

    @cached_property
    def spellings(self) -> Spellings:
        words = {word for name in self.names for word in re.findall(r"[^\W_]{2,}", name)}
        accented = (each for each in (*self.addresses, *self.users) if not each.isascii())
        return Spellings(tuple(sorted({*words, *accented, *(rule.hint for rule in self._rules)})))

    def _readings(self, data: bytes) -> Iterator[str]:
        """Each spelling, folded; and again with my name set apart, where a longer word has it."""
        for text in self.spellings.readings(data):
            yield (folded := fold(text))
            for joined, name in self._joined_names.items():
                if fold(joined) in folded:
                    part = f"{_HUMP_START}(?i:{re.escape(joined)}){_HUMP_END}"
                    yield fold(f" {name} ".join(re.split(part, text)))

    @cached_property
    def _joined_names(self) -> dict[str, str]:
        """Each name's words with nothing between them. A short one is easily something else."""
        joined: dict[str, str] = {}
        for name in self.names:
            for spelling in (fold(name), unicodedata.normalize("NFC", name).lower()):
                if len(words := re.findall(r"[^\W_]+", spelling)) > 1:
                    orders = words, [words[0], words[-1]], [words[-1], words[0]]
                    joined |= {"".join(each): name for each in orders}
        return {each: name for each, name in joined.items() if len(each) >= _UNMISTAKABLE}

    @cached_property
    def _handles(self) -> list[str]:
        return [found[1] for each in self.addresses if (found := _FORGE_ADDRESS.fullmatch(each))]

    @cached_property
    def _rules(self) -> list[_MarkRule]:
        rules = []
        for address in _telling(each for each in self.addresses if "@" in each):
            local, _, domain = address.rpartition("@")
            spelled = [_DOT.join(map(re.escape, part.split("."))) for part in (local, domain)]
            pattern = rf"(?<![a-z0-9][.+-]){spelled[0]}{_BREAK}{_AT}{_BREAK}{spelled[1]}"
            hint = max(re.split(r"[.@]", address), key=len)
            rules.append(_MarkRule(EMAIL, address, hint, pattern, bounded=True))
            for method in ("md5", "sha256"):  # as in the URL of an avatar
                hashed = hashlib.new(
                    method, address.encode(errors="replace"), usedforsecurity=False
                ).hexdigest()
                rules.append(_MarkRule(EMAIL, address, hashed, hashed))
        for user in _telling([*self.users, *self._handles, *self.names]):
            home = _HOME + re.escape(user)
            # In a binary the next field may follow at once. Before a slash it is a longer name.
            unended = home if len(user) >= _UNMISTAKABLE else rf"{home}(?![\w.-]{{1,20}}[/\\])"
            rules.append(_MarkRule(HOME_PATH, user, user, rf"{home}(?![\w-]|\.\w)", False, unended))
        for host in _telling(self.hosts):
            pattern = rf"{_START}{re.escape(host)}{_END}(?!-\w)"
            if host.isalpha():
                pattern = rf"{_BEFORE_HOST}{host}(?![\w-]|\.\w)|{_START}{host}\.(?:local|lan)\b"
            rules.append(_MarkRule(HOST, host, host, pattern))
        for name in _telling([*self.names, *self._handles]):
            rules += _name_rules(name, name)
        for name in self.names:
            plain = unicodedata.normalize("NFC", name).lower().translate(SPELLED_OUT)
            if fold(plain) != fold(name):
                rules += _name_rules(fold(name).strip(), fold(plain))
        for user in _telling(self.users):
            login = rf"{_FORGE}{re.escape(user)}(?![\w-])|{_CREATOR}{re.escape(user)}(?![\w-]| \w)"
            login += "|" + _IN_PROGRAM_OUTPUT.replace("NAME", re.escape(user))
            rules.append(_MarkRule(USER, user, user, login))
        return rules


def fold(text: str) -> str:
    """The text without letter case and accents."""
    if text.isascii():
        return text.lower()
    text = _UNSEEN.sub("", unicodedata.normalize("NFKD", text)).casefold()
    for letter, plain in _STROKED.items():
        text = text.replace(letter, plain)
    return text


def _spans(rule: _MarkRule, text: str, binary: bool) -> Iterator[tuple[int, int]]:
    """Where the rule matches. The pattern runs only near its hint, which is quick to find."""
    if (hint := text.find(rule.hint)) < 0:
        return
    needs_bounds = rule.bounded and not (binary and len(rule.mark) >= _UNMISTAKABLE)
    source = (binary and rule.in_binary) or rule.pattern
    pattern = re.compile(f"{_START}(?:{source}){_END}" if needs_bounds else source)
    done = 0
    while hint >= 0:
        for found in pattern.finditer(text, max(hint - _REACH, done), hint + 3 * _REACH):
            if found.start() > hint + _REACH:  # it may be cut short; the next round has it whole
                break
            done = found.end()
            if not binary or len(found[0].encode(errors="replace")) >= _SHORTEST_IN_BINARY:
                yield found.span()
        hint = text.find(rule.hint, hint + _REACH)


def _telling(identifiers: Iterable[str]) -> list[str]:
    return sorted({fold(mark).strip() for mark in identifiers} - _SHARED_BY_MANY - {""})


def _name_rules(mark: str, name: str) -> list[_MarkRule]:
    if not (words := re.findall(r"[^\W_]+", name)):
        return []
    first, last = words[0], words[-1]
    hint = max(first, last, key=len)
    if len(words) == 1:
        could_be_a_word = first.isascii() and (first.isalpha() or first.isdigit())
        if could_be_a_word or len(first) < 2:
            return [_MarkRule(NAME, mark, hint, f"{_BEFORE_PERSON}{first}{_END}")]
        return [_MarkRule(NAME, mark, hint, first, bounded=True)]
    if min(len(first), len(last)) < 2:  # with an initial, the parts are easily something else
        return [_MarkRule(NAME, mark, hint, "[ ._-]{1,2}".join(words), bounded=True)]
    middle = "".join(f"(?:{word}{_GAP}?)?" for word in words[1:-1])
    given, family = f"{first}(?: {middle})?", f"{middle}{last}"
    forms = (
        rf"{first}{_GAP}?{middle}(?:[a-z]\.? )?{last}",
        rf"{last}(?:,{_GAP}| |{_NEXT_CELL}){first}",
        # In two fields: cells of a row, values of neighbouring keys, or under labels that say so.
        rf"{given}{_NEXT_CELL}{family}",
        rf"{_VALUE_START}(?:{given}{_NEXT_FIELD}{family}|{family}{_NEXT_FIELD}{given})",
        rf"{first}{_END}[\s\S]{{1,200}}?{_FAMILY_LABEL}{family}",
        rf"{last}{_END}[\s\S]{{1,200}}?{_GIVEN_LABEL}{first}",
    )
    return [_MarkRule(NAME, mark, hint, "|".join(forms), bounded=True)]
