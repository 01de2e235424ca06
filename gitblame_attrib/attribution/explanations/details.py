"""What a report adds for its page. docs/explanations.md explains the fields."""

from dataclasses import dataclass, field

from gitblame_attrib.attribution.explanations.reasons import Explanation, Highlight
from gitblame_attrib.attribution.results import ErrorRate, Place


@dataclass(frozen=True)
class Vote:
    commit: str
    """Empty for a file of an author folder."""
    subject: str
    lines: int
    favours: str
    lead: float
    """The best candidate's z-score, less the highest of the other candidates'."""


@dataclass(frozen=True)
class RunningProbability:
    """A candidate's probability after each vote, had the account ended there."""

    author: str
    probabilities: list[float | None]


@dataclass(frozen=True)
class Excerpt:
    place: Place
    marks: list[Highlight]
    """The explanation's habits and words that both sides of the pair show."""


@dataclass(frozen=True)
class SnippetPair:
    """A snippet of the account, and the most similar one of a candidate."""

    channel: str
    author: str
    own: Excerpt
    theirs: Excerpt
    similarity: float


@dataclass(frozen=True, kw_only=True)
class AccountDetails:
    error_rate: ErrorRate | None
    votes: list[Vote]
    """Empty for an account of a screening that has no lead."""
    known_commits: int
    """How many of the best candidate's commits were learned."""
    featured: bool = False
    """Only a featured account has the fields below."""
    explanation: Explanation | None = None
    courses: list[RunningProbability] = field(default_factory=list)
    alike: list[SnippetPair] = field(default_factory=list)
    against: list[SnippetPair] = field(default_factory=list)


@dataclass(frozen=True)
class Details:
    dossiers: dict[str, AccountDetails]
    """By account, for those that have a candidate."""
