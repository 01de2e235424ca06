import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from gitblame_attrib.model import forest, ridge
from gitblame_attrib.model.rehearsal import GAP_SECONDS, Known, _home_plans
from gitblame_attrib.model.ridge import Training
from gitblame_attrib.model.space import Space
from gitblame_attrib.vectors import BLOCKS, HASH_BITS, Vectors

WEIGHTS = np.ones(BLOCKS, np.float32)


def random_vectors(generator, count):
    keys = (generator.zipf(1.3, (count, 60)) % 500) + (
        generator.integers(0, 3, (count, 60)) << HASH_BITS
    )
    return Vectors.of_rows([np.unique(row).astype(np.uint32) for row in keys])


@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_is_the_cosine_of_unit_vectors(seed):
    space = Space.of(random_vectors(np.random.default_rng(seed), 300), WEIGHTS)
    dense = space.known(np.arange(len(space.keys))).toarray()
    np.testing.assert_allclose(np.linalg.norm(dense, axis=0), 1, atol=1e-5)
    np.testing.assert_allclose(space.kernel(), dense.T @ dense, atol=1e-5)


@pytest.mark.parametrize("hidden", [[13, 14], [10, 11, 12, 13, 14, 15, 16, 17, 18, 19]])
def test_holding_out_equals_fitting_without(hidden):
    vectors, labels = random_vectors(np.random.default_rng(0), 50), np.repeat(np.arange(5), 10)
    kernel = Space.of(vectors, WEIGHTS).kernel() + ridge.SHARED
    kept = np.setdiff1d(np.arange(50), hidden)
    targets = np.stack([ridge.targets(labels[kept] == author) for author in range(5)], axis=1)
    dual = np.linalg.solve(kernel[kept][:, kept] + ridge.PENALTY * np.eye(len(kept)), targets)
    found = Training(vectors, labels, WEIGHTS).held_out(np.array(hidden))[:, 0]
    np.testing.assert_allclose(found, kernel[hidden][:, kept] @ dual, atol=1e-4)


def test_the_stored_forest_answers_as_scikit_learn_does(monkeypatch):
    grown, fit = [], RandomForestClassifier.fit
    monkeypatch.setattr(RandomForestClassifier, "fit", lambda *a: grown.append(fit(*a)) or a[0])
    rows = np.random.default_rng(0).normal(size=(1000, 5)).astype(np.float32)
    ours = forest.Forest.grow(rows[:800], rows[:800, 0] * rows[:800, 1] > 0.2, seed=0)
    expected = grown[0].predict_proba(rows[800:])[:, 1]
    np.testing.assert_allclose(ours.probability(rows[800:]), expected, atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_a_rehearsal_account_is_hidden_with_the_two_weeks_before_it(seed):
    generator = np.random.default_rng(seed)
    labels = np.repeat(np.arange(12), generator.integers(2, 60, 12))
    times = generator.exponential(GAP_SECONDS / 2, len(labels)).cumsum()
    known = Known(labels, np.zeros_like(labels), times, 1)
    plans = list(_home_plans(known))
    assert plans
    for plan in plans:
        kept = np.setdiff1d(known.of(plan.author), plan.hidden)
        assert set(plan.account) <= set(plan.hidden)
        assert times[kept].max() <= times[plan.account].min() - GAP_SECONDS
