"""Opens each source with the reader for its kind, and says what that could not read."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from gitblame_attrib.corpus.folders import (
    FILES_PER_AUTHOR,
    OVER_CAP,
    AuthorFolders,
    is_author_folders,
)
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.corpus.history.traversal import MinedCommit, open_traversal
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.refusals import nothing_left
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.repository import Repository, open_repository

Source = str | Path | Iterable[MinedCommit]
Reader = Evidence | AuthorFolders


@dataclass(frozen=True)
class SourceInfo:
    name: str
    revision: str | None = None
    """None for author folders."""
    roots: tuple[str, ...] = ()
    """The first commits, by which a clone or a fork of the same project is known."""


@contextmanager
def open_readers(sources: Sequence[Source], options: Options) -> Iterator[list[Reader]]:
    """Open repositories and folders of author folders."""
    with ExitStack() as stack:
        readers: list[Reader] = []
        for source in sources:
            own = replace(options, rev=None) if readers else options
            if isinstance(source, str | Path) and is_author_folders(source, options):
                if own.rev:
                    raise InputError(f"{source} is read as author folders; leave out --rev.")
                readers.append(AuthorFolders(source, options))
            else:
                readers += stack.enter_context(open_sources([source], own))
        drawn = options.authors or options.files or options.language
        if drawn and all(reader.repository for reader in readers):
            raise InputError(
                "--authors, --files and --language are for author folders, and no source is read"
                " as such; leave them out, or add --folders."
            )
        yield readers


@contextmanager
def open_sources(sources: Sequence[Source], options: Options) -> Iterator[list[Evidence]]:
    """Open repositories."""
    with ExitStack() as stack:
        opened: list[tuple[Repository, Sequence[str]]] = []
        for source in sources:
            if isinstance(source, str | Path):
                rev = None if opened else options.rev
                opened.append((stack.enter_context(open_repository(source, rev)), ()))
            else:
                opened += open_traversal(source, stack)
        yield [Evidence(each, options.paths, options.workers, only) for each, only in opened]


def describe(reader: Reader) -> SourceInfo:
    if isinstance(reader, AuthorFolders):
        return SourceInfo(reader.name)
    roots = sorted(id_ for id_, commit in reader.commits.items() if not commit.parents)
    return SourceInfo(reader.repository.name, reader.repository.revision, tuple(roots))


def no_source(reader: Evidence) -> InputError:
    return nothing_left(reader.repository.name, reader.left_out)


def source_notes(reader: Reader) -> list[str]:
    """What users should know about the parts of a source that could not be read."""
    name, notes = describe(reader).name, []
    if reader.repository and reader.repository.shallow:
        notes.append(
            f"{name} is a shallow clone, so its oldest lines are left out;"
            " `git fetch --unshallow` brings the rest."
        )
    if OVER_CAP in reader.left_out.files.values():
        notes.append(
            f"{FILES_PER_AUTHOR} files were drawn of each author in {name} who has more;"
            " --files sets another number."
        )
    return notes + reader.left_out.notes(name)
