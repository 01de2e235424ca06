"""Habits of white space, line breaks and braces."""

import re
from collections import Counter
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
    Parts,
)
from gitblame_attrib.features.habits.reading import QUOTED, Reading

_UNITS = {**{f"{width} spaces": " " * width for width in (4, 2, 3, 8)}, "tabs": "\t"}
_STEP = re.compile(r"^([ \t]*+).*[{:]\n\1([ \t]+)[^\s\x02]", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]++(?=.)", re.MULTILINE)
_NOT_CALLED = (
    "if|for|foreach|while|switch|catch|return|and|or|not|in|is|elif|else|except|assert|import|with"
    "|yield|await|async|function|case|raise|del|lambda|as|match|void|int|char|using|lock|try|let"
    "|mut|const|dyn|impl|where|move|ref|break|throw|typeof|instanceof|new|delete|default|of|from"
)
_LEFT, _RIGHT = r"[\w)\]\"']", r"(?=[\w(\[\"'])"
_CONTROL = r"^(?P<a>[ \t]++(?:\} ?)?(?:else )?(?:if|for|while|switch)\b.*\))"
_DEFINITION = r"^(?P<a>[A-Za-z_].*\)(?: const)?)"
_TYPE = r"\b(?P<a>char|void|int|auto|[A-Z]\w*[a-z]|\w+_t)"
_PARAMETERS = re.compile(r"\((?:[^()]|\([^()]*\))*\)(?::[^;{\n]*)? ?\{")
_DECLARED = r"(?=[a-z_]\w*+(?: =|[,;)(]))"

_layout = partial(Habit, topic="layout", mechanical=True)
_braces = partial(Habit, topic="braces", languages=BRACED, mechanical=True)


def _indentation(reading: Reading) -> Iterator[Found]:
    steps = Counter(found[2] for found in _STEP.finditer(reading.code))
    usual = max(steps, key=steps.__getitem__, default="\t")
    for name, unit in _UNITS.items():
        if unit == usual:
            for found in _INDENT.finditer(reading.shown):
                levels = len(re.findall(f"{unit}|.+", found[0])) - bool(found[0].replace(unit, ""))
                if levels and reading.code[found.end()] not in (QUOTED, "#"):
                    rest = found[0][levels * len(unit) :]
                    yield name, *found.span(), {"levels": "." * levels, "rest": rest}


def _indent(unit: str, parts: Parts) -> str:
    return unit * len(parts["levels"]) + parts["rest"]


def _defines_in_script(reading: Reading, start: int, end: int) -> bool:
    """JavaScript's styles space a definition, `function f (a) {`, otherwise than a call."""
    return reading.language in SCRIPTS and bool(_PARAMETERS.match(reading.code, end))


def _ends_no_column(reading: Reading, start: int, end: int) -> bool:
    """A trailing comma belongs to a list with one item on each line."""
    above = reading.code[: max(reading.code.rfind("\n", 0, start), 0)]
    return reading.code[end - 1] != "," and not above.endswith(",")


def _is_sign_after_cast(reading: Reading, start: int, end: int) -> bool:
    """As in `(size_t)-1`."""
    before = reading.code[max(start - 40, 0) : start]
    return reading.code[start:end] in ("-", "+") and bool(re.search(r"\W\([\w *]+\)$", before))


def _spacing(name: str, operators: str, sign: str, languages: frozenset[str] | None) -> Habit:
    operator = f"(?P<o>{operators})"
    spaced = f" (?<={_LEFT} ){operator} {_RIGHT}"
    tight = f"(?<={_LEFT})(?<!\\d[eE]){operator}{_RIGHT}"
    forms = (
        Form(
            "spaced",
            f"puts spaces around operators like `{sign}`, as in `a {sign} b`",
            spaced,
            " {o} ",
        ),
        Form(
            "tight",
            f"puts no spaces around operators like `{sign}`, as in `a{sign}b`",
            tight,
            "{o}",
        ),
    )
    return _layout(name, forms=forms, languages=languages, keep=_is_sign_after_cast)


def _gaps(name: str, left: str, right: str, *forms: tuple[str, str, str], **more: object) -> Habit:
    """Forms that differ in what stands between the group `a` and a lookahead."""
    made = []
    for form, words, gap in forms:
        pattern = re.escape(gap.replace("{indent}", "")) + r"[ \t]*+" * ("{indent}" in gap)
        made.append(Form(form, words, f"{left}{pattern}{right}", "{a}" + gap))
    return replace(_layout(name, forms=tuple(made)), **more)  # type: ignore[arg-type]


def _brace(name: str, left: str, what: str) -> Habit:
    return _gaps(
        name,
        left,
        r"(?=\{$)",
        ("same line", f"opens {what} brace on the same line", " "),
        ("tight", f"opens {what} brace with no space, as in `){{`", ""),
        ("own line", f"opens {what} brace on a line of its own", "\n{indent}"),
        topic="braces",
        languages=BRACED,
        hints=("{",),
    )


