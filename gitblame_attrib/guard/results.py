"""What the guard answers. These are also its JSON; see docs/guard.md."""

import os
from dataclasses import astuple, dataclass, field, fields
from typing import TYPE_CHECKING

from gitblame_attrib.frames import frame_of

if TYPE_CHECKING:
    import pandas as pd

LINKABLE, NOT_DETECTED, TOO_LITTLE = "linkable", "not-detected", "too-little"
LITTLE_TEXT, FEW_AUTHORS = "little-text", "few-authors"
SIGNING_KEY, TIME_ZONE, COPIED, UNREAD = "signing-key", "time-zone", "copied-code", "unread"
STYLE_VARIABLE = "BLAME_ATTRIB_STYLE"
"""Set to `warn`, it lets a push go ahead despite its style."""


@dataclass(frozen=True)
class Passage:
    """Some lines of a file, or with no path a message. With no commit, they are staged."""

    commit: str | None
    path: str | None
    line: int
    last_line: int


@dataclass(frozen=True)
class Verdict:
    verdict: str
    commits: int
    lines: int
    reason: str | None = None
    """Why the verdict is too-little."""
    score: float | None = None
    """The log likelihood ratio, in standard deviations of those of the other authors' changes."""
    share: float | None = None
    """The estimated share of other authors' changes that are at least as like me."""
    outranks: int = 0
    authors_here: int = 0
    authors_enrolled: int = 0
    miss_rate: float | None = None
    heaviest: list[Passage] = field(default_factory=list)
    likelihood_ratio: float | None = None
    """How much likelier this work is if I wrote it than if somebody else did."""
    style_ratio: float | None = None
    activity_ratio: float | None = None
    """Its two factors. There is none for activity where the work or my profile has no times."""

    @property
    def linkable(self) -> bool:
        return self.verdict == LINKABLE


@dataclass(frozen=True)
class Leak:
    kind: str
    where: str
    found: str
    fix: str
    id: str
    """What `accept` takes."""
    stops: bool
    commit: str | None = None
    path: str | None = None
    line: int | None = None
    inside: str | None = None
    """The part of the file that has it, such as a member of an archive."""


@dataclass(frozen=True)
class Unread:
    path: str
    reason: str
    searched: bool
    """Whether it was still searched for giveaways, and only its style was not judged."""


@dataclass(frozen=True)
class Check:
    change: Verdict
    account: Verdict
    tips_account: bool
    leaks: list[Leak]
    accepted: int
    not_looked_at: list[Unread]
    stops: bool
    """Whether a push of this would be stopped."""
    commits: list[str]
    """Those whose style was judged; none for the staged change."""
    amendable: list[str] = field(default_factory=list)
    """The account's earlier, unpushed commits, where it is linkable only with them."""

    @property
    def gives_away(self) -> bool:
        return any(leak.stops for leak in self.leaks)

    @property
    def style_stops(self) -> bool:
        return self.change.linkable or self.tips_account

    def to_frame(self) -> "pd.DataFrame":
        """One row for each giveaway."""
        import pandas as pd

        return pd.DataFrame(map(astuple, self.leaks), columns=[each.name for each in fields(Leak)])


@dataclass(frozen=True)
class Enrolment:
    profile: str
    names: list[str]
    addresses: list[str]
    commits: int
    other_authors: int
    recognized_one: float | None
    """The share of my commits, each held out of training, that are linkable on their own."""
    recognized_ten: float | None
    signing_keys: list[str]
    time_zones: list[str]
    notes: list[str]

    def to_frame(self) -> "pd.DataFrame":
        """One row, for the profile."""
        return frame_of(Enrolment, [self])


def style_only_warns() -> bool:
    """Whether the user has asked that style stop no push."""
    return os.environ.get(STYLE_VARIABLE, "").lower() == "warn"
