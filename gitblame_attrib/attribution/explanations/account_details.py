"""The grounds for each verdict of a report, and how far such verdicts can be trusted."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any

import numpy as np

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.accounts import Case, Inquiry
from gitblame_attrib.attribution.explanations.details import (
    AccountDetails,
    RunningProbability,
    Vote,
)
from gitblame_attrib.attribution.explanations.explanation import explain_account
from gitblame_attrib.attribution.explanations.similar_snippets import pairs_of
from gitblame_attrib.attribution.reporting import featured
from gitblame_attrib.model.work import Work
from gitblame_attrib.snippet import MESSAGE, Sample
from gitblame_attrib.text import to_text

MOST_FEATURED = 30
_FOLLOWED = 3
"""The candidates whose probability is given after each vote."""
_Fields = dict[str, dict[str, Any]]
"""By account, some fields of its details."""


def details_of(inquiry: Inquiry) -> dict[str, AccountDetails]:
    classifier = inquiry.model.classifier
    known = np.bincount(classifier.authors, classifier.counts)
    accounts = {
        case.account.account: AccountDetails(
            error_rate=case.account.error_rate,
            votes=[],
            known_commits=int(known[case.posterior.ranking[0]]),
        )
        for case in inquiry.cases
        if case.account.candidates
    }
    voting = (
        [c for c in inquiry.cases if c.account.lead] if inquiry.screening else featured(inquiry)
    )
    in_full = voting[: min(len(featured(inquiry)), MOST_FEATURED)]
    jobs = [partial(_in_full, inquiry, case) for case in in_full]
    jobs += [partial(_votes_alone, inquiry, voting[len(in_full) :])]
    for found in inquiry.options.workers.in_processes(call, jobs[::-1], "Explaining"):
        accounts |= {key: replace(accounts[key], **fields) for key, fields in found.items()}
    return accounts


def _votes_alone(inquiry: Inquiry, cases: Sequence[Case]) -> _Fields:
    scores = inquiry.comparer.sample_scores([case.question for case in cases])
    return {
        case.account.account: {"votes": _votes(inquiry, case, work)}
        for case, work in zip(cases, scores, strict=True)
    }


def _in_full(inquiry: Inquiry, case: Case) -> _Fields:
    explanation = case.account.explanation or explain_account(inquiry, case)
    pairs = pairs_of(inquiry, case, explanation)
    (work,) = inquiry.comparer.sample_scores([case.question])
    fields = {
        "votes": _votes(inquiry, case, work),
        "featured": True,
        "explanation": explanation,
        "courses": _running_probabilities(inquiry, case, work),
        "alike": [pair for pair in pairs if pair.author == explanation.author],
        "against": [pair for pair in pairs if pair.author != explanation.author],
    }
    return {case.account.account: fields}


def _voters(inquiry: Inquiry, work: Work) -> tuple[list[int], list[int]]:
    """The channels that are used, and the samples that have a feature in them."""
    channels = list(map(inquiry.model.classifier.channels.index, inquiry.comparer.text_channels))
    return channels, np.flatnonzero(work.sizes[:, channels].any(axis=1)).tolist()


def _votes(inquiry: Inquiry, case: Case, work: Work) -> list[Vote]:
    classifier, ranking = inquiry.model.classifier, case.posterior.ranking
    channels, voters = _voters(inquiry, work)
    away = classifier.is_away(case.question.source)
    peers = ranking[away[ranking] == away[ranking[0]]]  # only they are on one scale
    scores = work.scores[voters][:, channels][:, :, classifier.main_columns[peers]]
    votes = (scores / (scores.std(axis=2, keepdims=True) + 1e-6)).mean(axis=1)
    votes = votes[:, : verdicts.SHOWN_CANDIDATES]
    leads = votes[:, 0] - votes[:, 1:].max(axis=1) if len(peers) > 1 else np.zeros(len(votes))
    samples = [case.question.samples[number] for number in voters]
    favoured = [inquiry.model.authors[peers[place]] for place in votes.argmax(axis=1)]
    return [
        Vote(each.snippets[0].commit, _subject(each), each.code_lines, name, round(float(lead), 3))
        for each, name, lead in zip(samples, favoured, leads, strict=True)
    ]


def _subject(sample: Sample) -> str:
    first = (sample.channel(MESSAGE) or sample.snippets)[0]
    return to_text(first.head(1).text) if first.channel == MESSAGE else first.path


def _running_probabilities(inquiry: Inquiry, case: Case, work: Work) -> list[RunningProbability]:
    """The last point is the answer itself. Those before it are scored in one direction."""
    if case.account.caveat:
        return []
    comparer, question, final = inquiry.comparer, case.question, case.account.candidates[:_FOLLOWED]
    ends = [number + 1 for number in _voters(inquiry, work)[1]][:-1]
    candidates = np.isin(np.arange(len(inquiry.model.authors)), case.posterior.ranking)
    series = [RunningProbability(each.author, []) for each in final]
    if ends:
        ratios = comparer.compare_pooled(
            work.pooled(list(map(range, ends))), [question] * len(ends)
        )
        for row, end in enumerate(ends):
            stated = verdicts.Posterior.of(
                ratios[row], candidates, inquiry.odds.prior
            ).probabilities
            withheld = verdicts.caveat_of(comparer, question.samples[:end])
            for line, author in zip(series, case.posterior.ranking, strict=False):
                line.probabilities.append(None if withheld else verdicts.rounded(stated[author]))
    for line, candidate in zip(series, final, strict=True):
        line.probabilities.append(candidate.probability)
    return series
