"""Choices between words that mean the same, in messages and in comments."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from gitblame_attrib.features.habits.english import cased_like
from gitblame_attrib.features.habits.habit import Form, Found, Habit, Parts, word_forms
from gitblame_attrib.features.habits.reading import Reading
from gitblame_attrib.snippet import MESSAGE

# A word marked with * can't stand for the others in every sentence, and never replaces them.
# One marked with ? has other senses or takes other grammar, and is never replaced.
_SYNONYMS = """
don't|do not; doesn't|does not; didn't|did not; can't|cannot|can not*; won't|will not; isn't|is not
aren't|are not; wasn't|was not; shouldn't|should not; wouldn't|would not; couldn't|could not
we're|we are; we'll|we will; they're|they are; make sure|ensure; makes sure|ensures
to?|in order to*; e.g.|for example|eg.*|for instance*?; i.e.|ie.*; rather than*?|instead of*?
although|even though; whether|whether or not*; while|whilst*; among|amongst*; toward|towards
use|utilize*|make use of*; uses|utilizes*|makes use of*; behavior|behaviour; color|colour
initialize|initialise; normalize|normalise; currently|at the moment*?|right now*?|at present*?
unnecessary|unneeded|needless*?; anymore|any more*?|any longer*?; because of|owing to*
before|prior to*; incorrect|erroneous*; correctly|properly; previously|formerly*; perhaps|maybe
therefore|hence*?; a bit*?|slightly*?; and|&*?; with|w/*; without|w/o*; various|assorted*
docs*?|documentation*?; repo|repository; config|configuration; info|information
"""
_NEEDS_NEXT = {
    **dict.fromkeys(("make sure", "makes sure", "ensure", "ensures"), r"\s+(?:that|we|it|they)\b"),
    **dict.fromkeys(("we are", "we will", "they are"), r"\s+(?!and|but|or)[a-z]"),
    **dict.fromkeys(("don't", "doesn't", "didn't", "can't", "won't", "isn't", "aren't", "wasn't",
                     "shouldn't", "wouldn't", "couldn't"), r"(?!\s+(?:I|you|we|they|it)\b)"),
    "for example": r",?\s+\S",
}  # fmt: skip
"""What must follow a word for it to be replaced: "ensure that it is", but not "ensure safety"."""
_FILLERS = "actually basically really simply obviously".split()
_GROUPS = [group.strip().split("|") for group in re.split("[;\n]", _SYNONYMS.strip())]
_WORDS = {word.rstrip("*?") for group in _GROUPS for word in group}
_CHOICE = "|".join(map(re.escape, sorted(_WORDS, key=lambda word: (-len(word), word))))
_PATTERN = re.compile(rf"(?<![^\s(])(?:{_CHOICE})(?=[\s,;)]|\.?$|\. )", re.I | re.M | re.A)
_FILLER = re.compile(rf" (?<=[a-z] )(?<!not )(?<!n't )(?:{'|'.join(_FILLERS)})(?= [a-z])")


@lru_cache(maxsize=1)
def _found(prose: str) -> dict[str, list[tuple[int, int]]]:
    """One search serves all the habits."""
    spans: dict[str, list[tuple[int, int]]] = {}
    for found in _PATTERN.finditer(prose):
        if not found[0].isupper():
            spans.setdefault(found[0].lower(), []).append(found.span())
    return spans


def _uses(words: list[str], reading: Reading) -> Iterator[Found]:
    found = _found(reading.prose)
    return ((word, *span, {}) for word in words if word in found for span in found[word])


def _say(word: str, parts: Parts) -> str:
    return cased_like(word, parts["text"])


def _is_bound(reading: Reading, start: int, end: int) -> bool:
    """Whether the words that follow fit only this one."""
    needed = _NEEDS_NEXT.get(reading.text[start:end].lower(), "")
    return not re.compile(needed).match(reading.prose, end)


def _follows_article(reading: Reading, start: int, end: int) -> bool:
    """Without its filler, "a really old one" would need "an"."""
    return reading.text[:start].lower().endswith((" a", " an"))


def _fillers(reading: Reading) -> Iterator[Found]:
    found = [("some", *each.span(), dict[str, str]()) for each in _FILLER.finditer(reading.prose)]
    yield from found
    if not found and (sentence := re.search(r"(?:[a-z]+ ){6}", reading.prose)):
        yield "none", *sentence.span(), {}


def _habits(topic: str, where: str, languages: frozenset[str] | None) -> Iterator[Habit]:
    habit = partial(Habit, topic=topic, languages=languages, layer="prose", mechanical=True)
    for group in _GROUPS:
        words = [word.rstrip("*?") for word in group]
        forms = word_forms(group, f'says "{{}}" in {where}'.format, _say)
        yield habit(
            f"{words[0]} in {where}", forms=forms, finder=partial(_uses, words), keep=_is_bound
        )
    forms = (
        Form("none", f"writes {where} without filler words", write=""),
        Form("some", f'uses fillers such as "actually" and "simply" in {where}'),
    )
    yield habit(f"fillers in {where}", forms=forms, finder=_fillers, keep=_follows_article)


HABITS = (
    *_habits("message", "messages", frozenset({MESSAGE})),
    *_habits("comments", "comments", None),
)
