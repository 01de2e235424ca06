"""The little English that advice needs, so that an edited sentence is still correct."""

import re
from collections.abc import Iterator

from gitblame_attrib.features.vocabulary import FUNCTION_WORDS

_REGULAR = """
add adjust allow apply avoid bump change check clarify clean convert correct create define delete
deprecate disable document enable ensure expose extend extract fix handle implement improve include
introduce mark mention merge move pass prefer prepare prevent raise reduce refactor release remove
rename reorder replace resolve restore return rework simplify sort support switch test tidy tweak
update upgrade use enhance restructure
"""
_IRREGULAR = """
drop dropped dropping, skip skipped skipping, stop stopped stopping, make made making,
permit permitted permitting
"""
_OTHER_VERBS = """
accept allocate append assume attempt build calculate call cancel catch clear close collect compare
compute configure copy count destroy detect determine emit expand expect explain fall fetch fill
find finish flush force free generate get give guard hide ignore increase initialize insert keep
leave limit load look migrate normalize open optimize parse preserve print provide put read register
reject report require reset retry reuse revert run save scan see send set show split start store
take treat try turn unify validate verify wait warn wrap write
"""
COORDINATION = re.compile(r"(?:[,;&+]|\b(?:and|or|but|then)\b) +(?:also )?([A-Za-z']+)")
"""Finds the word that starts a second clause, or a second item of a list."""


def _conjugations() -> Iterator[tuple[str, ...]]:
    for verb in _REGULAR.split():
        stem = re.sub("y$", "i", verb.removesuffix("e"))
        present = stem + "es" if verb.endswith(("y", "x", "s", "ch")) else verb + "s"
        yield verb, stem + "ed", present, (verb if verb.endswith("y") else stem) + "ing"
    for verb, past, gerund in map(str.split, _IRREGULAR.split(",")):
        yield verb, past, verb + "s", gerund


CONJUGATIONS = {forms[0]: forms for forms in _conjugations()}
"""Each verb's imperative, past, third person and gerund."""
INFLECTED = {
    word: (verb, tense) for verb, forms in CONJUGATIONS.items() for tense, word in enumerate(forms)
}
_VERBS = {*INFLECTED, *_OTHER_VERBS.split(), "don't"}


def is_verb(word: str) -> bool:
    return word.lower() in _VERBS


def is_function_word(word: str) -> bool:
    return word.lower().partition("'")[0] in FUNCTION_WORDS


def is_common_word(word: str) -> bool:
    """Whether it is known not to be a name, whose case is fixed, as in "Windows" or "npm"."""
    return is_verb(word) or is_function_word(word)


def cased_like(word: str, model: str) -> str:
    return word[:1].upper() + word[1:] if model[:1].isupper() else word
