"""Compares work with very many candidates: with all by their summaries, and the best exactly."""

from collections.abc import Callable

import numpy as np

from gitblame_attrib.model.arrays import Floats, Indices, Mask
from gitblame_attrib.model.classifier import Classifier, LogRatios, compare_with_cohort
from gitblame_attrib.model.cohort import Cohort
from gitblame_attrib.model.work import ANYWHERE, Work

LENGTH = 500


def compare_shortlisted(
    classifier: Classifier,
    scored_by: Callable[[Cohort, Indices], Work],
    sources: Indices,
    own: Indices,
    channels: tuple[str, ...],
) -> tuple[LogRatios, Mask]:
    """Each row of pooled work against each column, and which of those pairs were scored exactly.

    `scored_by` gives some of the rows with a cohort's scores. A row's shortlist does not depend on
    the other rows, and the authors of its own source are scored exactly in any case.
    """
    calibrators = [classifier.calibrator(channels, away=away) for away in (False, True)]
    cohorts = list(zip(classifier.cohorts, classifier.spans, strict=True))

    def compared(cohort: Cohort, rows: Indices) -> Floats:
        work = scored_by(cohort, rows)
        return compare_with_cohort(cohort, calibrators, work, sources[rows], own[rows]).values

    ratios = LogRatios.empty(len(channels), len(sources), len(classifier.authors))
    exact = np.ones(ratios.style.shape, bool)
    if classifier.has_shortlist:
        for cohort, span in cohorts:
            if cohort.summaries:
                ratios.values[:, :, span] = compared(cohort.summarized(), np.arange(len(sources)))
                exact[:, span] = ~cohort.away(sources) & (sources != ANYWHERE)[:, None]
        order = np.argsort(np.where(exact, np.nan, -ratios.total), kind="stable")  # NaN is last
        np.put_along_axis(exact, order[:, :LENGTH], True, axis=1)
        ratios.values[0] -= ratios.total.clip(0)  # an estimate never speaks for anybody
    for cohort, span in cohorts:
        if len(rows := np.flatnonzero(exact[:, span].any(axis=1))):
            found, estimated = compared(cohort, rows), ratios.values[:, rows, span]
            ratios.values[:, rows, span] = np.where(exact[rows, span], found, estimated)
    return ratios, exact
