"""Python's older and newer ways to say the same: formatting, base classes, the encoding line."""

import re
from collections.abc import Iterator
from functools import partial

from gitblame_attrib.features.habits.habit import PYTHON, Form, Found, Habit, Parts
from gitblame_attrib.features.habits.reading import STRING_CONTENT, Reading

_STRING = rf"(?P<template>(?P<quote>[\"']){STRING_CONTENT}(?P=quote))"
_VALUE = r"[A-Za-z_][\w.]*+(?:\([\w.]*\)|\[\w+\])?"
_VALUES = rf"{_VALUE}(?:, ?{_VALUE})*,?"
_ENDS = r"(?=[,)\]}:]| *(?:$|\x02))"
# Each pattern takes in the whole expression where it is simple enough to be rewritten.
_PERCENT = rf"(?<![\w\"']){_STRING} ?% ?(?P<values>{_VALUE}|\({_VALUES}\)){_ENDS}|[\"'] ?%[ (\w]"
_FORMAT = rf"(?<![\w\"']){_STRING}\.format(?P<values>\({_VALUES}\))|\.format\("
_PERCENT_FIELD = re.compile(r"%(?:[sdr]|\.\d+f)")
_FORMAT_FIELD = re.compile(r"\{(?:![rs])?(?::[^{}]*)?\}")
_ENCODING = re.compile(r"\A(?:#!.*\n|\n)?(#.*coding[:=] *utf-?8\b.*(?:\n\n?|\Z))", re.IGNORECASE)

_idiom = partial(Habit, topic="constructs", languages=PYTHON)


def _template(parts: Parts) -> tuple[list[str], list[str], list[str]] | None:
    """The text between the fields, each field's conversion as in `!r` or `:.2f`, and the values."""
    template, values = parts.get("template"), parts.get("values")
    if not template or not values:
        return None
    is_percent = "%" in parts["text"][len(template) :]
    field = _PERCENT_FIELD if is_percent else _FORMAT_FIELD
    texts, names = field.split(template), re.findall(_VALUE, values)
    if len(texts) != len(names) + 1 or re.search("[%{}]", "".join(texts)):
        return None
    fields = field.findall(template)
    if not is_percent:
        return texts, [each[1:-1] for each in fields], names
    return texts, [{"s": "", "d": "", "r": "!r"}.get(f[1:], f":{f[1:]}") for f in fields], names


def _braced(parts: Parts, *, inline: bool) -> str | None:
    """As an f-string, or with the values in `.format()`."""
    if not (parsed := _template(parts)):
        return None
    texts, conversions, values = parsed
    fields = zip(values, conversions, texts[1:], strict=True)
    string = texts[0] + "".join(f"{{{value * inline}{how}}}{text}" for value, how, text in fields)
    return f"f{string}" if inline else f"{string}.format({', '.join(values)})"


def _continues_a_string(reading: Reading, start: int, end: int) -> bool:
    return reading.code[:start].rstrip().endswith(("'", '"'))


def _encoding_line(reading: Reading) -> Iterator[Found]:
    if reading.starts_file:
        found = _ENCODING.match(reading.text)
        yield ("declared", *found.span(1), {}) if found else ("none", 0, 0, {})


# fmt: off
HABITS = (
    _idiom("formatting", keep=_continues_a_string, hints=("'", '"', ".format"), forms=(
        Form("f", "formats with f-strings", r"f(?<!\wf)[\"']\x03", partial(_braced, inline=True)),
        Form("format", "formats with `.format()`", _FORMAT, partial(_braced, inline=False)),
        Form("percent", "formats with `%`", _PERCENT))),
    _idiom("object base", hints=("class ",), forms=(
        Form("implied", "writes `class Name:`", r"\bclass (?P<a>\w+):", "class {a}:"),
        Form("object", "writes `class Name(object):`",
             r"\bclass (?P<a>\w+) ?\( ?object ?\):", "class {a}(object):"))),
    _idiom("super", hints=("super",), forms=(
        Form("bare", "writes `super()`", r"\bsuper\(\)", "super()"),
        Form("named", "writes `super(Name, self)`", r"\bsuper\(\w+, ?(?:self|cls)\)"))),
    _idiom("encoding line", finder=_encoding_line, forms=(
        Form("none", "starts files with no encoding line", write=""),
        Form("declared", "starts files with an encoding line, as in `# coding: utf-8`"))),
)
# fmt: on
