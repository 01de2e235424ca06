"""The ways in which bytes can spell a text: encodings, escapes and markup."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

_WIDE = {"utf-16-le": 2, "utf-16-be": 2, "utf-32-le": 4, "utf-32-be": 4}
_LEGACY = (
    "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp437 cp850 cp852 cp866"
    " iso8859-2 iso8859-3 iso8859-4 iso8859-5 iso8859-6 iso8859-7 iso8859-10 iso8859-13 iso8859-14"
    " iso8859-15 iso8859-16 koi8-r koi8-u mac-roman mac-latin2 mac-cyrillic cp932 euc-jp"
    " iso2022-jp gb18030 big5 cp949"
).split()
_ESCAPE_LAYERS = 3
_EXCERPT_BYTES = 600
_ESCAPE_STARTS = [
    re.compile(each) for each in (rb"%[0-9a-f]{2}[\w%]", rb"\\[ux0-3][0-9a-f]{2}", rb"&#?\w{2,8};")
]
_LINE_BREAK = "\v"
"""Stands for an escaped line break, so that the lines keep their numbers."""
_BACKSLASH = re.compile(
    rb"\\(?:u([dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|u(\d{3,5}) ?\?"
    rb"|[uU]((?<=u)[0-9a-fA-F]{4}|(?<=U)[0-9a-fA-F]{8})"
    rb"|[ux]\{([0-9a-fA-F]{1,6})\}|[x']([0-9a-fA-F]{2})|([0-3][0-7]{2})"
    rb"|([nr])|([tfvab0])|([\\/.@_ +-]))"
)
_OTHER_ESCAPES = {
    re.compile(rb"%[0-9A-Fa-f]{2}"): lambda found: _byte(int(found[0][1:], 16)),
    re.compile(rb"=[0-9A-F]{2}"): lambda found: _byte(int(found[0][1:], 16)),  # quoted-printable
    re.compile(rb"&#?\w{2,8};"): lambda found: _text(html.unescape(found[0].decode())),
    re.compile(rb"\\N\{([A-Z -]+)\}"): lambda found: _named(found[1].decode()),
    re.compile(rb"\x1b\[[\d;]*m"): lambda found: b"",  # a terminal's colours
    # UTF-8 that was taken for Latin-1, and saved as UTF-8 again.
    re.compile(rb"\xc3[\x82-\x9f]\xc2[\x80-\xbf]"): lambda found: (
        found[0].decode().encode("latin-1")
    ),
    # Continued lines. The break moves to the end of the word.
    re.compile(rb"=\r?\n([^\s=]*)"): lambda found: found[1] + b"\n",
    re.compile(rb"\\\r?\n([^\s\\]*)"): lambda found: found[1] + b"\n",
}
_TEX_ACCENT = re.compile(rb"\{\\[\"'`^~=.cvuH] ?\{?(\w)\}?\}|\\[\"'`^~=.cvuH]\{(\w)\}|\\\"(\w)")
_BLOCK_TAG = re.compile(rb"</?(?:\w+:)?(?:p|t[dhc]|div|li|br|h\d|si|c|tab|title)\b[^<>\n]*>")
_TAG = re.compile(rb"</?[A-Za-z][^<>\n]*>")


@dataclass(frozen=True)
class Spellings:
    """Reads bytes in each way in which they may hold one of a few known words."""

    words: tuple[str, ...]

    def readings(self, data: bytes) -> Iterator[str]:
        """The plain reading first. Each keeps the line breaks where they are."""
        yield from self.decodings(data)
        wide = (text.encode() for text in self._decoded(data, self._wide_forms))
        for layer in chain([data], wide):
            for plainer in _unescaped(layer):
                yield from self.decodings(plainer)

    def excerpts(self, binary: bytes) -> bytes:
        """Only the surroundings of the words and of escapes. Decoding all the rest is slow."""
        binary = binary.replace(bytes(256), bytes(4))  # padding slows the search for UTF-16
        lower = binary.lower()
        places = [found.start() for escape in _ESCAPE_STARTS for found in escape.finditer(lower)]
        for form in self._all_forms:
            at = lower.find(form)
            while at >= 0:
                places.append(at)
                at = lower.find(form, at + _EXCERPT_BYTES // 2)
        spans = [[0, 0]]
        for at in sorted(places):
            if at - _EXCERPT_BYTES > spans[-1][1]:
                spans.append([at - _EXCERPT_BYTES, at])
            spans[-1][1] = at + _EXCERPT_BYTES
        return b"".join(binary[start:end] + bytes(4) for start, end in spans)

    def decodings(self, data: bytes) -> Iterator[str]:
        yield data.decode(errors="replace")
        yield from self._decoded(data, self._wide_forms)
        if not data.isascii() or b"\x1b" in data:
            yield from self._decoded(data, self._legacy_forms)

    def _decoded(self, data: bytes, forms: dict[bytes, list[str]]) -> Iterator[str]:
        """The data in each encoding in which one of the words stands in it."""
        has_zeros = b"\0" in data
        wanted = {form: names for form, names in forms.items() if has_zeros or b"\0" not in form}
        lower = data.lower() if wanted else b""
        starts: dict[tuple[str, int], None] = {}
        for form, encodings in wanted.items():
            at = lower.find(form)
            while at >= 0:
                starts |= {(each, at % _WIDE.get(each, 1)): None for each in encodings}
                at = lower.find(form, at + 1) if encodings[0] in _WIDE else -1
        for encoding, start in sorted(starts, key=lambda each: each[1]):
            yield data[start:].decode(encoding, "replace")

    @cached_property
    def _all_forms(self) -> list[bytes]:
        plain = [*_encoded_forms(self.words, ["utf-8"])]
        plain += [unicodedata.normalize("NFD", word).encode().lower() for word in self.words]
        return list({*plain, *self._wide_forms, *self._legacy_forms})

    @cached_property
    def _wide_forms(self) -> dict[bytes, list[str]]:
        return _encoded_forms(self.words, _WIDE)

    @cached_property
    def _legacy_forms(self) -> dict[bytes, list[str]]:
        if not (words := [word for word in self.words if not word.isascii()]):
            return {}
        # Of the encodings that spell all the words alike, one is enough.
        alike = {" ".join(words).encode(each, "replace"): each for each in reversed(_LEGACY)}
        return _encoded_forms(words, alike.values())


def _encoded_forms(words: Iterable[str], encodings: Iterable[str]) -> dict[bytes, list[str]]:
    """Each word's bytes, with ASCII letters in lower case, and the encodings that give them."""
    forms: dict[bytes, list[str]] = {}
    for word in words:
        word = unicodedata.normalize("NFC", word)
        for spelling in dict.fromkeys((word, word.lower(), word.title(), word.upper())):
            for encoding in encodings:
                with suppress(UnicodeError):
                    forms.setdefault(spelling.encode(encoding).lower(), []).append(encoding)
    return forms


