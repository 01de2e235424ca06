"""Which commits are under audit, and which may serve as known work."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from gitblame_attrib.corpus.history.commits import Commit, Signature, read_commits
from gitblame_attrib.corpus.history.revisions import resolve_revisions
from gitblame_attrib.corpus.identities import identify, matches
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.repository import Repository, as_lines, resolve_range
from gitblame_attrib.text import source_in_words
from gitblame_attrib.workers import Workers

_DEFAULT_RANGES = ("origin/HEAD..{}", "{0}^1..{0}")
_KEPT_SHARE, _FEWEST_KEPT, _MOST_SCANNED = 1 / 3, 5, 100
"""With no date, an account's first third is its known work, and the newest of the rest is read."""
_RELATIVE_DATE = re.compile(
    r"yesterday|(\d+|last)[ .](hour|day|week|month|year)s?([ .]ago)?", re.IGNORECASE
)


@dataclass(frozen=True)
class AuditScope:
    parents: Mapping[str, Sequence[str]]
    """The whole history, parents first."""
    audited: list[str]
    """Parents first."""
    withheld: frozenset[str]
    """The audited commits, and the rest of the ranges that they were picked from."""
    scan: bool
    """Whether a history is searched for a change of style."""

    @property
    def base(self) -> str | None:
        """The newest commit that owes nothing to a withheld one, so that its settings count."""
        depth: dict[str, int] = {}
        for id_, parents in self.parents.items():
            if id_ not in self.withheld and all(each in depth for each in parents):
                depth[id_] = 1 + max(map(depth.__getitem__, parents), default=0)
        return max(depth, key=depth.__getitem__, default=None)

    def built_on(self, authors: Mapping[str, str]) -> dict[str, frozenset[str]]:
        """For each commit, the `authors` of the audited commits that it descends from."""
        found: dict[str, frozenset[str]] = {}
        for id_, parents in self.parents.items():
            own = found[parents[0]] if parents else frozenset()
            more = [found[each] for each in parents[1:]]
            if id_ in authors:
                more.append(frozenset([authors[id_]]))
            found[id_] = own.union(*more) if more else own
        return found


def select(
    repository: Repository,
    revisions: Sequence[str],
    since: str | None,
    globs: Sequence[str],
    workers: Workers,
) -> AuditScope:
    """With `since` or `globs`, a revision stands for its whole history, as in `git log`."""
    if repository.shallow:
        raise InputError(
            f"{source_in_words(repository.name)} is a shallow clone, which lacks the authors'"
            " earlier work; run `git fetch --unshallow`, or check out with `fetch-depth: 0` in"
            ' GitHub Actions and `GIT_DEPTH: "0"` in GitLab CI.'
        )
    named = {id_ for each in revisions for id_ in resolve_revisions(repository, each)}
    filtered, in_range = since is not None or bool(globs), any(".." in each for each in revisions)
    if not named:
        named = {repository.revision} if filtered else _latest_change(repository)
    parents = repository.parents([repository.revision, *sorted(named)])
    audited = named
    if filtered:
        ids = sorted(named)
        commits = read_commits(
            repository, workers, ids if in_range else list(repository.parents(ids))
        )
        commits = _by_authors(commits, globs)
        if since is not None:
            audited = _since(repository, commits, since)
        else:
            audited = {each.id for each in commits} if in_range else _later_work(commits)
    withheld = frozenset(named | audited if in_range else audited)
    scan = since is not None or (filtered and not in_range)
    return AuditScope(parents, [id_ for id_ in parents if id_ in audited], withheld, scan)


def _latest_change(repository: Repository) -> set[str]:
    """What the remote's main branch lacks, or else the newest commit with all that it merged."""
    ranges = (each.format(repository.revision) for each in _DEFAULT_RANGES)
    found = filter(None, (resolve_range(repository.origin, each) for each in ranges))
    return set(next(found, [repository.revision]))


def _by_authors(commits: list[Commit], globs: Sequence[str]) -> list[Commit]:
    signatures = {commit.signature for commit in commits}
    chosen: set[Signature] = set()
    for glob in globs:
        if not (found := {each for each in signatures if matches(each, glob)}):
            raise InputError(
                f"No author's name or address in these commits matches {glob!r}; a glob must match"
                " all of one, as 'sam*' does, and `git shortlog -se` lists them."
            )
        chosen |= found
    return [commit for commit in commits if not globs or commit.signature in chosen]


def _since(repository: Repository, commits: Sequence[Commit], date: str) -> set[str]:
    """Those written or committed since then, so that an old author date hides none."""
    start, ids = _parse_date(repository, date), as_lines(commit.id for commit in commits)
    fields = repository.git.run(
        "rev-list", "--timestamp", "--no-walk", "--stdin", stdin=ids
    ).split()
    committed = dict(zip(map(bytes.decode, fields[1::2]), map(int, fields[::2]), strict=True))
    if not (found := {each.id for each in commits if max(each.time, committed[each.id]) >= start}):
        raise InputError(f"There is no commit to audit since {date}; give an earlier date.")
    return found


def _parse_date(repository: Repository, date: str) -> float:
    """Git reads any text as some date, so it is given only what it can't misread."""
    with suppress(ValueError):
        moment = datetime.fromisoformat(date.strip())
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    if not _RELATIVE_DATE.fullmatch(date.strip()):
        raise InputError(f"Cannot read the date {date!r}; write 2024-03-01, or '6 months ago'.")
    return int(repository.git.line("rev-parse", f"--since={date}").partition("=")[2])


def _later_work(commits: Collection[Commit]) -> set[str]:
    """Accounts are told apart without .mailmap, which these very commits may have changed."""
    stated = {c.id: Signature(*c.signature[:2] * 2) for c in commits if len(c.parents) < 2}
    people, work = identify(Counter(stated.values())), defaultdict(list)
    for id_, signature in stated.items():
        work[people[signature].key].append(id_)
    later = set()
    for own in work.values():
        kept = max(_FEWEST_KEPT, int(len(own) * _KEPT_SHARE), len(own) - _MOST_SCANNED)
        later.update(own[kept:] or own[-1:])
    return later
