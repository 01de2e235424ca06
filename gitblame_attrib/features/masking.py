"""Takes out of a text whatever names a person or dates it, so that only style is left."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from gitblame_attrib.features.vocabulary import FUNCTION_WORDS, KEYWORDS
from gitblame_attrib.spelling import without_accents

Name = tuple[bytes, ...]
"""A name's words, in lower case."""

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyz0123456789") | frozenset(range(128, 256))
_TO_WORDS = bytes(b if b in _WORD_BYTES else 32 for b in bytes(range(256)).lower())
_START, _END = rb"(?<![a-z0-9\x80-\xff])", rb"(?![a-z0-9\x80-\xff])"
_NAME = rb"[A-Z\x80-\xff][\w\x80-\xff'-]+(?: [A-Z\x80-\xff][\w\x80-\xff'.-]*){0,3}"
_FORGE_NUMBER = re.compile(r"^\d+[+-]")
# Shorter ones are ordinary words and identifiers too often.
_SHORTEST_LOGIN, _SHORTEST_NUMBERED_LOGIN, _SHORTEST_JOINED = 8, 4, 6
_COMMON_WORDS = frozenset(word.encode() for word in (*KEYWORDS, *FUNCTION_WORDS))


class _Substitution:
    """A replacement that runs only on texts that hold one of its hints, which is much faster."""

    def __init__(self, hints: bytes, pattern: bytes, replacement: bytes = b"") -> None:
        self.hints = hints.split(b"|")
        self._source = pattern
        self.replacement = replacement

    @cached_property
    def pattern(self) -> re.Pattern[bytes]:
        return re.compile(self._source, re.IGNORECASE | re.MULTILINE)


