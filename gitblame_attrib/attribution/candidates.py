"""Who is a candidate, which of their samples are learned, and in which cohort."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Sized
from itertools import groupby
from math import ceil
from operator import attrgetter

import numpy as np

from gitblame_attrib.corpus.gathering import Corpus
from gitblame_attrib.model.arrays import Mask
from gitblame_attrib.model.ridge import solvers
from gitblame_attrib.snippet import Sample, sample_order, squeeze

MIN_SAMPLES = 3
"""What an author needs to be a candidate, unless the corpus is small."""
_SMALL_CORPUS, _FEW_AUTHORS = 500, 5
_SAMPLE_BUDGET = 6_000
_LOWEST_CAP = 20
_OWN_COHORT = 10
MOST_IN_COHORT, _IN_EACH_PART = 6_500, 2_000
"""The authors of more commits are dealt out to smaller cohorts, as a solver's time is cubic."""


def into_cohorts(
    corpus: Corpus, samples: Sequence[Sample], asked: Collection[str] = ()
) -> Iterator[tuple[list[Sample], Mask | None]]:
    """The samples that each cohort learns, and which of them are recent."""
    groups: dict[int | None, list[Sample]] = defaultdict(list)
    for source, found in groupby(sorted(samples, key=attrgetter("source")), attrgetter("source")):
        own = list(found)
        is_alone = corpus.sources[source].revision and is_large(Counter(s.author for s in own))
        groups[source if is_alone else None] += own
    for group in groups.values():
        settled, recent = _settled_and_recent(group, corpus.recent, asked)
        authors = dict.fromkeys(sample.author for sample in settled)
        is_whole = len(settled) <= MOST_IN_COHORT or any(each.time is None for each in settled)
        parts = 1 if is_whole else min(ceil(len(settled) / _IN_EACH_PART), len(authors))
        part_of = {author: number % parts for number, author in enumerate(authors)}
        ordered = sorted([*settled, *recent.values()], key=sample_order)
        for part in range(parts):
            own = [sample for sample in ordered if part_of[sample.author] == part]
            is_extended = corpus.recent is not None and len(own) <= solvers.MOST_EXACT
            yield own, np.array([each.id in recent for each in own], bool) if is_extended else None


def is_large(samples_by_author: Mapping[str, int]) -> bool:
    """Whether a repository has a cohort of its own. All other sources share one."""
    return sum(count >= MIN_SAMPLES for count in samples_by_author.values()) >= _OWN_COHORT


def candidates_samples(samples: Sequence[Sample], asked: Collection[str] = ()) -> list[Sample]:
    """The samples of those who have enough or are `asked` about; of many, only the newest."""
    ordered = sorted(samples, key=sample_order)
    counts = Counter(sample.author for sample in ordered)
    enough = {author for author, count in counts.items() if count >= MIN_SAMPLES}
    if len(ordered) > _SMALL_CORPUS and len(enough) >= _FEW_AUTHORS:
        enough.update(asked)
        ordered = [sample for sample in ordered if sample.author in enough or sample.time is None]
    groups = [list(own) for _, own in groupby(ordered, lambda each: (each.author, each.source))]
    cap = cap_within(_SAMPLE_BUDGET, groups, max(map(len, groups), default=0), _LOWEST_CAP)
    # Files have no newest, and a corpus of files is small or large as its user chose.
    kept = (_distinct(own) if own[0].time is None else own[-cap:] for own in groups)
    return [sample for own in kept for sample in own]


def cap_within(budget: int, groups: Iterable[Sized], highest: int, lowest: int = 1) -> int:
    """The most samples of each group that keep all within the budget, down to the lowest cap."""
    sizes, cap = np.array([len(group) for group in groups]), highest
    while cap > lowest and np.minimum(sizes, cap).sum() > budget:
        cap -= 1
    return cap


def _settled_and_recent(
    samples: Sequence[Sample], commits: frozenset[str] | None, asked: Collection[str]
) -> tuple[list[Sample], dict[str, Sample]]:
    """The samples to learn. Recent ones, by id, are of an author who is known without them."""
    commits = commits or frozenset()
    counts = Counter(sample.author for sample in samples if sample.id not in commits)
    recent = {s.id: s for s in samples if s.id in commits and counts[s.author] >= MIN_SAMPLES}
    return candidates_samples([each for each in samples if each.id not in recent], asked), recent


def _distinct(files: Sequence[Sample]) -> list[Sample]:
    """A copy of a held-out file would make validation too sure."""
    return list({squeeze(sample.snippets[0].text): sample for sample in files}.values())
