"""Keeps questioned work out of known work. Every model is trained on what this leaves."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.corpus.filters.duplicates import passages
from gitblame_attrib.corpus.targets import Target
from gitblame_attrib.snippet import CODE, Sample, squeeze

COPY_SHARE = 0.9
"""A text with this share of its passages in another is a copy."""


def known_work(samples: Sequence[Sample], questioned: Sequence[Target]) -> list[Sample]:
    """The samples that are neither the targets' commits nor copies of their code.

    Nothing tells which commits wrote code that no repository tracks, so any that has one of its
    passages goes. A whole file stays unless it is a copy: a licence or a template is no reason.
    """
    commits = frozenset().union(*(target.commits for target in questioned))
    asked = [sample for target in questioned for sample in target.samples]
    fingerprints = _fingerprints(asked)
    untracked = _fingerprints([s for t in questioned if not t.commits for s in t.samples])
    texts = [squeeze(part.text) for sample in asked for part in sample.channel(CODE)]

    def is_questioned(sample: Sample) -> bool:
        own = _fingerprints([sample])
        if own and len(own & fingerprints) >= COPY_SHARE * len(own):
            return True
        if sample.snippets[0].whole_file:
            whole = squeeze(sample.snippets[0].text)
            return any(text in whole for text in texts)
        return not own.isdisjoint(untracked)

    return [s for s in samples if s.id not in commits and not (texts and is_questioned(s))]


def code_passages(samples: Sequence[Sample]) -> NDArray[np.uint64]:
    """The sorted fingerprints of the samples' code."""
    return np.array(sorted(_fingerprints(samples)), np.uint64)


def _fingerprints(samples: Sequence[Sample]) -> set[int]:
    return {n for each in samples for part in each.channel(CODE) for n in passages(part.text)}
