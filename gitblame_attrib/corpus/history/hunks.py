"""Reads what commits added, from their patches."""

import marshal
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, filterfalse, starmap
from operator import attrgetter
from tempfile import SpooledTemporaryFile

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.brought_in import imported_files
from gitblame_attrib.corpus.filters.paths import (
    PathFilter,
    looks_vendored,
    source_languages,
    trusts_conventions,
    why_not_loaded,
)
from gitblame_attrib.corpus.history.changes import Change, Dropped, split_change
from gitblame_attrib.corpus.history.commits import Commit
from gitblame_attrib.git.blob_diffs import blob_patches
from gitblame_attrib.git.command import unparsed
from gitblame_attrib.git.diffs import DiffEntry, commit_patches, entries_of, raw_diffs, versions_in
from gitblame_attrib.git.patches import PATCH_OPTIONS, FilePatch, parse_file, parse_patch
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.notebook import is_notebook
from gitblame_attrib.snippet import Snippet
from gitblame_attrib.text import split_lines, to_text
from gitblame_attrib.workers import Codec, Workers, chunks

MAX_ADDED_BYTES = 1 << 20
"""Nobody types more into one file for one commit, and many such commits would fill the memory."""
_FEWEST_AT_ONCE, _MOST_AT_ONCE = 100, 1_500
"""Commits for one git process. It unpacks less with more, but the workers should end together."""
_PATCH_BYTES_IN_MEMORY = 4 << 20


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
) -> dict[str, CommitChange]:
    """What each commit adds. A merge adds nothing. `diffs` has raw ones that are at hand."""

    def read_batch(batch: Sequence[Commit]) -> list[CommitChange]:
        ids = [commit.id for commit in batch]
        raw = [diffs.get(id_, "") for id_ in ids] if diffs else raw_diffs(repository.git, ids)
        return _read(repository, batch, raw, paths, skip_vendored)

    def read(unread: Sequence[Commit]) -> list[CommitChange]:
        size = min(max(len(unread) // (3 * workers.count), _FEWEST_AT_ONCE), _MOST_AT_ONCE)
        return list(chain(*workers.map(read_batch, list(chunks(unread, size)), "Reading history")))

    if not commits:
        return {}
    by_id, skip_vendored = {each.id: each for each in commits}, trusts_conventions(repository)
    setting = ascii((repository.state, paths, skip_vendored)).encode()
    codec: Codec[Commit, CommitChange] = Codec(
        lambda commit: ("change", commit.id, commit.id in repository.shallow, setting),
        _encode,
        _decode,
    )
    return dict(zip(by_id, workers.cached(read, list(by_id.values()), codec), strict=True))


def ignored_commits(repository: Repository, commits: Iterable[str]) -> set[str]:
    """Those of the commits that .git-blame-ignore-revs lists."""
    lines = split_lines(repository.settings.read(".git-blame-ignore-revs"))
    listed = {to_text(line.partition(b"#")[0]).strip().lower() for line in lines}
    return listed.intersection(commits)


def _read(
    repository: Repository,
    batch: Sequence[Commit],
    diffs: Sequence[str],
    paths: PathFilter,
    skip_vendored: bool,
) -> list[CommitChange]:
    ids = {commit.id: commit for commit in batch}
    touched = dict(zip(ids, map(entries_of, diffs), strict=True))
    files = {
        id_: {path: blob for path, blob, _, _ in versions_in(raw) if blob}
        for id_, raw in zip(ids, diffs, strict=True)
    }
    versions = {version for own in files.values() for version in own.items()}
    known = source_languages(repository, versions, paths)
    blobs = {i: dict(filter(known.__contains__, files[i].items())) for i in ids}
    source = {path for path, _ in known}
    unloadable = _unloadable(repository, touched, source)
    # Updates of vendored code can be most of a history's patches, and would be left out anyway.
    own = {path for path in source if not (skip_vendored and looks_vendored(path))}
    wanted = [id_ for id_ in ids if not own.isdisjoint(blobs[id_])]

    def patches() -> Iterator[tuple[str, Iterable[FilePatch]]]:
        entries = {
            id_: [e for e in touched[id_] if e.path in blobs[id_] and e.path not in unloadable[id_]]
            for id_ in wanted
            if not _needs_trees(touched[id_], blobs[id_])
        }
        yield from _patches_of_blobs(repository, entries)
        # Git gives up at a missing blob, so a commit with one is read on its own.
        rest = [id_ for id_ in wanted if id_ not in entries]
        together = list(filterfalse(unloadable.get, rest))
        yield from _patches(repository, together, _only({p for i in together for p in blobs[i]}))
        for id_ in filter(unloadable.get, rest):
            if loadable := blobs[id_].keys() - unloadable[id_].keys():
                yield from _patches(repository, [id_], _only(loadable, unloadable[id_]))

    written = {}
    for id_, patch in patches():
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


def _unloadable(
    repository: Repository, touched: dict[str, list[DiffEntry]], source: set[str]
) -> dict[str, dict[str, str]]:
    """By commit, why git can't or shouldn't load a path that the source files' patterns match."""
    patterns = set(map(_pathspec, source))
    blobs = [
        (id_, entry.path, blob)
        for id_, entries in touched.items()
        for entry in entries
        if entry.path in source or _pathspec(entry.path) in patterns
        for blob in (entry.new_blob, entry.old_blob)
        if blob
    ]
    sizes = repository.sizes({blob for _, _, blob in blobs})
    found: dict[str, dict[str, str]] = {id_: {} for id_ in touched}
    for id_, path, blob in blobs:
        if reason := why_not_loaded(sizes.get(blob), path):
            found[id_][path] = reason
    return found


def _needs_trees(change: Sequence[DiffEntry], source: Collection[str]) -> bool:
    """Whether git must see the paths: to find a renamed file, or to convert a notebook."""
    adds = any(each.status == "A" and each.path in source for each in change)
    return (adds and any(each.status == "D" for each in change)) or any(map(is_notebook, source))


def _patches_of_blobs(
    repository: Repository, changes: Mapping[str, Sequence[DiffEntry]]
) -> Iterator[tuple[str, list[FilePatch]]]:
    """Git unpacks least when it takes one file's versions in a row, so the patches must wait."""
    entries = sorted(dict.fromkeys(chain(*changes.values())), key=attrgetter("path"))
    patches = blob_patches(repository.git, [each.files for each in entries], PATCH_OPTIONS)
    with SpooledTemporaryFile(_PATCH_BYTES_IN_MEMORY, dir=str(repository.git.folder)) as spool:
        places = {e: (spool.tell(), spool.write(p)) for e, p in zip(entries, patches, strict=True)}

        def parsed(entry: DiffEntry) -> FilePatch:
            start, size = places[entry]
            if not size and entry.old != entry.new:
                raise unparsed("diff-tree")
            spool.seek(start)
            return parse_file(entry.path, spool.read(size))

        yield from ((id_, list(map(parsed, own))) for id_, own in changes.items())


def _patches(
    repository: Repository, ids: Sequence[str], pathspecs: Sequence[str]
) -> Iterator[tuple[str, Iterator[FilePatch]]]:
    # The view's only converter is our own, for notebooks.
    patches = commit_patches(repository.git, ids, pathspecs, textconv=True)
    return zip(ids, map(parse_patch, patches), strict=True)


def _only(wanted: set[str], unwanted: Iterable[str] = ()) -> list[str]:
    return [*sorted(set(map(_pathspec, wanted))), *(f":(exclude,literal){p}" for p in unwanted)]


def _pathspec(path: str) -> str:
    """One pattern for each extension, since a list of every path would be too long to pass."""
    extension = os.path.splitext(path)[1]
    return f"*{extension}" if extension[1:].isalnum() else f":(literal){path}"


def _encode(read: CommitChange) -> bytes | None:
    change = read.change
    if left_out.MISSING in change.skipped.values():  # a later fetch may bring it
        return None
    snippets = [(s.text, s.language, s.path, s.line, s.commit, s.context) for s in change.snippets]
    dropped = list(map(tuple, change.dropped))
    return marshal.dumps((snippets, dropped, change.skipped, read.blobs, read.admitted))


def _decode(value: bytes) -> CommitChange:
    snippets, dropped, skipped, blobs, admitted = marshal.loads(value)
    change = Change(list(starmap(Snippet, snippets)), list(starmap(Dropped, dropped)), skipped)
    return CommitChange(change, blobs, admitted)