_ADDRESS = _Substitution(b"@", rb"[ \t]?<?(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+>?")
_EVERYWHERE = (
    _Substitution(
        b"author|copyright|(c) 1|(c) 2|\xc2\xa9|maintainer|written by|created by"
        b"|credits|contributor",
        rb"^[^\w\n]*+(?:(?:original )?(?:authors?|maintainers?|contributors?|credits)[ \t]*:"
        rb"|__(?:author|maintainer|credits|copyright)\w*|(?<=[@\\])author\b|(?:module)?author::"
        rb"|(?:written|created) by\b|(?:portions |spdx-file)?copyright(?:text)?\b"
        rb"|(?<=\()c\) \d{4}|(?<=\xc2\xa9) ?\d{4})[^\n]*\n?",
    ),
    _Substitution(b"copyright", rb"\bcopyright:? (?:\(c\)|\xc2\xa9|\d{4})[^\n]*"),
    _ADDRESS,
    _Substitution(
        b"todo|fixme|xxx|hack|note(",
        rb"\b(todo|fixme|xxx|hack|(?-i:NOTE)) ?[(\[][^)\]\n]{1,60}[)\]]",
        rb"\1()",
    ),
    _Substitution(b"/home/|/users/|\\users\\", rb"(/home/|/Users/|\\Users\\+)[^\s/\\\"']+", rb"\1"),
    _Substitution(b"github.com|gitlab.com", rb"(git(?:hub|lab)\.com[/:])[\w.-]+", rb"\1"),
)
_HANDLE = _Substitution(
    b"@",
    rb"[ \t]?(?<![\w@])@"
    rb"(?!(?:param|returns?|brief|throws|see|note|type|file|deprecated)\b)\w[\w-]*",
)
_CREDIT = _Substitution(
    b"thank|ed by|patch by|patch from|credit|kudos",
    rb"\b(thanks(?: to|,)?|kudos to|credits? to|patch (?:by|from)"
    rb"|(?:report|suggest|review|contribut|spott|notic)ed by):? (?-i:%b)" % _NAME,
    rb"\1",
)
_ASSIGNEE = _Substitution(
    b"todo|fixme|xxx",
    rb"\b(todo|fixme|xxx)(?: -)? @?[\w.-]+(?=:(?:\s|$))|\b(todo|fixme|xxx)[/-][\w.-]+(?=:)",
    rb"\1\2",
)
_MONTH = (
    rb"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    rb"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY, _YEAR = rb"[0-3]?\d(?:st|nd|rd|th)?", rb"(?:19|20)\d\d"
_DATE = (
    rb"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
    rb"(?:%(year)b[-/.][01]?\d[-/.][0-3]?\d|%(year)b[01]\d[0-3]\d|%(year)b-[01]\d"
    rb"|[0-3]?\d[-/.][0-3]?\d[-/.]%(year)b|[0-3]?\d/[0-3]?\d/\d\d"
    rb"|(?:%(day)b[ -](?:of )?)?%(month)b(?: +%(day)b)?(?: [\d:]{8})?,?[ -]%(year)b)"
    rb"(?:(?:T|,? |, at )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:Z| ?[+-]\d\d:?\d\d| ?[ap]m| UTC| GMT)?)?"
) % {b"day": _DAY, b"month": _MONTH, b"year": _YEAR}
_NUMBERED = (
    _Substitution(b"19|20|/", rb"(?<![\w.])%b(?!\w)" % _DATE, b"0"),
    _Substitution(
        b"#|issue|bug|ticket|pr|pull|mr|gh-|bpo-|_requests",
        rb"((?<!&)#|\b(?:issues?|bug|ticket|pr|pull|mr|gh|bpo|merge_requests)[ :/-]{0,2}"
        rb"|bug\.cgi\?id=)\d+\b",
        rb"\g<1>0",
    ),
    _Substitution(
        b"-", rb"(?-i:\b(?!UTF|UCS|SHA|ISO|AES|CRC|IEEE)[A-Z][A-Z\d]+-\d+(?:-\d+)?\b)", b"X-0"
    ),
    _Substitution(
        b"commit|rev", rb"\b((?:commit|rev|revision)[ /])(?=[a-f]*\d)[0-9a-f]{7,64}\b", rb"\g<1>0"
    ),
)
"""Dates, and the ids of issues and commits."""
_DIGIT = re.compile(rb"\d")
_MESSAGE_ONLY = (
    _Substitution(
        b":|cherry picked",
        rb"\n[ \t]*(?:(?:[\w-]+[- ](?:by|id)|reviewers?|subscribers|cc|authors?|from|date|closes?"
        rb"|fixes|resolves|refs?|references|link|bug|issue|see-also|thanks-to|pr(?:-url)?"
        rb"|reviewed-on|differential revision|pull request resolved|task id|blame rev)[ \t]*:"
        rb"|\(cherry picked from)[^\n]*",
    ),
    # What converters from other version control systems add.
    _Substitution(b"[svn r|--hg--", rb"\[svn r\d+\] ?|\n--HG--\n(?s:.*)"),
    _Substitution(b"://", rb"\b(https?://)[^\s)>\]]+", rb"\1"),
    _Substitution(b"", rb"\b(?=[a-f]*\d)[0-9a-f]{7,64}\b|\d{2,}|(?<=[#!-])\d", b"0"),
    _Substitution(b"\n\n\n", rb"\n{3,}", b"\n\n"),
)
_TRAILER = re.compile(rb"[A-Za-z]+(?:-[A-Za-z]+)+: ")


class Masker:
    """Masks the patterns above, everybody's full names and logins, and parts of the author's."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names: dict[bytes, list[Name]] = defaultdict(list)
        for name in names:
            for words in _spellings(name):
                self._names[words[-1]].append(words)

    @property
    def spellings(self) -> list[str]:
        """Its names as text to store. `with_spellings` reads that faster than names are spelled."""
        return [b" ".join(name).decode("latin-1") for each in self._names.values() for name in each]

    def with_spellings(self, spellings: Iterable[str]) -> "Masker":
        stored = (tuple(each.encode("latin-1").split()) for each in spellings)
        return Masker.only([*stored, *(name for each in self._names.values() for name in each)])

    def code(self, text: bytes, own_names: tuple[str, ...] = ()) -> bytes:
        """Mask source code. `remark` does the rest for its comments and strings."""
        return self._people(_apply(_EVERYWHERE, text), own_names)

    @staticmethod
    def remark(text: bytes) -> bytes:
        text = _apply((_HANDLE, _CREDIT, _ASSIGNEE), text)
        return _apply(_NUMBERED, text) if _DIGIT.search(text) else text

    def prose(self, text: bytes, own_names: tuple[str, ...] = ()) -> bytes:
        return self.remark(self.code(text, own_names))

    def message(self, text: bytes, own_names: tuple[str, ...] = ()) -> bytes:
        text = _apply(_MESSAGE_ONLY[:1], text).rstrip()
        if b"\n" in text and b": " in text:
            text = _without_trailer_block(text)
        return _apply(_MESSAGE_ONLY[1:], self.prose(text, own_names)).strip()

    def names_in(self, text: bytes, own_names: tuple[str, ...] = ()) -> tuple[Name, ...]:
        """The names whose words are all in the text, longest first."""
        if not self._names and not own_names:
            return ()
        words = set(_words(text))
        listed = (name for last in words & self._names.keys() for name in self._names[last])
        found = {name for name in (*listed, *_own_parts(own_names)) if words.issuperset(name)}
        return tuple(sorted(found, key=lambda name: (-len(name), name)))

    @classmethod
    def only(cls, names: Iterable[Name]) -> "Masker":
        """A masker for just the names that `names_in` found."""
        masker = cls()
        for name in names:
            masker._names[name[-1]].append(name)
        return masker

    def _people(self, text: bytes, own_names: tuple[str, ...]) -> bytes:
        for name in self.names_in(text, own_names):
            text = _name_pattern(name).sub(b"", text)
        return text


def _without_trailer_block(text: bytes) -> bytes:
    lines = text.split(b"\n")
    while len(lines) > 1 and (not lines[-1].strip() or _TRAILER.match(lines[-1])):
        lines.pop()
    return b"\n".join(lines)


def _apply(rules: tuple[_Substitution, ...], text: bytes) -> bytes:
    lower = text.lower()
    if not _any_hint(rules).search(lower):
        return text
    for rule in rules:
        if any(hint in lower for hint in rule.hints):
            text = rule.pattern.sub(rule.replacement, text)
    return text


@cache
def _any_hint(rules: tuple[_Substitution, ...]) -> re.Pattern[bytes]:
    return re.compile(b"|".join(re.escape(hint) for rule in rules for hint in rule.hints))


def _words(text: bytes) -> list[bytes]:
    return text.translate(_TO_WORDS).split()


@lru_cache(maxsize=1 << 14)
def _spellings(name: str) -> frozenset[Name]:
    """A full name, also run together or without accents; or a login that is no common word."""
    found = set()
    for spelling in (name, without_accents(name)):
        words = tuple(_words(re.sub(r" \(.*", "", spelling).encode()))
        joined = b"".join(words)
        shortest = _SHORTEST_NUMBERED_LOGIN if _DIGIT.search(joined) else _SHORTEST_LOGIN
        if len(words) > 1 and " " in name.strip():
            found.add(words)
            together = joined, words[0] + words[-1], words[-1] + words[0]
            found.update((each,) for each in together if len(each) >= _SHORTEST_JOINED)
        elif len(joined) >= shortest and not joined.isdigit() and joined not in _COMMON_WORDS:
            found.add(words)
    return frozenset(found)


@lru_cache(maxsize=4096)
def _own_parts(own_names: tuple[str, ...]) -> tuple[Name, ...]:
    """Each part of the names and of each address before the @, and the logins that they suggest."""
    found: set[Name] = set()
    for name in own_names:
        name = name.partition("@")[0]
        parts = [*name.split(), *without_accents(name).split(), _FORGE_NUMBER.sub("", name)]
        found.update(tuple(_words(part.encode())) for part in parts if len(part) > 2)
        found |= _spellings(name)
        if len(words := _words(without_accents(name).encode())) > 1:
            logins = b"".join(words), words[0][:1] + words[-1]
            found.update((login,) for login in logins if len(login) >= _SHORTEST_JOINED)
    return tuple(found - {()})


@lru_cache(maxsize=4096)
def _name_pattern(words: Name) -> re.Pattern[bytes]:
    joined = rb"[^a-z0-9\x80-\xff]{1,3}".join(map(re.escape, words))
    return re.compile(rb"(?:(?<=\S) )?" + _START + joined + _END, re.IGNORECASE)
