"""Reads the commits under audit, and the known work, so that the first can't alter the second."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from gitblame_attrib.attribution.audit.claims import LATER, MERGE, Claim, Claims, without_own_copies
from gitblame_attrib.attribution.audit.selection import AuditScope
from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.left_out import LeftOut
from gitblame_attrib.corpus.filters.paths import reasons_to_leave_out
from gitblame_attrib.corpus.gathering import Corpus, gather, identify_everybody, make_sample
from gitblame_attrib.corpus.history.commits import Commit, Signature, message_snippet, read_commits
from gitblame_attrib.corpus.history.credit import Credit
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.corpus.history.hunks import read_changes
from gitblame_attrib.corpus.identities import Identity, identify, machine
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Reader, SourceInfo
from gitblame_attrib.corpus.refusals import nothing_left
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.command import GitError
from gitblame_attrib.git.diffs import empty_tree
from gitblame_attrib.git.repository import Repository, as_lines
from gitblame_attrib.model.genuine import FEWEST_COMMITS
from gitblame_attrib.model.work import ELSEWHERE
from gitblame_attrib.text import to_text

_REVERTED = re.compile(rb"This reverts commit ([0-9a-f]{7,})")
_LONG = 20
"""A commit with this many new lines is not tiny, so git need not count the rest."""
_NOT_NEW = (left_out.MOVED, left_out.REFORMATTED)


def read_commit_claims(
    repository: Repository,
    scope: AuditScope,
    others: Sequence[Reader],
    saved: Model | None,
    options: Options,
) -> Claims:
    """`others` are more sources of known work."""
    home = SourceInfo(repository.name, repository.revision)
    trusted = _at_base(repository, scope)
    commits = read_commits(trusted, options.workers, scope.audited)
    if all(len(each.parents) > 1 and not _own_changes(trusted, each) for each in commits):
        merge = commits[-1].id[:10]
        raise InputError(
            f"There is nothing but merges to audit; name what was merged, as {merge}^..{merge}."
        )
    earlier = [id_ for id_ in scope.parents if id_ not in scope.withheld]
    readers: list[Reader] = (
        [_known_history(trusted, earlier, options, reads_code=not saved)] if earlier else []
    )
    source = saved.source_of(repository) if saved else 0 if readers else ELSEWHERE
    readers += (_without(each, scope.withheld) for each in others)
    if not readers and not saved:
        raise InputError(
            "Every commit is under audit, so there is no earlier work to compare with;"
            " name fewer commits or a later date, or add earlier work with --known."
        )
    people = identify_everybody(readers)
    authors = _claimed_authors(commits, people, saved)
    too_early: set[str] = set()
    if saved:
        _require_unseen(repository, scope, saved)
        known = Corpus([home], {each.key: each for each in people.values()}, [])
    else:
        if earlier and isinstance(readers[0], Evidence):
            too_early = _drop_later_work(readers[0], people, scope.built_on(authors))
        known = gather(readers, options, checkpoint=not scope.scan)
        if left_out.MISSING in known.left_out.files.values():
            raise nothing_left(known.source_names, known.left_out)
    with_work = set(saved.authors) if saved else {sample.author for sample in known.samples}
    claims = _read(trusted, commits, authors, with_work, options)
    claims = [replace(c, reason=c.reason or LATER) if c.author in too_early else c for c in claims]
    known.samples = without_own_copies(known.samples, claims)
    return Claims(claims, known, source, home, scope.scan)


def _at_base(repository: Repository, scope: AuditScope) -> Repository:
    """The repository with files and settings that no commit under audit has touched."""
    if base := scope.base:
        return replace(repository, revision=base, base=base)
    return replace(repository, base=empty_tree(repository.git))


def _known_history(
    trusted: Repository, earlier: Sequence[str], options: Options, *, reads_code: bool
) -> Evidence:
    all_behind_base = trusted.git.line("rev-list", "--count", trusted.revision) == str(len(earlier))
    only = () if all_behind_base else earlier
    return Evidence(trusted, options.paths, options.workers, only, reads_code=reads_code)


def _drop_later_work(
    history: Evidence, people: Mapping[Signature, Identity], after: Mapping[str, frozenset[str]]
) -> set[str]:
    """What an account committed later would vouch for whoever took it over.

    It stays for those who have too little else. They are returned, and are never `consistent`.
    """
    own = {c.id: people[c.signature].key for c in history.chosen if c.signature in people}
    later = {id_: key for id_, key in own.items() if key in after[id_]}
    earlier = Counter(
        key
        for id_, key in own.items()
        if id_ not in later and len(history.commits[id_].parents) < 2
    )
    too_early = {key for key in later.values() if earlier[key] < FEWEST_COMMITS}
    history.chosen = [c for c in history.chosen if c.id not in later or later[c.id] in too_early]
    return too_early


def _without(reader: Reader, withheld: frozenset[str]) -> Reader:
    """Another source may be a fork or a clone that has the same commits."""
    if isinstance(reader, Evidence):
        reader.chosen = [commit for commit in reader.chosen if commit.id not in withheld]
    return reader


def _claimed_authors(
    commits: Sequence[Commit], people: Mapping[Signature, Identity], saved: Model | None
) -> dict[str, str]:
    """By commit. A new signature joins a known person by address or full name, and moves none."""
    keys = {signature: person.key for signature, person in people.items()}
    addresses = {person.key: person.addresses for person in people.values()}
    if new := {commit.signature for commit in commits}.difference(people):
        counts = {signature: person.commits for signature, person in people.items()}
        humans = dict.fromkeys((each for each in new if not machine(each)), 1)
        merged = identify(counts | humans)
        known = {merged[each].key: keys[each] for each in sorted(counts, key=counts.__getitem__)}
        for each in new:
            key = merged[each].key if each in merged else each.mapped_address or each.name
            keys[each] = known.get(key, key)
    learned = set(saved.authors if saved else ())

    def author(signature: Signature) -> str:
        """A saved model may know a person by another of their addresses."""
        names = keys[signature], *addresses.get(keys[signature], ())
        return next((each for each in names if each in learned), names[0])

    return {commit.id: author(commit.signature) for commit in commits}


def _require_unseen(repository: Repository, scope: AuditScope, saved: Model) -> None:
    """A model that was trained at a later commit has seen these, or what was built on them."""
    tips = repository.sizes(each.revision for each in saved.sources if each.revision)
    trained_on = saved.commits.union(repository.parents(list(tips)) if tips else ())
    if seen := [id_ for id_ in scope.audited if id_ in trained_on]:
        raise InputError(
            f"The model was trained on a history with {len(seen):,} of the commits under audit,"
            f" such as {seen[0][:10]}; train one at an earlier --rev, or leave out --model."
        )


def _read(
    trusted: Repository,
    commits: Sequence[Commit],
    authors: Mapping[str, str],
    with_work: set[str],
    options: Options,
) -> list[Claim]:
    """A merge that only joins its parents has no claim. A newcomer's commits are not read."""
    credit, claims, wanted = Credit(trusted, commits), {}, []
    merges = [each for each in commits if len(each.parents) > 1]
    found = options.workers.map(partial(_own_changes, trusted), merges, "Reading merges")
    own_changes = {merge.id: paths for merge, paths in zip(merges, found, strict=True)}
    for commit in commits:
        subject = to_text(commit.message).strip().partition("\n")[0].strip()
        claim = Claim(commit.id, authors[commit.id], subject=subject)
        if len(commit.parents) > 1:
            if paths := own_changes[commit.id]:
                claims[commit.id] = replace(claim, reason=MERGE, path=paths[0])
            continue
        reason = credit.why_not_alone(commit) or (left_out.REVERT if commit.is_revert else None)
        claims[commit.id] = replace(claim, reason=reason)
        is_nobodys = reason == left_out.AGENT or machine(commit.signature)
        if claim.author in with_work and not is_nobodys and not _only_reverts(trusted, commit):
            wanted.append(commit)
    changes = read_changes(trusted, wanted, options.paths, options.workers)
    blobs = {path: blob for read in changes.values() for path, blob in read.blobs.items()}
    reasons = reasons_to_leave_out(trusted, blobs, options.paths)
    short = [c for c in wanted if sum(s.line_count for s in changes[c.id].change.snippets) < _LONG]
    lines = _changed_lines(trusted, short)
    for commit in wanted:
        read, claim = changes[commit.id], claims[commit.id]
        skipped = {e.path: e.reason for e in read.change.dropped if e.reason not in _NOT_NEW}
        skipped |= read.change.skipped | {p: reasons[p] for p in read.blobs if p in reasons}
        if left_out.MISSING in skipped.values():
            raise nothing_left(trusted.name, LeftOut(files=skipped))
        code = [each for each in read.change.snippets if each.path not in reasons]
        message = message_snippet(commit.message, commit.id)
        sample = make_sample(commit, claim.author, code + [message] * bool(message.text))
        path = next(iter([*(each.path for each in code), *read.blobs]), None)
        claims[commit.id] = replace(
            claim,
            sample=sample,
            left_out=skipped,
            changed_lines=lines.get(commit.id, _LONG),
            path=path,
        )
    return list(claims.values())


