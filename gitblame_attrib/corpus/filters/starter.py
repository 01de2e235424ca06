"""Finds starter code: a file that many authors were given, and its lines in their edited copies."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from gitblame_attrib.corpus.filters.duplicates import MIN_DUPLICATE_BYTES
from gitblame_attrib.corpus.history.changes import (
    MIN_DISTINCTIVE_BYTES,
    normalized_lines,
    split_known,
)
from gitblame_attrib.snippet import Snippet

FEWEST_AUTHORS = 3
"""Of two authors with the same code, one may well have written it."""
_NEARLY_ALL, _MOST = 0.8, 0.5
_IMPORT = re.compile(rb"#include|#pragma|import|from.*import|using|package|use[a-z]+::")


def starter_lines(files: Sequence[tuple[str, Snippet]]) -> dict[int, set[bytes]]:
    """The `normalized_lines` of the given lines, by the index of each file that has some.

    Each file comes with its author. Authors are counted and not files, so that somebody's own
    template stays theirs.
    """
    authors = [author for author, _ in files]
    if len(set(authors)) < FEWEST_AUTHORS:
        return {}
    lines = [tuple(filter(None, normalized_lines(each.text.split(b"\n")))) for _, each in files]

    def shared(group: Iterable[int], share: float) -> set[bytes]:
        return _held_by(share, ((authors[n], lines[n]) for n in group))

    copies, namesakes = defaultdict(list), defaultdict(list)
    for number, (_, snippet) in enumerate(files):
        copies[lines[number]].append(number)
        namesakes[posixpath.basename(snippet.path).lower()].append(number)
    found: dict[int, set[bytes]] = defaultdict(set)
    for text, group in copies.items():
        if len({authors[n] for n in group}) >= FEWEST_AUTHORS and _is_substantial(text):
            names = {posixpath.basename(files[n][1].path).lower() for n in group}
            for number in (n for name in names for n in namesakes[name]):
                if _is_substantial(set(text).intersection(lines[number])):
                    found[number].update(text)
    groups = [
        g for g in namesakes.values() if len(g) > 1 and _is_substantial(shared(g, _NEARLY_ALL))
    ]
    # Under any name, a file comes from a starter if it has a passage that most authors have.
    common = shared(range(len(files)), _MOST)
    passages = [set(_passages(own, common)) for own in lines]
    wide = _held_by(_MOST, zip(authors, passages, strict=True))
    groups.append([number for number, own in enumerate(passages) if not wide.isdisjoint(own)])
    for group in groups:
        given = shared(group, _MOST)
        for number in group:
            found[number].update(given.intersection(lines[number]))
    return {number: given for number, given in found.items() if given}


def without_lines(snippet: Snippet, given: set[bytes]) -> Snippet | None:
    """A file with the given lines cut out, if any others are left."""
    if not given:
        return snippet
    own = [part.text for part, is_given in split_known(snippet, given) if not is_given]
    text = b"\n".join(own)
    return replace(snippet, text=text, uncut=snippet.text) if text.strip() else None


def _held_by(share: float, texts: Iterable[tuple[str, Iterable[bytes]]]) -> set[bytes]:
    """The texts that at least this share of the authors have."""
    own: dict[str, set[bytes]] = defaultdict(set)
    for author, each in texts:
        own[author].update(each)
    least = max(FEWEST_AUTHORS, share * len(own))
    if len(own) < least:
        return set()
    counts: Counter[bytes] = Counter()
    for held in own.values():
        counts.update(held)
    return {text for text, count in counts.items() if count >= least}


def _passages(lines: Sequence[bytes], common: set[bytes]) -> Iterator[bytes]:
    """The shortest substantial run of common lines from each line on."""
    for is_common, group in groupby(lines, common.__contains__):
        run = list(filter(_is_distinctive, group)) if is_common else []
        for start in range(len(run)):
            passage = b""
            for line in run[start : start + MIN_DUPLICATE_BYTES // MIN_DISTINCTIVE_BYTES + 1]:
                if len(passage := passage + line) >= MIN_DUPLICATE_BYTES:
                    yield passage
                    break


def _is_substantial(lines: Iterable[bytes]) -> bool:
    return sum(map(len, filter(_is_distinctive, lines))) >= MIN_DUPLICATE_BYTES


def _is_distinctive(line: bytes) -> bool:
    """Many people write the same short lines and the same imports by themselves."""
    return len(line) >= MIN_DISTINCTIVE_BYTES and not _IMPORT.match(line)
