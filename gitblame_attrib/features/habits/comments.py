"""Habits in the form of comments and docstrings."""

import re
from functools import partial

from gitblame_attrib.features.habits.english import is_common_word, is_function_word
from gitblame_attrib.features.habits.habit import BRACED, PYTHON, Form, Habit
from gitblame_attrib.features.habits.reading import BLANK, Reading

_MARK = r"(?://|#|/\*\*?)"
# The first line of a comment, which has no comment on the line before it.
_FIRST = rf"(?:\A|^\x02*+\n)\x02*+{_MARK} ?"
_LAST = r"(?=(?: \*/)?$(?!\n\x02*+(?://|#| *\*)))"
_SENTENCE = rf"^\x02*+{_MARK} ?[A-Za-z][\w',]*+ [^\n=;(){{}}]* (?P<at>(?P<a>[A-Za-z]++)"

_comments = partial(Habit, topic="comments", layer="comments", mechanical=True, hints=("#", "/"))
_docstrings = partial(_comments, languages=PYTHON, mechanical=False, hints=('"""',))


def _may_be_an_identifier(reading: Reading, start: int, end: int) -> bool:
    word = reading.text[start:end]
    is_in_code = not is_function_word(word) and re.search(rf"\b{word}\b", reading.code)
    is_disabled_code = re.match(r".*(?:[;{]$| = )", reading.text[end : end + 200], re.MULTILINE)
    return bool(is_in_code or is_disabled_code) or not is_common_word(word)


def _is_no_lone_sentence(reading: Reading, start: int, end: int) -> bool:
    """Several sentences need all their full stops, and code in a comment needs none."""
    comment = re.split(rf"(?m)^{BLANK}*$", reading.comments[max(start - 2_000, 0) : start])[-1]
    first = re.search(r"[A-Za-z']+", comment)
    goes_on = re.compile(r"\n *\w").match(reading.comments, end)
    return bool(goes_on or re.search(r"\w[.?!]\s", comment)) or not (
        first and is_common_word(first[0])
    )


# fmt: off
HABITS = (
    _comments("comment marker", languages=BRACED, forms=(
        Form("line", "writes one-line comments with `//`",
             r"(?<![^\x02\n])//(?![/!]) ?(?P<a>[^\n*]*[^\s*\\])$", "// {a}"),
        Form("block", "writes one-line comments with `/* */`",
             r"/\*(?![*!]) ?(?P<a>[^\n*]*[^\s*\\]) ?\*/$", "/* {a} */"),
        Form("doc", "writes one-line comments with `/** */`", r"/\*\* [^\n*]*\*/$"))),
    _comments("comment space", forms=(
        Form("spaced", "puts a space after a comment's marker",
             r"(?<![^\x02\n])(?P<m>//|#) (?=[A-Za-z])", "{m} "),
        Form("tight", "puts no space after a comment's marker",
             r"(?<![^\x02\n])(?P<m>//|#)(?=[A-Za-z])", "{m}"))),
    _comments("comment case", keep=_may_be_an_identifier, forms=(
        Form("capital", "starts comments with a capital", _FIRST + r"(?P<at>[A-Z][a-z]+) [a-z]",
             lambda parts: parts["text"].capitalize()),
        Form("lower", "starts comments in lower case", _FIRST + r"(?P<at>[a-z]{2,}) [a-z]",
             lambda parts: parts["text"].lower()))),
    _comments("comment end", keep=_is_no_lone_sentence, forms=(
        Form("period", "ends comments with a full stop", rf"{_SENTENCE}\.){_LAST}", "{a}."),
        Form("none", "ends comments without a full stop", f"{_SENTENCE}){_LAST}", "{a}"))),
    Habit("comment place", "comments", hints=("\x02",), forms=(
        Form("above", "puts comments on lines of their own", r"^[ \t]*+\x02+$"),
        Form("beside", "puts comments at the end of a line of code",
             r"\x02(?<=[^\s\x02] \x02)\x02*$|\x02(?<=[^\s\x02]  \x02)\x02*$"))),
    _comments("reminder", hints=("TODO", "FIXME", "XXX"), forms=tuple(
        Form(word, f"marks open work with `{word}`", rf"\b{word}\b", word)
        for word in ("TODO", "FIXME", "XXX"))),
    _docstrings("docstring opening", forms=(
        Form("same line", "starts a docstring on the line of its quotes",
             r'^(?P<a>\x02+""")(?=[A-Za-z].*(?<!""")$)', "{a}"),
        Form("next line", "starts a docstring on the line after its quotes",
             r'^(?P<a>\x02+""")\n *(?=[A-Za-z])', "{a}\n{indent}"),
        Form("spaced", "puts a space after a docstring's opening quotes",
             r'^(?P<a>\x02+""") (?=[A-Za-z])', "{a} "))),
    _docstrings("docstring end", forms=(
        Form("period", "ends docstrings with a full stop",
             r'\.(?<=[a-z]\.)(?=\s*"""$)', ".", replaceable=False),
        Form("none", "ends docstrings without a full stop", r'(?<=[a-z])(?=\s*"""$)', ""))),
)
# fmt: on
