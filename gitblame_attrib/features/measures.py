"""Named measures of code, which people can read and other models can use."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import fsum

from gitblame_attrib.features.code import masked, remarks
from gitblame_attrib.features.languages import LANGUAGES, PROSE
from gitblame_attrib.features.masking import Masker, Name
from gitblame_attrib.features.tree_measures import Measures, mean, shares, tree_measures
from gitblame_attrib.features.vocabulary import KEYWORDS
from gitblame_attrib.snippet import CODE, Sample, Snippet
from gitblame_attrib.text import to_text
from gitblame_attrib.workers import Workers, chunks

_AT_ONCE = 500
_WORD = re.compile(r"\w+")
_KEYWORDS = frozenset(KEYWORDS)
_NAMING = re.compile(
    r"(?P<one_letter>.)|(?P<lower>[a-z][a-z0-9]*)|(?P<upper>[A-Z][A-Z0-9_]*)"
    r"|(?P<snake>[a-z][a-z0-9_]*)|(?P<camel>[a-z][A-Za-z0-9]*)|(?P<pascal>[A-Z][A-Za-z0-9]*)"
    r"|(?P<underscore>_.*)|(?P<other>.*)"
)
# Each is the share of the second pattern's matches that the first has too.
# The first needs the character.
_CHOICES = [
    (f"layout.{name}", character, re.compile(some, re.M), re.compile(all_, re.M))
    for name, character, some, all_ in (
        ("tab_indents", "\t", r"^\t", r"^[ \t]"),
        ("brace_on_own_line", "{", r"^[ \t]*+\{", r"\{"),
        ("space_after_comma", ",", r", ", r",."),
        ("space_after_keyword", "(", r"\b(?:if|for|while) \(", r"\b(?:if|for|while) ?\("),
        ("space_around_assignment", "=", r" = ", r"=(?<![=!<>+*/%&|^:-]=)(?!=)"),
        ("space_inside_parentheses", "(", r"\( ", r"\([^)\n]"),
    )
]
_NO_NAMES = {f"naming.{convention}": 0.0 for convention in _NAMING.groupindex}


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
    found = _layout(whole, code) | _comments(whole, comments) | _words(code)
    found.update(tree_measures(parsed, terms=terms))
    if terms:
        found.update(shares("word", _WORD.findall(whole)))
    return found


def measure_each(samples: Sequence[Sample], masker: Masker, workers: Workers) -> list[Measures]:
    """The measures of samples of one snippet each. Those that are alike are measured once."""
    keys = [
        (snippet.text, snippet.language, masker.names_in(snippet.text, sample.own_names))
        for sample in samples
        for snippet in sample.snippets
    ]
    distinct = list(dict.fromkeys(keys))
    batches = workers.spread(_measure_batch, list(chunks(distinct, _AT_ONCE)), "Measuring style")
    found = dict(zip(distinct, chain.from_iterable(batches), strict=True))
    unused = found.copy()
    return [unused.pop(key) if key in unused else found[key].copy() for key in keys]


def _measure_batch(texts: Sequence[tuple[bytes, str, tuple[Name, ...]]]) -> list[Measures]:
    return [measure([Snippet(text, kind)], Masker.only(names)) for text, kind, names in texts]


def _layout(text: str, code: str) -> Measures:
    lines = text.split("\n")
    filled = list(filter(str.strip, lines))
    empty = len(lines) - len(filled)
    lengths = list(map(len, filled)) or [0]
    count, total = len(lengths), sum(lengths)
    average = total / count
    found: Measures = {
        "line.count": len(lines),
        "line.length_mean": average,
        "line.length_deviation": (fsum([(n - average) ** 2 for n in lengths]) / count) ** 0.5,
        "line.length_max": max(lengths),
        "layout.empty_lines": empty / len(lines),
        "layout.trailing_space": sum([line[-1].isspace() for line in filled]) / count,
        "layout.indent_mean": (total - sum(map(len, map(str.lstrip, filled)))) / count,
        "layout.tabs": text.count("\t") / (len(text) or 1),
        "layout.spaces": text.count(" ") / (len(text) or 1),
    }
    for name, character, some, all_ in _CHOICES:
        chosen = character in code and len(some.findall(code))
        found[name] = chosen / max(len(all_.findall(code)), 1) if chosen else 0.0
    return found


def _comments(text: str, comments: Sequence[bytes]) -> Measures:
    lengths = [len(to_text(comment.strip())) for comment in comments]
    return {
        "comment.per_line": len(comments) / (text.count("\n") + 1),
        "comment.characters": sum(lengths) / (len(text) or 1),
        "comment.length_mean": mean(lengths),
        "comment.blocks": mean([comment.startswith(b"/*") for comment in comments]),
    }


def _words(code: str) -> Measures:
    words = _WORD.findall(code)
    keywords = shares("keyword", [word for word in words if word in _KEYWORDS], len(words))
    uses = [word for word in words if word not in _KEYWORDS and not word[0].isdigit()]
    names = dict.fromkeys(uses)
    lengths = list(map(len, names))
    return {
        "keyword.all": sum(keywords.values()),
        **keywords,
        "identifier.length_mean": mean(lengths),
        "identifier.length_max": max(lengths, default=0),
        "identifier.uses_mean": len(uses) / (len(names) or 1),
        **_NO_NAMES,
        **shares("naming", list(map(_convention, names))),
    }


@lru_cache(maxsize=1 << 14)
def _convention(name: str) -> str:
    found = _NAMING.fullmatch(name)
    return (found and found.lastgroup) or ""
