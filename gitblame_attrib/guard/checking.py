"""The check: giveaways, the style of a change, and the style of the account with the change."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.outgoing import Outgoing
from gitblame_attrib.git.records import Record, Stamp, read_records
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.leaks.accepted import accepted_ids, split_accepted
from gitblame_attrib.guard.leaks.additions import batches, object_additions
from gitblame_attrib.guard.leaks.fixes import for_published
from gitblame_attrib.guard.leaks.giveaways import Giveaways
from gitblame_attrib.guard.leaks.ownership import is_others_tag, own_relayed
from gitblame_attrib.guard.pending import PendingChange, committed_changes
from gitblame_attrib.guard.results import UNREAD, Check, Leak, Unread
from gitblame_attrib.guard.style.account import EarlierCommits
from gitblame_attrib.guard.style.classifier import StyleClassifier
from gitblame_attrib.guard.style.scoring import NO_SAMPLES
from gitblame_attrib.model.one_author.samples import ScoredSamples
from gitblame_attrib.snippet import Sample

_EXPLAINED_COMMITS = 3
_BYTES_AT_ONCE = 500_000
"""Of the files and patches of the commits that are read together."""


@dataclass
class _Findings:
    giveaways: Giveaways
    leaks: list[Leak] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)

    def search(self, changes: Iterable[PendingChange]) -> list[Sample]:
        """Look through each commit, and keep of it only its sample."""
        samples = []
        for batch in batches(changes, _size, _BYTES_AT_ONCE):
            self.giveaways.read([file for each in batch for file in each.additions.changed])
            for each in batch:
                self.leaks += self.giveaways.in_change(each.record, each.additions, each.code)
                self.unread += each.unread
                samples.append(each.sample)
        return samples


def _size(change: PendingChange) -> int:
    patches, files = change.additions.files, change.additions.changed
    return sum(each.size for each in patches) + sum(each.size or 0 for each in files)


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
    if not revisions:
        return check_staged(context, Path(message) if message else None)
    clone, findings = context.clone, _Findings(context.giveaways())
    records = read_records(clone.git, clone.resolve(revisions))
    samples = findings.search(committed_changes(clone, context.options.paths, records))
    if named := {leak.commit for leak in findings.leaks if leak.commit}:
        local = set(clone.between(clone.remote_tips.values(), named))
        findings.leaks = [x if x.commit in local else for_published(x) for x in findings.leaks]
    parents = {parent for each in records for parent in each.parents}
    tips = [*clone.tips, *parents.difference(each.id for each in records)]
    until = max((each.author.time for each in records), default=None)
    return _conclude(context, _main_author(records), samples, findings, tips, until)


def check_staged(context: RepositoryContext, message: Path | None) -> Check:
    findings, staged = _Findings(context.giveaways()), context.staged(message)
    tips = [*staged.record.parents, *context.clone.remote_tips.values()]
    return _conclude(context, staged.record.author, findings.search([staged]), findings, tips)


def find_giveaways(context: RepositoryContext, records: Sequence[Record]) -> list[Leak]:
    """The giveaways in commits and annotated tags that are not accepted. Style is not judged."""
    findings = _Findings(context.giveaways())
    commits = [each for each in records if not each.tagged]
    findings.search(committed_changes(context.clone, context.options.paths, commits))
    in_tags = (x for each in records if each.tagged for x in findings.giveaways.in_record(each))
    return split_accepted(context.profile.path, [*findings.leaks, *in_tags])[0]


def check_push(context: RepositoryContext, outgoing: Outgoing) -> Check:
    """Giveaways in all that the remote lacks; style in the pseudonym's unpublished commits."""
    clone, findings = context.clone, _Findings(giveaways := context.giveaways())
    pseudonyms = {r.author.address for r in outgoing.fresh if r.committer[:2] == r.author[:2]}
    pseudonyms |= giveaways.pseudonyms
    own = [each for each in outgoing.fresh if each.author.address in pseudonyms] or outgoing.fresh
    samples = findings.search(committed_changes(clone, context.options.paths, outgoing.fresh))
    findings.leaks += _in_relayed(context, giveaways, outgoing, pseudonyms)
    for tag in outgoing.tags:
        if not is_others_tag(giveaways, tag, pseudonyms):
            findings.leaks += giveaways.in_record(tag)
    for id_, kind in outgoing.bare_objects.items():
        additions = object_additions(clone.git, id_, kind)
        findings.leaks += giveaways.in_files(Record(id_, {}, b"", tagged=id_), additions.changed)
    for ref, id_ in outgoing.new_refs.items():
        findings.leaks += giveaways.in_ref(ref, id_)
    judged = {each.id for each in own}
    samples = [sample for sample in samples if sample.id in judged]
    return _conclude(
        context, _main_author(own), samples, findings, outgoing.published, tips_are_public=True
    )