# fmt: off
HABITS = (
    _layout("indentation", finder=_indentation, divisible=False, forms=tuple(
        Form(name, f"indents with {name}", write=partial(_indent, unit))
        for name, unit in _UNITS.items())),
    _gaps("keyword space", r"(?<![\w.])(?P<a>if|for|while|switch|catch)", r"(?=\()",
          ("spaced", "writes `if (` with a space", " "),
          ("tight", "writes `if(` with no space", ""), languages=BRACED),
    _gaps("call space", rf"\b(?=\w++ ?\()(?!(?:{_NOT_CALLED})\b)(?P<a>[A-Za-z_]\w*+)", r"(?=\()",
          ("tight", "writes calls as `f(x)`", ""),
          ("spaced", "writes calls as `f (x)`, with a space", " "),
          languages=BRACED | PYTHON, keep=_defines_in_script),
    _gaps("comma space", "(?P<a>,)", _RIGHT,
          ("spaced", "puts a space after a comma", " "),
          ("tight", "puts no space after a comma", "")),
    _spacing("assignment space", "=", "=", BRACED),
    _spacing("comparison space", r"[=!<>+-]=|&&|\|\|", "==", BRACED | PYTHON),
    _spacing("arithmetic space", "[-+/%]", "+", BRACED | PYTHON),
    _layout("keyword argument space", languages=PYTHON, hints=("=",), forms=(
        Form("tight", "writes keyword arguments as `a=1`",
             r"(?P<a>[(,] ?\w++)=(?=[^\s=][^\n(]*\))", "{a}="),
        Form("spaced", "writes keyword arguments as `a = 1`",
             r"(?P<a>[(,] ?\w++) = (?=[^\n(]*\))", "{a} = "))),
    _layout("parenthesis padding", languages=BRACED | PYTHON, forms=(
        Form("tight", "puts no spaces inside parentheses",
             r"\((?P<a>[^\s()][^()\n]*+)(?<! )\)", "({a})"),
        Form("padded", "pads parentheses, as in `( x )`",
             r"\( (?P<a>[^\s()][^()\n]*) \)", "( {a} )"))),
    _layout("pointer", languages=C_FAMILY, hints=("*", "&"), forms=(
        Form("name", "binds `*` to the name, as in `char *p`",
             rf"{_TYPE} (?P<o>\*+|&){_DECLARED}", "{a} {o}"),
        Form("type", "binds `*` to the type, as in `char* p`",
             rf"{_TYPE}(?P<o>\*+|&) {_DECLARED}", "{a}{o} "),
        Form("between", "spaces `*` on both sides, as in `char * p`",
             rf"{_TYPE} (?P<o>\*+|&) {_DECLARED}", "{a} {o} "))),
    _layout("trailing space", forms=(
        Form("none", "leaves no space at the end of a line", r"(?P<a>[;:,{)])$", "{a}"),
        Form("some", "leaves spaces at the end of a line", r"(?P<a>[;:,{)])[ \t]+$"))),
    _gaps("blank before return", r"(?P<a>[^\s:{\x02]\n)", r"(?=[ \t]+return\b)",
          ("none", "leaves no blank line before `return`", ""),
          ("blank", "leaves a blank line before `return`", "\n"), hints=("return",)),
    _gaps("blank before block", r"(?P<a>[^\s:{\x02]\n)", r"(?=[ \t]+(?:if|for|while|try|with)\b)",
          ("blank", "leaves a blank line before `if` and `for`", "\n"),
          ("none", "leaves no blank line before `if` and `for`", "")),
    _gaps("blank before comment", r"(?P<a>[^\s:{\x02]\n)", r"(?=[ \t]+\x02)",
          ("blank", "leaves a blank line before a comment", "\n"),
          ("none", "leaves no blank line before a comment", ""), hints=("\x02",)),
    _gaps("blank after opening", r"(?P<a>[{:]\n)", r"(?=[ \t]+\w)",
          ("none", "starts a block with no blank line", ""),
          ("blank", "starts a block with a blank line", "\n")),
    _gaps("trailing comma", r"(?P<a>[\w)\]}\"'])", r"(?=\n[ \t]*+[)\]])",
          ("comma", "puts a comma after the last item of a list", ","),
          ("none", "puts no comma after the last item of a list", ""),
          languages=PYTHON | SCRIPTS, keep=_ends_no_column),
    _layout("operator at break", hints=("&&", "||", "and", "or"), forms=(
        Form("after", "breaks a condition after `&&` or `and`",
             r" (?P<o>&&|\|\||and|or)\n(?P<a>[ \t]++)", " {o}\n{a}"),
        Form("before", "breaks a condition before `&&` or `and`",
             r"\n(?<![\x02\\]\n)(?P<a>[ \t]++)(?P<o>&&|\|\||and|or) ", "\n{a}{o} "))),
    Habit("continuation", "layout", (
        Form("hanging", "breaks a long call right after `(`", r"\($"),
        Form("aligned", "breaks a long call after some arguments", r"\([^()\n]++(?<=,)$"),
        Form("backslash", "continues lines with a backslash", r"\\$"))),
    Habit("line length", "layout", layer="text", forms=(
        Form("80", "ends long lines by column 80", r"^.{64}(?P<at>.{1,16})$"),
        Form("100", "lets lines run to between 81 and 100 columns", r"^.{80}(?P<at>.{1,20})$"),
        Form("more", "lets lines run past 100 columns", r"^.{100}(?P<at>.+)"))),
    _brace("block brace", _CONTROL, "a block's"),
    _brace("function brace", _DEFINITION, "a function's"),
    _braces("else", hints=("else",), forms=(
        Form("cuddled", "writes `} else` on one line", r"\} ?else\b", "}} else"),
        Form("own line", "starts `else` on a new line after `}`",
             r"\}\n[ \t]*else\b", "}}\n{indent}else"))),
    _braces("lone statement", mechanical=False, hints=("if", "for", "while"), forms=(
        Form("braced", "puts braces around a lone statement",
             _CONTROL + r"\s*\{\n(?P<b>[^\n{}]*;)\n[ \t]*\}$", "{a} {{\n{b}\n{indent}}}"),
        Form("bare", "leaves a lone statement without braces",
             _CONTROL + r"\n(?P<b>[^\n{}]*;)$", "{a}\n{b}"),
        Form("one line", "puts a lone statement on the line of its `if`",
             _CONTROL + r" (?:return|break|continue|goto)\b.*;$"))),
)
# fmt: on
