"""Changes under audit, each with the author whose name is on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gitblame_attrib.attribution.known_work import known_work
from gitblame_attrib.corpus.gathering import Corpus
from gitblame_attrib.corpus.readers import SourceInfo
from gitblame_attrib.corpus.targets import Target
from gitblame_attrib.snippet import Sample, by_author

NEWCOMER = "too little earlier work"
LATER = "only later work to compare with"
TINY = "too little text"
MERGE = "merge with changes of its own"
SEEN = "code that the model saw in training"
NEW_LANGUAGE = "language new to this author"
NO_FILES = "no source files"


class Copy(NamedTuple):
    """Somebody else's file, most of which a submitted file repeats."""

    path: str
    author: str
    is_earlier: bool
    """Or else it was handed in at the same time, and either may be the original."""


@dataclass(frozen=True)
class Claim:
    """A commit, or a file of a submission."""

    id: str
    author: str
    sample: Sample | None = None
    """None for a change that is not judged."""
    reason: str | None = None
    """Why it can't be `consistent`. One that has a sample can still be `unusual`, since a change
    can give itself such a reason."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The reason for each source file that is not judged."""
    changed_lines: int = 0
    """Those that a commit adds and removes, or for a long one some of them."""
    subject: str = ""
    path: str | None = None
    """A file that it changed, for tools that need a place."""
    copy: Copy | None = None


@dataclass(frozen=True)
class Claims:
    changes: Sequence[Claim]
    """Oldest first."""
    known: Corpus
    """It has none of them. With a saved model it has no samples at all."""
    source: int
    """The model's source that they are from."""
    origin: SourceInfo
    scan: bool = False
    notes: Sequence[str] = ()


def without_own_copies(known: Sequence[Sample], claims: Sequence[Claim]) -> list[Sample]:
    """A cherry-picked commit, or a file that was handed in before, would vouch for itself."""
    claimed, kept = by_author(each.sample for each in claims if each.sample), []
    for author, own in by_author(known).items():
        asked = claimed.get(author, [])
        kept += known_work(own, [Target(author, asked, frozenset(s.id for s in asked if s.time))])
    return kept
