"""Why a model gave its answer: the habits and words whose removal lowers the candidate's score."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from gitblame_attrib.attribution.accounts import Case, Inquiry
from gitblame_attrib.attribution.explanations.clues import (
    WORD,
    Clue,
    Passages,
    Site,
    habit_clues,
    word_clues,
)
from gitblame_attrib.attribution.explanations.reasons import Explanation, Highlight, Reason, Spot
from gitblame_attrib.attribution.questions import Comparer, Question
from gitblame_attrib.attribution.reporting import FEWEST_FEATURED
from gitblame_attrib.attribution.results import NAMED_FROM, Link
from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.corpus.binaries.programs import require_source
from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.habits.reading import Reading
from gitblame_attrib.features.habits.table import find_uses
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.model.arrays import Floats
from gitblame_attrib.model.threads import one_thread_for_sums
from gitblame_attrib.model.work import NOBODY
from gitblame_attrib.snippet import CODE, MESSAGE, Sample
from gitblame_attrib.text import to_text
from gitblame_attrib.workers import Workers

_SAMPLES = 12
"""An account is explained by this many of its newest samples."""
_HABITS, _WORDS, _AGAINST = 6, 5, 3
_TRIED = 2
"""For each that is shown, this many are scored."""
_LEAST_EFFECT = 0.01


def explain_account(inquiry: Inquiry, case: Case) -> Explanation:
    """The habits that speak for and against an account's best candidate."""
    best = int(case.posterior.ranking[0])
    return explain_question(inquiry.comparer, case.question, best, inquiry.corpus.names)


def explain_pairs(inquiry: Inquiry, pairs: Sequence[Link]) -> list[Link]:
    """The pairs of a screening, with an explanation for each match and for the best leads."""
    questions = {case.account.account: case.question for case in inquiry.cases}
    comparer, explained = inquiry.comparer, list(pairs)
    for number, pair in enumerate(pairs):
        is_lead = pair.probability >= NAMED_FROM and (pair.likelihood_ratio or 0) > 1
        if (is_lead and number < FEWEST_FEATURED) or pair.probability >= inquiry.odds.threshold:
            one, other = pair.accounts
            why = explain_question(comparer, questions[one], comparer.numbers[other])
            explained[number] = replace(pair, explanation=why)
    return explained


def explain_question(
    comparer: Comparer, question: Question, author: int, names: Sequence[str] = ()
) -> Explanation:
    """By a model that has not seen the questioned work."""
    require_source(question.samples, "--explain")
    model = comparer.unseen_by(question, comparer.text_channels)
    samples = [sample.only(comparer.text_channels) for sample in question.samples]
    return explain(model, samples, author, comparer.extraction.workers, names, question.author)


def explain(
    model: Model,
    samples: Sequence[Sample],
    author: int,
    workers: Workers | None = None,
    names: Sequence[str] = (),
    own: int = NOBODY,
) -> Explanation:
    """What speaks for and against `author` in an account's samples, which are oldest first.

    `names` are masked beside the model's. `own` is the known author whose account this is, if any.
    """
    passages, clues = shortlist(model, samples, author, names, own)
    variants = [
        {number: each.only([clue.channel]) for number, each in passages.without(clue.sites).items()}
        for clue in clues
    ]
    asked = [*passages.samples, *(sample for variant in variants for sample in variant.values())]
    scores = support(model, asked, author, workers or Workers(), names, own)
    start = len(passages.samples)
    before, reasons = scores[:start], []
    whole = max(float(np.abs(before.sum(axis=0)).sum()), 1e-6)
    for clue, variant in zip(clues, variants, strict=True):
        after, start = scores[start : start + len(variant)], start + len(variant)
        lost = (before[list(variant)] - after)[:, model.classifier.channels.index(clue.channel)]
        effect = float(lost.sum()) / whole
        if effect * np.sign(clue.promise) >= _LEAST_EFFECT:
            heaviest = list(variant)[int(np.argmax(lost * np.sign(effect)))]
            site = next(site for site in clue.sites if site.sample == heaviest)
            reasons.append(_reason(clue, spot_of(passages, site), effect))
    reasons.sort(key=lambda reason: -abs(reason.effect))
    return Explanation(
        model.authors[author],
        [each for each in reasons if each.effect > 0 and each.kind != WORD][:_HABITS],
        [each for each in reasons if each.kind == WORD][:_WORDS],
        [each for each in reasons if each.effect < 0][:_AGAINST],
    )


