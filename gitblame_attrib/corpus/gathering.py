"""Gathers sources into one corpus of samples, with one identity for each person."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field

from gitblame_attrib.corpus.binaries.programs import require_one_kind
from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.duplicates import Originals
from gitblame_attrib.corpus.filters.left_out import LeftOut
from gitblame_attrib.corpus.filters.starter import starter_lines
from gitblame_attrib.corpus.folders import AuthorFolders
from gitblame_attrib.corpus.history.changes import split_known
from gitblame_attrib.corpus.history.commits import Commit, Signature
from gitblame_attrib.corpus.history.evidence import Evidence, is_new_file
from gitblame_attrib.corpus.identities import Identity, identify
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import (
    Reader,
    Source,
    SourceInfo,
    describe,
    no_source,
    open_readers,
    source_notes,
)
from gitblame_attrib.errors import InputError
from gitblame_attrib.snippet import CHANNELS, CODE, Sample, Snippet, cap_lines, sample_order

COMMITS_PER_AUTHOR = 60
_CHECKPOINT = 32


@dataclass
class Corpus:
    sources: list[SourceInfo]
    identities: dict[str, Identity]
    samples: list[Sample]
    """By author, then source, then oldest first."""
    members: list[set[str]] = field(default_factory=list)
    """Who has work in each source, be it evidence or not."""
    left_out: LeftOut = field(default_factory=LeftOut)
    notes: list[str] = field(default_factory=list)
    recent: frozenset[str] | None = None
    """The commits since the last checkpoint, where one was asked for."""
    without_work: set[str] = field(default_factory=set)
    """The authors of whom nothing is left."""

    @property
    def names(self) -> list[str]:
        """Everybody's names and logins, which are masked wherever they appear."""
        people = self.identities.values()
        return sorted({name for person in people for name in (*person.names, *person.logins)})

    @property
    def has_commits(self) -> bool:
        """Whether any source is a repository."""
        return any(source.revision for source in self.sources)

    @property
    def source_names(self) -> str:
        return ", ".join(source.name for source in self.sources)


def read_corpus(
    sources: Sequence[Source], options: Options, accounts: Sequence[str] = ()
) -> Corpus:
    """The newest work of everybody in the sources. The `accounts` globs select identities."""
    with open_readers(sources, options) as readers:
        return gather(readers, options, accounts)


def gather(
    readers: Sequence[Reader],
    options: Options,
    accounts: Sequence[str] = (),
    *,
    checkpoint: bool = False,
    people: Mapping[Signature, Identity] | None = None,
    copies: Iterable[int] = (),
) -> Corpus:
    """Each person's files, and newest commits in each repository. A commit counts once.

    With `checkpoint`, the recent commits come on top of the cap, so that they displace no other.
    Where the readers are some of many, `people` are those of all, and `copies` has the fingerprints
    of texts that are nobody's here.
    """
    is_part, people = people is not None, people or identify_everybody(readers, accounts)
    recent = frozenset(id_ for each in readers if checkpoint for id_ in _since_checkpoint(each))
    files: list[Sample] = []
    code: dict[int, dict[str, list[Snippet]]] = {}
    members: list[set[str]] = []
    without_work: set[str] = set()
    seen: set[str] = set()
    for number, reader in enumerate(readers):
        if isinstance(reader, AuthorFolders):
            if CODE not in options.channels:
                raise InputError(f"{reader.name} has files and no messages; leave out --channels.")
            members.append({people[signature].key for signature in reader.signatures})
            without_work.update(reader.without_work)
            for signature, folder in reader.signatures.items():
                files += reader.samples(folder, people[signature].key, number)
            continue
        commits = [commit for commit in reader.own_commits() if commit.id not in seen]
        seen.update(commit.id for commit in reader.chosen)
        if options.history:
            commits = _newest(commits, people, recent, reader.left_out)
            code[number] = reader.hunks([commit.id for commit in commits])
        else:
            own = {id_: [snippet for snippet, _ in each] for id_, each in reader.blamed().items()}
            commits = _newest([c for c in commits if c.id in own], people, recent, reader.left_out)
            code[number] = {commit.id: own[commit.id] for commit in commits}
        has_code = any((code[number] if options.history else own).values())
        if not has_code and (commits or len(readers) == 1):
            raise no_source(reader)
        members.append({people[c.signature].key for c in reader.chosen if c.signature in people})
    corpus = build_corpus(
        readers, people, code, files, options.channels, copies if is_part else None
    )
    with_work = {sample.author for sample in corpus.samples}
    corpus.members, corpus.recent = members, recent if checkpoint else None
    corpus.without_work = without_work.union(*members) - with_work
    corpus.notes = [note for each in readers for note in source_notes(each, people, with_work)]
    require_one_kind(corpus.samples)
    return corpus