def _in_relayed(
    context: RepositoryContext, giveaways: Giveaways, outgoing: Outgoing, pseudonyms: set[str]
) -> list[Leak]:
    """The giveaways in those of my commits that some other remote has."""
    findings, mine = _Findings(giveaways), own_relayed(giveaways, outgoing.relayed, pseudonyms)
    findings.search(committed_changes(context.clone, context.options.paths, mine))
    accepted = accepted_ids(context.profile.path)
    stopping = {leak.commit for leak in findings.leaks if leak.commit and leak.id not in accepted}
    there = outgoing.destination.has_behind_new_commits(stopping) if stopping else set()
    return [for_published(leak) for leak in findings.leaks if leak.commit not in there]


def _conclude(
    context: RepositoryContext,
    author: Stamp | None,
    samples: list[Sample],
    findings: _Findings,
    tips: Sequence[str],
    until: int | None = None,
    *,
    tips_are_public: bool = False,
) -> Check:
    classifier = context.classifier(author)
    scores, lines = classifier.score(samples), sum(each.code_lines for each in samples)
    change = classifier.verdict_of(scores, lines)
    if change.linkable:
        heaviest = [samples[number] for number in _most_like_me(classifier, scores)]
        change = replace(change, heaviest=classifier.most_similar(heaviest))

    earlier = EarlierCommits([], NO_SAMPLES, 0)
    if author:
        earlier = context.account(author, classifier).earlier(
            tips, {each.id for each in samples}, until, of_remote=tips_are_public
        )
    account = classifier.verdict_of(earlier.samples + scores, earlier.lines + lines)
    if account.linkable and earlier.ids:
        weightiest = _most_like_me(classifier, scores + earlier.samples)
        heaviest = [samples[number] for number in weightiest if number < len(samples)]
        ids = [
            earlier.ids[number - len(samples)] for number in weightiest if number >= len(samples)
        ]
        records = read_records(context.clone.git, ids)
        heaviest += [
            p.sample for p in committed_changes(context.clone, context.options.paths, records)
        ]
        account = replace(account, heaviest=classifier.most_similar(heaviest))
    elif account.linkable:
        account = change
    tipped = account.linkable and not classifier.verdict_of(earlier.samples, earlier.lines).linkable
    amendable = []
    if account.linkable and not tipped and not tips_are_public:
        amendable = _amendable(context, classifier, earlier)

    leaks, accepted = split_accepted(context.profile.path, findings.leaks)
    unsearched = [leak for leak in leaks if leak.kind == UNREAD]
    stops = change.linkable or tipped or any(leak.stops for leak in leaks) or bool(unsearched)
    unread = [Unread(leak.path or "", leak.found, False) for leak in unsearched]
    named = {each.path for each in unread}
    unread = list(dict.fromkeys([*unread, *(x for x in findings.unread if x.path not in named)]))
    commits = [sample.id for sample in samples if sample.id]
    return Check(change, account, tipped, leaks, accepted, unread, stops, commits, amendable)


def _most_like_me(classifier: StyleClassifier, scored: ScoredSamples) -> list[int]:
    similarity = classifier.ranker.similarity(scored)
    return [int(row) for row in np.argsort(-similarity, kind="stable")[:_EXPLAINED_COMMITS]]


def _amendable(
    context: RepositoryContext, classifier: StyleClassifier, earlier: EarlierCommits
) -> list[str]:
    """Those of a linkable account's commits that no remote has, unless the rest is linkable too."""
    local = set(context.clone.between(context.clone.remote_tips.values(), earlier.ids))
    pushed = np.array([id_ not in local for id_ in earlier.ids], bool)
    if pushed.all() or classifier.verdict_of(earlier.samples[pushed], 0).linkable:
        return []
    return [id_ for id_ in earlier.ids if id_ in local]


def _main_author(records: Sequence[Record]) -> Stamp | None:
    counts = Counter(record.author.address for record in records)
    return max((each.author for each in records), key=lambda a: counts[a.address], default=None)
