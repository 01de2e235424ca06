"""Finds the two sides of `verify`, and a background that holds neither."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from gitblame_attrib.analysis.judging import apart_from
from gitblame_attrib.errors import InputError
from gitblame_attrib.snippet import Sample
from gitblame_attrib.sources.corpus import Corpus, Source, gather, read_corpus
from gitblame_attrib.sources.evidence import Evidence
from gitblame_attrib.sources.options import Options
from gitblame_attrib.sources.targets import Target, TargetReader, Text


@dataclass(frozen=True)
class Sides:
    targets: tuple[Target, Target]
    corpus: Corpus
    others: list[Sample]
    """The corpus's samples that are no part of either target."""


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
    paths = [
        reader.read(side) if not isinstance(side, str) or reader.is_path(side) else None
        for side in (first, second)
    ]
    corpus = read_corpus(background, options) if background else _own_corpus(reader)
    one, other = (
        path or _account(str(side), corpus) or _revision(str(side), reader)
        for side, path in zip((first, second), paths, strict=True)
    )
    if one.name == other.name and not any(paths):
        raise InputError(f"{first} and {second} are both {one.name}; name two different ones.")
    authors = {sample.author for target in (one, other) for sample in target.samples}
    rest = [sample for sample in corpus.samples if sample.author not in authors]
    files = [target for target in (one, other) if not target.samples[0].author]
    if all(source.revision for source in corpus.sources):
        return Sides((one, other), corpus, apart_from(files, rest))
    # Whole programs share passages by convention, so there only the very same text goes.
    texts = {snippet.text for t in files for sample in t.samples for snippet in sample.snippets}
    return Sides((one, other), corpus, [s for s in rest if s.snippets[0].text not in texts])


def _own_corpus(reader: TargetReader) -> Corpus:
    """The current repository; nothing outside of one."""
    options = reader.options
    try:
        repository = reader.repository
    except InputError:
        if options.rev:
            raise
        return Corpus([], {}, [])
    return gather([Evidence(repository, options.paths, options.workers)], options)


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