def _unescaped(data: bytes) -> Iterator[bytes]:
    """The data with one more layer of escapes undone each time, and last without markup."""
    if b"\\" in data and (plainer := _TEX_ACCENT.sub(rb"\1\2\3", data)) != data:
        yield plainer
    for _ in range(1 if b"\0" in data else _ESCAPE_LAYERS):
        plainer = _BACKSLASH.sub(_backslash, data)
        for pattern, replacement in _OTHER_ESCAPES.items():
            plainer = pattern.sub(replacement, plainer)
        if plainer == data:
            break
        yield (data := plainer)
    if b"</" in data and b"\0" not in data:  # word processors split words between tags
        yield _TAG.sub(b"", _BLOCK_TAG.sub(b" ", data))


def _backslash(found: re.Match[bytes]) -> bytes:
    pair, decimal, code, braced, hexadecimal, octal, line_break, blank, itself = found.groups()
    try:
        if pair:
            return bytes.fromhex(pair.replace(b"\\u", b"").decode()).decode("utf-16-be").encode()
        if decimal or code or braced:  # RTF counts in decimal
            return _text(chr(int(decimal) if decimal else int(code or braced, 16)))
    except ValueError:
        return found[0]
    if hexadecimal or octal:
        return _byte(int(hexadecimal, 16) if hexadecimal else int(octal, 8))
    return _text("\n") if line_break else b" " if blank else itself


def _named(name: str) -> bytes:
    with suppress(KeyError):
        return _text(unicodedata.lookup(name))
    return b" "


def _byte(value: int) -> bytes:
    return bytes([value]).replace(b"\n", _LINE_BREAK.encode())


def _text(text: str) -> bytes:
    return text.replace("\n", _LINE_BREAK).encode()
