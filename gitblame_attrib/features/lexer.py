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


def _table(members: bytes) -> bytes:
    return bytes(byte in members for byte in range(256))


_IS_WORD = _table(_LOWER + _UPPER + _DIGITS + b"_")
_IS_LETTER = _table(_LOWER + _UPPER)
_IS_UPPER = _table(_UPPER)
_IS_BLANK = _table(b" \t")
_IS_SPACE = _table(b" \t\n")
_SHAPE = bytes.maketrans(
    _LOWER + _UPPER + _DIGITS, b"a" * len(_LOWER) + b"A" * len(_UPPER) + b"0" * len(_DIGITS)
)
_FOLDED = bytes(range(256)).lower()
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
        word, blank = _has(_IS_WORD, self.bytes), _has(_IS_BLANK, self.bytes)
        return ~((word & _previous(word)) | (blank & _previous(blank)))

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        return np.flatnonzero(self._token_starts)

    @cached_property
    def first_bytes(self) -> NDArray[np.uint8]:
        return self.bytes[self.starts]

    @cached_property
    def is_word(self) -> Mask:
        return _has(_IS_WORD, self.first_bytes)

    @cached_property
    def is_space(self) -> Mask:
        return _has(_IS_SPACE, self.first_bytes)

    @cached_property
    def tokens(self) -> Stream:
        return Stream(
            _hash_runs(self.bytes, self.starts, self._places), self.byte_rows[self.starts]
        )

    @cached_property
    def _places(self) -> NDArray[np.uint16]:
        return _places(self.starts, len(self.bytes))

    @cached_property
    def folded(self) -> Stream:
        """The tokens in lower case."""
        return Stream(
            _hash_runs(_translated(_FOLDED, self.bytes), self.starts, self._places),
            self.tokens.rows,
        )

    @cached_property
    def shapes(self) -> Stream:
        """The tokens with each run of a kind of character as one: `fooBar2` is `aAa0`."""
        shape = _translated(_SHAPE, self.bytes)
        kept = self._token_starts | (shape != _previous(shape)) | _has(_IS_BLANK, self.bytes)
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
        letter, upper = _has(_IS_LETTER, self.bytes), _has(_IS_UPPER, self.bytes)
        starts = letter & (~_previous(letter) | (upper & ~_previous(upper)))
        hashes = _hash_runs(
            _translated(_FOLDED, self.bytes[letter]), np.flatnonzero(starts[letter])
        )
        return Stream(hashes, self.byte_rows[starts])

    def lines(self, things: Stream) -> Iterator[Stream]:
        """How each line starts and ends, in the given view of the tokens, and how long it is."""
        ends = np.flatnonzero(self.first_bytes == ord("\n"))
        inside = things.rows[ends[:-1]] == things.rows[ends[1:]]
        before, after = ends[:-1][inside], ends[1:][inside]
        first = before + 1 + _has(_IS_BLANK, self.first_bytes[before + 1])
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


def _translated(table: bytes, values: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Several times as fast as NumPy's indexing."""
    return np.frombuffer(values.tobytes().translate(table), np.uint8)


def _has(table: bytes, values: NDArray[np.uint8]) -> Mask:
    return _translated(table, values).view(np.bool_)


def _previous(values: NDArray[np.generic]) -> NDArray[np.bool_]:
    shifted = np.zeros_like(values)
    shifted[1:] = values[:-1]
    return shifted


def _places(starts: NDArray[np.intp], size: int) -> NDArray[np.uint16]:
    """For each byte, where its position in its run begins in the table of hashes."""
    places = np.arange(size, dtype=np.uint16)  # only the low bits count
    places -= np.repeat(starts.astype(np.uint16), np.diff(starts, append=size))
    places &= _POSITIONS - 1
    places <<= 8
    return places


def _hash_runs(
    values: NDArray[np.uint8], starts: NDArray[np.intp], places: NDArray[np.uint16] | None = None
) -> Hashes:
    """One hash for each run of bytes. The runs follow each other from the first byte on."""
    if not len(starts):
        return np.empty(0, np.uint32)
    places = _places(starts, len(values)) if places is None else places
    sums = np.zeros(len(values) + 1, np.uint32)
    np.cumsum(_BYTE_AT_POSITION.take(places + values), out=sums[1:])
    return np.diff(sums[starts], append=sums[-1])
