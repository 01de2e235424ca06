"""Reads what commits added, from their patches."""

import marshal
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.brought_in import imported_files
from gitblame_attrib.corpus.filters.paths import (
    PathFilter,
    looks_vendored,
    source_languages,
    trusts_conventions,
)
from gitblame_attrib.corpus.history.changes import Change, Dropped, split_change
from gitblame_attrib.corpus.history.commits import Commit
from gitblame_attrib.corpus.history.source_patches import SourcePatches, unloadable_files
from gitblame_attrib.git.diffs import entries_of, raw_diffs, versions_in
from gitblame_attrib.git.patch_store import PatchStore
from gitblame_attrib.git.patches import FilePatch
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.snippet import Snippet
from gitblame_attrib.text import split_lines, to_text
from gitblame_attrib.workers import Codec, Workers, chunks

MAX_ADDED_BYTES = 1 << 20
"""Nobody types more into one file for one commit, and many such commits would fill the memory."""
_FEWEST_AT_ONCE, _MOST_AT_ONCE = 100, 1_500
"""Commits for one git process. It unpacks less with more, but the workers should end together."""
_WORTH_FORKING = 1_000


@dataclass(slots=True)
class CommitChange:
    change: Change
    blobs: dict[str, str]
    """A version of each source file that the commit touches."""
    admitted: bool
    """Whether it touches any file that the user's globs admit."""


def read_changes(
    repository: Repository,
    commits: Sequence[Commit],
    paths: PathFilter,
    workers: Workers,
    diffs: Mapping[str, str] | None = None,
    of_blame: PatchStore | None = None,
) -> dict[str, CommitChange]:
    """What each commit adds. A merge adds nothing. `diffs` has raw ones that are at hand.

    With the patches that blame has made, the lines are judged by its comparison of the files.
    """

    def read_batch(batch: Sequence[Commit]) -> list[bytes]:
        ids = [commit.id for commit in batch]
        raw = [diffs.get(id_, "") for id_ in ids] if diffs else raw_diffs(repository.git, ids)
        patches = SourcePatches(repository, of_blame)
        return list(map(_encode, _read(patches, batch, raw, paths, skip_vendored)))

    def read(unread: Sequence[Commit]) -> list[CommitChange]:
        size = min(max(len(unread) // (3 * workers.count), _FEWEST_AT_ONCE), _MOST_AT_ONCE)
        run = workers.each_in_processes if len(unread) >= _WORTH_FORKING else workers.map
        batches = run(read_batch, list(chunks(unread, size)), "Reading history")
        return [_decode(each) for batch in batches for each in batch]

    if not commits:
        return {}
    by_id, skip_vendored = {each.id: each for each in commits}, trusts_conventions(repository)
    setting = ascii((repository.state, paths, skip_vendored, bool(of_blame))).encode()
    codec: Codec[Commit, CommitChange] = Codec(
        lambda commit: ("change", commit.id, commit.id in repository.shallow, setting),
        # A later fetch may bring what is missing.
        lambda read: None if left_out.MISSING in read.change.skipped.values() else _encode(read),
        _decode,
    )
    return dict(zip(by_id, workers.cached(read, list(by_id.values()), codec), strict=True))


def ignored_commits(repository: Repository, commits: Iterable[str]) -> set[str]:
    """Those of the commits that .git-blame-ignore-revs lists."""
    lines = split_lines(repository.settings.read(".git-blame-ignore-revs"))
    listed = {to_text(line.partition(b"#")[0]).strip().lower() for line in lines}
    return listed.intersection(commits)


def _read(
    patches: SourcePatches,
    batch: Sequence[Commit],
    diffs: Sequence[str],
    paths: PathFilter,
    skip_vendored: bool,
) -> list[CommitChange]:
    repository, ids = patches.repository, {commit.id: commit for commit in batch}
    touched = dict(zip(ids, map(entries_of, diffs), strict=True))
    files = {
        id_: {path: blob for path, blob, _, _ in versions_in(raw) if blob}
        for id_, raw in zip(ids, diffs, strict=True)
    }
    versions = {version for own in files.values() for version in own.items()}
    known = source_languages(repository, versions, paths)
    blobs = {i: dict(filter(known.__contains__, files[i].items())) for i in ids}
    source = {path for path, _ in known}
    unloadable = unloadable_files(repository, touched, source)
    # Updates of vendored code can be most of a history's patches, and would be left out anyway.
    own = {path for path in source if not (skip_vendored and looks_vendored(path))}
    wanted = {id_: each for id_, each in blobs.items() if not own.isdisjoint(each)}

    written = {}
    for id_, patch in patches.read(touched, wanted, unloadable):
        languages = {path: known[path, blob] for path, blob in blobs[id_].items()}
        written[id_] = change = _written(patch, paths, id_, languages)
        created = {entry.path for entry in touched[id_] if entry.status == "A"}
        changed, message = {each.path for each in change.snippets}, ids[id_].message
        is_first = not ids[id_].parents and id_ not in repository.shallow
        change.drop(imported_files(message, created, changed, is_first=is_first), left_out.IMPORTED)
    changes = []
    for id_ in ids:
        change = written.get(id_, Change())
        change.skipped.update((p, why) for p, why in unloadable[id_].items() if p in blobs[id_])
        changes.append(CommitChange(change, blobs[id_], any(map(paths.admits, files[id_]))))
    return changes


def _written(
    patch: Iterable[FilePatch], paths: PathFilter, commit: str, languages: Mapping[str, str]
) -> Change:
    files: list[FilePatch] = []
    bulk: list[Dropped] = []
    for file in patch:
        # A pattern may match more files, depending on which commits are read together.
        if file.path not in languages:
            continue
        runs = [run for hunk in file.hunks for run in hunk.added]
        if file.size > MAX_ADDED_BYTES and _size(runs) > MAX_ADDED_BYTES:
            bulk += (Dropped(file.path, first, len(run), left_out.BULK) for first, run in runs)
        else:
            files.append(file)
    change = split_change(files, paths, commit, languages)
    change.dropped += bulk
    return change


def _size(runs: Iterable[tuple[int, list[bytes]]]) -> int:
    return sum(len(line) + 1 for _, lines in runs for line in lines)


def _encode(read: CommitChange) -> bytes:
    change = read.change
    snippets = [(s.text, s.language, s.path, s.line, s.commit, s.context) for s in change.snippets]
    dropped = list(map(tuple, change.dropped))
    return marshal.dumps((snippets, dropped, change.skipped, read.blobs, read.admitted))


def _decode(value: bytes) -> CommitChange:
    snippets, dropped, skipped, blobs, admitted = marshal.loads(value)
    change = Change(list(starmap(Snippet, snippets)), list(starmap(Dropped, dropped)), skipped)
    return CommitChange(change, blobs, admitted)
