"""Habits in the first line of a commit message."""

import re
from collections.abc import Iterator
from functools import partial

from gitblame_attrib.features.habits.english import (
    CONJUGATIONS,
    COORDINATION,
    INFLECTED,
    cased_like,
    is_common_word,
    is_verb,
)
from gitblame_attrib.features.habits.habit import Form, Found, Habit, Parts, word_forms
from gitblame_attrib.features.habits.reading import Reading
from gitblame_attrib.snippet import MESSAGE

_TYPES = "feat|fix|chore|docs|refactor|test|style|perf|build|ci"
_PREFIX = re.compile(
    rf"(?P<typed>(?P<type>{_TYPES})\((?P<scope>[^)\n]+)\)!?: +|(?:feat|fix|chore|refactor): +)"
    r"|\[(?P<bracket>[^]\n]{1,30})\]:? +|(?P<colon>[^\s:]{1,40}(?: [^\s:]{1,20})?): +|"
)
_ARTICLE = re.compile(r"(?<=[a-z]) (?:the|an?)(?= (?!few|bit|lot|and|or|to|is|in|same)\S)")
_GENERATED = ("fixup!", "squash!", "amend!", "Revert ", "Merge ")
"""Git reads these subjects, or wrote them."""
_TENSES = {
    "imperative": 'an imperative, as in "Add"',
    "past": 'a past tense, as in "Added"',
    "present": 'a third person, as in "Adds"',
    "gerund": 'a gerund, as in "Adding"',
}
# A verb marked with * never replaces another, and one marked with ? is never replaced.
_SAME_VERBS = """
add introduce* implement*?; remove drop*? delete*; fix correct* resolve*?; update bump* upgrade*;
adjust tweak; avoid prevent*?; allow permit; improve enhance*; refactor rework* restructure*
"""
_AFTER_NOUN = re.compile(
    r" (?:for|of|in|on|from|to|is|are|was|were|should|now|cases?|suite|notes)\b"
)
"""After the first word, this makes it a noun, as in "Fix for" or "Support of"."""

subject_habit = partial(
    Habit, topic="message", languages=frozenset({MESSAGE}), layer="text", mechanical=True
)


_NOUNS = {"tests", "testing", "changes", "checks", "updates", "releases", "marks", "documents"}


def _subject(reading: Reading) -> tuple[re.Match[str], str] | None:
    line = reading.shown.partition("\n")[0]
    prefix = _PREFIX.match(line)
    return (prefix, line) if prefix and line and not line.startswith(_GENERATED) else None


def _prefixes(reading: Reading) -> Iterator[Found]:
    if subject := _subject(reading):
        prefix, line = subject
        group = next((name for name in ("scope", "bracket", "colon") if prefix[name]), None)
        area = reading.text[slice(*prefix.span(group))] if group else ""
        form = "typed" if prefix["typed"] else group or "none"
        if form == "colon" and re.search(r"\w[./]\w", area):
            form = "file"
        end = len(line.rstrip(". "))
        if "!" not in prefix[0] and end > prefix.end():  # "!" marks a breaking change
            rest = reading.text[prefix.end() : end]
            yield form, 0, end, {"rest": rest, **({"area": area} if area else {})}


def _unprefixed(parts: Parts) -> str | None:
    area, rest = parts.get("area", ""), parts["rest"]
    prefix = parts["text"].removesuffix(rest)
    if is_verb(re.split(r"\W", prefix.lstrip("["))[0]) and not is_verb(rest.split()[0]):
        return None  # the prefix is the sentence's verb, as in "fix: crash at start"
    return rest if area.lower() in rest.lower() else f"{rest} ({area})"


def may_be_a_name(reading: Reading, start: int, end: int) -> bool:
    return not is_common_word(reading.text[start:end])


def _is_no_lone_verb(reading: Reading, start: int, end: int) -> bool:
    """Whether the word is a noun here, or a second verb would be left in the old tense."""
    rest = reading.text[end:].partition("\n")[0]
    is_imperative = reading.text[start:end].lower() in CONJUGATIONS
    return bool(_AFTER_NOUN.match(rest)) or any(
        is_imperative or is_verb(word) or word.endswith(("ed", "ing", "s", "t", "de"))
        for word in COORDINATION.findall(rest)
    )


def _has_several_sentences(reading: Reading, start: int, end: int) -> bool:
    return ". " in reading.text[:start]


