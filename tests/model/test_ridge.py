import numpy as np
import pytest
from scipy import sparse

from gitblame_attrib.model.ridge import formulas, kernel, scorer
from gitblame_attrib.model.ridge.cholesky import span_of
from gitblame_attrib.model.ridge.kernel import kernel_bands
from gitblame_attrib.model.ridge.solvers import fit_ridge
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.model.work import averaging, membership
from gitblame_attrib.vectors import BLOCKS, HASH_BITS, Vectors
from gitblame_attrib.workers import Workers

WEIGHTS = np.ones(BLOCKS, np.float32)


def random_vectors(generator, count):
    keys = (generator.zipf(1.3, (count, 60)) % 500) + (
        generator.integers(0, 3, (count, 60)) << HASH_BITS
    )
    return Vectors.of_rows([np.unique(row).astype(np.uint32) for row in keys])


def whole_kernel(index, workers):
    matrix = np.empty((len(index),) * 2, np.float32)
    for band in kernel_bands(index, workers):
        rows = span_of(band)
        matrix[: rows.stop, rows], matrix[rows, : rows.stop] = band.T, band
    return matrix


@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_is_the_cosine_of_unit_vectors(seed):
    index = TfidfIndex.of(random_vectors(np.random.default_rng(seed), 300), WEIGHTS)
    dense = index.known(np.arange(len(index.keys))).toarray()
    np.testing.assert_allclose(np.linalg.norm(dense, axis=0), 1, atol=1e-5)
    np.testing.assert_allclose(whole_kernel(index, Workers()), dense.T @ dense, atol=1e-5)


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
    index = TfidfIndex.of(vectors, WEIGHTS, recent)
    learned, filled = fit_ridge(vectors, index, labels, Workers()), index.filled
    dense = index.known(np.arange(len(index.keys))).toarray().astype(float)
    kernel = dense.T @ dense + scorer.SHARED * np.outer(filled, filled)

    def fit(kept):
        wanted = np.stack(
            [formulas.targets(filled & kept & (labels == n)) for n in range(20)], axis=1
        )
        left = kernel[kept][:, kept] + scorer.PENALTY * np.eye(kept.sum())
        return np.linalg.solve(left, wanted[kept])

    np.testing.assert_allclose(learned.fit.ridge.weights, fit(labels >= 0), atol=1e-4)
    own = np.flatnonzero(labels == author)
    for hidden in (own[-6:], own):
        kept = ~np.isin(np.arange(len(labels)), hidden)
        dual = fit(kept)
        found = learned.fit.held_out(hidden)
        np.testing.assert_allclose(found, kernel[hidden][:, kept] @ dual, atol=1e-4)
    weights = learned.fit.without(author).weights
    np.testing.assert_allclose(weights[kept], dual, atol=1e-4)
    np.testing.assert_allclose(weights[~kept], 0, atol=1e-4)


def test_scoring_groups_equals_averaging_their_samples():
    vectors, labels, _ = corpus_with_recent(0, 0)
    ridge = fit_ridge(vectors, TfidfIndex.of(vectors, WEIGHTS), labels, Workers()).fit.ridge
    new = random_vectors(np.random.default_rng(1), 1200)  # more than one batch
    weights = averaging(membership([range(5), range(990, 1010), range(3, 4)], 1200), new.sizes)
    expected = weights @ ridge.predict(new, Workers())
    np.testing.assert_allclose(ridge.predict(new, Workers(), weights), expected, atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_recent_documents_and_cores_change_no_digit_of_the_settled(seed):
    vectors, labels, recent = corpus_with_recent(seed, 0.05)
    both = fit_ridge(vectors, TfidfIndex.of(vectors, WEIGHTS, recent), labels, Workers(3))
    fewer = vectors.take(np.flatnonzero(~recent))
    alone = fit_ridge(fewer, TfidfIndex.of(fewer, WEIGHTS), labels[~recent], Workers(1))
    hidden = np.flatnonzero(labels[~recent] == 8)[-5:]
    assert both.key == alone.key
    assert np.array_equal(both.settled.held_out(hidden), alone.fit.held_out(hidden))


@pytest.mark.parametrize("at_once", [1, 40, 10**6])
def test_the_sparse_product_is_scipys(at_once, monkeypatch):
    monkeypatch.setattr(kernel, "_TERMS_AT_ONCE", at_once)
    generator = np.random.default_rng(at_once)
    for density in (0, 0.02, 0.5):
        left, right = (
            sparse.csr_array(
                generator.random(shape, np.float32) * (generator.random(shape) < density)
            )
            for shape in ((30, 50), (50, 20))
        )
        assert np.allclose(kernel._sparse_product(left, right), (left @ right).toarray())
