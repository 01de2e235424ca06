"""Finds and decodes what may be base64, in text and in binary data."""

import binascii
import re
import string
from collections.abc import Iterator, Sequence

_SHORTEST = 16
_PIECE_BYTES = 1 << 18
_RUN = re.compile(
    rb"(?>(?:[A-Za-z0-9+/]{60,}+(?:\r?\n|\\n(?:\",\s+\")?)[ \t]*)+)[A-Za-z0-9+/]*+"
    rb"|[A-Za-z0-9+/_-]++"
)
_STANDARD_ALPHABET = bytes.maketrans(b"-_", b"+/")
_ALPHABET = f"{string.ascii_letters}{string.digits}+/_-".encode()
_MASK = bytes(ord("x") if byte in _ALPHABET else byte and ord(" ") for byte in range(256))
"""Turns the search for a run into one for a fixed string, which is many times as fast."""


def base64_runs(content: bytes) -> Iterator[bytes]:
    """Each in the standard alphabet, and without its line breaks."""
    end = 0
    for start, mask in _masks(content):
        while (at := mask.find(b"x" * _SHORTEST, max(end - start, 0))) >= 0 and (
            found := _RUN.match(content, start + at)
        ):
            if not found[0].isdigit():  # a table of numbers has very many
                yield found[0].replace(b"\\n", b"").translate(_STANDARD_ALPHABET, b' \t\r\n",')
            end = found.end()


def narrowed(content: bytes) -> Iterator[bytes]:
    """Every second or fourth byte, where UTF-16 or UTF-32 text in the content may have a run."""
    strides = set()
    for (start, mask), width in ((each, width) for each in _masks(content) for width in (2, 4)):
        run = b"x".ljust(width, b"\0") * (_SHORTEST - 1)
        strides |= {((start + found.start()) % width, width) for found in re.finditer(run, mask)}
    return (content[first::width] for first, width in sorted(strides))


def _masks(content: bytes) -> Iterator[tuple[int, bytes]]:
    """Overlapping pieces, each with its place, so that a large file is not in memory twice."""
    for start in range(0, len(content), _PIECE_BYTES):
        yield start, content[start : start + _PIECE_BYTES + 4 * _SHORTEST].translate(_MASK)


def decode(run: bytes) -> bytes:
    return binascii.a2b_base64(run[: len(run) - (len(run) % 4 == 1)] + b"==")


def decode_from_each_start(runs: Sequence[bytes]) -> Iterator[bytes]:
    """All the runs, with zeros between them, in each of the four ways of grouping characters.

    A value need not start where its run does, as in the path of a URL.
    """
    zeros = b"A" * 12
    joined = b"".join(zeros + run + zeros[: -len(run) % 4] for run in runs)
    return (decode(joined[start:] + zeros) for start in range(4 if runs else 0))
