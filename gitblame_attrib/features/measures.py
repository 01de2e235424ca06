"""Named measures of code, which people can read and other models can use."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from gitblame_attrib.features.code import masked, remarks
from gitblame_attrib.features.languages import LANGUAGES, PROSE
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.tree_measures import tree_measures
from gitblame_attrib.features.vocabulary import KEYWORDS
from gitblame_attrib.snippet import CODE, Snippet
from gitblame_attrib.text import to_text

Measures = Iterator[tuple[str, float]]

_WORD = re.compile(r"\w+")
_KEYWORDS = frozenset(KEYWORDS)
_NAMING = re.compile(
    r"(?P<one_letter>.)|(?P<lower>[a-z][a-z0-9]*)|(?P<upper>[A-Z][A-Z0-9_]*)"
    r"|(?P<snake>[a-z][a-z0-9_]*)|(?P<camel>[a-z][A-Za-z0-9]*)|(?P<pascal>[A-Z][A-Za-z0-9]*)"
    r"|(?P<underscore>_.*)|(?P<other>.*)"
)
# Each is the share of the second pattern's matches that the first has too.
_CHOICES = {
    name: (re.compile(some, re.MULTILINE), re.compile(all_, re.MULTILINE))
    for name, some, all_ in (
        ("tab_indents", r"^\t", r"^[ \t]"),
        ("brace_on_own_line", r"^[ \t]*\{", r"\{"),
        ("space_after_comma", r", ", r",."),
        ("space_after_keyword", r"\b(?:if|for|while) \(", r"\b(?:if|for|while) ?\("),
        ("space_around_assignment", r" = ", r"(?<![=!<>+*/%&|^:-])=(?!=)"),
        ("space_inside_parentheses", r"\( ", r"\([^)\n]"),
    )
}


def measure(
    snippets: Sequence[Snippet],
    masker: Masker,
    own_names: tuple[str, ...] = (),
    *,
    terms: bool = False,
) -> dict[str, float]:
    """The measures of masked text, by `family.name`. One that is absent is zero.

    `terms` adds the open vocabularies of the published method: words, leaves and pairs of nodes.
    """
    texts, bare, comments, parsed = [], [], [], []
    for snippet in snippets:
        language = LANGUAGES[snippet.language] if snippet.channel == CODE else PROSE
        if snippet.channel == CODE:
            text, own_comments = masked(snippet, masker, own_names)
        else:
            text, own_comments = masker.message(snippet.text, own_names), []
        texts.append(text)
        bare.append(remarks(language).sub(b"\0", b"\n" + text)[1:])
        comments += own_comments
        parsed.append((text, language))
    whole, code = to_text(b"\n".join(texts)), to_text(b"\n".join(bare))
    found = dict(_layout(whole, code))
    found.update(_comments(whole, comments))
    found.update(_words(code))
    found.update(tree_measures(parsed, terms=terms))
    if terms:
        found.update(_shares("word", _WORD.findall(whole)))
    return found


def _layout(text: str, code: str) -> Measures:
    lines = text.split("\n")
    filled = [line for line in lines if line.strip()] or [""]
    lengths = [len(line) for line in filled]
    mean = fmean(lengths)
    yield "line.count", len(lines)
    yield "line.length_mean", mean
    yield "line.length_deviation", fmean((length - mean) ** 2 for length in lengths) ** 0.5
    yield "line.length_max", max(lengths)
    yield "layout.empty_lines", sum(not line.strip() for line in lines) / len(lines)
    yield "layout.trailing_space", fmean(line != line.rstrip() for line in filled)
    yield "layout.indent_mean", fmean(len(line) - len(line.lstrip()) for line in filled)
    yield "layout.tabs", text.count("\t") / max(len(text), 1)
    yield "layout.spaces", text.count(" ") / max(len(text), 1)
    for name, (some, all_) in _CHOICES.items():
        yield f"layout.{name}", len(some.findall(code)) / max(len(all_.findall(code)), 1)


def _comments(text: str, comments: Sequence[bytes]) -> Measures:
    lengths = [len(to_text(comment.strip())) for comment in comments]
    yield "comment.per_line", len(comments) / (text.count("\n") + 1)
    yield "comment.characters", sum(lengths) / max(len(text), 1)
    yield "comment.length_mean", fmean(lengths or [0])
    yield "comment.blocks", fmean([comment.startswith(b"/*") for comment in comments] or [0])


def _words(code: str) -> Measures:
    words = Counter(_WORD.findall(code))
    names = [word for word in words if word not in _KEYWORDS and not word[0].isdigit()]
    keywords = {word: n / words.total() for word, n in words.items() if word in _KEYWORDS}
    yield "keyword.all", sum(keywords.values())
    yield from ((f"keyword.{word}", share) for word, share in keywords.items())
    yield "identifier.length_mean", fmean([len(name) for name in names] or [0])
    yield "identifier.length_max", max(map(len, names), default=0)
    yield "identifier.uses_mean", fmean([words[name] for name in names] or [0])
    yield from ((f"naming.{convention}", 0) for convention in _NAMING.groupindex)
    matches = filter(None, map(_NAMING.fullmatch, names))
    yield from _shares("naming", [match.lastgroup or "" for match in matches])


def _shares(family: str, things: Sequence[str]) -> Measures:
    return ((f"{family}.{thing}", n / len(things)) for thing, n in Counter(things).items())
