"""The scores of a pseudonym's earlier commits, kept up to date without walking all history."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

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


@dataclass
class _CachedCommits:
    tips: list[str] = field(default_factory=list)
    times: dict[str, int] = field(default_factory=dict)
    """Every commit by the author that the tips reach."""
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
        self, tips: Sequence[str], but: Collection[str] = (), until: int | None = None
    ) -> EarlierCommits:
        """The author's newest commits that the tips reach. A rebased copy counts once."""
        name = ("account", self.author.address or self.author.name)
        cached = self.cache.read(name, _parse) or _CachedCommits()
        if cached.basis != self.basis:
            cached.basis, cached.rows = self.basis, {}
        moved = self._follow(cached, sorted(set(tips)))
        wanted = [
            id_
            for id_, time in sorted(cached.times.items(), key=lambda row: row[::-1])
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
        keys = ((cached.times[id_], *size) for id_, size in zip(wanted, sizes, strict=True))
        distinct = list(dict(zip(keys, wanted, strict=True)).values())
        rows = [cached.rows[id_] for id_ in distinct]
        return EarlierCommits(distinct, _samples(rows), int(sum(row[0] for row in rows)))

    def _follow(self, cached: _CachedCommits, tips: list[str]) -> bool:
        """Bring the cached commits to these tips, and tell whether they are new."""
        if cached.tips == tips:
            return False
        present = set(self.clone.between([], [*cached.tips, *tips], "--no-walk"))
        if not present.issuperset(cached.tips):
            cached.tips, cached.times = [], {}
        for id_ in self.clone.authored(self.author, tips, cached.tips):
            cached.times.pop(id_, None)
        new = read_records(self.clone.git, self.clone.authored(self.author, cached.tips, tips))
        cached.times.update((record.id, record.author.time) for record in new)
        cached.rows = {id_: row for id_, row in cached.rows.items() if id_ in cached.times}
        cached.tips = [tip for tip in tips if tip in present]
        return True


def _samples(rows: Iterable[list[float]]) -> ScoredSamples:
    return ScoredSamples.of_table([row[1:] for row in rows], len(CHANNELS))


def _parse(archive: Archive) -> _CachedCommits:
    kept = archive.document
    _samples(kept["rows"].values())
    times = {id_: int(time) for id_, time in kept["times"].items()}
    return _CachedCommits(list(map(str, kept["tips"])), times, kept["rows"], kept["basis"])
