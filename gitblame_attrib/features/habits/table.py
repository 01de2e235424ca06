"""The one table of habits. Adding one is adding a row to the file of its topic."""

from collections.abc import Iterator
from functools import cache

from gitblame_attrib.features.habits import (
    bodies,
    comments,
    constructs,
    layout,
    naming,
    python_idioms,
    subjects,
    wording,
)
from gitblame_attrib.features.habits.habit import Habit, Use
from gitblame_attrib.features.habits.reading import Reading
from gitblame_attrib.snippet import MESSAGE

HABITS = tuple(
    habit
    for topic in (layout, naming, comments, constructs, python_idioms, subjects, bodies, wording)
    for habit in topic.HABITS
)
KEYS = tuple(habit.key(form) for habit in HABITS for form in habit.forms)


def find_uses(reading: Reading) -> Iterator[Use]:
    for habit in _habits_of(reading.language, bool(reading.comments.strip("\x02\n"))):
        yield from habit.uses(reading)


@cache
def _habits_of(language: str, has_comments: bool) -> list[Habit]:
    return [
        habit
        for habit in HABITS
        if (language in habit.languages if habit.languages else language != MESSAGE)
        and (has_comments or habit.topic != "comments")
    ]
