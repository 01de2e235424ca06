"""Hashes the n-grams of many documents at once, in NumPy.

A feature is a 32-bit key: the number of its block, then a hash. Nothing here has state, so the
same text gives the same keys on every machine.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.vectors import HASH_BITS, Vectors, halves, sorted_pairs

Hashes = NDArray[np.uint32]
_MULTIPLIER = np.uint32(0x9E3779B1)
_MIXER = np.uint32(0x85EBCA6B)


def combine(first: Hashes, second: Hashes | int) -> Hashes:
    """A hash of both, in this order."""
    mixed = first * _MULTIPLIER
    mixed ^= mixed >> np.uint32(15)
    mixed += np.asarray(second, np.uint32)
    mixed *= _MIXER
    return mixed


@dataclass(frozen=True, slots=True)
class Stream:
    """A sequence of hashed things, each with the row of the document that it is in."""

    hashes: Hashes
    rows: Hashes

    @classmethod
    def of_facts(cls, documents: Sequence[Iterable[str]]) -> "Stream":
        """For the few features that are spelled out one by one."""
        hashed = [[crc32(fact.encode()) for fact in facts] for facts in documents]
        rows = np.repeat(np.arange(len(hashed), dtype=np.uint32), [len(each) for each in hashed])
        return cls(np.array([value for each in hashed for value in each], np.uint32), rows)

    def __getitem__(self, which: NDArray[np.bool_] | NDArray[np.intp]) -> "Stream":
        return Stream(self.hashes[which], self.rows[which])

    def then(self, other: Hashes | int) -> "Stream":
        """Each thing joined with another: its neighbour, or a number for its role."""
        return Stream(combine(self.hashes, other), self.rows)

    def without(self, other: "Stream") -> "Stream":
        """The distinct things that are not in the same row of another stream, in no order."""
        if not len(other.hashes):
            return self
        own, others = sorted_pairs(self.rows, self.hashes), sorted_pairs(other.rows, other.hashes)
        own = _once(own)
        rows, hashes = halves(own[others.take(np.searchsorted(others, own), mode="clip") != own])
        return Stream(hashes, rows)

    def ngrams(self, shortest: int, longest: int) -> Iterator["Stream"]:
        grams = self.hashes
        for length in range(1, longest + 1):
            if length > 1:
                grams = combine(grams[:-1], self.hashes[length - 1 :])
            if length >= shortest:
                rows = self.rows[: len(grams)]
                yield Stream(grams, rows)[rows == self.rows[length - 1 :]]


def collect(blocks: Iterable[tuple[int, Iterable[Stream]]], documents: int) -> Vectors:
    """The distinct keys of each document, from each block's streams."""
    pairs = np.concatenate([distinct(block, streams) for block, streams in blocks])
    pairs.sort()
    starts = np.searchsorted(pairs, np.arange(documents + 1, dtype=np.uint64) << np.uint64(32))
    return Vectors(starts.astype(np.int64), pairs.astype(np.uint32))


def distinct(block: int, streams: Iterable[Stream]) -> NDArray[np.uint64]:
    """Sorted pairs of a row, in the high half, and a key."""
    streams = list(streams)
    keys = np.concatenate([stream.hashes for stream in streams]) * _MULTIPLIER
    keys >>= np.uint32(32 - HASH_BITS)
    keys |= np.uint32(block << HASH_BITS)
    return _once(sorted_pairs(np.concatenate([stream.rows for stream in streams]), keys))


def _once(pairs: NDArray[np.uint64]) -> NDArray[np.uint64]:
    is_new = np.ones(len(pairs), bool)
    is_new[1:] = pairs[1:] != pairs[:-1]
    return pairs.compress(is_new)
