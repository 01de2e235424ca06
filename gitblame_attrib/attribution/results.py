"""What the analyses return. Each result is also its own JSON; docs/json.md explains the fields."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from gitblame_attrib.attribution.explanations.reasons import Explanation
from gitblame_attrib.frames import frame as frame

if TYPE_CHECKING:
    import pandas as pd

    from gitblame_attrib.attribution.explanations.details import Details

Verdict = Literal["match", "unsure", "unknown"]
Coefficients = Literal["corpus", "default"]
"""Whether the calibration was fitted to the user's own corpus."""


@dataclass(frozen=True)
class Candidate:
    author: str
    probability: float | None
    likelihood_ratio: float | None = None
    """How much likelier the work is if this author wrote it than if somebody else did."""
    style_ratio: float | None = None
    activity_ratio: float | None = None
    """The ratio is the product of these two."""


@dataclass(frozen=True)
class Amount:
    commits: int
    lines: int
    messages: int


@dataclass(frozen=True)
class Opinion:
    """Whom one channel would name on its own."""

    author: str
    rank_of_best: int
    """Where this channel puts the best candidate of all channels together."""


@dataclass(frozen=True)
class Place:
    path: str
    first_line: int
    last_line: int
    commit: str
    current: bool
    """Whether the path and lines are today's, or else those in the commit."""
    text: str


@dataclass(frozen=True, kw_only=True)
class Attribution:
    verdict: Verdict
    candidates: list[Candidate]
    none_of_them: float | None
    strangers_as_high: float | None
    caveat: str | None
    """Why there is no probability, where there is none."""
    coefficients: Coefficients | None
    evidence: Amount
    channels: dict[str, Opinion]
    explanation: Explanation | None = None

    def row(self) -> dict[str, Any]:
        best = self.candidates[0] if self.candidates else None
        return {
            "verdict": self.verdict,
            "author": best and best.author,
            "probability": best and best.probability,
            "likelihood_ratio": best and best.likelihood_ratio,
            "none_of_them": self.none_of_them,
            **asdict(self.evidence),
        }


@dataclass(frozen=True, kw_only=True)
class Account(Attribution):
    account: str
    name: str
    recognizable: float | None = None
    telling: list[Place] = field(default_factory=list)


@dataclass(frozen=True)
class Link:
    accounts: tuple[str, str]
    probability: float
    likelihood_ratio: float | None = None
    style_ratio: float | None = None
    activity_ratio: float | None = None
    score: float | None = None
    """The channels' mean z-score."""


@dataclass(frozen=True)
class Bin:
    """Of the answers given at this confidence, how many were right."""

    low: float
    high: float
    answers: int
    stated: float
    right: float


@dataclass(frozen=True)
class Calibration:
    curve: list[Bin]
    error: float
    people: int


@dataclass(frozen=True)
class Merged:
    identity: str
    names: list[str]
    addresses: list[str]


@dataclass(frozen=True)
class Revision:
    source: str
    revision: str | None


@dataclass(frozen=True, kw_only=True)
class Report:
    prior: float
    threshold: float
    screening: bool
    channels: list[str]
    sources: list[Revision]
    candidates: int
    accounts: list[Account]
    links: list[Link]
    leads: list[Link]
    """The likeliest pairs of a screening, matches or not."""
    calibration: Calibration | None
    merged: list[Merged]
    left_out: dict[str, dict[str, int]]
    skipped_files: dict[str, str]
    notes: list[str]
    details: Details | None = None

    def to_frame(self) -> pd.DataFrame:
        """One row for each account, with its best candidate."""
        return frame(
            [
                {"account": each.account, **each.row(), "recognizable": each.recognizable}
                for each in self.accounts
            ]
        )


@dataclass(frozen=True)
class Share:
    author: str | None
    """None for the rest: strangers, and candidates with too small a share to name."""
    share: float


@dataclass(frozen=True, kw_only=True)
class TargetAnswer(Attribution):
    target: str
    seen: bool
    shares: list[Share] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Who:
    prior: float
    threshold: float
    targets: list[TargetAnswer]
    notes: list[str]

    def to_frame(self) -> pd.DataFrame:
        """One row for each target, with its best candidate."""
        return frame([{"target": t.target, **t.row(), "seen": t.seen} for t in self.targets])


@dataclass(frozen=True, kw_only=True)
class Run(Attribution):
    first_line: int
    last_line: int
    commit: str
    git_author: str
    seen: bool
    text: str


@dataclass(frozen=True, kw_only=True)
class Blame:
    path: str
    revision: str
    prior: float
    threshold: float
    runs: list[Run]
    notes: list[str]

    def to_frame(self) -> pd.DataFrame:
        """One row for each run of lines, with git's author and the best candidate."""
        own = ("first_line", "last_line", "commit", "git_author", "seen")
        return frame([{name: getattr(run, name) for name in own} | run.row() for run in self.runs])


def unit_of(sources: list[Revision]) -> str:
    """What a sample of these sources is."""
    return "commit" if any(each.revision for each in sources) else "file"
