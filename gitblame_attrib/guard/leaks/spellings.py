"""The ways in which bytes can spell a text: encodings, escapes and markup."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from gitblame_attrib.guard.leaks.escapes import (
    from_decimal,
    from_hex,
    unescaped,
    without_dump_margins,
)

_WIDE = {"utf-16-le": 2, "utf-16-be": 2, "utf-32-le": 4, "utf-32-be": 4}
_LEGACY = (
    "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp437 cp850 cp852 cp866"
    " iso8859-2 iso8859-3 iso8859-4 iso8859-5 iso8859-6 iso8859-7 iso8859-10 iso8859-13 iso8859-14"
    " iso8859-15 iso8859-16 koi8-r koi8-u mac-roman mac-latin2 mac-cyrillic cp932 euc-jp"
    " iso2022-jp gb18030 big5 cp949"
).split()
_EXCERPT_BYTES = 600
_LOWER_CASE = bytes(range(256)).lower()
_ESCAPE_STARTS = [
    re.compile(each) for each in (rb"%[0-9a-f]{2}[\w%]", rb"\\[ux0-3][0-9a-f]{2}", rb"&#?\w{2,8};")
]


@dataclass(frozen=True)
class Spellings:
    """Reads bytes in each way in which they may hold one of a few known words."""

    words: tuple[str, ...]

    def readings(self, data: bytes) -> Iterator[str]:
        """The plain reading first. Each keeps the line breaks where they are."""
        yield from self.decodings(data)
        wide = (text.encode() for text in self._decoded(data, self._wide_forms))
        for layer in chain([data], wide):
            for plainer in chain(unescaped(layer), self._from_numbers(layer)):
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

    def _from_numbers(self, data: bytes) -> Iterator[bytes]:
        yield from self._decoded_numbers(data)
        if (bare := without_dump_margins(data)) != data:
            yield from self._decoded_numbers(bare)

    def _decoded_numbers(self, data: bytes) -> Iterator[bytes]:
        """Only where one of the words is among the numbers, as decoding them all is slow."""
        packed = data.translate(_LOWER_CASE, b" \t\r\n:-").replace(b"0x", b"")
        if any(form in packed for form in self._decimal_forms):
            yield from_decimal(data)
        packed = packed.replace(b",", b"")
        if any(form in packed for form in self._hex_forms):
            yield from_hex(data)

    @cached_property
    def _word_ends(self) -> set[str]:
        """In both cases. Without its first letter, a word is the same in title case."""
        words = (unicodedata.normalize("NFC", word) for word in self.words)
        ends = [word[1:] if len(word) > 2 else word for word in words]
        return {spelling for end in ends for spelling in (end.lower(), end.upper())}

    @cached_property
    def _hex_forms(self) -> set[bytes]:
        encodings = "utf-8", "utf-16-le", "utf-16-be"
        forms = (end.encode(each, "replace") for end in self._word_ends for each in encodings)
        return {form.strip(b"\0").hex().encode() for form in forms}

    @cached_property
    def _decimal_forms(self) -> set[bytes]:
        forms = (end.encode(errors="replace") for end in self._word_ends)
        return {b",".join(b"%d" % byte for byte in form) for form in forms}

    @cached_property
    def _all_forms(self) -> list[bytes]:
        plain = [*_encoded_forms(self.words, ["utf-8"])]
        plain += [unicodedata.normalize("NFD", word).encode().lower() for word in self.words]
        return list({*plain, *self._wide_forms, *self._legacy_forms, *self._hex_forms})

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
