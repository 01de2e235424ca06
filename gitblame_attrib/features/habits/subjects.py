"""Habits in the first line of a commit message."""

import re
from collections.abc import Iterator
from functools import partial

from gitblame_attrib.features.habits.habit import Form, Found, Habit, Parts, cased_like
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
_REGULAR = """
add adjust allow apply avoid bump change check clarify clean convert correct create define delete
deprecate disable document enable ensure expose extend extract fix handle implement improve include
introduce mark mention merge move pass prefer prepare prevent raise reduce refactor release remove
rename reorder replace resolve restore return rework simplify sort support switch test tidy tweak
update upgrade use enhance restructure
"""
_IRREGULAR = "drop dropped dropping, skip skipped skipping, stop stopped stopping, make made making"
_TENSES = {
    "imperative": 'an imperative, as in "Add"',
    "past": 'a past tense, as in "Added"',
    "present": 'a third person, as in "Adds"',
    "gerund": 'a gerund, as in "Adding"',
}
_SAME_VERBS = """
add introduce implement*; remove drop delete; fix correct* resolve*; update bump* upgrade*;
adjust tweak; avoid prevent*; allow permit; improve enhance*; refactor rework* restructure*
"""

subject_habit = partial(
    Habit, topic="message", languages=frozenset({MESSAGE}), layer="text", mechanical=True
)


def _conjugations() -> Iterator[tuple[str, ...]]:
    for verb in [*_REGULAR.split(), "permit"]:
        stem = re.sub("y$", "i", verb.removesuffix("e")) + "t" * (verb == "permit")
        present = stem + "es" if verb.endswith(("y", "x", "s", "ch")) else verb + "s"
        yield verb, stem + "ed", present, (verb if verb.endswith("y") else stem) + "ing"
    for verb, past, gerund in map(str.split, _IRREGULAR.split(",")):
        yield verb, past, verb + "s", gerund


_VERBS = {forms[0]: forms for forms in _conjugations()}
_INFLECTED = {word: (verb, n) for verb, forms in _VERBS.items() for n, word in enumerate(forms)}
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


def _unprefixed(parts: Parts) -> str:
    area, rest = parts.get("area", ""), parts["rest"]
    if area.lower() in rest.lower():
        return rest
    is_place = re.fullmatch(r"[a-z_][\w./-]*", area) and area not in _INFLECTED
    return f"{rest} in {area}" if is_place and not rest.endswith(")") else f"{rest} ({area})"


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
        if word.lower() in _INFLECTED and word.lower() not in _NOUNS:
            verb, tense = _INFLECTED[word.lower()]
            yield list(_TENSES)[tense], start, end, {"verb": verb}


def _conjugate(tense: int, parts: Parts) -> str:
    return cased_like(_VERBS[parts["verb"]][tense], parts["text"])


def _verb(verbs: list[str], reading: Reading) -> Iterator[Found]:
    for word, start, end in _first_word(reading):
        verb, tense = _INFLECTED.get(word.lower(), ("", 0))
        if verb in verbs and not reading.shown.startswith((" up ", " to "), end):
            yield verb, start, end, {"tense": str(tense)}


def _swap(verb: str, parts: Parts) -> str:
    return cased_like(_VERBS[verb][int(parts["tense"])], parts["text"])


def _articles(reading: Reading) -> Iterator[Found]:
    if subject := _subject(reading):
        line = reading.prose.partition("\n")[0]
        found = list(_ARTICLE.finditer(line))
        yield from (("some", *each.span(), {}) for each in found)
        if not found and line.count(" ") > 2:
            yield "none", subject[0].end(), subject[0].end(), {}


def _verb_choice(group: list[str]) -> Habit:
    """A verb marked with * says more than the others, and so never replaces them."""
    verbs = [verb.rstrip("*") for verb in group]
    forms = tuple(
        Form(
            verb,
            f'starts subjects with "{verb}", not "{verbs[not number]}"',
            write=partial(_swap, verb) if verb in group else None,
        )
        for number, verb in enumerate(verbs)
    )
    return subject_habit(f"verb {verbs[0]}", forms=forms, finder=partial(_verb, verbs))


# fmt: off
HABITS = (
    subject_habit("prefix", finder=_prefixes, forms=(
        Form("none", "writes subjects with no prefix", write=_unprefixed),
        Form("colon", "starts subjects with an area, as in `parser: `", write="{area}: {rest}"),
        Form("file", "starts subjects with a file, as in `src/parser.c: `"),
        Form("bracket", "starts subjects with a tag, as in `[parser] `", write="[{area}] {rest}"),
        Form("typed", "starts subjects with a type, as in `fix(parser): `"))),
    subject_habit("subject case", finder=_case, forms=(
        Form("capital", "starts the subject's first word with a capital",
             write=lambda parts: parts["text"].capitalize()),
        Form("lower", "starts the subject's first word in lower case",
             write=lambda parts: parts["text"].lower()))),
    subject_habit("tense", finder=_tense, forms=tuple(
        Form(name, f"opens subjects with {words}", write=partial(_conjugate, number))
        for number, (name, words) in enumerate(_TENSES.items()))),
    subject_habit("subject end", forms=(
        Form("none", "ends subjects without a full stop",
             r"\A(?!fixup!|squash!|amend!).* (?P<at>(?P<a>\S*[\w`'\")\x7f]))$", "{a}"),
        Form("period", "ends subjects with a full stop",
             r"\A(?!fixup!|squash!|amend!).* (?P<at>(?P<a>\S*[^\s.])(?<!etc)\.)$", "{a}."))),
    subject_habit("articles", finder=_articles, forms=(
        Form("none", 'writes subjects without "the" and "a"', write=""),
        Form("some", 'writes "the" and "a" in subjects'))),
    subject_habit("subject length", mechanical=False, forms=(
        Form("short", "writes subjects of under 25 characters", r"\A.{0,23}(?P<at>.)$"),
        Form("middle", "writes subjects of 25 to 50 characters", r"\A(?=.{25,50}$).*(?P<at>.{5})$"),
        Form("long", "writes subjects of 51 to 72 characters", r"\A.{50}(?P<at>.{1,22})$"),
        Form("longer", "writes subjects of over 72 characters", r"\A.{72}(?P<at>.+)"))),
    *(_verb_choice(group.split()) for group in _SAME_VERBS.split(";")),
)
# fmt: on
