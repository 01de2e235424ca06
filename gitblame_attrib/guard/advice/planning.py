"""Chooses the edits, by scoring the text as each would leave it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gitblame_attrib.features.habits.habit import Form, Habit, Use
from gitblame_attrib.features.habits.reading import QUOTED, Reading, differences
from gitblame_attrib.features.habits.table import find_uses
from gitblame_attrib.guard.advice.drafts import Move, Occupied, Piece
from gitblame_attrib.guard.advice.norms import Norm
from gitblame_attrib.guard.advice.results import Replacement
from gitblame_attrib.guard.style.judge import Judge
from gitblame_attrib.guard.style.scorer import Floats
from gitblame_attrib.snippet import CHANNELS, CODE, MESSAGE

_LEAST_EFFECT = 0.005


@dataclass(frozen=True)
class Step:
    """All uses of one form, put in another."""

    habit: Habit
    now: Form
    instead: Form
    moves: list[Move]
    effect: float = 0.0
    effect_like: float = 0.0

    @property
    def channel(self) -> str:
        return MESSAGE if self.habit.topic == MESSAGE else CODE

    @property
    def gain(self) -> float:
        return self.effect + self.effect_like


def plan(pieces: Sequence[Piece], judge: Judge, norm: Norm) -> list[Step]:
    """Steps that can all be taken together, best first. Each effect adds to those before it."""
    judges = [judge, *filter(None, [norm.judge])]
    possible, steps = _possible(pieces, judge, norm), []
    for channel in CHANNELS:
        chosen = [step for step in possible if step.channel == channel]
        chosen = _scored(chosen, pieces, judges, together=False)
        settled = False
        while not settled:  # a step may add nothing to those before it
            tried = list(_compatible(sorted(chosen, key=lambda step: -step.gain)))
            chosen = _scored(tried, pieces, judges, together=True)
            settled = len(chosen) == len(tried)
        steps += chosen
    return sorted(steps, key=lambda step: -step.gain)


def _possible(pieces: Sequence[Piece], judge: Judge, norm: Norm) -> list[Step]:
    moves: dict[tuple[Habit, Form, Form], list[Move]] = defaultdict(list)
    targets: dict[tuple[Habit, str], list[Form]] = {}
    for piece in pieces:
        for draft in piece.drafts:
            for offset, reading in draft.readings(judge.masker, piece.sample.own_names):
                for use in find_uses(reading):
                    if (key := (use.habit, use.form.name)) not in targets:
                        targets[key] = norm.instead_of(use.habit, use.form)
                    for form in targets[key]:
                        if changes := tuple(_replacements(use, form, reading, offset)):
                            mechanical = _is_mechanical(use, reading)
                            move = Move(draft, changes, mechanical, use.habit.divisible)
                            moves[use.habit, use.form, form].append(move)
    return [Step(*choice, list(filter(Occupied().claim, own))) for choice, own in moves.items()]


def _replacements(use: Use, form: Form, reading: Reading, offset: int) -> Iterator[Replacement]:
    """As small as can be, so that the edits of other habits fit beside them."""
    before, after = reading.text[use.start : use.end], use.rewritten(reading.text, form)
    for start, end, new in () if after is None else differences(before, after):
        old = before[start:end]
        if old.isalpha() and new.isalpha():  # a word's case and its ending are two choices
            if old[1:] == new[1:]:
                end, new = start + 1, new[0]
            elif old[0] == new[0]:
                start, new = start + 1, new[1:]
        yield Replacement(offset + use.start + start, offset + use.start + end, new)


def _is_mechanical(use: Use, reading: Reading) -> bool:
    in_docstring = use.habit.topic == "comments" and reading.code.startswith(QUOTED, use.start)
    return use.habit.mechanical and not in_docstring


def _compatible(steps: Sequence[Step]) -> Iterator[Step]:
    occupied, aims = Occupied(), dict[Habit, Form]()
    for step in steps:
        same_aim = aims.setdefault(step.habit, step.instead) is step.instead
        if same_aim and (moves := list(filter(occupied.claim, step.moves))):
            yield replace(step, moves=moves)


def _scored(
    steps: Sequence[Step], pieces: Sequence[Piece], judges: Sequence[Judge], *, together: bool
) -> list[Step]:
    """The steps that gain something: each alone, or each on top of those before it."""
    if not steps:
        return []
    channel = steps[0].channel
    samples = [piece.edited(channel=channel) for piece in pieces]
    latest = list(range(len(pieces)))
    made: list[list[Move]] = [[] for _ in pieces]
    changes = []
    for step in steps:
        pairs = []
        for number, piece in enumerate(pieces):
            if own := [move for move in step.moves if move.draft in piece.drafts]:
                samples.append(piece.edited([*made[number], *own], channel))
                pairs.append((latest[number], len(samples) - 1))
                if together:
                    made[number] += own
                    latest[number] = len(samples) - 1
        changes.append(np.array(pairs).T)
    likeness: Floats = np.zeros((2, len(samples)))
    likeness[: len(judges)] = [judge.likeness(samples) for judge in judges]
    scored = []
    for step, (before, after) in zip(steps, changes, strict=True):
        mine, theirs = (likeness[:, after] - likeness[:, before]).sum(axis=1) / len(pieces)
        scored.append(replace(step, effect=float(-mine), effect_like=float(theirs)))
    return [step for step in scored if step.gain * len(pieces) >= _LEAST_EFFECT]
