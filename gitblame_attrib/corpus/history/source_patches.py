"""Gets the patches of commits' source files from git, without loading other files."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, filterfalse
from operator import attrgetter

from gitblame_attrib.corpus.filters.paths import why_not_loaded
from gitblame_attrib.git.blob_diffs import blob_patches
from gitblame_attrib.git.diffs import DiffEntry, commit_patches
from gitblame_attrib.git.patch_store import PatchStore
from gitblame_attrib.git.patches import (
    AS_BLAME_COMPARES,
    PATCH_OPTIONS,
    FilePatch,
    parse_file,
    parse_patch,
    regrouped,
)
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.notebook import is_notebook

_Patches = Iterator[tuple[str, Iterable[FilePatch]]]


@dataclass(frozen=True)
class SourcePatches:
    repository: Repository
    of_blame: PatchStore | None = None
    """Given, files are compared as blame compares them, and those that it has are not again."""

    def read(
        self,
        touched: Mapping[str, Sequence[DiffEntry]],
        source: Mapping[str, Collection[str]],
        unloadable: Mapping[str, Collection[str]],
    ) -> _Patches:
        """For each commit that `source` has, in no order. A few other files may come too."""
        entries = {
            id_: [e for e in touched[id_] if e.path in own and e.path not in unloadable[id_]]
            for id_, own in source.items()
            if not _needs_trees(touched[id_], own)
        }
        # Git gives up at a missing blob, so a commit with one is read on its own.
        rest = [id_ for id_ in source if id_ not in entries]
        together = list(filterfalse(unloadable.get, rest))
        parts = [
            self._of_blobs(entries),
            self._of_commits(together, _only({path for id_ in together for path in source[id_]})),
        ]
        for id_ in filter(unloadable.get, rest):
            if loadable := set(source[id_]).difference(unloadable[id_]):
                parts.append(self._of_commits([id_], _only(loadable, unloadable[id_])))
        for id_, files in chain(*parts):
            yield id_, map(regrouped, files) if self.of_blame else files

    @property
    def _options(self) -> Sequence[str]:
        return AS_BLAME_COMPARES if self.of_blame else PATCH_OPTIONS

    def _of_blobs(self, changes: Mapping[str, Sequence[DiffEntry]]) -> _Patches:
        """Git unpacks least with one file's versions in a row, so the patches must wait."""
        git, known = self.repository.git, self.of_blame or ()
        entries = sorted(chain(*changes.values()), key=attrgetter("path"))
        pairs = [pair for pair in dict.fromkeys(e.files for e in entries) if pair not in known]
        with ExitStack() as stack:
            new = stack.enter_context(PatchStore(git.folder))
            for pair, patch in zip(pairs, blob_patches(git, pairs, self._options), strict=True):
                new.add(pair, patch)
            new.flush()
            read_new, read_known = (
                stack.enter_context(s.reading()) for s in (new, self.of_blame or new)
            )

            def parsed(entry: DiffEntry) -> FilePatch:
                pair = entry.files
                return parse_file(entry.path, (read_new if pair in new else read_known)(pair))

            yield from ((id_, list(map(parsed, own))) for id_, own in changes.items())

    def _of_commits(self, ids: Sequence[str], pathspecs: Sequence[str]) -> _Patches:
        # The view's only converter is our own, for notebooks.
        options = *self._options, "--textconv"
        patches = commit_patches(self.repository.git, ids, pathspecs, options)
        return zip(ids, map(parse_patch, patches), strict=True)


def unloadable_files(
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


def _only(wanted: set[str], unwanted: Iterable[str] = ()) -> list[str]:
    return [*sorted(set(map(_pathspec, wanted))), *(f":(exclude,literal){p}" for p in unwanted)]


def _pathspec(path: str) -> str:
    """One pattern for each extension, since a list of every path would be too long to pass."""
    extension = os.path.splitext(path)[1]
    return f"*{extension}" if extension[1:].isalnum() else f":(literal){path}"
