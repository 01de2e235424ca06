"""Finds files that a commit puts back or copies, as somebody else wrote them before."""

import marshal
from collections import defaultdict
from collections.abc import Mapping, Sequence

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.duplicates import MIN_DUPLICATE_BYTES
from gitblame_attrib.corpus.filters.paths import why_not_loaded
from gitblame_attrib.corpus.history.changes import Change, normalized_lines
from gitblame_attrib.git.diffs import commit_diffs
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.notebook import as_source
from gitblame_attrib.text import split_lines
from gitblame_attrib.workers import Codec, Workers, chunks

_COMMITS_AT_ONCE = 1_000
_Row = tuple[str, str, str, str]
"""A commit, a path that it touches, the blob that it leaves or else deletes, and git's letter."""


def find_put_back(
    repository: Repository, authors: Mapping[str, str], workers: Workers
) -> dict[str, dict[str, str]]:
    """By commit and path, the earlier blob that it may bring back.

    That is the very blob, where another author had it first, or the one last deleted at the path
    of a new file. `authors` has each commit's, parents first.
    """
    first_author: dict[str, str] = {}
    deleted: dict[str, str] = {}
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for rows in _versions(repository, list(authors), workers):
        for commit, path, blob, status in rows:
            if status == "D":
                deleted[path] = blob
            elif first_author.setdefault(blob, authors[commit]) != authors[commit]:
                found[commit][path] = blob
            elif status == "A" and deleted.get(path, blob) != blob:
                found[commit][path] = deleted[path]
    return dict(found)


def drop_put_back(
    repository: Repository, changes: Mapping[str, Change], earlier: Mapping[str, Mapping[str, str]]
) -> None:
    """`earlier` is what `find_put_back` found."""
    wanted = {
        (id_, snippet.path): blob
        for id_ in changes.keys() & earlier.keys()
        for snippet in changes[id_].snippets
        if (blob := earlier[id_].get(snippet.path))
    }
    if not wanted:
        return
    sizes = repository.sizes(set(wanted.values()))
    contents = repository.contents(
        {
            blob
            for (_, path), blob in wanted.items()
            if not why_not_loaded(sizes.get(blob), path) and sizes[blob] >= MIN_DUPLICATE_BYTES
        }
    )
    known: dict[str, dict[str, set[bytes]]] = defaultdict(dict)
    for (id_, path), blob in wanted.items():
        if blob in contents:
            known[id_][path] = set(normalized_lines(split_lines(as_source(path, contents[blob]))))
    for id_, lines in known.items():
        changes[id_].drop_lines(lines, left_out.PUT_BACK)


def _versions(repository: Repository, ids: Sequence[str], workers: Workers) -> list[list[_Row]]:
    """In batches from the oldest commit on, so that the cache outlives new commits."""

    def read(batch: Sequence[str]) -> list[_Row]:
        diffs = zip(batch, commit_diffs(repository.git, batch), strict=True)
        return [(i, e.path, blob, e.status) for i, diff in diffs for e in diff if (blob := e.blob)]

    setting = sorted(repository.shallow), repository.state
    codec: Codec[Sequence[str], list[_Row]] = Codec(
        lambda batch: ("versions", " ".join(batch), setting), marshal.dumps, marshal.loads
    )
    batches = list(chunks(ids, _COMMITS_AT_ONCE))
    return workers.cached(
        lambda new: workers.map(read, new, "Listing files"), batches, codec, least=2
    )