def _changed_lines(repository: Repository, commits: Sequence[Commit]) -> Counter[str]:
    options, ids = ("-r", "--root", "--stdin", "--numstat"), as_lines(each.id for each in commits)
    try:
        rows = repository.git.run("diff-tree", *options, stdin=ids).splitlines()
    except GitError as error:
        if not error.lacks_object:
            raise
        return Counter()  # a source file that is missing is refused with its remedy
    lines, commit = Counter[str](), ""
    for fields in (row.split(b"\t") for row in rows):
        if len(fields) == 1:
            commit = fields[0].decode()
        else:
            lines[commit] += sum(int(each) for each in fields[:2] if each.isdigit())
    return lines


def _own_changes(repository: Repository, merge: Commit) -> list[str]:
    """The files in which a merge has lines that none of its parents has."""
    patch = repository.git.run("diff-tree", "--cc", "--no-commit-id", "-U0", merge.id)
    new_line = b"\n" + b"+" * len(merge.parents)
    files = (each.partition(b"\n") for each in (b"\n" + patch).split(b"\ndiff --cc ")[1:])
    return [to_text(path) for path, _, body in files if new_line in body.partition(b"\n@@")[2]]


def _only_reverts(repository: Repository, commit: Commit) -> bool:
    """Whether it undoes just the commit that it names. Anybody can write the message."""
    named = _REVERTED.search(commit.message) if commit.is_revert else None
    if not named or not repository.sizes([f"{named[1].decode()}^^{{commit}}"]):
        return False
    undone = named[1].decode()

    def lines(*pair: str) -> Counter[bytes]:
        patch = repository.git.run("diff-tree", "-r", "-U0", "--no-commit-id", *pair)
        return Counter(line for line in patch.split(b"\n") if line.startswith((b"+", b"-")))

    return lines(commit.id) <= lines(undone, f"{undone}^")
