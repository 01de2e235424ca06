"""Where a change departs from the target style, and the rewrites that would bring it there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from gitblame_attrib.features.habits.habit import Form, Habit, Use
from gitblame_attrib.features.habits.reading import QUOTED, Reading, differences
from gitblame_attrib.features.habits.table import find_uses
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.advice.editable import EditableChange, EditableText, Rewrite
from gitblame_attrib.guard.advice.results import Replacement
from gitblame_attrib.guard.advice.target_style import TargetStyle, family
from gitblame_attrib.snippet import CODE, MESSAGE

_QUOTE = re.compile("([\"'])")


@dataclass(frozen=True)
class Departure:
    """All uses, in one language family, of a form that is not the usual one."""

    language: str
    habit: Habit
    now: Form
    instead: Form
    places: list[tuple[EditableText, int]] = field(default_factory=list)
    """With the offset of each use, whether it can be rewritten or not."""
    rewrites: list[Rewrite] = field(default_factory=list)
    choices: int = 0
    """How often the habit comes up in the change, in any form."""
    effect: float = 0.0
    effect_like: float = 0.0

    @property
    def channel(self) -> str:
        return MESSAGE if self.language == MESSAGE else CODE

    @property
    def gain(self) -> float:
        return self.effect + self.effect_like


def find_departures(
    changes: Sequence[EditableChange], style: TargetStyle, masker: Masker
) -> list[Departure]:
    found: dict[tuple[str, Habit, Form], Departure] = {}
    choices: Counter[tuple[str, Habit]] = Counter()
    for change in changes:
        for document in change.documents:
            language = family(document.language)
            for habit, uses in _uses(document, masker, change.sample.own_names).items():
                choices[language, habit] += len(uses)
                usual = style.usual_form(language, habit)
                if not usual or _file_overrules(document, habit, usual):
                    continue
                for use, reading, offset in uses:
                    if use.form is usual or not use.is_replaceable(reading):
                        continue
                    written = use.rewritten(reading.text, usual)
                    old = reading.text[use.start : use.end]
                    if habit.topic == "naming" and not _can_rename(document, old, written):
                        continue
                    key = language, habit, use.form
                    departure = found.setdefault(key, Departure(*key, usual))
                    departure.places.append((document, offset + use.start))
                    if written is not None and written != old:
                        edits = tuple(_replacements(old, written, offset + use.start))
                        mechanical = _is_mechanical(use, reading)
                        rewrite = Rewrite(document, edits, mechanical, habit.divisible)
                        departure.rewrites.append(rewrite)
    return [replace(each, choices=choices[each.language, each.habit]) for each in found.values()]


def _uses(
    document: EditableText, masker: Masker, own_names: tuple[str, ...]
) -> dict[Habit, list[tuple[Use, Reading, int]]]:
    uses = defaultdict(list)
    for offset, reading in document.readings(masker, own_names):
        for use in find_uses(reading):
            uses[use.habit].append((use, reading, offset))
    return uses


def _file_overrules(document: EditableText, habit: Habit, usual: Form) -> bool:
    """A habit such as indentation must agree with the rest of its file, whatever is usual."""
    return not habit.divisible and any(
        use.form is not usual and not document.is_changed(use.start)
        for use in habit.uses(document.reading)
    )


def _can_rename(document: EditableText, old: str, new: str | None) -> bool:
    """Only a name that the change brings into the file, and only to one that is free there."""

    def mentions(name: str) -> Iterator[int]:
        pattern = rf"\b{re.escape(name)}\b"
        return (found.start() for found in re.finditer(pattern, document.reading.code))

    return all(map(document.is_changed, mentions(old))) and not (new and list(mentions(new)))


def _replacements(before: str, after: str, offset: int) -> Iterator[Replacement]:
    """As small as can be, so that the edits of other habits fit beside them."""
    olds, news = _QUOTE.split(before), _QUOTE.split(after)
    if len(olds) > 1 and olds[1::2] == news[1::2]:  # the quotes stay, for their own habit to edit
        for old, new, start in zip(olds, news, accumulate(map(len, olds), initial=0), strict=False):
            if old != new:
                yield from _replacements(old, new, offset + start)
        return
    for start, end, new in differences(before, after):
        old = before[start:end]
        if old.isalpha() and new.isalpha():  # a word's case and its ending are two choices
            if old[1:] == new[1:]:
                end, new = start + 1, new[0]
            elif old[0] == new[0]:
                start, new = start + 1, new[1:]
        yield Replacement(offset + start, offset + end, new)


def _is_mechanical(use: Use, reading: Reading) -> bool:
    in_docstring = use.habit.topic == "comments" and reading.code.startswith(QUOTED, use.start)
    return use.habit.mechanical and not in_docstring
