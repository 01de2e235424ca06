"""Reads the newest work of a project's regular authors, and of me."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from gitblame_attrib.corpus.folders import AuthorFolders
from gitblame_attrib.corpus.gathering import Corpus, build_corpus, identify_everybody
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
    by_author: dict[str, dict[str, _Found]] = defaultdict(dict)
    histories = {n: reader for n, reader in enumerate(readers) if isinstance(reader, Evidence)}
    for number, reader in histories.items():
        for commit in reader.own_commits():
            by_author[people[commit.signature].key].setdefault(commit.id, (number, commit))
    work = {
        author: sorted(found.values(), key=lambda each: (each[1].time, each[1].message))
        for author, found in by_author.items()
    }
    mine = work.keys() & {who.key for who in people.values() if set(me).intersection(who.addresses)}
    others = sorted(work.keys() - mine, key=lambda key: (_regularity(work[key]), key))[-AUTHORS:]
    chosen = {key: work[key][-COMMITS_EACH:] for key in others}
    chosen.update((key, work[key][-OWN_COMMITS:]) for key in mine)

    code = {
        number: reader.hunks([c.id for own in chosen.values() for n, c in own if n == number])
        for number, reader in histories.items()
    }
    folders = ((n, reader) for n, reader in enumerate(readers) if isinstance(reader, AuthorFolders))
    files = [sample for number, reader in folders for sample in _files(reader, people, me, number)]
    corpus = build_corpus(readers, people, code, files)
    corpus.notes = [note for reader in readers for note in source_notes(reader)]
    corpus.samples.sort(key=lambda sample: (sample.author, sample.time or 0))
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
