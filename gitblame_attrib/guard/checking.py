"""The check: giveaways, the style of a change, and the style of the account with the change."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.outgoing import Push, read_outgoing
from gitblame_attrib.git.records import Record, Stamp, read_records
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.leaks.accepted import split_accepted
from gitblame_attrib.guard.leaks.giveaways import Giveaways
from gitblame_attrib.guard.pending import PendingChange, committed_changes
from gitblame_attrib.guard.results import Check, Leak, Unread
from gitblame_attrib.guard.style.account import Earlier
from gitblame_attrib.guard.style.judge import Judge
from gitblame_attrib.guard.style.ranking import Scale
from gitblame_attrib.guard.style.scorer import Scores
from gitblame_attrib.snippet import Sample

_EXPLAINED_COMMITS = 3


@dataclass
class _Findings:
    giveaways: Giveaways
    leaks: list[Leak] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)

    def search(self, changes: Iterable[PendingChange]) -> list[Sample]:
        """Look through each commit, and keep of it only its sample."""
        samples = []
        for each in changes:
            self.leaks += self.giveaways.in_record(each.record)
            self.leaks += self.giveaways.in_additions(each.record, each.additions)
            self.leaks += self.giveaways.in_code(each.record, each.code)
            self.unread += each.unread
            samples.append(each.sample)
        return samples


def check(
    revisions: str | Sequence[str] = (),
    repo: str | Path | None = None,
    profile: str | Path | None = None,
    message: str | Path | None = None,
    options: Options | None = None,
) -> Check:
    """Check commits and ranges; or with none, the staged change and the file `message`."""
    revisions = [revisions] if isinstance(revisions, str) else revisions
    if revisions and message:
        raise InputError("A commit has its own message; give either commits or --message.")
    context = RepositoryContext.open(repo, profile, options)
    clone = context.clone
    if not revisions:
        staged = context.staged(Path(message) if message else None)
        findings = _Findings(context.giveaways(staged.record.author))
        tips = [*staged.record.parents, *clone.remote_tips.values()]
        return _conclude(context, staged.record.author, findings.search([staged]), findings, tips)
    records = read_records(clone.git, clone.resolve(revisions))
    author = _main_author(records)
    findings = _Findings(context.giveaways(author))
    samples = findings.search(committed_changes(clone, context.options.paths, records))
    parents = {parent for each in records for parent in each.parents}
    tips = [*clone.tips, *parents.difference(each.id for each in records)]
    until = max((each.author.time for each in records), default=None)
    return _conclude(context, author, samples, findings, tips, until)


def check_push(context: RepositoryContext, push: Push) -> Check:
    """Giveaways in all that is sent; style in the pseudonym's commits that no remote has."""
    clone, paths = context.clone, context.options.paths
    outgoing = read_outgoing(clone, push)
    own = [each for each in outgoing.fresh if _committer(each)[:2] == each.author[:2]]
    pseudonyms = {each.author.address for each in own}
    with suppress(InputError):  # pushing needs no identity
        pseudonyms.add(clone.stamp("author").address)
    own = [each for each in outgoing.fresh if each.author.address in pseudonyms] or outgoing.fresh
    author = _main_author(own)
    findings = _Findings(giveaways := context.giveaways(author))

    def is_mine(record: Record) -> bool:
        """Upstream's commits are not my doing, nor are those of mine that it already shows."""
        stamps = record.stamps.values()
        named = (each for each in stamps if each.address in pseudonyms or giveaways.in_stamp(each))
        return any(named) and not context.profile.is_public(record.id)

    sent = [*outgoing.fresh, *filter(is_mine, outgoing.relayed)]
    samples = findings.search(committed_changes(clone, paths, sent))
    for tag in outgoing.tags:
        if push.certain or is_mine(tag):
            findings.leaks += giveaways.in_record(tag)
    for ref in push.refs:
        findings.leaks += giveaways.in_ref(ref)
    judged = {each.id for each in own}
    samples = [sample for sample in samples if sample.id in judged]
    return _conclude(context, author, samples, findings, outgoing.published)


def _conclude(
    context: RepositoryContext,
    author: Stamp | None,
    samples: list[Sample],
    findings: _Findings,
    tips: Sequence[str],
    until: int | None = None,
) -> Check:
    judge = context.judge(author)
    scores, lines = judge.scores(samples), sum(each.code_lines for each in samples)
    change = judge.verdict_of(scores, lines)
    if change.linkable:
        heaviest = [samples[number] for number in _most_like_me(judge, scores)]
        change = replace(change, heaviest=judge.heaviest(heaviest))

    earlier = Earlier([], Scores.of_table([]), 0)
    if author:
        earlier = context.account(author, judge).earlier(tips, {each.id for each in samples}, until)
    account = judge.verdict_of(earlier.scores + scores, earlier.lines + lines)
    if account.linkable and earlier.ids:
        weightiest = _most_like_me(judge, scores + earlier.scores)
        heaviest = [samples[number] for number in weightiest if number < len(samples)]
        ids = [
            earlier.ids[number - len(samples)] for number in weightiest if number >= len(samples)
        ]
        records = read_records(context.clone.git, ids)
        heaviest += [
            p.sample for p in committed_changes(context.clone, context.options.paths, records)
        ]
        account = replace(account, heaviest=judge.heaviest(heaviest))
    elif account.linkable:
        account = change
    tipped = account.linkable and not judge.verdict_of(earlier.scores, earlier.lines).linkable

    leaks, accepted = split_accepted(context.profile.path, findings.leaks)
    stops = change.linkable or tipped or any(leak.stops for leak in leaks)
    unread = list(dict.fromkeys(findings.unread))
    commits = [sample.id for sample in samples if sample.id]
    return Check(change, account, tipped, leaks, accepted, unread, stops, commits)


def _most_like_me(judge: Judge, scores: Scores) -> list[int]:
    likeness = Scale(judge.reference.scores).parts(scores).sum(axis=1)
    return [int(row) for row in np.argsort(-likeness, kind="stable")[:_EXPLAINED_COMMITS]]


def _main_author(records: Sequence[Record]) -> Stamp | None:
    counts = Counter(record.author.address for record in records)
    return max((each.author for each in records), key=lambda a: counts[a.address], default=None)


def _committer(record: Record) -> Stamp:
    return record.stamps.get("committer", record.author)
