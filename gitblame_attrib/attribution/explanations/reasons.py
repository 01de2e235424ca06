"""What an explanation consists of. These are also its JSON; see docs/explanations.md."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Spot:
    """A line of a file as of a commit, or with no path a line of that commit's message."""

    commit: str | None
    path: str | None
    line: int
    text: str


@dataclass(frozen=True)
class Reason:
    name: str
    """The habit and its form, as in "subject case/lower"; or the word."""
    kind: str
    """A habit's topic, or "word"."""
    channel: str
    words: str
    place: Spot
    here: int
    here_of: int
    candidate_rate: float
    others_rate: float
    effect: float
    """The share of the candidate's score that goes with it; below 0, it speaks against them."""


@dataclass(frozen=True)
class Explanation:
    author: str
    habits: list[Reason]
    words: list[Reason]
    against: list[Reason]
    """Habits that the candidate does not have."""


@dataclass(frozen=True)
class Highlight:
    """Characters `start` up to `end` of a text."""

    start: int
    end: int
    name: str
    words: str
