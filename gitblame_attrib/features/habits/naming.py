"""Habits in the names that an author chooses."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from gitblame_attrib.features.habits.habit import (
    BRACED,
    C_FAMILY,
    SCRIPTS,
    Form,
    Found,
    Habit,
    Parts,
)
from gitblame_attrib.features.habits.reading import Reading

_VARIABLE = re.compile(r"(?<![\w.>])([a-z]\w*+)(?= ?= ?[^=\n]*[^,=\n]$| in )", re.MULTILINE)
_DECLARED_VARIABLE = re.compile(r"(?<=[\w>\]])[ *&]+([a-z]\w*+)(?= ?[=;,]| in )")
_DECLARED_FUNCTION = re.compile(r"\b(?:def|function|fn) ([A-Za-z]\w*+)(?= ?[(<])")
_TYPED_FUNCTION = re.compile(r"^\w[\w:<> ]*[ *&]([A-Za-z]\w*+)(?= ?\()", re.MULTILINE)
"""After its return type, in languages that have no keyword for a function."""
_TYPED_LANGUAGES = C_FAMILY | {"java", "csharp"}
_TYPE = re.compile(r"\b(?:class|struct|enum|record|new|explicit) (\w+)|(\w+)(?:::|\.prototype\b)")
_SET_BY_FRAMEWORK = re.compile(r"(?:setUp|tearDown|asyncSetUp|asyncTearDown|assert)(?:[A-Z]|$)")
_NAME = re.compile(r"(?<![\w.])(?<!->)[A-Za-z]\w*+")
_WORDS = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")
_CASES = {
    "snake_case": re.compile(r"[a-z\d]+(?:_[a-z\d]+)+"),
    "camelCase": re.compile(r"[a-z\d]+(?:[A-Z][a-z\d]*)+"),
    "PascalCase": re.compile(r"(?:[A-Z][a-z\d]+){2,}"),
}
# A name marked with ? often means something else, and so is counted but never replaced.
_SYNONYMS = {
    "a result": "result res? ret retval rv rc out?",
    "an index": "i idx index? pos? k?",
    "an error": "e? err error exc ex",
    "a temporary": "tmp temp?",
    "a message": "msg message",
    "a buffer": "buf buffer",
    "a count": "n? num? count cnt",
    "a value": "v? val value",
    "a configuration": "cfg conf config",
    "a file's name": "fn? fname filename file_name",
}


def _mentions(reading: Reading, names: Iterable[str]) -> Iterator[re.Match[str]]:
    """Only names that the text itself defines are passed here: others were not its choice."""
    if wanted := set(names):
        yield from (found for found in _NAME.finditer(reading.code) if found[0] in wanted)


def _variables(reading: Reading) -> list[str]:
    """Where variables are declared, one that is only assigned was named elsewhere."""
    assigned = _VARIABLE.findall(reading.code)
    if reading.language not in BRACED:
        return assigned
    declared = set(_DECLARED_VARIABLE.findall(reading.code))
    return [name for name in assigned if name in declared]


def _functions(reading: Reading) -> set[str]:
    """Not classes and constructors, nor names whose case the language or a framework sets."""
    if reading.language in _TYPED_LANGUAGES:
        types = {name for names in _TYPE.findall(reading.code) for name in names}
        return set(_TYPED_FUNCTION.findall(reading.code)) - types
    names = _DECLARED_FUNCTION.findall(reading.code)
    if reading.language in SCRIPTS:  # a capital marks a constructor or a component
        return {name for name in names if name[0].islower()}
    return {name for name in names if not _SET_BY_FRAMEWORK.match(name)}


def _cases(defined: Callable[[Reading], Iterable[str]], reading: Reading) -> Iterator[Found]:
    for found in _mentions(reading, defined(reading)):
        for case, pattern in _CASES.items():
            if pattern.fullmatch(found[0]):
                yield case, *found.span(), {}


def _recase(case: str, parts: Parts) -> str:
    words = [word.lower() for word in _WORDS.findall(parts["text"])]
    if case == "snake_case":
        return "_".join(words)
    return "".join(w if not n and case == "camelCase" else w.title() for n, w in enumerate(words))


def _case(what: str, defined: Callable[[Reading], Iterable[str]]) -> Habit:
    forms = (Form(c, f"names {what}s in {c}", write=partial(_recase, c)) for c in _CASES)
    return Habit(f"{what} case", "naming", tuple(forms), finder=partial(_cases, defined))


def _lengths(reading: Reading) -> Iterator[Found]:
    for found in _VARIABLE.finditer(reading.code):
        size = len(found[0])
        yield "short" if size < 3 else "long" if size > 14 else "middle", *found.span(), {}


def _synonyms(what: str, marked: list[str]) -> Habit:
    names = [name.rstrip("?") for name in marked]
    choice = "|".join(names)
    definition = re.compile(rf"[ \t*(]({choice})(?: = | in |=\S.*;|(?:(?<= as e)|(?<= as e..)):)")

    def finder(reading: Reading) -> Iterator[Found]:
        for found in _mentions(reading, definition.findall(reading.code)):
            yield found[0], *found.span(), {}

    forms = (
        Form(name, f"calls {what} `{name}`", write=name, replaceable=name in marked)
        for name in names
    )
    return Habit(f"name for {what}", "naming", tuple(forms), finder=finder)


HABITS = (
    _case("variable", _variables),
    _case("function", _functions),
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
    *(_synonyms(what, names.split()) for what, names in _SYNONYMS.items()),
)
