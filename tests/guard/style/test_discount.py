"""What a project's own ways explain of a score is taken off, and my style is not."""

import numpy as np
import pytest
from guarded import MY_STYLE, OTHER_STYLE

from gitblame_attrib.api import Options, check
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.style.discounting import learn_discounts
from gitblame_attrib.guard.style.scorer import Scores
from gitblame_attrib.vectors import Vectors

OWNERS = np.repeat(np.arange(30), 12)
EVERYBODY = np.ones(len(OWNERS), bool)


@pytest.fixture(scope="module")
def project():
    """Everybody uses feature 0 at times, and it adds 3. Person 7 alone has feature 1, worth 5."""
    random = np.random.default_rng(0)
    has = random.random((len(OWNERS), 12)) < 0.4
    has[:, 1] = OWNERS == 7
    vectors = Vectors.of_rows([np.flatnonzero(row).astype(np.uint32) for row in has])
    values = 3.0 * has[:, :1] + 5.0 * has[:, 1:2]
    return vectors, Scores(values, np.ones_like(values))


def test_a_shared_habit_is_taken_off_and_a_persons_own_is_kept(project):
    vectors, scores = project
    after = learn_discounts([vectors], scores, OWNERS, EVERYBODY)[1].values
    assert after[OWNERS != 7].std() < scores.values[OWNERS != 7].std() / 2
    assert after[OWNERS == 7].mean() - after[OWNERS != 7].mean() > 4


@pytest.mark.parametrize("person", [0, 7, 29])
def test_a_persons_discount_is_the_one_learned_without_them(project, person):
    vectors, scores = project
    (discount,), after = learn_discounts([vectors], scores, OWNERS, EVERYBODY)
    (unseen,), _ = learn_discounts([vectors], scores, OWNERS, person != OWNERS)
    amounts = discount.without([person]).score(vectors)
    assert amounts == pytest.approx(unseen.without([]).score(vectors), abs=1e-2)
    theirs = person == OWNERS
    assert amounts[theirs] == pytest.approx((scores.values - after.values)[theirs, 0], abs=1e-3)


def test_an_account_is_scored_again_when_the_crowd_is(ghost):
    for _ in range(3):
        ghost.commit_style(MY_STYLE)
    ghost.stage_style(OTHER_STYLE)
    early = Options(rev="HEAD~60")
    assert RepositoryContext.open(options=early).project.discounts
    before = check(options=early).account
    assert before != check().account == check(options=Options(cache=False)).account
