"""The features of source code."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gitblame_attrib.features.hashing import Stream
from gitblame_attrib.features.languages import LANGUAGES, Language
from gitblame_attrib.features.lexer import Text, hash_words
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.syntax import outline, syntax_streams
from gitblame_attrib.features.vocabulary import FUNCTION_WORDS, KEYWORDS
from gitblame_attrib.snippet import Snippet

_KEYWORDS = hash_words(KEYWORDS)
_FUNCTION_WORDS = hash_words(FUNCTION_WORDS)
_BETWEEN_SNIPPETS = b"\n\0\n"
PARSED = 3000


@dataclass(frozen=True, slots=True)
class Code:
    """A sample's code, masked and taken apart."""

    text: bytes
    comments: bytes
    context: bytes
    outline: bytes
    facts: list


def prepare(snippets: Sequence[Snippet], masker: Masker, own_names: tuple[str, ...]) -> Code:
    texts, comments, outlines = [], [], []
    budget = PARSED
    for snippet in snippets:
        language = LANGUAGES[snippet.language]
        parts = _remarks(language).split(b"\n" + masker.code(snippet.text, own_names))
        for kind in (1, 2):
            parts[kind::3] = [part and masker.remark(part) for part in parts[kind::3]]
        comments += filter(None, parts[1::3])
        text = b"".join(filter(None, parts))[1:]
        texts.append(text)
        if budget > 0:
            outlines.append(outline(text[:budget], language))
        budget -= len(text)
    context = b"\n".join(dict.fromkeys(snippet.context for snippet in snippets))
    n = sum(s.line_count for s in snippets)
    paths = {s.path for s in snippets}
    facts = [
        f"l{n.bit_length()}",
        f"s{len(snippets).bit_length()}",
        f"f{len(paths).bit_length()}",
        f"r{(n // max(len(snippets), 1)).bit_length()}",
    ]
    for s in snippets:
        facts += [f"e{s.text[:1] == bytes([10])}{s.text[-1:] == bytes([10])}", "x" + s.language]
    return Code(
        _BETWEEN_SNIPPETS.join(texts), b"\n".join(comments), context, b"".join(outlines), facts
    )


def code_blocks(documents: Sequence[Code]) -> Iterator[tuple[int, Iterable[Stream]]]:
    text = Text([document.text for document in documents])
    comments = Text([document.comments for document in documents])
    context = Text([document.context for document in documents])
    skeleton = text.skeleton(_KEYWORDS)
    yield 0, text.tokens[~text.is_space].ngrams(1, 2)
    yield 1, text.characters.ngrams(2, 4)
    yield 2, text.shapes.ngrams(1, 5)
    yield 3, skeleton[~text.is_space].ngrams(1, 4)
    yield 4, text.subwords.ngrams(1, 1)
    yield 5, text.lines(skeleton)
    yield 6, syntax_streams([document.outline for document in documents])
    has = np.array([bool(d.comments) for d in documents])
    keep = lambda ss: [s[has[s.rows]] for s in ss]
    yield 7, keep(comments.tokens[~comments.is_space].ngrams(1, 2))
    yield 8, keep(comments.skeleton(_FUNCTION_WORDS)[comments.first_bytes != ord(" ")].ngrams(1, 3))
    yield (
        9,
        _absent(
            text.tokens[~text.is_space].ngrams(1, 2), context.tokens[~context.is_space].ngrams(1, 2)
        ),
    )
    yield 10, _absent(skeleton.ngrams(2, 4), context.skeleton(_KEYWORDS).ngrams(2, 4))
    yield 11, [Stream.of_facts([d.facts for d in documents])]
    yield 12, context.tokens[context.is_word].ngrams(1, 1)


def _absent(streams: Iterable[Stream], others: Iterable[Stream]) -> Iterator[Stream]:
    for stream, other in zip(streams, others, strict=True):
        pair = lambda s: s.rows.astype(np.uint64) << np.uint64(32) | s.hashes
        o = np.append(np.sort(pair(other)), np.uint64(2**64 - 1))
        p = np.sort(pair(stream))
        p = p[o[np.searchsorted(o, p)] != p]
        yield Stream(p.astype(np.uint32), (p >> np.uint64(32)).astype(np.uint32))


@cache
def _remarks(language: Language) -> re.Pattern[bytes]:
    """Splits code around its comments (group 1) and strings (group 2)."""
    return re.compile(b"(%b)|(%b)" % (language.comment, language.string))
