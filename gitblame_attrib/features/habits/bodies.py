"""Habits in the body of a commit message, and in how it quotes and refers."""

import re
import textwrap
from collections.abc import Iterator
from functools import partial

from gitblame_attrib.features.habits.habit import Form, Found, Parts
from gitblame_attrib.features.habits.reading import Reading
from gitblame_attrib.features.habits.subjects import may_be_a_name
from gitblame_attrib.features.habits.subjects import subject_habit as _habit

# Running text: no list, listing, table or trailer.
_PARAGRAPH = re.compile(r"(?<=\n\n)(?:(?![\w-]+: )[A-Za-z(`'\"].*(?:\n|\Z))+(?=\n|\Z)")
_FROM_TRAILER = re.compile(r"^[\w-]+:|^[#>*+-]|^\d+\.", re.MULTILINE)
_QUOTES = {"backticks": "`", "double backticks": "``", "single quotes": "'", "double quotes": '"'}
_QUOTED = r"(?<![^\s(])%s(?P<a>[\w./<>:=()-]+)%s(?![^\s.,;:)])"
_CLOSING = ("Fixes", "Closes", "Resolves", "Fix", "Close", "fixes", "closes")


def _wrapping(reading: Reading) -> Iterator[Found]:
    for found in _PARAGRAPH.finditer(reading.shown):
        text = found[0].rstrip("\n")
        lines = text.split("\n")
        widest = max(map(len, lines))
        filled = all(len(line) > 40 for line in lines[:-1]) and "```" not in text
        if filled and " " in text and (len(lines) > 1 or widest > 80):
            form = "72" if widest <= 72 else "80" if widest <= 80 else "none"
            yield "narrow" if widest < 62 else form, found.start(), found.start() + len(text), {}


def _wrap(width: int | None, parts: Parts) -> str | None:
    text = parts["text"].replace("\n", " ")
    if width:
        text = textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
    return None if _FROM_TRAILER.search(text) else text  # git drops a line that starts with #


def _is_cut_short(reading: Reading, start: int, end: int) -> bool:
    """A paragraph that leads into a listing or a link ends with no full stop."""
    return reading.text[start:end] in ("and", "or", "the", "a", "like", "as", "of", "see", "at")


def _is_in_code(reading: Reading, start: int, end: int) -> bool:
    """Between backticks, or in an indented listing."""
    before = reading.text[:start]
    in_listing = before.rpartition("\n")[2].startswith(("    ", "\t", "> ", "$ "))
    return in_listing or len(re.findall("`+", before)) % 2 == 1


def _is_no_name(reading: Reading, start: int, end: int) -> bool:
    """Quotes around a plain word, or around a call's argument, don't mark a name from the code."""
    text = reading.text[start:end]
    is_argument = re.search(r"\w\($", reading.text[max(start - 2, 0) : start])
    in_code = _is_in_code(reading, start, end)
    return bool(is_argument or in_code) or (text[0] in "'\"" and text[1:-1].isalpha())


# fmt: off
HABITS = (
    _habit("body", mechanical=False, forms=(
        Form("none", "writes a subject and no body", r"\A.*(?P<at>.)\Z"),
        Form("short", "adds a body of one paragraph", r"\A.+\n\n?(?P<at>(?>(?:.+\n?)+))\Z"),
        Form("long", "adds a body of several paragraphs",
             r"\A.+\n\n?(?>(?:.+\n)+)\n(?P<at>(?s:.+))"))),
    _habit("wrapping", finder=_wrapping, forms=(
        Form("72", "wraps the body by column 72", write=partial(_wrap, 72)),
        Form("narrow", "wraps the body before column 62", write=partial(_wrap, 60)),
        Form("80", "wraps the body between columns 73 and 80", write=partial(_wrap, 79)),
        Form("none", "leaves the body's lines unwrapped", write=partial(_wrap, None)))),
    _habit("body end", layer="prose", keep=_is_cut_short, forms=(
        Form("period", "ends paragraphs with a full stop",
             r"(?<=\n)[A-Za-z].* (?P<at>(?P<a>[a-z]++)(?<!etc)\.)(?=\n\n|\Z)", "{a}."),
        Form("none", "ends paragraphs without a full stop",
             r"(?<=\n)[A-Za-z].* (?P<at>(?P<a>[a-z]++))(?=\n\n|\Z)"))),
    _habit("body case", layer="prose", keep=may_be_a_name, forms=(
        Form("capital", "starts paragraphs with a capital", r"(?<=\n\n)[A-Z][a-z]+(?= [a-z])",
             lambda parts: parts["text"].capitalize()),
        Form("lower", "starts paragraphs in lower case", r"(?<=\n\n)[a-z]{2,}(?= [a-z])"))),
    _habit("sentence gap", layer="prose", forms=(
        Form("one", "puts one space between sentences", r"\. (?<=[a-z)]{2}\. )(?=[A-Z])", ". "),
        Form("two", "puts two spaces between sentences", r"\.  (?=[A-Z])", ".  "))),
    _habit("bullets", layer="prose", forms=tuple(
        Form(mark, f"starts list items with `{mark}`",
             rf"(?<=\n)(?P<a> {{0,3}})\{mark} (?=\S)", f"{{a}}{mark} ") for mark in "-*")),
    _habit("quoting", keep=_is_no_name, forms=(
        *(Form(name, f"quotes names in {name}", _QUOTED % (mark, mark), f"{mark}{{a}}{mark}")
          for name, mark in _QUOTES.items()),
        Form("bare", "leaves names from the code unquoted",
             r"(?<![^\s(])(?P<a>(?=\w+_\w|\w+\()\w++(?:\(\))?)(?=[.,;]?(?:\s|\Z))",
             lambda parts: parts["a"] if re.search(r"\w[_.(]|--\w", parts["a"]) else None))),
    _habit("function names", forms=(
        Form("called", "writes functions as `name()`", r"\b(?=\w+_\w)(?P<a>\w++)\(\)",
             replaceable=False),  # most bare names are not functions, so they are no model
        Form("bare", "writes names from the code without `()`", r"\b(?=\w+_\w)\w++(?!\()", "{a}"))),
    _habit("closing", hints=("#",), forms=tuple(
        Form(word, f"refers to an issue with `{word} #`", rf"(?<=\n){word}(?= #)", word)
        for word in _CLOSING)),
    _habit("voice", layer="prose", mechanical=False, forms=(
        Form("I", 'speaks as "I" in messages', r"\bI(?= [a-z]|'[mvdl])"),
        Form("we", 'speaks as "we" in messages', r"\b[Ww]e\b"),
        Form("this", 'speaks of "this commit" or "this patch"',
             r"\b[Tt]his (?:commit|patch|change|PR|diff)\b"))),
    _habit("dash", layer="prose", forms=tuple(
        Form(mark, f"sets off remarks with `{mark}`", rf"(?<=[a-z] ){mark}(?= [a-z])", mark)
        for mark in ("-", "--", "\N{EM DASH}"))),
)
# fmt: on
