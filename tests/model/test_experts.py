import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from gitblame_attrib.model import forest, ridge
from gitblame_attrib.model.kernel import whole_kernel
from gitblame_attrib.model.learning import learn
from gitblame_attrib.model.rehearsal import GAP_SECONDS, Known, _home_plans
from gitblame_attrib.model.space import Space
from gitblame_attrib.vectors import BLOCKS, HASH_BITS, Vectors
from gitblame_attrib.workers import Workers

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
    np.testing.assert_allclose(whole_kernel(space, Workers()), dense.T @ dense, atol=1e-5)


def corpus_with_recent(seed, share):
    """More documents than two bands hold, some empty, and a share of them recent."""
    generator = np.random.default_rng(seed)
    labels = np.repeat(np.arange(20), generator.integers(20, 45, 20))
    vectors = random_vectors(generator, len(labels))
    sizes = np.where(generator.random(len(labels)) < 0.1, 0, 60)
    rows = [vectors.row(row)[:size] for row, size in enumerate(sizes)]
    return Vectors.of_rows(rows), labels, generator.random(len(labels)) < share


@pytest.mark.parametrize("share", [0, 0.05])
@pytest.mark.parametrize("author", [0, 7, 8, 19])
def test_holding_out_equals_fitting_without(author, share):
    vectors, labels, recent = corpus_with_recent(author, share)
    space = Space.of(vectors, WEIGHTS, recent)
    learned, filled = learn(vectors, space, labels, Workers()), space.filled
    dense = space.known(np.arange(len(space.keys))).toarray().astype(float)
    kernel = dense.T @ dense + ridge.SHARED * np.outer(filled, filled)

    def fit(kept):
        wanted = np.stack([ridge.targets(filled & kept & (labels == n)) for n in range(20)], axis=1)
        left = kernel[kept][:, kept] + ridge.PENALTY * np.eye(kept.sum())
        sums = dense @ (wanted > 0)
        means = sums / np.maximum(np.linalg.norm(sums, axis=0), 1)
        return np.linalg.solve(left, wanted[kept]), dense.T @ means

    np.testing.assert_allclose(learned.experts.dual, fit(labels >= 0)[0], atol=1e-4)
    own = np.flatnonzero(labels == author)
    for hidden in (own[-6:], own):
        kept = ~np.isin(np.arange(len(labels)), hidden)
        dual, cosines = fit(kept)
        found = learned.training.held_out(hidden)
        np.testing.assert_allclose(found[:, 0], kernel[hidden][:, kept] @ dual, atol=1e-4)
        np.testing.assert_allclose(found[:, 1], cosines[hidden], atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_recent_documents_and_cores_change_no_digit_of_the_settled(seed):
    vectors, labels, recent = corpus_with_recent(seed, 0.05)
    both = learn(vectors, Space.of(vectors, WEIGHTS, recent), labels, Workers(3))
    fewer = vectors.take(np.flatnonzero(~recent))
    alone = learn(fewer, Space.of(fewer, WEIGHTS), labels[~recent], Workers(1))
    hidden = np.flatnonzero(labels[~recent] == 8)[-5:]
    assert both.key == alone.key
    assert np.array_equal(both.settled.held_out(hidden), alone.training.held_out(hidden))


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
