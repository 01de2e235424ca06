"""Finds the few pairs of known authors who are probably one person.

In rehearsal each would be a stranger whom the other fits perfectly. That teaches a judge to doubt
just the links that it is there to find, above all where the authors are few.
"""

from collections.abc import Mapping

import numpy as np

from gitblame_attrib.model.space import Floats

_AS_HIGH = 0.75


def find_twins(
    as_strangers: Mapping[int, Floats], as_known: Mapping[int, Floats]
) -> dict[int, int]:
    """Each one's twin, from the mean scores of each author's work.

    `as_strangers` has all of it held out, and `as_known`, which is by channel, only a part. Twins
    are each other's best candidate, score about as high as a true author does, and can't be told
    apart in any channel even where both are known. Only the closest few pairs count, since each
    is one hard case less for the judge to learn from.
    """
    best = {}
    for author, scores in as_strangers.items():
        best[author] = int(np.where(np.arange(len(scores)) == author, -np.inf, scores).argmax())
    typical = np.median([scores[:, author].sum() for author, scores in as_known.items()])
    closeness = {}
    for one, other in best.items():
        sides = [(a, b) for a, b in ((one, other), (other, one)) if a in as_known]
        if one < other and best.get(other) == one and sides:
            own, twin = np.sum([as_known[a].T[[a, b]] for a, b in sides], axis=0)
            close = (as_strangers[one][other] + as_strangers[other][one]) / 2
            if close >= _AS_HIGH * typical and (twin >= _AS_HIGH * own).all():
                closeness[one, other] = close
    most = max(1, min(len(best) // 4, 3), len(best) // 50)
    pairs = sorted(closeness, key=closeness.__getitem__)[-most:]
    return {one: other for pair in pairs for one, other in (pair, pair[::-1])}