def shortlist(
    model: Model,
    samples: Sequence[Sample],
    author: int,
    names: Sequence[str] = (),
    own: int = NOBODY,
) -> tuple[Passages, list[Clue]]:
    """The clues that are worth scoring, by their rates."""
    newest = [sample.only(model.classifier.channels) for sample in samples[-_SAMPLES:]]
    passages = Passages.of(newest, Masker([*model.names, *names]))
    habits = list(habit_clues(passages, model.habits.of(author), model.habits.without(author, own)))
    return passages, [
        *_strongest((clue for clue in habits if clue.promise > 0), _HABITS),
        *_strongest(word_clues(passages, model, author, own), _WORDS),
        *_strongest((clue for clue in habits if clue.promise < 0), _AGAINST),
    ]


def support(
    model: Model,
    samples: Sequence[Sample],
    author: int,
    workers: Workers,
    names: Sequence[str] = (),
    own: int = NOBODY,
) -> Floats:
    """The candidate's score above the average author's, by sample and channel."""
    classifier, masker = model.classifier, Masker([*model.names, *names])
    with one_thread_for_sums():
        scores = [
            classifier.predict(extract(samples, channel, masker, workers), channel, workers)
            for channel in classifier.channels
        ]
    values = np.stack(scores, axis=1)[:, :, classifier.main_columns]
    rivals = [n for n in range(len(model.authors)) if n not in (author, own)]
    average = values[:, :, rivals].mean(axis=2) if rivals else 0
    return np.asarray(values[:, :, author] - average)


def highlights(text: str, language: str, explanation: Explanation) -> list[Highlight]:
    """Where any text shows the habits and words that speak for the candidate; none overlap."""
    reading = Reading.of(text, language).masked(Masker())
    habits = {reason.name for reason in explanation.habits}
    found = [
        Highlight(use.start, use.end, name, use.form.words)
        for use in find_uses(reading)
        if (name := use.habit.key(use.form)) in habits and use.end > use.start
    ]
    channel = MESSAGE if language == MESSAGE else CODE
    words = {each.name: each.words for each in explanation.words if each.channel == channel}
    for word, start, end in reading.words():
        if word in words:
            found.append(Highlight(start, end, word, words[word]))
    kept: list[Highlight] = []
    taken = np.zeros(len(text), bool)
    for each in sorted(found, key=lambda each: each.end - each.start):
        if not taken[each.start : each.end].any():
            taken[each.start : each.end] = True
            kept.append(each)
    return sorted(kept, key=lambda each: each.start)


def _strongest(clues: Iterable[Clue], shown: int) -> list[Clue]:
    return sorted(clues, key=lambda clue: -abs(clue.promise))[: shown * _TRIED]


def spot_of(passages: Passages, site: Site) -> Spot:
    snippet = passages.samples[site.sample].snippets[site.snippet]
    text = passages.readings[site.sample][site.snippet].text
    row = text.count("\n", 0, max(site.end - 1, site.start))
    if snippet.channel == MESSAGE:
        row = text.count("\n", 0, site.start)
    line = to_text(snippet.text.split(b"\n")[row]).strip()
    return Spot(snippet.commit or None, snippet.path or None, snippet.line + row, line)


def _reason(clue: Clue, place: Spot, effect: float) -> Reason:
    shares = (round(share, 4) for share in (clue.candidate_rate, clue.others_rate, effect))
    named = clue.name, clue.kind, clue.channel, clue.words
    return Reason(*named, place, clue.here, clue.here_of, *shares)
