"""Who is a candidate, and which of their samples are learned."""

from collections import Counter
from collections.abc import Iterable, Sequence, Sized
from itertools import groupby

import numpy as np

from gitblame_attrib.model import learning
from gitblame_attrib.model.judge import MIN_PEOPLE
from gitblame_attrib.model.space import Mask
from gitblame_attrib.snippet import Sample, sample_order, squeeze

MIN_SAMPLES = 3
"""What an author needs to be a candidate, unless the corpus is small."""
_SMALL_CORPUS = 500
_SAMPLE_BUDGET = 6_000
_LOWEST_CAP = 20


def candidates_samples(samples: Sequence[Sample]) -> list[Sample]:
    """The samples of those who have enough; in a large corpus only each one's newest."""
    ordered = sorted(samples, key=sample_order)
    counts = Counter(sample.author for sample in ordered)
    enough = {author for author, count in counts.items() if count >= MIN_SAMPLES}
    if len(ordered) > _SMALL_CORPUS and len(enough) >= MIN_PEOPLE:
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
    samples: Sequence[Sample], commits: frozenset[str] | None
) -> tuple[list[Sample], Mask | None]:
    """The samples to learn, and which are recent: those of an author who is known without them."""
    if commits is None:
        return candidates_samples(samples), None
    counts = Counter(sample.author for sample in samples if sample.id not in commits)
    recent = {s.id: s for s in samples if s.id in commits and counts[s.author] >= MIN_SAMPLES}
    settled = candidates_samples([sample for sample in samples if sample.id not in recent])
    ordered = sorted([*settled, *recent.values()], key=sample_order)
    if len(ordered) > learning.MOST_EXACT:
        return ordered, None
    return ordered, np.array([sample.id in recent for sample in ordered], bool)


def _distinct(files: Sequence[Sample]) -> list[Sample]:
    """A copy of a held-out file would make rehearsal too sure."""
    return list({squeeze(sample.snippets[0].text): sample for sample in files}.values())