def _first_word(reading: Reading) -> Iterator[tuple[str, int, int]]:
    if subject := _subject(reading):
        prefix, line = subject
        if word := re.compile(r"[A-Za-z][a-z']+(?= )").match(line, prefix.end()):
            yield word[0], *word.span()


def _case(reading: Reading) -> Iterator[Found]:
    for word, start, end in _first_word(reading):
        yield "capital" if word[0].isupper() else "lower", start, end, {}


def _tense(reading: Reading) -> Iterator[Found]:
    for word, start, end in _first_word(reading):
        if word.lower() in INFLECTED and word.lower() not in _NOUNS:
            verb, tense = INFLECTED[word.lower()]
            yield list(_TENSES)[tense], start, end, {"verb": verb}


def _conjugate(tense: int, parts: Parts) -> str:
    return cased_like(CONJUGATIONS[parts["verb"]][tense], parts["text"])


def _verb(verbs: list[str], reading: Reading) -> Iterator[Found]:
    for word, start, end in _first_word(reading):
        verb, tense = INFLECTED.get(word.lower(), ("", 0))
        if verb in verbs and not reading.shown.startswith((" up ", " to "), end):
            yield verb, start, end, {"tense": str(tense)}


def _swap(verb: str, parts: Parts) -> str:
    return cased_like(CONJUGATIONS[verb][int(parts["tense"])], parts["text"])


def _articles(reading: Reading) -> Iterator[Found]:
    if subject := _subject(reading):
        line = reading.prose.partition("\n")[0]
        found = list(_ARTICLE.finditer(line))
        yield from (("some", *each.span(), {}) for each in found)
        if not found and line.count(" ") > 2:
            yield "none", subject[0].end(), subject[0].end(), {}


def _verb_choice(group: list[str]) -> Habit:
    verbs = [verb.rstrip("*?") for verb in group]
    forms = word_forms(group, 'starts subjects with "{}"'.format, _swap)
    return subject_habit(
        f"verb {verbs[0]}", forms=forms, finder=partial(_verb, verbs), keep=_is_no_lone_verb
    )


# fmt: off
HABITS = (
    subject_habit("prefix", finder=_prefixes, forms=(
        Form("none", "writes subjects with no prefix", write=_unprefixed),
        Form("colon", "starts subjects with an area, as in `parser: `", write="{area}: {rest}"),
        Form("file", "starts subjects with a file, as in `src/parser.c: `"),
        Form("bracket", "starts subjects with a tag, as in `[parser] `", write="[{area}] {rest}"),
        Form("typed", "starts subjects with a type, as in `fix(parser): `"))),
    subject_habit("subject case", finder=_case, keep=may_be_a_name, forms=(
        Form("capital", "starts the subject's first word with a capital",
             write=lambda parts: parts["text"].capitalize()),
        Form("lower", "starts the subject's first word in lower case",
             write=lambda parts: parts["text"].lower()))),
    subject_habit("tense", finder=_tense, keep=_is_no_lone_verb, forms=tuple(
        Form(name, f"opens subjects with {words}", write=partial(_conjugate, number))
        for number, (name, words) in enumerate(_TENSES.items()))),
    subject_habit("subject end", keep=_has_several_sentences, forms=(
        Form("none", "ends subjects without a full stop",
             r"\A(?!fixup!|squash!|amend!).* (?P<at>(?P<a>\S*[\w`'\")\x7f]))$", "{a}"),
        Form("period", "ends subjects with a full stop",
             r"\A(?!fixup!|squash!|amend!).* (?P<at>(?P<a>\S*[^\s.])(?<!etc)\.)$", "{a}."))),
    subject_habit("articles", finder=_articles, mechanical=False, forms=(
        Form("none", 'writes subjects without "the" and "a"'),
        Form("some", 'writes "the" and "a" in subjects', replaceable=False))),
    subject_habit("subject length", mechanical=False, forms=(
        Form("short", "writes subjects of under 25 characters", r"\A.{0,23}(?P<at>.)$"),
        Form("middle", "writes subjects of 25 to 50 characters", r"\A(?=.{25,50}$).*(?P<at>.{5})$"),
        Form("long", "writes subjects of 51 to 72 characters", r"\A.{50}(?P<at>.{1,22})$"),
        Form("longer", "writes subjects of over 72 characters", r"\A.{72}(?P<at>.+)"))),
    *(_verb_choice(group.split()) for group in _SAME_VERBS.split(";")),
)
# fmt: on
