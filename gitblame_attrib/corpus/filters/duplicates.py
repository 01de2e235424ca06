"""Finds text that was copied, since it shows the style of whoever wrote it first."""

from collections.abc import Iterable
from hashlib import blake2b

from gitblame_attrib.snippet import Snippet, squeeze

MIN_DUPLICATE_BYTES = 80
"""Without white space. Shorter text is written twice by habit, which is style."""


def fingerprint(text: bytes) -> int | None:
    """The same for texts that differ only in white space; None for one too short to be a copy."""
    squeezed = squeeze(text)
    if len(squeezed) < MIN_DUPLICATE_BYTES:
        return None
    return int.from_bytes(blake2b(squeezed, digest_size=8).digest())


def passages(text: bytes) -> set[int]:
    """A fingerprint of the passage that starts at each line, to know a part of a text again."""
    lines = list(filter(None, map(squeeze, text.split(b"\n"))))
    found = set()
    for start in range(len(lines)):
        passage, end = lines[start], start + 1
        while len(passage) < MIN_DUPLICATE_BYTES and end < len(lines):
            passage, end = passage + lines[end], end + 1
        found.add(fingerprint(passage))
    return {mark for mark in found if mark is not None}


class Originals:
    """Keeps the first of each text, so it must be shown snippets oldest first."""

    def __init__(self, seen: Iterable[int] = ()) -> None:
        self._seen = set(seen)

    def split(self, snippets: Iterable[Snippet]) -> tuple[list[Snippet], list[Snippet]]:
        """The snippets that are new, and those that are copies."""
        new, copies = [], []
        for snippet in snippets:
            mark = fingerprint(snippet.text)
            if mark in self._seen:
                copies.append(snippet)
                continue
            new.append(snippet)
            if mark is not None:
                self._seen.add(mark)
        return new, copies
