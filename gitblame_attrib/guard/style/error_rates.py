"""How often a verdict misses a link between real projects; see docs/accuracy.md."""

import numpy as np

from gitblame_attrib.model.one_author.samples import ScoredSamples

# For one commit and for ten: by code alone, by messages alone, and by both.
MISSED = {
    "offsets shown": ((0.65, 0.33), (0.47, 0.15), (0.40, 0.05)),
    "offsets hidden": ((0.79, 0.58), (0.61, 0.27), (0.58, 0.16)),
    "no times": ((0.80, 0.56), (0.61, 0.25), (0.55, 0.18)),
}


def miss_rate(
    work: ScoredSamples, recognized: tuple[float | None, float | None], *, dated: bool
) -> float:
    """As measured on other people, or as at my enrolment where that was worse."""
    times = "offsets shown" if work.shows_offset else "offsets hidden"
    code, message, both = MISSED[times if dated else "no times"]
    has_code, has_message = work.lengths.sum(axis=0)
    measured = both if has_code and has_message else code if has_code else message
    rates = [
        rate if caught is None else max(rate, 1 - caught)
        for rate, caught in zip(measured, recognized, strict=True)
    ]
    return round(float(np.interp(np.log10(work.lengths.any(axis=1).sum()), (0, 1), rates)), 2)
