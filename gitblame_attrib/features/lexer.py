"""Cuts a batch of texts into characters, tokens, shapes and lines, whatever their language."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.features.hashing import Hashes, Stream, combine

Mask = NDArray[np.bool_]
_LOWER, _UPPER = bytes(range(97, 123)) + bytes(range(128, 256)), bytes(range(65, 91))
_DIGITS = b"0123456789"
_POSITIONS = 32


def _table(members: bytes) -> Mask:
    table = np.zeros(256, bool)
    table[list(members)] = True
    return table


_IS_WORD = _table(_LOWER + _UPPER + _DIGITS + b"_")
_IS_LETTER = _table(_LOWER + _UPPER)
_IS_BLANK = _table(b" \t")
_IS_SPACE = _table(b" \t\n")
_SHAPES = bytes.maketrans(
    _LOWER + _UPPER + _DIGITS, b"a" * len(_LOWER) + b"A" * len(_UPPER) + b"0" * len(_DIGITS)
)
_SHAPE = np.frombuffer(_SHAPES, np.uint8)
_FOLDED = np.frombuffer(bytes(range(256)).lower(), np.uint8)
_SEEDS = np.arange(1, _POSITIONS * 256 + 1, dtype=np.uint32)
_BYTE_AT_POSITION = combine(combine(combine(_SEEDS, _SEEDS), 1), 2)


class TextBatch:
    """A batch of documents as one array. Each is set between two line ends."""

    def __init__(self, documents: Sequence[bytes]) -> None:
        joined = b"".join(b"\n%b\n" % document for document in documents)
        lengths = [len(document) + 2 for document in documents]
        self.bytes = np.frombuffer(joined, np.uint8)
        self.byte_rows = np.repeat(np.arange(len(documents), dtype=np.uint32), lengths)

    @property
    def characters(self) -> Stream:
        return Stream(self.bytes.astype(np.uint32) + np.uint32(1), self.byte_rows)

    @cached_property
    def _token_starts(self) -> Mask:
        """A token is a word, a run of blanks, or any other single byte."""
        word, blank = _IS_WORD.take(self.bytes), _IS_BLANK.take(self.bytes)
        return ~((word & _previous(word)) | (blank & _previous(blank)))

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        return np.flatnonzero(self._token_starts)

    @cached_property
    def first_bytes(self) -> NDArray[np.uint8]:
        return self.bytes[self.starts]

    @cached_property
    def is_word(self) -> Mask:
        return _IS_WORD.take(self.first_bytes)

    @cached_property
    def is_space(self) -> Mask:
        return _IS_SPACE.take(self.first_bytes)

    @cached_property
    def tokens(self) -> Stream:
        return Stream(_hash_runs(self.bytes, self.starts), self.byte_rows[self.starts])

    @cached_property
    def folded(self) -> Stream:
        """The tokens in lower case."""
        return Stream(_hash_runs(_FOLDED.take(self.bytes), self.starts), self.tokens.rows)

    @cached_property
    def shapes(self) -> Stream:
        """The tokens with each run of a kind of character as one: `fooBar2` is `aAa0`."""
        shape = _SHAPE.take(self.bytes)
        kept = self._token_starts | (shape != _previous(shape)) | _IS_BLANK.take(self.bytes)
        hashes = _hash_runs(shape[kept], np.flatnonzero(self._token_starts[kept]))
        return Stream(hashes, self.tokens.rows)

    def skeleton(self, vocabulary: Hashes) -> Stream:
        """The tokens, with only the shape of each word that is not in the vocabulary."""
        folded, hashes = self.folded.hashes, self.shapes.hashes.copy()
        possible = np.zeros(1 << 16, bool)
        possible[vocabulary >> 16] = True
        kept = np.flatnonzero(possible.take(folded >> 16))
        places = np.searchsorted(vocabulary, folded[kept])
        kept = kept[vocabulary.take(places, mode="wrap") == folded[kept]]
        hashes[kept] = self.tokens.hashes[kept]
        return Stream(hashes, self.tokens.rows)

    @property
    def subwords(self) -> Stream:
        """The parts of names in lower case: `fooBar_baz` is foo, bar, baz."""
        letter, upper = _IS_LETTER.take(self.bytes), _SHAPE.take(self.bytes) == ord("A")
        starts = letter & (~_previous(letter) | (upper & ~_previous(upper)))
        hashes = _hash_runs(_FOLDED.take(self.bytes[letter]), np.flatnonzero(starts[letter]))
        return Stream(hashes, self.byte_rows[starts])

    def lines(self, things: Stream) -> Iterator[Stream]:
        """How each line starts and ends, in the given view of the tokens, and how long it is."""
        ends = np.flatnonzero(self.first_bytes == ord("\n"))
        inside = things.rows[ends[:-1]] == things.rows[ends[1:]]
        before, after = ends[:-1][inside], ends[1:][inside]
        first = before + 1 + _IS_BLANK.take(self.first_bytes[before + 1])
        length = (self.starts[after] - self.starts[before]).astype(np.uint32)
        indent = (self.starts[first] - self.starts[before + 1]).astype(np.uint32)
        rows = things.rows[after]
        yield Stream(np.minimum(length // 4, 40), rows).then(1)
        yield Stream(indent, rows).then(2)
        follows = np.diff(rows, prepend=-1) == 0  # a first line owes nothing to the document before
        step = np.diff(indent, prepend=indent[:1]) * follows
        yield Stream(step, rows).then(things.hashes[before - 1] * follows)
        outline = things[first].then(things.hashes[after - 1])
        yield from outline.ngrams(1, 2)
        yield from things[first].then(3).ngrams(1, 3)


def hash_words(words: Iterable[str]) -> Hashes:
    """The sorted hashes that these lower-case words have as tokens."""
    text = TextBatch([" ".join(words).encode()])
    return np.sort(text.tokens.hashes[text.is_word])


def _previous(values: NDArray[np.generic]) -> NDArray[np.bool_]:
    shifted = np.zeros_like(values)
    shifted[1:] = values[:-1]
    return shifted


def _hash_runs(values: NDArray[np.uint8], starts: NDArray[np.intp]) -> Hashes:
    """One hash for each run of bytes. The runs follow each other from the first byte on."""
    if not len(starts):
        return np.empty(0, np.uint32)
    position = np.arange(len(values)) - np.repeat(starts, np.diff(starts, append=len(values)))
    position &= _POSITIONS - 1
    position <<= 8
    position += values
    return np.add.reduceat(_BYTE_AT_POSITION.take(position), starts, dtype=np.uint32)
