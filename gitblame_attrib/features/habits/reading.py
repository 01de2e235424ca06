"""A snippet as habits see it: masked, and in layers that all keep the original's offsets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import accumulate
from typing import Literal

from gitblame_attrib.features.code import masked, remarks
from gitblame_attrib.features.languages import LANGUAGES
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.snippet import MESSAGE, Snippet
from gitblame_attrib.text import decode, encode

Layer = Literal["text", "code", "comments", "prose"]
BLANK, QUOTED, HIDDEN = "\x02", "\x03", "\x7f"
"""Stand for what belongs to another layer, for a string's content, and for what is masked."""
STRING_CONTENT = f"[{QUOTED}{HIDDEN}]*+"

DIRECTIVE = re.compile(
    r"\A#!|\A#\[|\A//(?:go:|line |export |extern |\s*\+build|[#@] ?source|/ *<)|coding[:=]|-\*-"
    r"|\b(?:noqa|nosec|nolint\w*|nosonar|no ?cover|lcov_\w+|gcovr?_\w+|spdx-"
    r"|falls?[ -]?thr(?:u|ough)"
    r"|notreached|pragma|iwyu|clang-format|cppcheck|coverity|eslint|[jt]s[hl]int|prettier-ignore"
    r"|istanbul|c8 ignore|biome-ignore|webpack\w+|noinspection|shellcheck|doctest)"
    r"|\b(?:type|fmt|pylint|pyright|pytype|mypy|ruff|flake8|isort|yapf|cython|distutils|vim?|ty"
    r"|codespell|rubocop|phpcs|lint|frozen_string_literal|checkstyle|output):"
    r"|@(?:ts-|jsx|flow|__)|#__|\$NON-NLS|\A# ///|\A/\* *(?:globals?|exported) ",
    re.IGNORECASE,
)
"""A comment that a tool reads. It is no habit, and is never edited."""

_LITERAL = re.compile(
    r"(?ms:^ *```.*?^ *```)|`+[^`\n]*`+|\"[^\"\n]*\"(?<!\"\")|(?<!\w)'[^'\n]+'(?!\w)"
    r"|[@\\:]param\S*+ (?:\{.*?\} )?\w+"
    r"|(?<!\S)[^\s/\\_=@]*+(?<=[\w:.])[/\\_=@]\S*"
)
_LISTING = re.compile(r"^(?: {4}|\t|[>$] ).*", re.MULTILINE)
_PREPROCESSOR = re.compile(r"^[ \t]*#[ \t]*(?:include|define|pragma|error)(?:.*\\\n)*.*", re.M)
_TEMPLATE = rb"`(?<!\\`)(?>(?:(?s:\\.)|[^`\\]++)*)`"
_REGEX = rb"/(?:(?<=[(,=:]/)|(?<=[(,=:] /))(?![/*>\s])(?>(?:\\.|[^/\\\n]++)+)/"
_LONG_LITERALS = {
    "rust": rb'r#"(?s:.*?)"#|"(?<!\\")(?>(?:(?s:\\.)|[^"\\]++)*)"',
    "go": rb"`[^`]*+`",
    **dict.fromkeys(("javascript", "typescript", "tsx"), _TEMPLATE + b"|" + _REGEX),
}
"""Literals that can be told only from a file's start, as a fragment may begin inside of one."""
_WORD = re.compile(r"\b[A-Za-z_]\w{2,39}\b")
_TOKEN = re.compile(r"\w+|\s+|.")
_MOST_TOKEN_PAIRS = 250_000


