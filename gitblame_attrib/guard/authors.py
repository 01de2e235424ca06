"""Reads the newest work of a project's regular authors, and of me."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from gitblame_attrib.snippet import Sample
from gitblame_attrib.sources.commits import Commit
from gitblame_attrib.sources.corpus import Corpus, count_signatures, make_sample, source_notes
from gitblame_attrib.sources.duplicates import Originals
from gitblame_attrib.sources.evidence import Evidence
from gitblame_attrib.sources.identities import identify

AUTHORS = 100
COMMITS_EACH = 25
OWN_COMMITS = 300

_Found = tuple[int, Commit]


def read_authors(readers: Sequence[Evidence], me: Collection[str] = ()) -> Corpus:
    """Samples by author, oldest first. `me` are addresses, whose owners get more commits."""
    people = identify(count_signatures(readers))
    corpus = Corpus([], {identity.key: identity for identity in people.values()}, [])
    by_author: dict[str, dict[str, _Found]] = defaultdict(dict)
    for number, reader in enumerate(readers):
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
    for number, reader in enumerate(readers):
        commits = [c for found in chosen.values() for source, c in found if source == number]
        code = reader.hunks([commit.id for commit in commits])
        for commit in sorted(commits, key=lambda c: (reader.generation[c.id], c.message)):
            if kept := originals.split(code[commit.id] + reader.message(commit.id))[0]:
                samples.append(make_sample(commit, people[commit.signature].key, kept, number))
        corpus.notes += source_notes(reader)
    corpus.samples = sorted(samples, key=lambda sample: (sample.author, sample.time))
    return corpus


def _regularity(commits: Sequence[_Found]) -> tuple[int, int]:
    """Authors with enough commits come first, and among them those who were here last."""
    return min(len(commits), COMMITS_EACH), commits[-1][1].time
