"""Undoes the escapes of strings, URLs, mail and markup. Line breaks stay where they are."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress

_ESCAPE_LAYERS = 3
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
    # JavaScript's escape(), and office documents.
    re.compile(rb"%u([0-9A-Fa-f]{4})"): lambda found: _code_point(found),
    re.compile(rb"_x([0-9A-F]{4})_"): lambda found: _code_point(found),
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
_CSS = re.compile(rb"\\\\*([0-9a-fA-F]{2,6}) ?")
_UTF7 = re.compile(rb"[+&]([A-Za-z0-9+/,]{3,})-?")  # with & and a comma, as IMAP has it
_TROFF = re.compile(
    rb"\\(?:\[u([0-9A-F]{4,6})[0-9A-F_]*\]|\[char(\d{2,3})\]"
    rb"|[(\[](?:['`^~:,/vo](\w)|(at|ss|ae|AE|oe|OE))\]?|([ ~])|([.-])"
    rb"|f(?:\(\w\w|\[\w*\]|[A-Z1-4])|s[+-]?\d|\*['`^~:,]|[&%:|^])"  # fonts, sizes, and no width
)
_HEX_BYTES = re.compile(rb"(?>(?:(?:0[xX])?[0-9a-fA-F]{2}[\s,:-]*+){4,})(?:(?<=\w)[0-9a-fA-F])?")
_DUMP_LINE = re.compile(
    rb"\n[ \t]*+(?:0x)?[0-9a-fA-F]{4,16}+:?((?>(?:  ?(?:[0-9a-fA-F]{2}){1,2}\b){1,16}))"
    rb"(?:  [^\n]*)?"
)
_DECIMAL_BYTES = re.compile(rb"\b(?>(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\b[\s,]*+){4,})")


def unescaped(data: bytes) -> Iterator[bytes]:
    """The data with one more layer of escapes undone each time, and last without markup."""
    # Each of these would garble the escapes of the others, and so has a reading of its own.
    for pattern, undo in (
        (_TEX_ACCENT, _tex),
        (_CSS, _code_point),
        (_TROFF, _troff),
        (_UTF7, _utf7),
    ):
        if (plainer := pattern.sub(undo, data)) != data:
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


def from_hex(data: bytes) -> bytes:
    """The bytes of each run such as `4d61`, `4d 61` or `0x4d, 0x61`."""

    def decode(run: bytes) -> bytes:
        digits = re.sub(rb"0x|\W", b"", run.lower()).decode()
        if len(digits) % 2:  # a letter of the word before or after has passed for a digit
            digits = f"{digits[:-1]}20{digits[1:]}"
        return bytes.fromhex(digits)

    return _decoded_runs(data, _HEX_BYTES, decode)


def from_decimal(data: bytes) -> bytes:
    """The bytes of each list such as `77, 97`."""
    return _decoded_runs(
        data, _DECIMAL_BYTES, lambda run: bytes(map(int, re.findall(rb"\d+", run)))
    )


def without_dump_margins(data: bytes) -> bytes:
    """A hex dump without the offsets and the text that stand beside its bytes."""
    return _DUMP_LINE.sub(rb"\n\1", b"\n" + data)[1:]


def _decoded_runs(data: bytes, run: re.Pattern[bytes], decode: Callable[[bytes], bytes]) -> bytes:
    """Binary data with each run on the line where it starts, and none of the text between."""
    parts, done = [], 0
    for found in run.finditer(data):
        breaks = b"\n" * data.count(b"\n", done, found.start())
        parts.append(breaks + decode(found[0]).replace(b"\n", _LINE_BREAK.encode()))
        done = found.start()
    return bytes(4).join([b"", *parts, b""])


def _tex(found: re.Match[bytes]) -> bytes:
    return found[1] or found[2] or found[3]


def _code_point(found: re.Match[bytes]) -> bytes:
    with suppress(ValueError):
        return _text(chr(int(found[1], 16)))
    return found[0]


def _troff(found: re.Match[bytes]) -> bytes:
    """An accent is dropped, as the search would drop it."""
    code, decimal, letter, named, space, itself = found.groups()
    with suppress(ValueError):
        if code or decimal:
            return _text(chr(int(code, 16) if code else int(decimal)))
    return b"@" if named == b"at" else b" " if space else letter or named or itself or b""


def _utf7(found: re.Match[bytes]) -> bytes:
    with suppress(UnicodeError):
        return _text((b"+" + found[1].replace(b",", b"/")).decode("utf-7"))
    return found[0]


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
