"""How often each of some authors takes each form."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.features.habits.habit import Form, Habit
from gitblame_attrib.features.habits.reading import read
from gitblame_attrib.features.habits.table import KEYS, find_uses
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.snippet import CODE, MESSAGE, Sample

_COLUMNS = {key: column for column, key in enumerate(KEYS)}
_LINES, _FILE_LINES, _SNIPPETS = 60, 200, 6
"""Of each sample; more of one commit tells little more."""


@dataclass(frozen=True)
class Rates:
    """A sample has one vote on each habit that comes up in it, split between the forms it takes."""

    votes: NDArray[np.float32]
    """By form, in the order of KEYS."""

    def samples(self, habit: Habit) -> float:
        """In how many the choice came up."""
        first = _COLUMNS[habit.key(habit.forms[0])]
        return float(self.votes[first : first + len(habit.forms)].sum())

    def share(self, habit: Habit, form: Form) -> float | None:
        total = self.samples(habit)
        return float(self.votes[_COLUMNS[habit.key(form)]]) / total if total > 0.5 else None


def count_votes(samples: Iterable[Sample], masker: Masker) -> NDArray[np.float32]:
    votes = np.zeros(len(KEYS), np.float32)
    for sample in samples:
        counts: dict[Habit, Counter[str]] = defaultdict(Counter)
        parts = list(sample.channel(MESSAGE))
        left = _FILE_LINES if sample.snippets and sample.snippets[0].whole_file else _LINES
        for snippet in sorted(sample.channel(CODE), key=lambda s: -len(s.text))[:_SNIPPETS]:
            if left > 0:
                parts.append(snippet.head(left))
            left -= snippet.line_count
        for snippet in parts:
            for use in find_uses(read(snippet, masker, sample.own_names)):
                counts[use.habit][use.form.name] += 1
        for habit, forms in counts.items():
            for form in habit.forms:
                votes[_COLUMNS[habit.key(form)]] += forms[form.name] / forms.total()
    return votes


def in_table_order(keys: Sequence[str], votes: NDArray[np.float32]) -> NDArray[np.float32]:
    """Stored votes, with a row for each author, under today's table."""
    ordered = np.zeros((len(votes), len(KEYS)), np.float32)
    for column, key in enumerate(keys):
        if key in _COLUMNS:
            ordered[:, _COLUMNS[key]] = votes[:, column]
    return ordered
