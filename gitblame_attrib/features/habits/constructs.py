"""Choices between constructs that do the same."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from gitblame_attrib.features.habits.habit import (
    BRACED,
    C_FAMILY,
    PYTHON,
    SCRIPTS,
    Form,
    Found,
    Habit,
)
from gitblame_attrib.features.habits.reading import HIDDEN, QUOTED, STRING_CONTENT, Reading

_CPP = frozenset({"cpp"})
_NAME = r"(?P<a>[A-Za-z_][\w.]*+)"
_ALONE, _ENDS = r"(?:(?<=[;\t] )|(?<=[;\t])|(?<=  ))", r"(?=[;)])"

_STRING = re.compile(rf"([\"']){STRING_CONTENT}\1")
_TRIPLE_QUOTED = re.compile(rf"([\"'])[{QUOTED}{HIDDEN}\n]*+\1")

_choice = partial(Habit, topic="constructs")


def _quotes(reading: Reading) -> Iterator[Found]:
    """A string that holds a quote had no free choice. Triple quotes are another habit."""
    for found in _STRING.finditer(reading.code):
        content = reading.text[found.start() + 1 : found.end() - 1]
        if "'" not in content and '"' not in content:
            yield "double" if found[1] == '"' else "single", *found.span(), {"a": content}


def _triple_quotes(reading: Reading) -> Iterator[Found]:
    for found in _TRIPLE_QUOTED.finditer(reading.code):
        text = reading.text[found.start() : found.end()]
        quotes, content = text[:3], text[3:-3]
        is_free = not re.search("\"{3}|'{3}|[\"']$", content)
        if quotes == found[1] * 3 and len(text) >= 6 and text.endswith(quotes) and is_free:
            yield "double" if found[1] == '"' else "single", *found.span(), {"a": content}


def _may_convert_types(reading: Reading, start: int, end: int) -> bool:
    """`==` converts its operands, and only after `typeof` is it known that they need not be."""
    return not re.search(r"typeof [\w.]+ ?$", reading.code[max(start - 80, 0) : start])


def _spellings(name: str, languages: frozenset[str], *spellings: tuple[str, str]) -> Habit:
    """Forms that are each one fixed text, with the pattern that finds it."""
    forms = tuple(
        Form(text, f"writes `{text}`", pattern, text.replace("{", "{{").replace("}", "}}"))
        for text, pattern in spellings
    )
    return _choice(name, forms=forms, languages=languages)


# fmt: off
HABITS = (
    _choice("quotes", languages=PYTHON | SCRIPTS, mechanical=True, finder=_quotes, forms=(
        Form("double", 'quotes strings with `"`', write='"{a}"'),
        Form("single", "quotes strings with `'`", write="'{a}'"))),
    _choice("triple quotes", languages=PYTHON, mechanical=True, finder=_triple_quotes, forms=(
        Form("double", 'writes triple quotes as `"""`', write='"""{a}"""'),
        Form("single", "writes triple quotes as `'''`", write="'''{a}'''"))),
    _choice("increment", languages=BRACED - {"rust"}, hints=("++", "+="), forms=(
        Form("postfix", "counts with `i++`", rf"{_ALONE}{_NAME}\+\+{_ENDS}", "{a}++"),
        Form("prefix", "counts with `++i`", rf"{_ALONE}\+\+{_NAME}{_ENDS}", "++{a}"),
        Form("sum", "counts with `i += 1`", rf"{_ALONE}{_NAME} ?\+= ?1{_ENDS}", "{a} += 1"))),
    _choice("null test", languages=C_FAMILY, forms=(
        Form("not", "tests with `!p`", r"\(!(?P<a>[\w.>-]++)\)", "(!{a})",
             replaceable=False),  # p may be a number
        Form("compare", "tests with `p == NULL`",
             r"\((?P<a>[\w.>-]++) ?== ?(?:NULL|nullptr)\)", "({a} == NULL)"),
        Form("reversed", "tests with `NULL == p`",
             r"\((?:NULL|nullptr) ?== ?(?P<a>[\w.>-]++)\)", "(NULL == {a})"))),
    _choice("return value", languages=BRACED, forms=(
        Form("bare", "writes `return x;`", r"return (?P<a>[^\s(;][^;\n]*);", "return {a};"),
        Form("wrapped", "writes `return (x);`", r"return ?\((?P<a>[^()\n]*)\);", "return ({a});"))),
    _spellings("null", _CPP, ("NULL", r"NULL\b(?<!\wNULL)"), ("nullptr", r"nullptr\b")),
    _spellings("endless loop", C_FAMILY, ("for (;;)", r"for ?\( ?; ?; ?\)"),
               ("while (1)", r"while ?\(1\)"), ("while (true)", r"while ?\(true\)")),
    _spellings("append", _CPP, ("push_back", r"push_back\b"), ("emplace_back", r"emplace_back\b")),
    _choice("conditional compilation", languages=C_FAMILY, forms=(
        Form("ifdef", "writes `#ifdef X`", r"#ifdef (?P<a>\w+)$", "#ifdef {a}"),
        Form("defined", "writes `#if defined(X)`",
             r"#if defined ?\((?P<a>\w+)\)$", "#if defined({a})"))),
    _choice("sizeof", languages=C_FAMILY, forms=(
        Form("value", "takes the size of a value, as in `sizeof(*p)`", r"sizeof ?\(?\*\w+\)?"),
        Form("type", "takes the size of a type", r"sizeof ?\((?:struct \w+|\w+_t|int|char)\b"))),
    _choice("cast", languages=_CPP, forms=(
        Form("named", "casts with `static_cast<T>`", r"(?:static|reinterpret)_cast<"),
        Form("c", "casts with `(T)x`", r"\((?:int|char|double|long|\w+_t) ?\**\) ?(?=[\w(])"))),
    _choice("loop", languages=_CPP, forms=(
        Form("range", "loops with `for (x : xs)`", r"for ?\([^;\n]*?[^:]:(?!:)"),
        Form("index", "loops with an index or an iterator", r"for ?\([^;\n]*;"))),
    _choice("local type", languages=_CPP, forms=(
        Form("auto", "declares variables with `auto`", r"auto[ &*]+\w+ ="),
        Form("named", "spells out the types of variables",
             r"^[ \t]++(?>(?:const )?)(?!auto|else)[\w:<>]++[ &*]++\w++ ="))),
    _spellings("empty dict", PYTHON, ("{}", r"\{\}"), ("dict()", r"dict\(\)(?<![\w.]dict..)")),
    _spellings("empty list", PYTHON, ("[]", r"\[\]"), ("list()", r"list\(\)(?<![\w.]list..)")),
    _choice("import", languages=PYTHON, hints=("import",), forms=(
        Form("module", "imports whole modules", r"^ *import [\w.]+"),
        Form("names", "imports with `from x import y`", r"^ *from \w[\w.]* import"),
        Form("relative", "imports with `from . import`", r"^ *from \.[\w.]* import"))),
    _choice("annotations", languages=PYTHON, forms=(
        Form("typed", "annotates what functions return", r"\) ?-> ?[^\n:]+:$"),
        Form("untyped", "leaves functions without annotations", r"def \w+\([^:\n]*\):$"))),
    _choice("optional", languages=PYTHON, hints=("Optional", "| None"), forms=(
        Form("optional", "writes `Optional[T]`", r"(?:\b\w+\.)?Optional\[(?P<a>[\w.]+)\]",
             "Optional[{a}]"),
        Form("union", "writes `T | None`", rf"\b{_NAME} \| None", "{a} | None"))),
    _choice("membership", languages=PYTHON, forms=(
        Form("tuple", "writes `in (a, b)`", r" in \((?P<a>[^()\n,]+,[^()\n]+)\)", " in ({a})"),
        Form("list", "writes `in [a, b]`", r" in \[(?P<a>[^][\n,]+,[^][\n]+)\]", " in [{a}]"),
        Form("set", "writes `in {a, b}`", r" in \{(?P<a>[^{}\n,:]+,[^{}\n]+)\}"))),
    _choice("absence", languages=PYTHON, forms=(
        Form("not", "tests with `if not x`", rf"if not {_NAME}:"),
        Form("is", "tests with `if x is None`", rf"if {_NAME} is None:"),
        Form("equals", "tests with `== None` or `len(x) == 0`",
             r"if (?:\S+ == None|len\S+ == 0):"))),
    _choice("paths", languages=PYTHON, forms=(
        Form("os", "handles paths with `os.path`", r"os\.path\.\w+"),
        Form("pathlib", "handles paths with `pathlib`", r"Path\((?<!\wPath\()"))),
    _choice("declaration", languages=SCRIPTS, forms=tuple(
        Form(word, f"declares with `{word}`", rf"\b{word}(?= )") for word in ("var", "let", "const")
    )),
    replace(_spellings("equality", SCRIPTS, ("===", "==="), ("==", "(?<![=!])==(?!=)")),
            keep=_may_convert_types),
    _choice("function", languages=SCRIPTS, forms=(
        Form("keyword", "writes callbacks with `function`", r"function ?\("),
        Form("arrow", "writes callbacks with `=>`", "=>"))),
    _choice("semicolon", languages=SCRIPTS, forms=(
        Form("with", "ends statements with `;`", r"\);$", ");"),
        Form("without", "ends statements without `;`", r"\)$(?!\n\s*[.{)(\[])", ")",
             replaceable=False))),  # it may end an argument or a condition
)
# fmt: on
