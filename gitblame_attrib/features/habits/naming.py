"""Habits in the names that an author chooses."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from gitblame_attrib.features.habits.habit import Form, Found, Habit, Parts
from gitblame_attrib.features.habits.reading import Reading

_VARIABLE = re.compile(r"(?<![\w.>])([a-z]\w*+)(?= ?= ?[^=\n]*[^,=\n]$| in )", re.MULTILINE)
_FUNCTION = re.compile(
    r"(?:\b(?:def|function|func|fn) |^\w[\w:<> ]*[ *&])([A-Za-z]\w*+)(?= ?\()", re.MULTILINE
)
_NAME = re.compile(r"(?<![\w.])(?<!->)[A-Za-z]\w*+")
_WORDS = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")
_CASES = {
    "snake_case": re.compile(r"[a-z\d]+(?:_[a-z\d]+)+"),
    "camelCase": re.compile(r"[a-z\d]+(?:[A-Z][a-z\d]*)+"),
    "PascalCase": re.compile(r"(?:[A-Z][a-z\d]+){2,}"),
}
_SYNONYMS = {
    "a result": "result res ret retval rv rc out",
    "an index": "i idx index pos k",
    "an error": "e err error exc ex",
    "a temporary": "tmp temp",
    "a message": "msg message",
    "a buffer": "buf buffer",
    "a count": "n num count cnt",
    "a value": "v val value",
    "a configuration": "cfg conf config",
    "a file's name": "fn fname filename file_name",
}


def _defined(reading: Reading, definition: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """Each mention of the names that the text itself defines: others were not its choice."""
    if names := set(definition.findall(reading.code)):
        yield from (found for found in _NAME.finditer(reading.code) if found[0] in names)


def _cases(definition: re.Pattern[str], reading: Reading) -> Iterator[Found]:
    for found in _defined(reading, definition):
        for case, pattern in _CASES.items():
            if pattern.fullmatch(found[0]):
                yield case, *found.span(), {}


def _recase(case: str, parts: Parts) -> str:
    words = [word.lower() for word in _WORDS.findall(parts["text"])]
    if case == "snake_case":
        return "_".join(words)
    return "".join(w if not n and case == "camelCase" else w.title() for n, w in enumerate(words))


def _case(what: str, definition: re.Pattern[str]) -> Habit:
    forms = (Form(c, f"names {what}s in {c}", write=partial(_recase, c)) for c in _CASES)
    return Habit(f"{what} case", "naming", tuple(forms), finder=partial(_cases, definition))


def _lengths(reading: Reading) -> Iterator[Found]:
    for found in _VARIABLE.finditer(reading.code):
        size = len(found[0])
        yield "short" if size < 3 else "long" if size > 14 else "middle", *found.span(), {}


def _synonyms(names: list[str]) -> Callable[[Reading], Iterator[Found]]:
    choice = "|".join(names)
    definition = re.compile(rf"[ \t*(]({choice})(?: = | in |=\S.*;|(?:(?<= as e)|(?<= as e..)):)")
    return lambda reading: ((f[0], *f.span(), {}) for f in _defined(reading, definition))


HABITS = (
    _case("variable", _VARIABLE),
    _case("function", _FUNCTION),
    Habit(
        "name length",
        "naming",
        (
            Form("short", "gives variables names of one or two letters"),
            Form("middle", "gives variables names of 3 to 14 letters"),
            Form("long", "gives variables names of 15 letters or more"),
        ),
        finder=_lengths,
    ),
    *(
        Habit(
            f"name for {what}",
            "naming",
            tuple(Form(name, f"calls {what} `{name}`", write=name) for name in names.split()),
            finder=_synonyms(names.split()),
        )
        for what, names in _SYNONYMS.items()
    ),
)
