"""What `audit` returns. It is also the JSON; docs/audit.md explains the fields."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Literal

from gitblame_attrib.attribution.explanations.reasons import Spot
from gitblame_attrib.attribution.results import Amount, Candidate, Revision
from gitblame_attrib.frames import frame

if TYPE_CHECKING:
    import pandas as pd

AuditVerdict = Literal["consistent", "unusual", "too-little"]


@dataclass(frozen=True)
class HabitDifference:
    """A form that the change takes, and that its claimed author seldom does."""

    name: str
    words: str
    place: Spot
    here: int
    here_of: int
    author_rate: float
    author_samples: int
    """The earlier commits or files, of those counted, in which the choice came up."""
    usual_words: str
    """The form that the author mostly takes."""


@dataclass(frozen=True)
class ActivityDifference:
    """How many of the commits were made as this author hardly ever commits."""

    new_offset: int
    rare_hour: int
    commits: int


@dataclass(frozen=True, kw_only=True)
class AuditAnswer:
    verdict: AuditVerdict
    p_value: float | None = None
    """The share of genuine held-out changes that look at least as unlike their author."""
    reason: str | None = None
    """Why it is `too-little`, or what else is known of an `unusual` one."""
    style_ratio: float | None = None
    activity_ratio: float | None = None
    """How much likelier the style, and the times, are from this author than from somebody else."""


@dataclass(frozen=True, kw_only=True)
class AuditedChange(AuditAnswer):
    commit: str | None
    """None for a file of a submission."""
    path: str | None
    """That file, or one that the commit changed."""
    subject: str
    left_out: dict[str, str]
    copy_of: str | None = None

    @property
    def name(self) -> str:
        return self.commit[:10] if self.commit else self.path or ""


@dataclass(frozen=True, kw_only=True)
class AuditedAuthor(AuditAnswer):
    author: str
    known: int
    """The commits or files of earlier work that were compared with."""
    evidence: Amount
    """What was judged."""
    changed_from: str | None = None
    """In a scan, the first commit that is unlike the earlier ones."""
    looks_like: Candidate | None = None
    """In a class, the classmate whose style it has instead."""
    habits: list[HabitDifference] = field(default_factory=list)
    activity: ActivityDifference | None = None
    commits: list[AuditedChange]


@dataclass(frozen=True, kw_only=True)
class Audit:
    false_alarms: float
    threshold: float
    """The highest p-value of an `unusual` author. A scan of many has it below `false_alarms`."""
    scan: bool
    unit: Literal["commit", "file"]
    channels: list[str]
    sources: list[Revision]
    genuine_changes: int
    """How many of the known work's were held out. The defaults make up for few."""
    authors: list[AuditedAuthor]
    """The most unusual first."""
    left_out: dict[str, dict[str, int]]
    notes: list[str]

    @property
    def unusual(self) -> list[AuditedAuthor]:
        return [each for each in self.authors if each.verdict == "unusual"]

    def to_frame(self) -> pd.DataFrame:
        """One row for each commit or file, with its author's verdict beside its own."""
        return frame(
            [
                {"author": each.author, "author_verdict": each.verdict, **asdict(change)}
                for each in self.authors
                for change in each.commits
            ]
        )
