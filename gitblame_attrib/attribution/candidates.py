"""Who is a candidate, which of their samples are learned, and in which cohort."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence, Sized
from itertools import groupby

import numpy as np

from gitblame_attrib.corpus.readers import SourceInfo
from gitblame_attrib.model.arrays import Mask
from gitblame_attrib.model.ridge import solvers
from gitblame_attrib.snippet import Sample, sample_order, squeeze

MIN_SAMPLES = 3
"""What an author needs to be a candidate, unless the corpus is small."""
_SMALL_CORPUS, _FEW_AUTHORS = 500, 5
_SAMPLE_BUDGET = 6_000
_LOWEST_CAP = 20
_OWN_COHORT = 10
"""A repository with this many candidates has a cohort of its own. All other sources share one."""


def into_cohorts(samples: Sequence[Sample], sources: Sequence[SourceInfo]) -> list[list[Sample]]:
    counts = Counter((sample.source, sample.author) for sample in samples)
    regulars = Counter(source for (source, _), count in counts.items() if count >= MIN_SAMPLES)
    large = {n for n, each in enumerate(sources) if each.revision and regulars[n] >= _OWN_COHORT}
    cohorts = defaultdict(list)
    for sample in sorted(samples, key=lambda each: each.source):
        cohorts[sample.source if sample.source in large else None].append(sample)
    return list(cohorts.values())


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


def settled_and_recent(
    samples: Sequence[Sample], commits: frozenset[str] | None, asked: Collection[str] = ()
) -> tuple[list[Sample], Mask | None]:
    """The samples to learn, and which are recent: those of an author who is known without them."""
    if commits is None:
        return candidates_samples(samples, asked), None
    counts = Counter(sample.author for sample in samples if sample.id not in commits)
    recent = {s.id: s for s in samples if s.id in commits and counts[s.author] >= MIN_SAMPLES}
    settled = candidates_samples([sample for sample in samples if sample.id not in recent], asked)
    ordered = sorted([*settled, *recent.values()], key=sample_order)
    if len(ordered) > solvers.MOST_EXACT:
        return ordered, None
    return ordered, np.array([sample.id in recent for sample in ordered], bool)


def _distinct(files: Sequence[Sample]) -> list[Sample]:
    """A copy of a held-out file would make validation too sure."""
    return list({squeeze(sample.snippets[0].text): sample for sample in files}.values())
