"""What the analyses return. Each result is also its own JSON; docs/json.md explains the fields."""

from __future__ import annotations

from collections.abc import Iterable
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
NAMED_FROM = 0.01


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


@dataclass(frozen=True)
class ErrorRate:
    """How often an answer like this one was wrong on held-out work."""

    answers: int
    people: int
    wrong: float
    low: float
    high: float
    """The 95% interval of `wrong`."""


@dataclass(frozen=True, kw_only=True)
class Attribution:
    verdict: Verdict
    judged: bool
    """False where there is a `caveat`. The verdict is then `unsure` for lack of any evidence."""
    candidates: list[Candidate]
    none_of_them: float | None
    strangers_as_high: float | None
    error_rate: ErrorRate | None
    caveat: str | None
    """Why there is no probability, where there is none."""
    coefficients: Coefficients | None
    evidence: Amount
    channels: dict[str, Opinion]
    explanation: Explanation | None = None

    @property
    def leads(self) -> list[Candidate]:
        """The candidates whom the evidence speaks for, and who are likely enough to be named."""
        usual_for_strangers = (self.strangers_as_high or 0) > 0.5 and self.verdict != "match"
        if self.verdict == "unknown" or usual_for_strangers:
            return []
        least = 0 if self.verdict == "match" else NAMED_FROM
        first, *others = self.candidates or [Candidate("", None)]
        if (first.likelihood_ratio or 0) <= 1 or (first.probability or 0) < least:
            return []
        likely = (each for each in others if (each.probability or 0) >= NAMED_FROM)
        return [first, *(each for each in likely if (each.likelihood_ratio or 0) > 1)]

    @property
    def lead(self) -> Candidate | None:
        return next(iter(self.leads), None)

    @property
    def other_candidates(self) -> float:
        """The probability of all the candidates who are no leads."""
        named = sum(each.probability or 0 for each in self.leads)
        return max(round(1 - named - (self.none_of_them or 0), 3), 0)

    def row(self) -> dict[str, Any]:
        best = self.candidates[0] if self.judged else None
        return {
            "verdict": self.verdict,
            "judged": self.judged,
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
    """The top evidence: the snippets that speak most for the best candidate."""


@dataclass(frozen=True)
class Link:
    accounts: tuple[str, str]
    probability: float
    likelihood_ratio: float | None = None
    style_ratio: float | None = None
    activity_ratio: float | None = None
    score: float | None = None
    """The channels' mean z-score."""
    explanation: Explanation | None = None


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
    prior_estimated: bool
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

    @property
    def has_several_authors(self) -> bool:
        """Whether the shares name anybody, and also tell of somebody else."""
        return len(self.shares) > 1


@dataclass(frozen=True, kw_only=True)
class Who:
    prior: float
    threshold: float
    sources: list[Revision]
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

    @property
    def lines(self) -> str:
        return f"{self.first_line}-{self.last_line}"


@dataclass(frozen=True, kw_only=True)
class Blame:
    path: str
    revision: str
    prior: float
    threshold: float
    sources: list[Revision]
    runs: list[Run]
    notes: list[str]

    def to_frame(self) -> pd.DataFrame:
        """One row for each run of lines, with git's author and the best candidate."""
        own = ("first_line", "last_line", "commit", "git_author", "seen")
        return frame([{name: getattr(run, name) for name in own} | run.row() for run in self.runs])


def weakest_match(answers: Iterable[Attribution]) -> Attribution | None:
    """Its error rate is the one to state for all the matches."""
    matches = (each for each in answers if each.verdict == "match")
    return min(matches, key=lambda each: each.candidates[0].probability or 0, default=None)


def unit_of(sources: list[Revision]) -> str:
    """What a sample of these sources is."""
    return "commit" if any(each.revision for each in sources) else "file"
