"""Finds long passages of my public code, whatever their white space."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.snippet import Snippet

Prints = NDArray[np.uint64]
MIN_LINES, MIN_BYTES = 6, 200
"""A long passage, not counting white space, imports and lines of a few characters."""

_WINDOW = 3
_SHORTEST_LINE = 4
_IMPORT = re.compile(
    rb"\n[^\S\n]*+(?:import|from \S+ import|#[^\S\n]*include|using|use|package)\b[^\n]*"
)
_LICENCE_LINES = 40
_LICENCE = re.compile(
    rb"warrant(?:y|ies)|licensed under|is free software|is hereby granted"
    rb"|all rights reserved|licen[cs]e file|spdx-license",
    re.I,
)


def fingerprints(snippets: Iterable[Snippet]) -> Prints:
    """Sorted hashes of every few consecutive lines."""
    texts = (_telling_lines(snippet)[1] for snippet in snippets)
    every = [_hashes(each, range(len(each) - _WINDOW + 1)) for each in texts]
    return np.unique(np.concatenate([np.empty(0, np.uint64), *every]))


def copied_passages(snippet: Snippet, mine: Prints) -> Iterator[tuple[int, int, bytes]]:
    """The first line, the last line and the text of each passage that `mine` covers."""
    if snippet.line_count < MIN_LINES or not len(mine):
        return
    numbers, texts = _telling_lines(snippet)
    known = np.zeros(max(len(texts) - _WINDOW + 1, 0), bool)

    def look_up(starts: Sequence[int]) -> None:
        hashes = _hashes(texts, starts)
        known[starts] = mine[np.searchsorted(mine, hashes) % len(mine)] == hashes

    # A long passage covers `step` windows in a row, so most need no hash.
    step = MIN_LINES - _WINDOW + 1
    look_up(range(0, len(known), step))
    near = np.flatnonzero(known)[:, None] + np.arange(1 - step, step)
    look_up(np.unique(near.clip(0, len(known) - 1)).tolist())
    edges = np.flatnonzero(np.diff(known, prepend=False, append=False))
    for start, end in edges.reshape(-1, 2):
        passage = texts[start : end + _WINDOW - 1]
        text = b"\n".join(passage)
        if len(passage) >= MIN_LINES and len(text) >= MIN_BYTES:
            yield int(numbers[start]), int(numbers[end + _WINDOW - 2]), text


def _telling_lines(snippet: Snippet) -> tuple[NDArray[np.intp], list[bytes]]:
    """Their numbers, and their texts without white space. No loop here runs line by line."""
    text = _IMPORT.sub(b"\n", b"\n" + snippet.text)[1:]
    lines = text.translate(None, b" \t\r\f\v").split(b"\n")
    is_telling = np.fromiter(map(len, lines), np.intp, len(lines)) >= _SHORTEST_LINE
    is_telling[_licence_notice(snippet.text)] = False
    return snippet.line + np.flatnonzero(is_telling), list(compress(lines, is_telling.tolist()))


def _licence_notice(text: bytes) -> slice:
    """Everybody copies a licence. Its notice ends a few lines after the last of its phrases."""
    lines = text.split(b"\n", _LICENCE_LINES)[:_LICENCE_LINES]
    hits = [index for index, line in enumerate(lines) if _LICENCE.search(line)]
    return slice(hits[0], hits[-1] + 3) if hits else slice(0)


def _hashes(texts: list[bytes], starts: Iterable[int]) -> Prints:
    windows = (texts[start : start + _WINDOW] for start in starts)
    digests = (blake2b(b"\n".join(window), digest_size=8).digest() for window in windows)
    return np.frombuffer(b"".join(digests), "<u8")