@dataclass(frozen=True)
class Reading:
    language: str
    text: str
    """Without any masking; only for writing edits."""
    shown: str
    code: str
    comments: str
    starts_file: bool = False

    @classmethod
    def of(cls, text: str, language: str, starts_file: bool = False) -> "Reading":
        """Not yet masked. A whole file is read better than a fragment, and can then be `cut`."""
        if language == MESSAGE:
            return cls(language, text, text, "", "")
        code, comments = [], []
        for number, part in enumerate(_splitter(language, starts_file).split("\n" + text)):
            if part:
                kind = number % 3
                if kind == 2 or (kind == 1 and part[0] in "\"'"):  # a docstring is in both layers
                    code.append(part[0] + blank(part[1:-1], QUOTED) + part[-1])
                else:
                    code.append(blank(part) if kind else part)
                is_remark = kind == 1 and not DIRECTIVE.search(part)
                comments.append(part if is_remark else blank(part))
        bare = "".join(code)[1:]
        if language in ("c", "cpp"):
            bare = _PREPROCESSOR.sub(lambda found: blank(found[0], QUOTED), bare)
        return cls(language, text, text, bare, "".join(comments)[1:], starts_file)

    def cut(self, start: int, end: int) -> "Reading":
        layers = (self.text, self.shown, self.code, self.comments)
        text, shown, code, comments = (layer[start:end] for layer in layers)
        return Reading(self.language, text, shown, code, comments, self.starts_file and not start)

    def masked(self, masker: Masker, own_names: tuple[str, ...] = ()) -> "Reading":
        raw = encode(self.text)
        if self.language == MESSAGE:
            kept = masker.message(raw, own_names)
        else:
            kept = masked(Snippet(raw, self.language), masker, own_names)[0]
        if kept == raw:
            return self
        gone = list(_missing(self.text, decode(kept)))
        shown, code, comments = (_hide(x, gone) for x in (self.shown, self.code, self.comments))
        if self.language == MESSAGE:  # trailers are no part of the body
            shown = re.sub(f"(?<![\n{HIDDEN}])({HIDDEN}*)\n[\n{HIDDEN}]*\\Z", r"\1", shown)
        return replace(self, shown=shown, code=code, comments=comments)

    def layer(self, name: Layer) -> str:
        layer: str = getattr(self, "shown" if name == "text" else name)
        return layer

    def words(self) -> Iterator[tuple[str, int, int]]:
        """Each word or identifier with its span; in a message, in lower case."""
        for found in _WORD.finditer(self.shown):
            yield found[0].lower() if self.language == MESSAGE else found[0], *found.span()

    @cached_property
    def prose(self) -> str:
        """The sentences of a message or of comments, without the code and names that they quote."""
        is_message = self.language == MESSAGE
        text = _LITERAL.sub(lambda f: blank(f[0]), self.shown if is_message else self.comments)
        return _LISTING.sub(lambda found: blank(found[0]), text) if is_message else text


def read(snippet: Snippet, masker: Masker, own_names: tuple[str, ...] = ()) -> Reading:
    reading = Reading.of(decode(snippet.text), snippet.language, starts_file=snippet.line == 1)
    return reading.masked(masker, own_names)


def blank(text: str, filler: str = BLANK) -> str:
    if "\n" not in text:
        return filler * len(text)
    return "\n".join([filler * len(line) for line in text.split("\n")])


def differences(before: str, after: str) -> Iterator[tuple[int, int, str]]:
    """The stretches of `before` that differ, token by token, and what stands for each."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    offsets = [0, *accumulate(map(len, old))]
    if len(old) == len(new) and before.split() == after.split():
        changed = (n for n in range(len(old)) if old[n] != new[n])
        yield from ((offsets[n], offsets[n + 1], new[n]) for n in changed)
        return
    if len(old) * len(new) > _MOST_TOKEN_PAIRS:
        yield 0, len(before), after
        return
    for tag, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        if tag != "equal":
            yield offsets[start], offsets[end], "".join(new[first:last])


@cache
def _splitter(language: str, starts_file: bool) -> re.Pattern[str]:
    row = LANGUAGES[language]
    if starts_file and language in _LONG_LITERALS:
        row = replace(row, string=_LONG_LITERALS[language] + b"|" + row.string)
    return re.compile(remarks(row).pattern.decode("latin-1"))


def _missing(text: str, kept: str) -> Iterator[tuple[int, int]]:
    """The stretches of a text that masking took out."""
    old, new = text.split("\n"), kept.split("\n")
    offsets = [0, *accumulate(len(line) + 1 for line in old)]
    for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if tag in ("replace", "delete"):
            for low, high, _ in differences("\n".join(old[start:end]), "\n".join(new[first:last])):
                yield offsets[start] + low, offsets[start] + high


def _hide(layer: str, spans: list[tuple[int, int]]) -> str:
    parts, done = [], 0
    for start, end in spans:
        parts += [layer[done:start], blank(layer[start:end], HIDDEN)]
        done = end
    return "".join([*parts, layer[done:]])
