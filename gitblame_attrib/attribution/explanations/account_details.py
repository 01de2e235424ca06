"""The grounds for each verdict of a report, and how far such verdicts can be trusted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.accounts import Case, Inquiry
from gitblame_attrib.attribution.explanations.details import (
    Course,
    Details,
    Dossier,
    ErrorRate,
    Vote,
)
from gitblame_attrib.attribution.explanations.similar_snippets import pairs_of
from gitblame_attrib.attribution.results import Calibration
from gitblame_attrib.evaluation import metrics
from gitblame_attrib.evaluation.splits import SPLITS
from gitblame_attrib.evaluation.trials import trials_of
from gitblame_attrib.model.calibration import with_prior
from gitblame_attrib.model.judge import Judge
from gitblame_attrib.snippet import MESSAGE, Sample, to_text

MOST_FEATURED = 30
_FEATURED_IN_SCREENING = 3
"""At least this many, so that a screening without a match still shows its nearest cases."""
_COURSES = 3


def details_of(inquiry: Inquiry, cases: Sequence[Case]) -> Details:
    """`cases` come likeliest first."""
    ranked = [case for case in cases if case.answer.ranking]
    prior = inquiry.odds.prior
    judges = {
        away: (judge, verdicts.rehearsed_calibration(judge, prior))
        for away in (False, True)
        if (judge := inquiry.judge(away=away))
    }
    dossiers = {}
    for case in ranked:
        best = case.answer.ranking[0]
        dossiers[case.identity.key] = Dossier(
            error_rate=_error_rate(case, *judges[best.away], prior)
            if best.away in judges
            else None,
            votes=_votes(inquiry, case),
            known_commits=int(inquiry.model.panel.counts[:, best.author].sum()),
        )
    matches = sum(case.account.verdict == "match" for case in ranked)
    wanted = max(matches, _FEATURED_IN_SCREENING) if inquiry.screening else len(ranked)
    featured = ranked[: min(wanted, MOST_FEATURED)]
    explanations = [case.account.explanation or inquiry.explain(case) for case in featured]
    pairs = pairs_of(inquiry, featured, explanations)
    for case, explanation, own in zip(featured, explanations, pairs, strict=True):
        dossiers[case.identity.key] = replace(
            dossiers[case.identity.key],
            featured=True,
            explanation=explanation,
            courses=_courses(inquiry, case),
            alike=[pair for pair in own if pair.author == explanation.author],
            against=[pair for pair in own if pair.author != explanation.author],
        )
    return Details(dossiers, _evaluation(inquiry))


def _error_rate(case: Case, judge: Judge, curve: Calibration, prior: float) -> ErrorRate | None:
    """Among rehearsal's "unknown" verdicts, or else its answers of about the same probability."""
    record, probability = judge.record, case.account.candidates[0].probability
    if probability is None:
        return None
    stated, weights = record.stated(prior)
    if case.account.verdict == "unknown":
        alike = with_prior(record.log_odds, prior)[:, -1] >= verdicts.UNKNOWN_FROM
        wrong = ~record.stranger
    else:
        band = next((each for each in curve.curve if each.low <= probability < each.high), None)
        if band is None:
            return None
        alike = (stated >= band.low) & ((stated < band.high) | (band.high == 1))
        wrong = ~record.right
    if not (alike := alike & (weights > 0)).any():
        return None
    share = float(np.average(wrong[alike], weights=weights[alike]))
    return ErrorRate(int(alike.sum()), len(np.unique(record.person[alike])), round(share, 4))


def _voters(inquiry: Inquiry, case: Case) -> list[int]:
    """The numbers of the samples that vote: those with a feature in the channels used."""
    voting = case.question.scores.sizes[:, inquiry.channels].any(axis=1)
    return [int(number) for number in np.flatnonzero(voting)]


def _votes(inquiry: Inquiry, case: Case) -> list[Vote]:
    # Votes of different judges are not on one scale.
    rivals = [each for each in case.answer.ranking if each.away == case.answer.ranking[0].away]
    votes = np.stack([each.votes for each in rivals], axis=1)
    leads = votes[:, 0] - (votes[:, 1:].max(axis=1) if len(rivals) > 1 else 0)
    samples = [case.samples[number] for number in _voters(inquiry, case)]
    favoured = [inquiry.model.authors[rivals[place].author] for place in votes.argmax(axis=1)]
    return [
        Vote(each.snippets[0].commit, _subject(each), each.code_lines, name, round(float(lead), 3))
        for each, name, lead in zip(samples, favoured, leads, strict=True)
    ]


def _subject(sample: Sample) -> str:
    first = (sample.channel(MESSAGE) or sample.snippets)[0]
    return to_text(first.head(1).text) if first.channel == MESSAGE else first.path


def _courses(inquiry: Inquiry, case: Case) -> list[Course]:
    if case.account.candidates[0].probability is None:
        return []
    ends = [number + 1 for number in _voters(inquiry, case)]
    questions = [replace(case.question, scores=case.question.scores[:end]) for end in ends]
    courses = [Course(each.author, []) for each in case.account.candidates[:_COURSES]]
    for end, question, answer in zip(ends, questions, inquiry.answer(questions), strict=True):
        found = verdicts.attribution(
            inquiry.model, case.samples[:end], question, answer, inquiry.odds.threshold
        )
        stated = {each.author: each.probability for each in found.candidates}
        for course in courses:
            course.probabilities.append(stated.get(course.author))
    return courses


def _evaluation(inquiry: Inquiry) -> metrics.Evaluation | None:
    """The candidates' newest commits, or some of their files, attributed by a second model."""
    if not inquiry.fitted or len(inquiry.model.authors) < 2:
        return None
    samples = inquiry.fitted.samples
    split = "commit" if any(sample.time is None for sample in samples) else "time"
    folds = [fold for fold in SPLITS[split](samples) if fold.test]
    trials = [each for fold in folds for each in trials_of(inquiry.corpus, fold, inquiry.options)]
    return metrics.summarize(trials, split) if trials else None
