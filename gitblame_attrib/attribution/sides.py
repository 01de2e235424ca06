"""Finds the two sides of `verify`, and a background that holds neither."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from gitblame_attrib.corpus.gathering import Corpus, gather, identify_everybody
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.corpus.history.main_authors import files_by_main_author
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Reader, Source, describe, open_readers
from gitblame_attrib.corpus.targets import Target, TargetReader, Text
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.languages import LANGUAGES
from gitblame_attrib.snippet import Sample


@dataclass(frozen=True)
class Sides:
    targets: tuple[Target, Target]
    background: list[str]
    names: list[str]
    """The people's, to be masked."""
    others: list[Sample]
    """The background's samples that are no part of either target."""
    whole_files: bool
    notes: list[str]


def read_sides(
    first: str | Path | Text,
    second: str | Path | Text,
    background: Sequence[Source],
    repo: Path,
    options: Options,
    stack: ExitStack,
) -> Sides:
    """A name is a path if it can be, else an account of the background, else a revision."""
    reader = TargetReader(repo, options, stack)
    one, other = (
        reader.read(side) if not isinstance(side, str) or reader.is_path(side) else None
        for side in (first, second)
    )
    readers = stack.enter_context(open_readers(background, options)) or _own_repository(reader)
    if one and other and any(each.repository for each in readers):
        return _among_files((one, other), readers)
    corpus = gather(readers, options) if readers else Corpus([], {}, [])
    targets = (
        one or _account(str(first), corpus) or _revision(str(first), reader),
        other or _account(str(second), corpus) or _revision(str(second), reader),
    )
    if targets[0].name == targets[1].name and not (one or other):
        raise InputError(f"{first} and {second} are both {targets[0].name}; name two accounts.")
    sources = [source.name for source in corpus.sources]
    others = _apart(targets, corpus.samples)
    return Sides(targets, sources, corpus.names, others, not corpus.has_commits, corpus.notes)


def _among_files(targets: tuple[Target, Target], readers: Sequence[Reader]) -> Sides:
    """Two files share a licence, imports and a frame, which a repository's commits seldom have.

    Beside commits they would look like one author's, so their background is its files.
    """
    people = identify_everybody(readers)
    used = {snippet.language for t in targets for each in t.samples for snippet in each.snippets}
    languages = LANGUAGES.keys() if "" in used else used
    samples: list[Sample] = []
    for number, reader in enumerate(readers):
        if isinstance(reader, Evidence):
            samples += files_by_main_author(reader, people, languages, number)
        else:
            for signature, folder in reader.signatures.items():
                samples += reader.samples(folder, people[signature].key, number)
    sources = [describe(reader).name for reader in readers]
    names = sorted({name for person in people.values() for name in person.names})
    return Sides(targets, sources, names, _apart(targets, samples), True, [])


def _apart(targets: Sequence[Target], samples: Sequence[Sample]) -> list[Sample]:
    """Less the targets' accounts, commits and files. A shared licence or template must stay."""
    asked = [sample for target in targets for sample in target.samples]
    authors = {sample.author for sample in asked}
    commits = frozenset().union(*(target.commits for target in targets))
    texts = [snippet.text for sample in asked if not sample.author for snippet in sample.snippets]
    return [
        sample
        for sample in samples
        if sample.author not in authors
        and sample.id not in commits
        and not (sample.snippets[0].whole_file and any(t in sample.snippets[0].text for t in texts))
    ]


def _own_repository(reader: TargetReader) -> list[Reader]:
    """The current repository; nothing outside of one."""
    options = reader.options
    try:
        return [Evidence(reader.repository, options.paths, options.workers)]
    except InputError:
        if options.rev:
            raise
        return []


def _account(name: str, corpus: Corpus) -> Target | None:
    keys = [name] if name in corpus.identities else []
    keys = keys or [
        key
        for key, identity in corpus.identities.items()
        if any(
            each.lower() == name.lower() or fnmatchcase(each.lower(), name.lower())
            for each in (*identity.names, *identity.addresses)
        )
    ]
    if len(keys) > 1:
        raise InputError(f"{name} matches {len(keys)} accounts; name one, such as {min(keys)}.")
    if not keys:
        return None
    samples = [sample for sample in corpus.samples if sample.author == keys[0]]
    if not samples:
        raise InputError(f"{keys[0]} has no work to compare; name another account.")
    return Target(keys[0], sorted(samples, key=lambda sample: sample.time or 0))


def _revision(name: str, reader: TargetReader) -> Target:
    try:
        target = reader.read(name)
    except InputError:
        raise InputError(
            f"{name} is no file, folder, account or commit with work of its own;"
            " check the name, and give an account's repository with --background."
        ) from None
    return replace(target, samples=target.samples[::-1])
