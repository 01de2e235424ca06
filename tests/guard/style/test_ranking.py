"""The statistics, on numbers whose truth is known."""

import numpy as np
import pytest
import synthetic

from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.style.ranking import rank
from gitblame_attrib.guard.style.reference import Person, ReferenceAuthors
from gitblame_attrib.guard.style.scorer import Scores
from gitblame_attrib.guard.style.training import train
from gitblame_attrib.snippet import Sample, Snippet
from gitblame_attrib.workers import Workers


def author(random, commits, shift=0.0):
    values = shift + random.normal(0, 0.6, 2) + random.normal(0, 1, (commits, 2))
    return Scores(values, random.lognormal((6, 4), 1, (commits, 2)))


def crowd_of(authors):
    people = tuple(Person(frozenset(), len(each), True) for each in authors)
    return ReferenceAuthors(people, sum(authors[1:], authors[0]))


@pytest.mark.parametrize("people", [3, 8, 20, 100])
@pytest.mark.parametrize("commits", [1, 10, 50])
def test_strangers_seldom_raise_an_alarm_and_i_do(people, commits):
    random, alarms, caught = np.random.default_rng(people + commits), [], []
    for _ in range(100):
        reference = crowd_of([author(random, random.integers(2, 16)) for _ in range(people)])
        alarms += [rank(author(random, commits), reference).linkable for _ in range(5)]
        caught.append(rank(author(random, commits, shift=6), reference).linkable)
    assert np.mean(alarms) < 0.09
    assert np.mean(caught) > 0.8


def test_one_prolific_author_has_one_vote():
    random = np.random.default_rng(0)
    others = [author(random, 10) for _ in range(40)]
    standing = rank(author(random, 1, shift=8), crowd_of([*others, author(random, 40, shift=30)]))
    assert (standing.outranks, len(standing.compared), standing.linkable) == (40, 41, True)


def samples(style):
    writer = synthetic.Author(style)
    parts = (((writer.code(), "c"), (writer.message(), "message")) for _ in range(12))
    snippets = (tuple(Snippet(text.encode(), kind) for text, kind in each) for each in parts)
    return [Sample("", f"dev-{style:02}", each) for each in snippets]


def test_held_out_scores_are_those_of_a_model_that_did_not_see_the_author():
    me, left_out, *rest = (samples(style) for style in range(30))
    rest = [each for own in rest for each in own]
    held_out = train(me, left_out + rest, Masker(), Workers())[2].values[: len(left_out)]
    unseen = train(me, rest, Masker(), Workers())[0].score([*left_out, *me], Masker()).values
    gap = unseen[len(left_out) :].mean() - unseen[: len(left_out)].mean()
    assert gap > 0.5
    assert np.abs(held_out - unseen[: len(left_out)]).max() < 0.05 * gap
