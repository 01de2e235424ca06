"""The features of commit messages and other prose."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from gitblame_attrib.features.blocks import Block
from gitblame_attrib.features.hashing import Stream
from gitblame_attrib.features.lexer import TextBatch, hash_words
from gitblame_attrib.features.vocabulary import FUNCTION_WORDS

_FUNCTION_WORDS = hash_words(FUNCTION_WORDS)
_RATES = (0, *(0.001 * 2 ** (step / 2) for step in range(14)))
_PREFIX = re.compile(rb"(?:\[[^\]\n]{1,30}\]:? *|[^\s:]{1,40}(?: [^\s:]{1,20})?: +)?")
_SHAPE = ((re.compile(rb"[a-z]+"), b"a"), (re.compile(rb"[A-Z]+"), b"A"))


def prose_blocks(documents: Sequence[bytes]) -> Iterator[tuple[Block, Iterable[Stream]]]:
    text = TextBatch(documents)
    skeleton = text.skeleton(_FUNCTION_WORDS)
    yield Block.PROSE_TOKENS, text.tokens[~text.is_space].ngrams(1, 2)
    yield Block.PROSE_CHARACTERS, text.characters.ngrams(1, 4)
    yield Block.PROSE_SHAPES, text.shapes.ngrams(1, 5)
    yield Block.PROSE_FORM, skeleton[text.first_bytes != ord(" ")].ngrams(1, 3)
    yield Block.SUBJECT, [Stream.of_facts([_subject(document) for document in documents])]
    yield Block.BODY, [Stream.of_facts([_body(document) for document in documents])]
    yield Block.PROSE_LAYOUT, text.lines(skeleton)
    yield Block.PROSE_WORDS, [text.folded[text.is_word]]


def essay_blocks(documents: Sequence[bytes]) -> Iterator[tuple[Block, Iterable[Stream]]]:
    """A message's features, and the rates of function words."""
    yield from prose_blocks(documents)
    text = TextBatch(documents)
    words = text.folded[text.is_word]
    totals = np.bincount(words.rows, minlength=len(documents))
    words = words[np.isin(words.hashes, _FUNCTION_WORDS)]
    pairs, counts = np.unique(np.stack([words.rows, words.hashes]), axis=1, return_counts=True)
    used, rates = Stream(pairs[1], pairs[0]), counts / totals[pairs[0]]
    # One feature for each step that a rate reaches, so that near rates share the most.
    yield Block.FUNCTION_WORDS, [used[rates >= rate].then(n) for n, rate in enumerate(_RATES)]


def _subject(message: bytes) -> Iterator[str]:
    subject, _, body = message.partition(b"\n")
    rest = _PREFIX.sub(b"", subject, count=1)
    prefix = subject[: len(subject) - len(rest)]
    words = rest.split() or [b""]
    verb, case, end = words[0], _shape(rest[:1]), _shape(subject[-1:])
    tense = next((end for end in (b"ed", b"ing", b"s") if verb.endswith(end)), b"")
    facts = {
        "prefix": prefix,
        "prefix shape": _shape(prefix),
        "prefix and case": (_shape(prefix[:1]), bool(prefix), case),
        "case": case,
        "verb": verb,
        "lower verb": verb.lower(),
        "two words": words[:2],
        "tense": tense,
        "tense and case": (tense, case),
        "end": end,
        "last word": _shape(words[-1]),
        "form": (bool(prefix), case, tense, end, bool(body)),
        "case and end": (case, end),
        "length": len(subject) // 10,
        "length, shifted": (len(subject) + 5) // 10,
        "over 50": len(subject) > 50,
        "over 72": len(subject) > 72,
    }
    return (f"{name} {value!r}" for name, value in facts.items())


def _body(message: bytes) -> Iterator[str]:
    lines = message.split(b"\n")[1:]
    yield f"lines {len(lines).bit_length()}"
    yield f"size {len(message).bit_length()}"
    if not lines:
        return
    paragraphs = [each for each in b"\n".join(lines).strip().split(b"\n\n") if each]
    widest = max(map(len, lines))
    yield f"gap {not lines[0]}"
    yield f"paragraphs {len(paragraphs).bit_length()}"
    yield f"end {_shape(message[-1:])!r}"
    if widest > 55:
        yield from (f"width {step} {min(widest, 130) // step}" for step in (2, 5, 12))
    for number, paragraph in enumerate(paragraphs[:6]):
        yield f"opens {min(number, 1)} {paragraph.split()[:1]!r}"
        yield f"edges {_shape(paragraph[:1])!r} {_shape(paragraph[-1:])!r}"
        rows = paragraph.split(b"\n")
        if len(rows) > 1:
            yield f"wraps at {min(max(map(len, rows)), 130) // 3}"


def _shape(text: bytes) -> bytes:
    for pattern, letter in _SHAPE:
        text = pattern.sub(letter, text)
    return text
