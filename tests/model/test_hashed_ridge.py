import io
import zipfile

import numpy as np
import pytest
from scipy.linalg import block_diag

from gitblame_attrib.api import InputError, Model, Options, evaluate, report, train
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.corpus.gathering import read_corpus
from gitblame_attrib.features.blocks import WEIGHTS
from gitblame_attrib.model.ridge import hashed, solvers
from gitblame_attrib.model.ridge.formulas import targets
from gitblame_attrib.model.ridge.projection import intraclass_correlation
from gitblame_attrib.model.ridge.scorer import SHARED
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.vectors import Vectors


@pytest.fixture(autouse=True)
def always_hashed(monkeypatch):
    monkeypatch.setattr(solvers, "MOST_EXACT", 0)
    monkeypatch.setattr(hashed, "BUCKETS", 300)
    monkeypatch.setattr(hashed, "_DOCUMENTS_AT_ONCE", 16)


@pytest.mark.parametrize("seed", range(4))
def test_a_hold_out_equals_a_fit_without_those_samples(seed):
    generator = np.random.default_rng(seed)
    labels = np.repeat(np.arange(6), [9, 1, 12, 5, 8, 7])
    pool = generator.integers(0, 2**27, 400, np.uint32)
    rows = [np.unique(generator.choice(pool[20 * each :], 60)) for each in labels]
    rows[3] = rows[11] = pool[:0]
    vectors = Vectors.of_rows(rows)
    training = hashed.HashedFit(vectors, TfidfIndex.of(vectors, WEIGHTS), labels)
    ridge, filled = training.ridge, training.filled
    own = np.flatnonzero(labels == [0, 1, 2, 2][seed])
    hidden = own[:4] if seed < 3 else own
    kept = ~np.isin(np.arange(len(labels)), hidden)

    inputs = ridge.projection.project_known(ridge.index).T.astype(float)
    inputs /= np.maximum(np.linalg.norm(inputs, axis=1, keepdims=True), 1e-9)
    inputs = np.c_[inputs, filled * SHARED**0.5]
    wanted = np.stack([targets(filled & kept & (labels == each)) for each in range(6)], axis=1)
    weighted = inputs[kept].T @ np.linalg.inv(block_diag(*training._errors)[kept][:, kept])
    weights = np.linalg.solve(weighted @ inputs[kept] + np.eye(301), weighted @ wanted[kept])
    assert training.held_out(hidden) == pytest.approx(inputs[hidden] @ weights, abs=1e-4)


def test_the_correlation_is_high_for_a_persons_feature_and_none_for_a_tasks():
    labels = np.repeat(np.arange(40), 40)
    rows = [[1] * (n < 40) + [2] * (n % 40 == 0) + [3] for n in range(len(labels))]
    space = TfidfIndex.of(Vectors.of_rows([np.array(row, np.uint32) for row in rows]), WEIGHTS)
    assert intraclass_correlation(space, labels) == pytest.approx([1, 0, 0], abs=0.01)


def test_files_and_commits_are_attributed(corpus, write_corpus, tmp_path, team):
    assert evaluate(corpus, test=write_corpus(tmp_path, seed=1)).accuracy > 0.85
    (ghost,) = report(team, "ghost*").accounts
    assert ghost.verdict == "match" and ghost.candidates[0].author.startswith("dev-3@")


def test_a_saved_model_scores_alike_and_has_its_shapes_checked(corpus, tmp_path):
    model, options = train(corpus), Options()
    model.save(tmp_path / "model")
    loaded, samples = Model.load(tmp_path / "model"), read_corpus([corpus], options).samples
    assert isinstance(loaded.classifier.cohorts[0].ridges[0], hashed.HashedRidge)
    scores = [each.score([samples], Extraction([], options)).scores for each in (model, loaded)]
    assert np.array_equal(*scores)

    changes = [(name, lambda a: a[:-1]) for name in ("dual", "buckets", "loads")]
    for name, change in [*changes, ("buckets", lambda a: a + 300)]:
        with (
            zipfile.ZipFile(tmp_path / "model") as good,
            zipfile.ZipFile(tmp_path / "b", "w") as bad,
        ):
            for member in good.namelist():
                content = io.BytesIO(good.read(member))
                if member == f"cohort-0/code/{name}.npy":
                    array = change(np.load(content))
                    np.save(content := io.BytesIO(), array)
                bad.writestr(member, content.getvalue())
        with pytest.raises(InputError, match="damaged"):
            Model.load(tmp_path / "b")
