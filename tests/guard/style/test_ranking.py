"""The statistics, on numbers whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
import synthetic

from gitblame_attrib.features.blocks import WEIGHTS
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.style.classifier import StyleClassifier
from gitblame_attrib.guard.style.scoring import measure
from gitblame_attrib.guard.style.training import train
from gitblame_attrib.model.one_author.author import KnownAuthor
from gitblame_attrib.model.one_author.ranking import Ranker
from gitblame_attrib.model.one_author.samples import ScoredSamples
from gitblame_attrib.model.ridge.formulas import BALANCE
from gitblame_attrib.model.ridge.solvers import fit_ridge
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.snippet import CHANNELS, Sample, Snippet
from gitblame_attrib.workers import Workers

MY_OFFSET = 120


def author(random, commits, shift=0.0, offset=None):
    """Who commits around noon at their UTC offset."""
    scores = shift + random.normal(0, 0.6, 2) + random.normal(0, 1, (commits, 2))
    sizes = random.lognormal((6, 5), 1, (commits, 2))
    offsets = np.full(commits, 60.0 * random.integers(-9, 10) if offset is None else offset)
    hours = 24 * random.integers(1, 999, commits) + random.normal(12, 3, commits) - offsets / 60
    return ScoredSamples(scores, sizes, sizes, 3600 * hours, offsets)


def ranker_of(authors):
    mine = author(np.random.default_rng(0), 60, offset=MY_OFFSET).histograms().sum(axis=0)
    me = KnownAuthor(dict.fromkeys(CHANNELS), np.array([60.0, 60]), mine)
    owners = np.repeat(np.arange(len(authors)), list(map(len, authors)))
    return Ranker(me, sum(authors[1:], authors[0]), owners, away=True)


@pytest.mark.parametrize("people", [3, 8, 20, 100])
@pytest.mark.parametrize(("commits", "shown"), [(1, False), (10, True), (50, False)])
def test_strangers_seldom_raise_an_alarm_and_i_do(people, commits, shown):
    random, alarms, caught = np.random.default_rng(people + commits), [], []
    for _ in range(100):
        ranker = ranker_of([author(random, random.integers(2, 16)) for _ in range(people)])
        works = [
            *(author(random, commits) for _ in range(5)),
            author(random, commits, 6, MY_OFFSET),
        ]
        ranks = [ranker.rank(replace(each, offsets=each.offsets * shown)) for each in works]
        caught.append(ranks.pop().stands_out)
        alarms += [each.stands_out for each in ranks]
    assert np.mean(alarms) < 0.09
    assert np.mean(caught) > 0.8


def test_one_prolific_author_has_one_vote(monkeypatch):
    # So close a look-alike would otherwise be left out as another account of mine.
    monkeypatch.setattr("gitblame_attrib.model.one_author.ranking._SECOND_ACCOUNT", np.inf)
    random = np.random.default_rng(0)
    others = [*(author(random, 10) for _ in range(40)), author(random, 40, 60, MY_OFFSET)]
    rank = ranker_of(others).rank(author(random, 1, 30, MY_OFFSET))
    assert (rank.outranks, len(rank.compared), rank.stands_out) == (40, 41, True)


def test_activity_leaves_style_alone_and_a_forged_offset_does_not_clear_it():
    random = np.random.default_rng(0)
    ranker = ranker_of([author(random, 15) for _ in range(60)])
    true = author(random, 10, 4, MY_OFFSET)
    forged = replace(true, offsets=true.offsets - 600, times=true.times + 36_000)
    first, second = ranker.rank(true), ranker.rank(forged)
    assert first.style == second.style
    assert first.activity > 1 and second.activity < -4
    assert second.stands_out


def samples(style):
    writer = synthetic.Author(style)
    parts = (((writer.code(), "c"), (writer.message(), "message")) for _ in range(12))
    snippets = (tuple(Snippet(text.encode(), kind) for text, kind in each) for each in parts)
    return [Sample("", f"dev-{style:02}", each) for each in snippets]


def test_held_out_scores_are_those_of_a_model_that_did_not_see_the_author():
    me, left_out, *rest = (samples(style) for style in range(30))
    held_out = train(me, [left_out, *rest], Masker(), Workers())[2].scores[: len(left_out)]
    known = train(me, rest, Masker(), Workers())[0]
    unseen = StyleClassifier(known, None, Masker()).score([*left_out, *me]).scores
    gap = unseen[len(left_out) :].mean() - unseen[: len(left_out)].mean()
    assert gap > 0.5 * len(me) ** -BALANCE  # half of my target
    assert np.abs(held_out - unseen[: len(left_out)]).max() < 0.05 * gap


def test_the_primal_form_gives_the_scores_of_my_column_of_the_ridge():
    authors = [samples(style) for style in range(10)]
    known = train(authors[0], authors[1:], Masker(), Workers())[0]
    new = samples(0) + samples(50)
    vectors = measure([each for own in authors for each in own], Masker())[0][0]
    labels = np.repeat(np.arange(10), 12)
    ridge = fit_ridge(vectors, TfidfIndex.of(vectors, WEIGHTS), labels, Workers()).fit.ridge
    expected = ridge.predict(measure(new, Masker())[0][0], Workers())[:, 0]
    found = StyleClassifier(known, None, Masker()).score(new).scores[:, 0]
    # It lacks the intercept, and the features that only one sample has.
    assert np.ptp(found - expected) < 0.1 * np.ptp(expected)
