"""The scores of a pseudonym's earlier commits, kept up to date without walking all history."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gitblame_attrib.corpus.filters.paths import PathFilter
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Stamp, read_records
from gitblame_attrib.guard.pending import committed_changes
from gitblame_attrib.guard.style.classifier import StyleClassifier
from gitblame_attrib.model.one_author.samples import ScoredSamples
from gitblame_attrib.snippet import CHANNELS
from gitblame_attrib.storage.archive import Archive
from gitblame_attrib.storage.cache import Cache

ACCOUNT_COMMITS = 50
"""An account is judged by this many of its newest commits."""


@dataclass(frozen=True)
class EarlierCommits:
    ids: list[str]
    samples: ScoredSamples
    lines: int


class _Walk(NamedTuple):
    tips: list[str]
    times: dict[str, int]
    """Every commit by the author that the tips reach."""


@dataclass
class _CachedCommits:
    walks: list[_Walk] = field(default_factory=lambda: [_Walk([], {})] * 2)
    """From this clone's tips, and from a remote's. A step between the two can span all history."""
    rows: dict[str, list[float]] = field(default_factory=dict)
    """For those that have been read: the lines of code, then the row of scores."""
    basis: str | None = None


@dataclass(frozen=True)
class AccountHistory:
    clone: Clone
    author: Stamp
    classifier: StyleClassifier
    paths: PathFilter
    cache: Cache
    basis: str | None
    """The revision that the classifier was adapted at. Scores from another are void."""

    def earlier(
        self,
        tips: Sequence[str],
        but: Collection[str] = (),
        until: int | None = None,
        *,
        of_remote: bool = False,
    ) -> EarlierCommits:
        """The author's newest commits that the tips reach. A rebased copy counts once."""
        name = ("account", self.author.address or self.author.name)
        cached = self.cache.read(name, _parse) or _CachedCommits()
        if cached.basis != self.basis:
            cached.basis, cached.rows = self.basis, {}
        walk, other = cached.walks[of_remote], cached.walks[not of_remote]
        if moved := walk.tips != sorted(set(tips)):
            walk = cached.walks[of_remote] = self._follow(walk if walk.tips else other, tips)
            kept = cached.rows.keys() & (walk.times.keys() | other.times.keys())
            cached.rows = {id_: cached.rows[id_] for id_ in kept}
        wanted = [
            id_
            for id_, time in sorted(walk.times.items(), key=lambda row: row[::-1])
            if id_ not in but and (until is None or time <= until)
        ][-ACCOUNT_COMMITS:]
        if unread := [id_ for id_ in wanted if id_ not in cached.rows]:
            records = read_records(self.clone.git, unread)
            samples = [each.sample for each in committed_changes(self.clone, self.paths, records)]
            for sample, row in zip(samples, self.classifier.score(samples).table, strict=True):
                cached.rows[sample.id] = [sample.code_lines, *row.tolist()]
        if moved or unread:
            self.cache.write(name, vars(cached), {})
        sizes = _samples([cached.rows[id_] for id_ in wanted]).lengths.tolist()
        keys = ((walk.times[id_], *size) for id_, size in zip(wanted, sizes, strict=True))
        distinct = list(dict(zip(keys, wanted, strict=True)).values())
        rows = [cached.rows[id_] for id_ in distinct]
        return EarlierCommits(distinct, _samples(rows), int(sum(row[0] for row in rows)))

    def _follow(self, walk: _Walk, tips: Sequence[str]) -> _Walk:
        """The walk, brought to these tips."""
        present = set(self.clone.between([], [*walk.tips, *tips], "--no-walk"))
        old, times = walk if present.issuperset(walk.tips) else _Walk([], {})
        gone = set(self.clone.authored(self.author, tips, old))
        new = read_records(self.clone.git, self.clone.authored(self.author, old, tips))
        times = {id_: time for id_, time in times.items() if id_ not in gone}
        times.update((record.id, record.author.time) for record in new)
        return _Walk(sorted(present.intersection(tips)), times)


def _samples(rows: Iterable[list[float]]) -> ScoredSamples:
    return ScoredSamples.of_table([row[1:] for row in rows], len(CHANNELS))


def _parse(archive: Archive) -> _CachedCommits:
    kept = archive.document
    _samples(kept["rows"].values())
    local, remote = (
        _Walk(list(map(str, tips)), {id_: int(time) for id_, time in times.items()})
        for tips, times in kept["walks"]
    )
    return _CachedCommits([local, remote], kept["rows"], kept["basis"])
