"""Which accounts look like one person? The pairs of a screening, and the groups that they form."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.accounts import Inquiry, inquire
from gitblame_attrib.attribution.results import (
    Coefficients,
    ErrorRate,
    Link,
    Revision,
    frame,
    weakest_match,
)
from gitblame_attrib.corpus.gathering import gather
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source, open_readers
from gitblame_attrib.corpus.refusals import too_little
from gitblame_attrib.model import priors
from gitblame_attrib.model.classifier import LogRatios

if TYPE_CHECKING:
    import pandas as pd

LISTED_FROM, FEWEST_LISTED = 0.25, 50
"""A list of pairs has all from this probability up, and at least so many."""


@dataclass(frozen=True)
class Group:
    accounts: list[str]
    probability: float
    """The mean of its pairs'; for a group that grew, the least of its steps'."""


@dataclass(frozen=True, kw_only=True)
class Linking:
    prior: float
    prior_estimated: bool
    threshold: float
    sources: list[Revision]
    accounts: int
    groups: list[Group]
    pairs: list[Link]
    not_compared: list[str]
    caveat: str | None
    coefficients: Coefficients | None
    error_rate: ErrorRate | None
    """Of answers like the weakest match, or else like the best lead."""
    notes: list[str]

    def to_frame(self) -> pd.DataFrame:
        """One row for each pair."""
        rows = [asdict(pair) for pair in self.pairs]
        return frame(
            [dict(zip(("first", "second"), r.pop("accounts"), strict=True)) | r for r in rows]
        )


def link(
    *sources: Source,
    prior: float | None = None,
    threshold: float | None = None,
    explain: bool = False,
    options: Options | None = None,
) -> Linking:
    """Group the accounts of the sources. The prior is estimated from them unless it is given."""
    options = options or Options()
    verdicts.Odds.of(prior, threshold)
    with open_readers(sources or ["."], options) as readers:
        corpus = gather(readers, options, checkpoint=options.history)
        inquiry = inquire(
            corpus, [None] * len(readers), len(readers), options, None, prior, threshold
        )
    rows = [case.account for case in inquiry.cases]
    compared = [row for row in rows if row.caveat in (None, verdicts.TOO_FEW_AUTHORS)]
    if len(compared) < 2:
        raise too_little(corpus, len(compared), "has fewer than two accounts with enough text")
    caveat = verdicts.TOO_FEW_AUTHORS if all(row.caveat for row in compared) else None
    pairs = ranked_pairs(inquiry)
    if explain:
        from gitblame_attrib.attribution.explanations.explanation import explain_pairs  # slow

        pairs = explain_pairs(inquiry, pairs)
    return Linking(
        **vars(inquiry.odds),
        prior_estimated=prior is None,
        error_rate=(weakest_match(compared) or compared[0]).error_rate,
        sources=[Revision(each.name, each.revision) for each in corpus.sources],
        accounts=len(compared),
        groups=_grown(_groups(inquiry), inquiry, prior),
        pairs=pairs,
        not_compared=sorted(corpus.identities.keys() - {row.account for row in compared}),
        caveat=caveat,
        coefficients=compared[0].coefficients,
        notes=corpus.notes + verdicts.caveat_notes([caveat]),
    )


def ranked_pairs(inquiry: Inquiry) -> list[Link]:
    """The likeliest pairs of a screening, each once."""
    authors, least = inquiry.model.authors, min(LISTED_FROM, inquiry.odds.threshold)
    unjudged = {case.account.account for case in inquiry.cases if case.account.caveat}
    found = [
        (-case.posterior.probabilities[other], row, other)
        for row, case in enumerate(inquiry.cases)
        if not case.account.caveat
        for other in case.posterior.ranking[:FEWEST_LISTED].tolist()
        if authors[other] not in unjudged or not inquiry.comparer.fitted
    ]
    links: dict[frozenset[str], Link] = {}
    for minus_probability, row, other in sorted(found):
        if len(links) >= FEWEST_LISTED and -minus_probability < least:
            break
        case = inquiry.cases[row]
        pair, ratios = (case.account.account, authors[other]), case.posterior.ratios[other]
        if not np.isnan(ratios.total):
            links.setdefault(frozenset(pair), _link(pair, -minus_probability, ratios))
    return list(links.values())


def links_among_selected(inquiry: Inquiry) -> list[Link]:
    """The pairs of a report's selected accounts that reach its threshold, likeliest first."""
    asked = [c for c in inquiry.cases if c.question.column is not None and not c.account.caveat]
    asked.sort(key=lambda case: case.account.account)
    prior = min(inquiry.odds.prior, verdicts.PRIOR_SINGLED_OUT) / max(len(asked) - 1, 1)
    links = []
    for one, other in combinations(asked, 2):
        ratios = one.posterior.ratios[other.question.author]
        probability = priors.of_one_pair(float(priors.ratios_of(ratios.total)), prior)
        if probability >= inquiry.odds.threshold and not np.isnan(ratios.total):
            links.append(_link((one.account.account, other.account.account), probability, ratios))
    return sorted(links, key=lambda each: -each.probability)


def _link(accounts: tuple[str, str], probability: float, ratios: LogRatios) -> Link:
    stated = verdicts.stated_ratios(ratios)
    return Link(accounts, verdicts.rounded(probability), *stated, round(float(ratios.score), 2))


def _grown(groups: list[Group], inquiry: Inquiry, prior: float | None) -> list[Group]:
    """With the accounts that match a group as a whole.

    Two accounts of one person explain each other's style, and so hide a third. Each group is
    therefore made one account, and all are compared once more.
    """
    if not groups:
        return []
    by_first = {group.accounts[0]: group for group in groups}
    firsts = {key: group.accounts[0] for group in groups for key in group.accounts}
    samples = [replace(s, author=firsts.get(s.author, s.author)) for s in inquiry.corpus.samples]
    corpus, sources = replace(inquiry.corpus, samples=samples), inquiry.repositories
    again = inquire(
        corpus, sources, len(sources), inquiry.options, None, prior, inquiry.odds.threshold
    )
    for found in _groups(again):
        if len(grouped := by_first.keys() & found.accounts) == 1:  # two groups stay two
            group = by_first[first := grouped.pop()]
            members = sorted({*group.accounts, *found.accounts})
            by_first[first] = Group(members, min(group.probability, found.probability))
    return sorted(by_first.values(), key=lambda group: (-group.probability, group.accounts))


def _groups(inquiry: Inquiry) -> list[Group]:
    """Of the candidates. An account with too few commits to be one is only in pairs."""
    judged = sorted(
        case.question.author
        for case in inquiry.cases
        if case.question.column is not None and not case.account.caveat
    )
    if inquiry.linked is None or len(judged) < 2:
        return []
    stated = inquiry.linked[np.ix_(judged, judged)]
    return [
        Group(
            [inquiry.model.authors[judged[member]] for member in members],
            verdicts.rounded(float(np.mean([stated[pair] for pair in combinations(members, 2)]))),
        )
        for members in priors.groups_of(stated, inquiry.odds.threshold)
    ]
