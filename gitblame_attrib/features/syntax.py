"""Fuzzy parsing: the syntax tree that tree-sitter finds in a fragment, errors and all."""

import importlib
import threading
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import tree_sitter

from gitblame_attrib.features.hashing import Stream
from gitblame_attrib.features.languages import Language
from gitblame_attrib.features.lexer import TextBatch

MAX_PARSE_BYTES = 4_000
"""Longer code is parsed in pieces, which bounds the time of error recovery and the tree's depth."""

_MAX_DEPTH = 12
_parsers = threading.local()


def parse(code: bytes, language: Language) -> tree_sitter.Node:
    """The root of the tree, for a language that has a grammar."""
    parsers = vars(_parsers)
    if language.name not in parsers:
        parsers[language.name] = tree_sitter.Parser(_grammar(language))
    root: tree_sitter.Node = parsers[language.name].parse(code).root_node
    return root


def outline(code: bytes, language: Language) -> bytes:
    """The tree as an S-expression. Tree-sitter writes it in C, far faster than a walk in Python."""
    if not language.grammar:
        return b""
    return "".join(str(parse(piece, language)) for piece in pieces(code)).encode()


def syntax_streams(outlines: Sequence[bytes]) -> Iterator[Stream]:
    """Nodes, their depth, paths up to the grandparent, and what follows what."""
    # A quoted bracket is a missing token, and not structure.
    quoted = (b'"("', b'")"', b"'('", b"')'")
    for token in quoted:
        outlines = [each.replace(token, b"bracket") for each in outlines]
    text = TextBatch(outlines)
    opens, closes = text.first_bytes == ord("("), text.first_bytes == ord(")")
    at = np.flatnonzero(opens)
    nodes = text.tokens[at + 1]
    depth = np.cumsum(opens.astype(np.int64) - closes)[at]
    # A node's parent is the last node before it that is one level up.
    place = depth * len(at) + np.arange(len(at))
    order = np.argsort(place)
    parent = order[np.searchsorted(place[order], place - len(at)) - 1]
    parent = np.where(depth > 1, parent, np.arange(len(at)))
    edges = nodes.then(nodes.hashes[parent])
    yield from nodes.ngrams(1, 3)
    yield nodes.then(np.minimum(depth, _MAX_DEPTH).astype(np.uint32))
    yield edges.then(1)
    yield edges.then(nodes.hashes[parent[parent]]).then(2)


def pieces(code: bytes) -> Iterator[bytes]:
    start = 0
    while len(code) - start > MAX_PARSE_BYTES:
        limit = start + MAX_PARSE_BYTES
        # Best at an empty line, else at any line end.
        cuts = (code.rfind(mark, start + MAX_PARSE_BYTES // 2, limit) for mark in (b"\n\n", b"\n"))
        end = next((cut for cut in cuts if cut > 0), limit)
        yield code[start:end]
        start = end
    yield code[start:]


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    module, function = (language.grammar or "").split(":")
    return tree_sitter.Language(getattr(importlib.import_module(module), function)())
