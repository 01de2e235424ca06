"""Reads the newest work of a project's regular authors, and of me."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from gitblame_attrib.corpus.filters.duplicates import Originals
from gitblame_attrib.corpus.folders import AuthorFolders
from gitblame_attrib.corpus.gathering import Corpus, identify_everybody, make_sample
from gitblame_attrib.corpus.history.commits import Commit, Signature
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.corpus.identities import Identity
from gitblame_attrib.corpus.readers import Reader, source_notes
from gitblame_attrib.snippet import Sample, cap_lines

AUTHORS = 100
COMMITS_EACH = 25
OWN_COMMITS = 300

_Found = tuple[int, Commit]


def read_authors(readers: Sequence[Reader], me: Collection[str] = ()) -> Corpus:
    """Samples by author, oldest first. `me` are addresses, whose owners get more commits."""
    people = identify_everybody(readers)
    corpus = Corpus([], {identity.key: identity for identity in people.values()}, [])
    by_author: dict[str, dict[str, _Found]] = defaultdict(dict)
    histories = {n: reader for n, reader in enumerate(readers) if isinstance(reader, Evidence)}
    for number, reader in histories.items():
        for commit in reader.own_commits():
            by_author[people[commit.signature].key].setdefault(commit.id, (number, commit))
    work = {
        author: sorted(found.values(), key=lambda each: (each[1].time, each[1].message))
        for author, found in by_author.items()
    }
    mine = {key for key in work if not set(me).isdisjoint(corpus.identities[key].addresses)}
    others = sorted(work.keys() - mine, key=lambda key: (_regularity(work[key]), key))[-AUTHORS:]
    chosen = {key: work[key][-COMMITS_EACH:] for key in others}
    chosen.update((key, work[key][-OWN_COMMITS:]) for key in mine)

    samples: list[Sample] = []
    originals = Originals()
    for number, reader in histories.items():
        commits = [c for found in chosen.values() for source, c in found if source == number]
        code = reader.hunks([commit.id for commit in commits])
        for commit in sorted(commits, key=lambda c: (reader.generation[c.id], c.message)):
            if kept := originals.split(code[commit.id] + reader.message(commit.id))[0]:
                samples.append(make_sample(commit, people[commit.signature].key, kept, number))
    for number, each in enumerate(readers):
        if isinstance(each, AuthorFolders):
            samples += _files(each, people, me, number)
        corpus.notes += source_notes(each)
    corpus.samples = sorted(samples, key=lambda sample: (sample.author, sample.time or 0))
    return corpus


def _files(
    reader: AuthorFolders, people: Mapping[Signature, Identity], me: Collection[str], source: int
) -> list[Sample]:
    """My files and those of the authors who have most, each in the form of a commit."""
    own, others = [], []
    for signature, folder in reader.signatures.items():
        files = reader.samples(folder, people[signature].key, source)
        if set(me).isdisjoint(people[signature].addresses):
            others.append(files[-COMMITS_EACH:])
        else:
            own += files[-OWN_COMMITS:]
    kept = own + [each for files in sorted(others, key=len)[-AUTHORS:] for each in files]
    return [
        replace(each, snippets=cap_lines([replace(each.snippets[0], whole_file=False)]))
        for each in kept
    ]


def _regularity(commits: Sequence[_Found]) -> tuple[int, int]:
    """Authors with enough commits come first, and among them those who were here last."""
    return min(len(commits), COMMITS_EACH), commits[-1][1].time