def build_corpus(
    readers: Sequence[Reader],
    people: Mapping[Signature, Identity],
    code: Mapping[int, Mapping[str, list[Snippet]]],
    files: Sequence[Sample],
    channels: Sequence[str] = CHANNELS,
    elsewhere: Iterable[int] | None = None,
) -> Corpus:
    """The chosen files, and the chosen commits with their messages and without what they copied.

    `code` has each chosen commit's, by the number of its reader. Where the readers are some of
    many, `elsewhere` has the fingerprints of texts that count as copies.
    """
    corpus = Corpus([], {identity.key: identity for identity in people.values()}, list(files))
    work: list[tuple[int, Commit, list[Snippet]]] = []
    for number, reader in enumerate(readers):
        if isinstance(reader, Evidence):
            commits, generation = map(reader.commits.__getitem__, code[number]), reader.generation
            for commit in sorted(commits, key=lambda c: (generation[c.id], c.message)):
                work.append((number, commit, code[number][commit.id] + reader.message(commit.id)))
    if len(readers) > 1:
        _drop_starter_code(work, people, corpus.left_out)
    originals = Originals(elsewhere or ())
    for number, commit, snippets in work:
        kept, copies = originals.split(snippets)
        corpus.left_out.lines[left_out.DUPLICATED] += sum(each.line_count for each in copies)
        sample = make_sample(commit, people[commit.signature].key, kept, number)
        if (sample := sample.only(channels)).snippets:
            corpus.samples.append(sample)
    for reader in readers:
        corpus.sources.append(info := describe(reader))
        is_alone = len(readers) == 1 and elsewhere is None
        corpus.left_out.add(reader.left_out, "" if is_alone else f"{info.name}/")
    corpus.samples.sort(key=sample_order)
    return corpus


def identify_everybody(
    readers: Sequence[Reader],
    accounts: Sequence[str] = (),
    others: Counter[Signature] | None = None,
) -> dict[Signature, Identity]:
    """An author folder goes by its exact name, unless that names a person in a repository.

    `others` counts the commits in repositories that have no reader here.
    """
    committers = count_signatures(each for each in readers if isinstance(each, Evidence))
    committers.update(others)
    files: Counter[Signature] = Counter()
    for reader in readers:
        if isinstance(reader, AuthorFolders):
            files.update({s: len(reader.files[name]) for s, name in reader.signatures.items()})
    people = identify(committers + files, accounts)
    in_history = {people[signature].key for signature in committers}
    for signature, count in files.items():
        if (person := people[signature]).key not in in_history:
            name = signature.name
            people[signature] = Identity(
                name, (name,), (signature.address,), count, person.selected
            )
    return people


def count_signatures(readers: Iterable[Evidence]) -> Counter[Signature]:
    """How many commits each person's signature has."""
    signatures = {
        commit.id: commit.signature
        for reader in readers
        for commit in reader.chosen
        if commit.signature in reader.people
    }
    return Counter(signatures.values())


def make_sample(
    commit: Commit, author: str, snippets: Sequence[Snippet], source: int = 0
) -> Sample:
    own_names = tuple(dict.fromkeys(commit.signature))
    return Sample(
        commit.id, author, cap_lines(snippets), commit.time, source, own_names, commit.utc_offset
    )


def _since_checkpoint(reader: Reader) -> list[str]:
    """There is a checkpoint every 32 commits, and more often in a history of under 1,024."""
    if isinstance(reader, AuthorFolders):
        return []
    size = len(reader.chosen)
    step = min(1 << (size // (2 * _CHECKPOINT)).bit_length(), _CHECKPOINT)
    return [commit.id for commit in reader.chosen[size - size % step :]]


def _newest(
    commits: Sequence[Commit], people: Mapping[Signature, Identity], recent: Set[str], left: LeftOut
) -> list[Commit]:
    by_author = defaultdict(list)
    for commit in sorted(commits, key=lambda commit: (commit.time, commit.message)):
        if commit.id not in recent:
            by_author[people[commit.signature].key].append(commit)
    kept = [commit for own in by_author.values() for commit in own[-COMMITS_PER_AUTHOR:]]
    kept += [commit for commit in commits if commit.id in recent]
    left.commits[left_out.OVER_CAP] += len(commits) - len(kept)
    return kept


def _drop_starter_code(
    work: Sequence[tuple[int, Commit, list[Snippet]]],
    people: Mapping[Signature, Identity],
    left: LeftOut,
) -> None:
    """What a class was given shows only across its repositories, where each student has one."""
    files = [(people[c.signature].key, s) for _, c, own in work for s in own if is_new_file(s)]
    given = {files[number][1]: lines for number, lines in starter_lines(files).items()}
    for _, _, own in work:
        parts = [part for each in own for part in split_known(each, given.get(each, set()))]
        left.lines[left_out.STARTER] += sum(part.line_count for part, known in parts if known)
        own[:] = [part for part, known in parts if not known and part.text.strip()]
