"""Finds the two sides of `verify`, and a background that holds neither."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from gitblame_attrib.attribution.known_work import known_work
from gitblame_attrib.attribution.targets import channels_of, in_form
from gitblame_attrib.attribution.trained import home_source
from gitblame_attrib.corpus.binaries.programs import require_one_kind
from gitblame_attrib.corpus.gathering import COMMITS_PER_AUTHOR, Corpus, gather, identify_everybody
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.corpus.history.main_authors import files_by_main_author
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Reader, Source, describe, open_readers
from gitblame_attrib.corpus.refusals import too_little
from gitblame_attrib.corpus.targets import Target, TargetReader, Text
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.languages import LANGUAGES, OTHER
from gitblame_attrib.snippet import CODE, Sample


@dataclass(frozen=True)
class Side:
    name: str
    samples: list[Sample]
    source: int
    key: str | None
    """Its author in the corpus. Files beside commits have none, as they are only questioned."""
    is_account: bool


@dataclass(frozen=True)
class Sides:
    pair: tuple[Side, Side]
    corpus: Corpus
    """The background, with the sides that have a key as authors."""
    channels: tuple[str, ...]
    """Those that both sides have."""
    notes: list[str]

    @property
    def others(self) -> set[str]:
        return {each.author for each in self.corpus.samples} - {side.key for side in self.pair}


def read_sides(
    first: str | Path | Text,
    second: str | Path | Text,
    background: Sequence[Source],
    known: Sequence[Source],
    repo: Path,
    options: Options,
    stack: ExitStack,
) -> Sides:
    """A name is a path if it can be, else an account of the background, else a revision."""
    reader = TargetReader(repo, options, stack)
    files = [
        reader.read(side) if not isinstance(side, str) or reader.is_path(side) else None
        for side in (first, second)
    ]
    readers = [] if background or (known and all(files)) else _own_repository(reader)
    others = replace(options, rev=None) if readers else options
    if background or known:
        readers += stack.enter_context(open_readers([*background, *known], others))
    among_files = all(files) and any(each.repository for each in readers)
    if among_files:
        corpus = _files_by_author([each for each in files if each], readers)
    else:
        corpus = (
            gather(readers, options, checkpoint=options.history) if readers else Corpus([], {}, [])
        )
    found = [
        target or _account(str(name), corpus) or _revision(str(name), reader)
        for target, name in zip(files, (first, second), strict=True)
    ]
    targets = [each for each in found if isinstance(each, Target)]
    if not targets and found[0] == found[1]:
        raise InputError(f"{first} and {second} are both {found[0]}; name two accounts.")
    corpus = replace(corpus, samples=known_work(corpus.samples, targets))
    whole_files = among_files or not corpus.has_commits
    one, other = (_side(each, corpus, readers, whole_files=whole_files) for each in found)
    channels = channels_of(other.samples, channels_of(one.samples, options.channels))
    if not channels:
        raise InputError(
            f"{one.name} and {other.name} have no channel in common; compare code with code,"
            " and check --channels."
        )
    require_one_kind([*one.samples, *other.samples, *corpus.samples])
    pair = [one, other]
    # The keys follow the content, so that the order of the sides changes nothing.
    for place, number in enumerate(
        sorted((0, 1), key=lambda n: pair[n].samples[0].snippets[0].text)
    ):
        side = pair[number]
        if not side.is_account and (whole_files or all(files) or not files[number]):
            key = f"\U0010ffff{place}"  # which is nobody's, and sorts last
            samples = [replace(each, author=key, source=side.source) for each in side.samples]
            pair[number] = replace(side, key=key, samples=samples)
            corpus.samples += samples
    notes = [*corpus.notes, *(note for target in targets for note in target.notes)]
    return Sides((pair[0], pair[1]), corpus, channels, notes)


def _side(
    found: Target | str, corpus: Corpus, readers: Sequence[Reader], *, whole_files: bool
) -> Side:
    """An account's known work, or a target in the form of the background's samples."""
    if isinstance(found, str):
        if not (samples := [sample for sample in corpus.samples if sample.author == found]):
            raise too_little(corpus, 2, f"has no other work of {found} to compare")
        return Side(found, samples, samples[0].source, found, is_account=True)
    languages = Counter(part.language for each in corpus.samples for part in each.channel(CODE))
    language = max(languages, key=languages.__getitem__, default=OTHER.name)
    samples = [in_form(each, language, whole_files=whole_files) for each in found.samples]
    samples = samples[:: (len(samples) - 1) // COMMITS_PER_AUTHOR + 1]
    homes = (
        number
        for number, each in enumerate(readers)
        if found.repository and found.repository.sizes(describe(each).roots)
    )
    source = home_source(corpus.sources, next(homes, 0)) if readers else 0
    return Side(found.name, samples, source, None, is_account=False)


def _files_by_author(targets: Sequence[Target], readers: Sequence[Reader]) -> Corpus:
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
    identities = {person.key: person for person in people.values()}
    return Corpus([describe(reader) for reader in readers], identities, samples)


def _own_repository(reader: TargetReader) -> list[Reader]:
    """The current repository; nothing outside of one."""
    options = reader.options
    try:
        return [Evidence(reader.repository, options.paths, options.workers)]
    except InputError:
        if options.rev:
            raise
        return []


def _account(name: str, corpus: Corpus) -> str | None:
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
    return next(iter(keys), None)


def _revision(name: str, reader: TargetReader) -> Target:
    try:
        target = reader.read(name)
    except InputError:
        raise InputError(
            f"{name} is no file, folder, account or commit with work of its own;"
            " check the name, and give an account's repository with --repo or --known."
        ) from None
    return replace(target, samples=target.samples[::-1])
