"""The grounds for each verdict of a report, and how far such verdicts can be trusted."""

from dataclasses import replace

import numpy as np

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.accounts import Case, Inquiry
from gitblame_attrib.attribution.explanations.details import (
    AccountDetails,
    Course,
    Details,
    ErrorRate,
    Vote,
)
from gitblame_attrib.attribution.explanations.explanation import explain_account
from gitblame_attrib.attribution.explanations.similar_snippets import pairs_of
from gitblame_attrib.model.work import Work
from gitblame_attrib.snippet import MESSAGE, Sample
from gitblame_attrib.text import to_text

MOST_FEATURED = 30
_FEATURED_IN_SCREENING = 3
"""At least this many, so that a screening without a match still shows its nearest cases."""
_COURSES = 3


def details_of(inquiry: Inquiry) -> Details:
    ranked = [case for case in inquiry.cases if case.account.candidates]
    classifier = inquiry.model.classifier
    known = np.bincount(classifier.authors, classifier.counts)
    matches = sum(case.account.verdict == "match" for case in ranked)
    wanted = max(matches, _FEATURED_IN_SCREENING) if inquiry.screening else len(ranked)
    featured = ranked[: min(wanted, MOST_FEATURED)]
    explanations = [case.account.explanation or explain_account(inquiry, case) for case in featured]
    pairs = pairs_of(inquiry, featured, explanations)
    scores = inquiry.comparer.sample_scores([case.question for case in ranked])
    accounts = {}
    for number, (case, work) in enumerate(zip(ranked, scores, strict=True)):
        found = AccountDetails(
            error_rate=_error_rate(inquiry, case),
            votes=_votes(inquiry, case, work),
            known_commits=int(known[case.posterior.ranking[0]]),
        )
        if number < len(featured):
            best = explanations[number].author
            found = replace(
                found,
                featured=True,
                explanation=explanations[number],
                courses=_courses(inquiry, case, work),
                alike=[pair for pair in pairs[number] if pair.author == best],
                against=[pair for pair in pairs[number] if pair.author != best],
            )
        accounts[case.account.account] = found
    return Details(accounts)


def _error_rate(inquiry: Inquiry, case: Case) -> ErrorRate | None:
    """Among the held-out "unknown" verdicts, or else the answers of about the same probability."""
    trials = verdicts.validation_for(inquiry.comparer, case.question, case.posterior.ranking[0])
    prior, probability = inquiry.odds.prior, case.account.candidates[0].probability
    if probability is None or not trials:
        return None
    stated, weights = trials.stated(prior)
    if case.account.verdict == "unknown":
        nobody = (1 - prior) / (prior * trials.mean + 1 - prior)
        alike, wrong = verdicts.is_unknown(nobody, trials.mean), ~trials.stranger
    else:
        alike, wrong = verdicts.band_of(stated) == verdicts.band_of(probability), ~trials.right
    if not (alike := alike & (weights > 0)).any():
        return None
    share = float(np.average(wrong[alike], weights=weights[alike]))
    return ErrorRate(int(alike.sum()), len(np.unique(trials.person[alike])), round(share, 4))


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


def _courses(inquiry: Inquiry, case: Case, work: Work) -> list[Course]:
    """The last point is the answer itself. Those before it are scored in one direction."""
    if case.account.caveat:
        return []
    comparer, question, final = inquiry.comparer, case.question, case.account.candidates[:_COURSES]
    ends = [number + 1 for number in _voters(inquiry, work)[1]][:-1]
    candidates = np.isin(np.arange(len(inquiry.model.authors)), case.posterior.ranking)
    courses = [Course(each.author, []) for each in final]
    if ends:
        ratios = comparer.compare_pooled(
            work.pooled(list(map(range, ends))), [question] * len(ends)
        )
        for row, end in enumerate(ends):
            stated = verdicts.Posterior.of(
                ratios[row], candidates, inquiry.odds.prior
            ).probabilities
            withheld = verdicts.caveat_of(comparer, question.samples[:end])
            for course, author in zip(courses, case.posterior.ranking, strict=False):
                course.probabilities.append(None if withheld else verdicts.rounded(stated[author]))
    for course, candidate in zip(courses, final, strict=True):
        course.probabilities.append(candidate.probability)
    return courses
