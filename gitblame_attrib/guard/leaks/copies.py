"""Finds long passages of my public code, whatever their white space."""

import re
from collections.abc import Iterable, Iterator
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.snippet import Snippet, squeeze

Prints = NDArray[np.uint64]
MIN_LINES, MIN_BYTES = 6, 200
"""A long passage, not counting white space, imports and lines of a few characters."""

_WINDOW = 3
_SHORTEST_LINE = 4
_IMPORT = re.compile(rb"\s*(?:import|from \S+ import|#\s*include|using|use|package)\b")
_LICENCE = re.compile(
    rb"warrant(?:y|ies)|licensed under|is free software|is hereby granted"
    rb"|all rights reserved|licen[cs]e file|spdx-license",
    re.I,
)


def fingerprints(snippets: Iterable[Snippet]) -> Prints:
    """Sorted hashes of every few consecutive lines."""
    every = [_hashes(_telling_lines(snippet)) for snippet in snippets]
    return np.unique(np.concatenate([np.empty(0, np.uint64), *every]))


def copied_passages(snippet: Snippet, mine: Prints) -> Iterator[tuple[int, int, bytes]]:
    """The first line, the last line and the text of each passage that `mine` covers."""
    if snippet.line_count < MIN_LINES or not len(mine):
        return
    lines = _telling_lines(snippet)
    hashes = _hashes(lines)
    known = mine[np.searchsorted(mine, hashes) % len(mine)] == hashes
    edges = np.flatnonzero(np.diff(known, prepend=False, append=False))
    for start, end in edges.reshape(-1, 2):
        passage = lines[start : end + _WINDOW - 1]
        text = b"\n".join(line for _, line in passage)
        is_long = len(passage) >= MIN_LINES and len(text) >= MIN_BYTES
        if is_long:
            yield passage[0][0], passage[-1][0], text


def _telling_lines(snippet: Snippet) -> list[tuple[int, bytes]]:
    lines = snippet.text.split(b"\n")
    notice = _licence_notice(lines) if _LICENCE.search(snippet.text) else ()
    return [
        (snippet.line + index, squeezed)
        for index, line in enumerate(lines)
        if len(squeezed := squeeze(line)) >= _SHORTEST_LINE
        and index not in notice
        and not _IMPORT.match(line)
    ]


def _licence_notice(lines: list[bytes]) -> range:
    """Everybody copies a licence. Its notice ends a few lines after the last of its phrases."""
    hits = [index for index, line in enumerate(lines[:40]) if _LICENCE.search(line)]
    return range(hits[0], hits[-1] + 3) if hits else range(0)


def _hashes(lines: list[tuple[int, bytes]]) -> Prints:
    texts = [text for _, text in lines]
    windows = (texts[start : start + _WINDOW] for start in range(len(texts) - _WINDOW + 1))
    digests = (blake2b(b"\n".join(window), digest_size=8).digest() for window in windows)
    return np.frombuffer(b"".join(digests), "<u8")
