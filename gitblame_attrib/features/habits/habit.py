"""What a habit is: a choice between forms, each of which can be found and some written."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from gitblame_attrib.features.habits.reading import Layer, Reading

Parts = Mapping[str, str]
"""What a use keeps when its form changes: its pattern's groups, its `text`, its line's `indent`."""
Found = tuple[str, int, int, Parts]
"""The name of a form, where it starts and ends, and its parts."""

PYTHON = frozenset({"python"})
C_FAMILY = frozenset({"c", "cpp"})
SCRIPTS = frozenset({"javascript", "typescript", "tsx"})
BRACED = C_FAMILY | SCRIPTS | {"java", "csharp", "php", "rust"}


@dataclass(frozen=True)
class Form:
    name: str
    words: str
    """What somebody with this habit does, as in "writes `if (` with a space"."""
    pattern: str | None = None
    """A use is its group `at`, or else the whole match."""
    write: str | Callable[[Parts], str | None] | None = None
    """Turns another form into this one: a format string of the parts, or a function."""
    replaceable: bool = True
    """False where it may mean something that the other forms don't, as `fn` may be a function."""

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern or "(?!)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Habit:
    name: str
    topic: str
    forms: tuple[Form, ...]
    """Where there is a convention, it comes first."""
    languages: frozenset[str] | None = None
    """None for all code."""
    layer: Layer = "code"
    mechanical: bool = False
    """Whether a change of form is meant to keep the meaning, so that a program may make it."""
    divisible: bool = True
    """Whether changing only some of a file's uses leaves it tidy."""
    finder: Callable[[Reading], Iterable[Found]] | None = None
    """For forms that no pattern tells apart."""
    hints: tuple[str, ...] = ()
    """If given, a text is searched only if it holds one of them, which is much faster."""
    keep: Callable[[Reading, int, int], bool] | None = None
    """Whether the use at this span must stay, since another form would be wrong in its context."""

    def uses(self, reading: Reading) -> Iterator["Use"]:
        layer = reading.layer(self.layer)
        if self.hints and not any(hint in layer for hint in self.hints):
            return
        if self.finder:
            forms = {form.name: form for form in self.forms}
            for name, start, end, parts in self.finder(reading):
                yield Use(self, forms[name], start, end, parts)
            return
        for form in self.forms:
            group = form.regex.groupindex.get("at", 0)
            for found in form.regex.finditer(layer):
                yield Use(self, form, *found.span(group), found)

    def key(self, form: Form) -> str:
        return f"{self.name}/{form.name}"


class Use(NamedTuple):
    """One place where the choice was made. Offsets count the characters of the snippet."""

    habit: Habit
    form: Form
    start: int
    end: int
    parts: Parts | re.Match[str]

    def is_replaceable(self, reading: Reading) -> bool:
        keep = self.habit.keep
        return self.form.replaceable and not (keep and keep(reading, self.start, self.end))

    def rewritten(self, text: str, form: Form) -> str | None:
        """What stands here in another form, if that can be written. `text` is the snippet's."""
        if form.write is None:
            return None
        found = self.parts
        if isinstance(found, re.Match):  # it was made on a layer, in which some text is blanked
            found = {name: text[slice(*found.span(name))] for name in found.re.groupindex}
        line = text[text.rfind("\n", 0, self.start) + 1 : self.end]
        indent = line[: len(line) - len(line.lstrip(" \t"))]
        parts = {"text": text[self.start : self.end], "indent": indent, **found}
        if callable(form.write):
            return form.write(parts)
        try:
            return form.write.format_map(parts)
        except KeyError:  # this form lacks something that the other needs
            return None


def word_forms(
    marked: list[str], describe: Callable[[str], str], write: Callable[[str, Parts], str]
) -> tuple[Form, ...]:
    """A word marked with * never replaces another, and one marked with ? is never replaced."""
    return tuple(
        Form(
            word,
            describe(word),
            write=None if "*" in marks else partial(write, word),
            replaceable="?" not in marks,
        )
        for word, marks in ((each.rstrip("*?"), each) for each in marked)
    )
