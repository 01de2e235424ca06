"""Opens each source with the reader for its kind, and says what that could not read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.left_out import some_of
from gitblame_attrib.corpus.folders import (
    FILES_PER_AUTHOR,
    OVER_CAP,
    AuthorFolders,
    is_author_folders,
)
from gitblame_attrib.corpus.history.commits import Signature
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.corpus.history.traversal import MinedCommit, open_traversal
from gitblame_attrib.corpus.identities import Identity, identify
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.refusals import nothing_left
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.repository import Repository, open_repository
from gitblame_attrib.text import source_in_words

Source = str | Path | Iterable[MinedCommit]
Reader = Evidence | AuthorFolders
_MUCH = 0.25
_MOST_FOLDERS = 50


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
                readers.append(open_folders(source, own))
            else:
                readers += stack.enter_context(open_sources([source], own))
        if all(reader.repository for reader in readers):
            refuse_folder_options(options)
        yield readers


def open_folders(source: str | Path, options: Options) -> AuthorFolders:
    if options.rev:
        raise InputError(f"{source} is read as author folders; leave out --rev.")
    return AuthorFolders(source, options)


def refuse_folder_options(options: Options) -> None:
    if options.authors or options.files or options.language:
        raise InputError(
            "--authors, --files and --language are for author folders, and no source is read"
            " as such; leave them out, or add --folders."
        )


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


def source_notes(
    reader: Reader,
    people: Mapping[Signature, Identity] | None = None,
    with_work: Set[str] | None = None,
) -> list[str]:
    """What users should know about the parts of a source that could not be read.

    `with_work` has the keys of those `people` who are left with a sample.
    """
    name, notes = source_in_words(describe(reader).name), []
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
    notes += reader.left_out.notes(name)
    if isinstance(reader, Evidence):
        return notes + _notes_on_accounts(reader, people or identify(reader.people), with_work)
    empty = []
    for author, paths in reader.without_work.items():
        reasons = sorted({reader.left_out.files[path] for path in paths})
        if reasons != [left_out.EXCLUDED]:
            empty.append(f"{author} ({', '.join(reasons) or 'no files'})")
    return notes + [f"Nothing is left in {name} of {some_of(empty, _MOST_FOLDERS)}."] * bool(empty)


def _notes_on_accounts(
    reader: Evidence, people: Mapping[Signature, Identity], with_work: Set[str] | None
) -> list[str]:
    """Names those with nothing left, and those whose commits are often not theirs alone."""
    reasons: dict[str, Counter[str | None]] = defaultdict(Counter)
    selected = {person.key for person in people.values() if person.selected}
    for commit in reader.chosen:
        if len(commit.parents) < 2 and (person := people.get(commit.signature)):
            reasons[person.key][reader.why_not_own(commit)] += 1
    empty, shared = [], []
    for key in sorted(reasons, key=lambda key: (key not in selected, -reasons[key].total(), key)):
        own = reasons[key]
        not_alone = own[left_out.AGENT] + own[left_out.JOINT]
        if not own[None] or (with_work is not None and key not in with_work):
            empty.append(
                f"{key} ({', '.join(sorted(filter(None, own))) or 'no lines of their own'})"
            )
        elif not_alone >= max(2, _MUCH * own.total()):
            shared.append(f"{key} ({not_alone:,} of {own.total():,} commits)")
    name, notes, most = source_in_words(reader.repository.name), [], 5 + len(selected)
    if shared:
        notes.append(
            f"Much work in {name} was made with a coding agent or with other people, and is left"
            f" out: {some_of(shared, most)}."
        )
    return notes + [f"Nothing is left in {name} of {some_of(empty, most)}."] * bool(empty)
