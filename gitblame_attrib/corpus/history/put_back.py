"""Finds files that a commit puts back or copies, as somebody else wrote them before."""

from collections import defaultdict
from collections.abc import Mapping

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.duplicates import MIN_DUPLICATE_BYTES
from gitblame_attrib.corpus.filters.paths import why_not_loaded
from gitblame_attrib.corpus.history.changes import Change, normalized_lines
from gitblame_attrib.git.diffs import versions_in
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.notebook import as_source
from gitblame_attrib.text import split_lines


def find_put_back(
    diffs: Mapping[str, str], authors: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """By commit and path, the earlier blob that it may bring back.

    That is the very blob, where another author had it first, or the one last deleted at the path
    of a new file. `authors` has each commit's, parents first.
    """
    first_author: dict[str, str] = {}
    deleted: dict[str, str] = {}
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for commit, author in authors.items():
        for path, blob, status, _ in versions_in(diffs[commit]):
            if not blob:
                continue
            if status == "D":
                deleted[path] = blob
            elif first_author.setdefault(blob, author) != author:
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
