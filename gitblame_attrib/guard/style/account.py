"""The scores of a pseudonym's earlier commits, kept up to date without walking all history."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from gitblame_attrib.corpus.filters.paths import PathFilter
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Stamp, read_records
from gitblame_attrib.guard.pending import committed_changes
from gitblame_attrib.guard.style.judge import Judge
from gitblame_attrib.guard.style.scorer import Scores
from gitblame_attrib.storage.archive import Archive
from gitblame_attrib.storage.cache import Cache

ACCOUNT_COMMITS = 50
"""An account is judged by this many of its newest commits."""


@dataclass(frozen=True)
class Earlier:
    ids: list[str]
    scores: Scores
    lines: int


@dataclass
class _Ledger:
    tips: list[str] = field(default_factory=list)
    times: dict[str, int] = field(default_factory=dict)
    """Every commit by the author that the tips reach."""
    rows: dict[str, list[float]] = field(default_factory=dict)
    """For those that have been read: the lines of code, then the row of scores."""
    basis: str | None = None


@dataclass(frozen=True)
class Account:
    clone: Clone
    author: Stamp
    judge: Judge
    paths: PathFilter
    cache: Cache
    basis: str | None
    """The revision that the judge's discounts were learned at. Scores from another are void."""

    def earlier(
        self, tips: Sequence[str], but: Collection[str] = (), until: int | None = None
    ) -> Earlier:
        """The author's newest commits that the tips reach. A rebased copy counts once."""
        name = ("account", self.author.address or self.author.name)
        ledger = self.cache.read(name, _parse) or _Ledger()
        if ledger.basis != self.basis:
            ledger.basis, ledger.rows = self.basis, {}
        moved = self._follow(ledger, sorted(set(tips)))
        wanted = [
            id_
            for id_, time in sorted(ledger.times.items(), key=lambda row: row[::-1])
            if id_ not in but and (until is None or time <= until)
        ][-ACCOUNT_COMMITS:]
        if unread := [id_ for id_ in wanted if id_ not in ledger.rows]:
            records = read_records(self.clone.git, unread)
            samples = [each.sample for each in committed_changes(self.clone, self.paths, records)]
            for sample, row in zip(samples, self.judge.scores(samples).table, strict=True):
                ledger.rows[sample.id] = [sample.code_lines, *row.tolist()]
        if moved or unread:
            self.cache.write(name, vars(ledger), {})
        sizes = Scores.of_table([ledger.rows[id_][1:] for id_ in wanted]).sizes.tolist()
        keys = ((ledger.times[id_], *size) for id_, size in zip(wanted, sizes, strict=True))
        distinct = list(dict(zip(keys, wanted, strict=True)).values())
        rows = [ledger.rows[id_] for id_ in distinct]
        scores = Scores.of_table([row[1:] for row in rows])
        return Earlier(distinct, scores, int(sum(row[0] for row in rows)))

    def _follow(self, ledger: _Ledger, tips: list[str]) -> bool:
        """Bring the ledger to these tips, and tell whether they are new."""
        if ledger.tips == tips:
            return False
        present = set(self.clone.between([], [*ledger.tips, *tips], "--no-walk"))
        if not present.issuperset(ledger.tips):
            ledger.tips, ledger.times = [], {}
        for id_ in self.clone.authored(self.author, tips, ledger.tips):
            ledger.times.pop(id_, None)
        new = read_records(self.clone.git, self.clone.authored(self.author, ledger.tips, tips))
        ledger.times.update((record.id, record.author.time) for record in new)
        ledger.rows = {id_: row for id_, row in ledger.rows.items() if id_ in ledger.times}
        ledger.tips = [tip for tip in tips if tip in present]
        return True


def _parse(archive: Archive) -> _Ledger:
    kept = archive.document
    Scores.of_table([row[1:] for row in kept["rows"].values()])
    times = {id_: int(time) for id_, time in kept["times"].items()}
    return _Ledger(list(map(str, kept["tips"])), times, kept["rows"], kept["basis"])
