"""What `scrub` answers. These are also its JSON; see docs/guard.md."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gitblame_attrib.frames import frame_of
from gitblame_attrib.guard.results import Leak

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Rewritten:
    kind: str
    """`commit` or `tag`."""
    old: str
    new: str | None
    """None in a dry run."""
    subject: str
    changes: list[str]


@dataclass(frozen=True)
class MovedRef:
    ref: str
    old: str
    new: str | None


@dataclass(frozen=True)
class Scrub:
    rewritten: list[Rewritten] = field(default_factory=list)
    refs: list[MovedRef] = field(default_factory=list)
    remaining: list[Leak] = field(default_factory=list)
    """Giveaways in unpushed work that only the user can mend."""
    dropped: int = 0
    """How many kept states were deleted."""
    notes: list[str] = field(default_factory=list)

    def to_frame(self) -> "pd.DataFrame":
        """One row for each commit or tag that is rewritten."""
        return frame_of(Rewritten, self.rewritten)
