"""What a repository's common features explain of a score is taken off, and a person's is not."""

import numpy as np
import pytest

from gitblame_attrib.model.one_author.adaptation import adapt
from gitblame_attrib.model.one_author.author import LinearModel
from gitblame_attrib.model.ridge.tfidf import Vocabulary
from gitblame_attrib.vectors import BLOCKS, Vectors

OWNERS = np.repeat(np.arange(30), 12)
EVERYBODY = np.ones(len(OWNERS), bool)


@pytest.fixture(scope="module")
def project():
    """Everybody uses feature 0 at times, and it adds 3. Person 7 alone has feature 1, worth 5."""
    random = np.random.default_rng(0)
    has = random.random((len(OWNERS), 12)) < 0.4
    has[:, 1] = OWNERS == 7
    vectors = Vectors.of_rows([np.flatnonzero(row).astype(np.uint32) for row in has])
    vocabulary = Vocabulary(np.arange(2, dtype=np.uint32), np.ones(3), np.ones(BLOCKS))
    return LinearModel(vocabulary, np.array([[3.0, 5, 0], [0, 0, 0]])), vectors


def test_a_shared_habit_is_taken_off_and_a_persons_own_is_kept(project):
    model, vectors = project
    before, after = model.predict(vectors, (1, 0)), adapt(model, vectors, OWNERS, EVERYBODY)[1]
    assert after[OWNERS != 7].std() < before[OWNERS != 7].std() / 2
    lead_before, lead = (v[OWNERS == 7].mean() - v[OWNERS != 7].mean() for v in (before, after))
    assert lead > 0.8 * lead_before


@pytest.mark.parametrize("person", [0, 7, 29])
def test_a_person_gets_the_adaptation_that_was_learned_without_them(project, person):
    model, vectors = project
    adaptation, held_out = adapt(model, vectors, OWNERS, EVERYBODY)
    unseen, _ = adapt(model, vectors, OWNERS, person != OWNERS)
    scores = adaptation.predict(model, vectors, [person])
    assert scores == pytest.approx(unseen.predict(model, vectors, []), abs=1e-2)
    assert scores[person == OWNERS] == pytest.approx(held_out[person == OWNERS], abs=1e-3)
