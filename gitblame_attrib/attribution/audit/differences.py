"""What differs between a change and its claimed author's known work, in terms one can check."""

from collections import defaultdict
from collections.abc import Sequence
from math import log

import numpy as np

from gitblame_attrib.attribution.audit.results import ActivityDifference, HabitDifference
from gitblame_attrib.attribution.audit.scoring import ClaimedAuthor
from gitblame_attrib.attribution.explanations.clues import Passages, Site
from gitblame_attrib.attribution.explanations.explanation import spot_of
from gitblame_attrib.attribution.extraction import times_and_offsets
from gitblame_attrib.features.habits.habit import Form, Habit
from gitblame_attrib.features.habits.table import find_uses
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.model import activity
from gitblame_attrib.snippet import Sample

_SAMPLES, _SHOWN = 12, 6
_FEWEST_KNOWN, _SELDOM, _MOSTLY = 2, 0.25, 0.5
"""A habit differs where the change mostly takes a form that the author seldom does."""
_RARE_HOUR = 0.15
"""Of the overlap with an author who commits evenly around the clock."""


def habit_differences(author: ClaimedAuthor, samples: Sequence[Sample]) -> list[HabitDifference]:
    model = author.comparer.model
    passages, rates = (
        Passages.of(samples[:_SAMPLES], Masker(model.names)),
        model.habits.of(author.number),
    )
    sites: dict[Habit, dict[Form, list[Site]]] = defaultdict(lambda: defaultdict(list))
    for sample, snippet, reading in passages:
        for use in find_uses(reading):
            sites[use.habit][use.form].append(Site(sample, snippet, use.start, use.end, ""))
    found = []
    for habit, forms in sites.items():
        form, own = max(forms.items(), key=lambda each: len(each[1]))
        rate, uses = rates.share(habit, form) or 0.0, sum(map(len, forms.values()))
        known = rates.samples(habit)
        if known >= _FEWEST_KNOWN and rate <= _SELDOM and len(own) > _MOSTLY * uses:
            usual = max(habit.forms, key=lambda each: rates.share(habit, each) or 0)
            surprise = -log((rate * known + 0.5) / (known + 1)) * len({s.sample for s in own})
            counts = len(own), uses, round(rate, 4), round(known)
            place = spot_of(passages, own[0])
            found.append(
                (
                    surprise,
                    HabitDifference(habit.key(form), form.words, place, *counts, usual.words),
                )
            )
    return [each for _, each in sorted(found, key=lambda each: -each[0])[:_SHOWN]]


def activity_difference(
    author: ClaimedAuthor, samples: Sequence[Sample]
) -> ActivityDifference | None:
    times, offsets = times_and_offsets(samples, author.comparer.channels)
    rows = activity.histograms(times, offsets, np.arange(len(samples)))
    if not (rows.any() and author.activity.any()):
        return None
    used, hours = activity.offsets(author.activity) > 0, activity.utc_hours(author.activity)
    is_new = ~(activity.offsets(rows) * used).any(axis=1)
    is_rare = activity.utc_hours(rows) @ (hours / hours.mean()) < _RARE_HOUR
    return ActivityDifference(int(is_new.sum()), int(is_rare.sum()), len(samples))
