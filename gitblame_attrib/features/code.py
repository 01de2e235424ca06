"""The features of source code."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gitblame_attrib.features.blocks import Block
from gitblame_attrib.features.hashing import Stream
from gitblame_attrib.features.languages import LANGUAGES, PROSE, Language
from gitblame_attrib.features.lexer import TextBatch, hash_words
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.prose import essay_blocks
from gitblame_attrib.features.syntax import outline, syntax_streams
from gitblame_attrib.features.vocabulary import FUNCTION_WORDS, KEYWORDS
from gitblame_attrib.snippet import Snippet

PARSED_BYTES_PER_COMMIT = 1_000
"""Parsing is most of the cost of features, and more of a commit's syntax tells no more."""
PARSED_BYTES_PER_FILE = 16_000

_KEYWORDS = hash_words(KEYWORDS)
_FUNCTION_WORDS = hash_words(FUNCTION_WORDS)
_BETWEEN_SNIPPETS = b"\n\0\n"


@dataclass(frozen=True, slots=True)
class Code:
    """A sample's code, masked and taken apart."""

    text: bytes
    comments: bytes
    context: bytes
    outline: bytes
    is_prose: bool = False


def prepare(snippets: Sequence[Snippet], masker: Masker, own_names: tuple[str, ...]) -> Code:
    if snippets[0].language == PROSE.name:
        prose = b"\n\n".join(masked(snippet, masker, own_names)[0] for snippet in snippets)
        return Code(prose.strip(), b"", b"", b"", is_prose=True)
    texts, comments, outlines = [], [], []
    budget = PARSED_BYTES_PER_FILE if snippets[0].whole_file else PARSED_BYTES_PER_COMMIT
    for snippet in snippets:
        language = LANGUAGES[snippet.language]
        text, own_comments = masked(snippet, masker, own_names)
        texts.append(text)
        comments += own_comments
        if budget > 0:
            outlines.append(outline(text[:budget], language))
        budget -= len(text)
    context = b"\n".join(dict.fromkeys(snippet.context for snippet in snippets))
    return Code(_BETWEEN_SNIPPETS.join(texts), b"\n".join(comments), context, b"".join(outlines))


def masked(
    snippet: Snippet, masker: Masker, own_names: tuple[str, ...] = ()
) -> tuple[bytes, list[bytes]]:
    """A snippet's text with nobody named in it, and its comments."""
    if snippet.language == PROSE.name:
        return masker.prose(snippet.text, own_names), []
    parts = remarks(LANGUAGES[snippet.language]).split(b"\n" + masker.code(snippet.text, own_names))
    for kind in (1, 2):
        parts[kind::3] = [part and masker.remark(part) for part in parts[kind::3]]
    return b"".join(filter(None, parts))[1:], list(filter(None, parts[1::3]))


def code_blocks(documents: Sequence[Code]) -> Iterator[tuple[Block, Iterable[Stream]]]:
    """Files of prose share the channel of code, but none of its blocks."""
    is_prose = np.array([document.is_prose for document in documents])
    if not is_prose.any():
        yield from _program_blocks(documents)
        return
    prose, programs = (np.flatnonzero(is_prose == kind).astype(np.uint32) for kind in (True, False))
    kinds = [(prose, essay_blocks([documents[row].text for row in prose.tolist()]))]
    if len(programs):
        kinds.append((programs, _program_blocks([documents[row] for row in programs.tolist()])))
    for rows, blocks in kinds:
        for block, streams in blocks:
            yield block, [Stream(stream.hashes, rows[stream.rows]) for stream in streams]


def _program_blocks(documents: Sequence[Code]) -> Iterator[tuple[Block, Iterable[Stream]]]:
    text = TextBatch([document.text for document in documents])
    comments = TextBatch([document.comments for document in documents])
    context = TextBatch([document.context for document in documents])
    skeleton = text.skeleton(_KEYWORDS)
    tokens = list(text.tokens[~text.is_space].ngrams(1, 2))
    yield Block.TOKENS, tokens
    yield Block.CHARACTERS, text.characters.ngrams(3, 4)
    yield Block.SHAPES, text.shapes.ngrams(1, 4)
    yield Block.NAMING, [text.subwords]
    yield Block.LAYOUT, text.lines(skeleton)
    yield Block.SYNTAX, syntax_streams([document.outline for document in documents])
    yield Block.COMMENT_WORDS, comments.tokens[~comments.is_space].ngrams(1, 2)
    prose = comments.skeleton(_FUNCTION_WORDS)[~comments.is_space]
    yield Block.COMMENT_FORM, prose.ngrams(1, 3)
    around = context.tokens[~context.is_space].ngrams(1, 2)
    yield Block.NEW_TOKENS, map(Stream.without, tokens, around)
    around = context.skeleton(_KEYWORDS).ngrams(3, 4)
    yield Block.NEW_FORM, map(Stream.without, skeleton.ngrams(3, 4), around)


@cache
def remarks(language: Language) -> re.Pattern[bytes]:
    """Splits code around its comments (group 1) and strings (group 2)."""
    return re.compile(b"(%b)|(%b)" % (language.comment, language.string))
