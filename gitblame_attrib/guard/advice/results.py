"""What `advise` answers. These are also its JSON; see docs/advice.md."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from gitblame_attrib.frames import frame_of
from gitblame_attrib.guard.results import Passage, Verdict

if TYPE_CHECKING:
    import pandas as pd

SHOWN = 8
"""The suggestions that are printed, and that have a `share_after`."""


class Replacement(NamedTuple):
    """Offsets count characters, in the text with LF line ends and no byte-order mark."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Edit:
    """Whole lines of a file, or with no path of a message. With no commit, they are not in one."""

    commit: str | None
    path: str | None
    line: int
    before: str
    after: str
    safe: bool
    replacements: list[Replacement]


@dataclass(frozen=True)
class Suggestion:
    habit: str
    topic: str
    now: str
    instead: str
    usual_rate: float | None
    effect: float
    """How far similarity to me falls, after the suggestions before this one."""
    effect_like: float | None
    """How far similarity to the author of --like rises."""
    edits: list[Edit]
    share_after: float | None
    """The verdict's share, with this suggestion and those before it taken."""


@dataclass(frozen=True)
class UnusualHabit:
    habit: str
    now: str
    instead: str
    rate: float | None
    """The share of the project that takes the same form as the change."""
    place: Passage


@dataclass(frozen=True)
class Message:
    commit: str | None
    text: str


@dataclass(frozen=True)
class Outcome:
    before: Verdict
    after_safe: Verdict
    after_all: Verdict


@dataclass(frozen=True)
class BriefAdvice:
    """What a hook's warning shows."""

    suggestions: list[Suggestion]
    formatters: list[str]
    after_all: Verdict | None
    """With every suggested edit. None where only one of several commits was advised on."""


@dataclass(frozen=True)
class Advice:
    suggestions: list[Suggestion]
    me: Outcome
    like: str | None
    like_them: Outcome | None
    patch: str
    patch_base: str
    """What the patch applies to: "index", "work tree", or a commit."""
    messages: list[Message]
    notes: list[str]
    threshold: float
    """A change is linkable when its verdict's share is at most this."""
    formatters: list[str]
    unusual: list[UnusualHabit]
    most_similar: list[Passage]
    """Where the safe edits leave it linkable: what is most like me after all the edits."""

    def to_frame(self) -> "pd.DataFrame":
        """One row for each suggestion."""
        return frame_of(Suggestion, self.suggestions)
