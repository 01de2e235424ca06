"""The features of a compiled program, from its listing."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase, digits

from gitblame_attrib.features.blocks import Block
from gitblame_attrib.features.hashing import Stream
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.listing import LANDING, Listing

_START = "^"
_CALLS = ("call ", "bl ")
_FLOW = (_START, LANDING, *_CALLS, "ret", "j", "b ", "b.", "br ", "blr", "cbz", "cbnz", "tb")
_NUMBER = re.compile(r"\b(0x[0-9a-f]+|\d+)\b")
_OFFSET = re.compile(r"(?<=[ #])-?(0x[0-9a-f]+|\d+)\]")
_IMMEDIATE = re.compile(r", #?(-?(0x[0-9a-f]+|\d+))$")
_REGISTER = re.compile(r"\b([re][a-ds][xi]|[a-d]l|[sd]il|r\d+[dwb]?|([xyz]mm|[xwdsqv])\d+)\b")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_SHAPES = str.maketrans(ascii_lowercase + ascii_uppercase + digits, "a" * 26 + "A" * 26 + "0" * 10)
_REPEATS = re.compile(r"(.)\1+")


def _masked(listing: Listing, masker: Masker) -> Listing:
    strings, symbols = (
        [masker.prose(text.encode()).decode() for text in texts]
        for texts in (listing.strings, listing.symbols)
    )
    return replace(listing, strings=strings, symbols=symbols)


def binary_blocks(
    listings: Sequence[tuple[bytes, Masker]],
) -> Iterator[tuple[Block, Iterable[Stream]]]:
    """Each document is one program's listing, with what masks the names in it."""
    programs = [_masked(Listing.of(text), masker) for text, masker in listings]
    exact = [_in_a_row(program.own, _without_offsets) for program in programs]
    general = [_in_a_row(program.own, _general) for program in programs]
    yield Block.INSTRUCTIONS, [*_ngrams(exact, 2, 7), *_ngrams(general, 3, 6)]
    branches = [[line for line in own if line.startswith(_FLOW)] for own in exact]
    shapes = [[*_basic_blocks(g), *_ends(p.own)] for g, p in zip(general, programs, strict=True)]
    yield Block.CONTROL_FLOW, [*_ngrams(branches, 1, 5), Stream.of_facts(shapes)]
    calls = [list(filter(_is_landmark, own)) for own in exact]
    yield Block.CALLS, [*_ngrams(calls, 1, 4), Stream.of_facts(list(map(_surroundings, exact)))]
    yield Block.CONSTANTS, [Stream.of_facts(list(map(_constants, programs)))]
    unsure = [_in_a_row(program.unsure, _without_offsets) for program in programs]
    yield Block.UNSURE_CODE, _ngrams(unsure, 3, 3)
    yield Block.STRINGS, _ngrams(["\0".join(["", *p.strings, ""]) for p in programs], 1, 4)
    yield Block.SYMBOLS, [Stream.of_facts([_naming(program.symbols) for program in programs])]


def _ngrams(documents: Sequence[Iterable[str]], shortest: int, longest: int) -> Iterator[Stream]:
    return Stream.of_facts(documents).ngrams(shortest, longest)


def _in_a_row(functions: Iterable[list[str]], form: Callable[[str], str]) -> list[str]:
    return [line for function in functions for line in (_START, *map(form, function))]


@lru_cache(maxsize=1 << 16)
def _without_offsets(instruction: str) -> str:
    return _OFFSET.sub("N]", instruction)


@lru_cache(maxsize=1 << 16)
def _general(instruction: str) -> str:
    return _NUMBER.sub("N", _REGISTER.sub("R", instruction))


def _basic_blocks(lines: Iterable[str]) -> Iterator[str]:
    block: list[str] = []
    for line in lines:
        block.append(line)
        if line in (_START, LANDING) or line.endswith(("ahead", "back")):
            yield ";".join(block)
            block = []


def _ends(functions: Iterable[list[str]]) -> Iterator[str]:
    """How functions begin and end, and each as a whole."""
    for function in functions:
        lines = list(map(_general, function))
        yield from (";".join(["head", *lines[:size]]) for size in (4, 6, 8, 12, 16, 24, None))
        yield from (";".join(["tail", *lines[-size:]]) for size in (3, 5, 8, 12, 16))


def _is_landmark(line: str) -> bool:
    """A function's start, a call of a library, or the end of a loop."""
    is_library_call = line.startswith(_CALLS) and not line.endswith("<own>")
    return is_library_call or line == _START or line.endswith("back")


def _surroundings(lines: Sequence[str]) -> Iterator[str]:
    for at, line in enumerate(lines):
        if line != _START and _is_landmark(line):
            for before, after in ((2, 1), (4, 1), (7, 1), (0, 3), (0, 5)):
                yield ";".join(lines[max(at - before, 0) : at + after])


def _constants(program: Listing) -> Iterator[str]:
    yield from program.libraries
    for size in program.sizes:
        yield f"size {size}"
        # The slack that somebody gives an array, as in 1005 or 1010.
        yield from (f"{size // each % 100} of {each}" for each in (1, 4, 8) if size > 100 * each)
    for function in program.own:
        yield from (found[1] for line in function if (found := _IMMEDIATE.search(line)))


def _naming(symbols: Iterable[str]) -> Iterator[str]:
    for symbol in symbols:
        kind, _, name = symbol.partition(" ")
        yield symbol
        yield f"{kind} shaped {_REPEATS.sub(lambda run: run[1] * 2, name.translate(_SHAPES))}"
        yield from (word.lower() for word in _WORD.findall(name))
