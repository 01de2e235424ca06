import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import synthetic
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils import estimator_checks as checks

from gitblame_attrib import api
from gitblame_attrib.model.ridge.solvers import fit_ridge
from gitblame_attrib.workers import Workers

AUTHORS = [synthetic.Author(number) for number in range(6)]
TEXTS = [author.code() + author.code() for author in AUTHORS for _ in range(8)]
LABELS = np.repeat([f"dev-{number}" for number in range(6)], 8)


def pipeline():
    return make_pipeline(api.StyleVectorizer(language="c"), api.AuthorClassifier())


def test_the_classifier_passes_the_estimator_checks():
    checks.check_estimator(api.AuthorClassifier(), on_skip=None)


def test_the_vectorizer_passes_those_that_need_no_numbers():
    for check in (
        checks.check_estimator_cloneable,
        checks.check_estimator_repr,
        checks.check_get_params_invariance,
        checks.check_mixin_order,
        checks.check_no_attributes_set_in_init,
        checks.check_parameters_default_constructible,
        checks.check_set_params,
        checks.check_transformers_unfitted,
        checks.check_valid_tag_types,
    ):
        check("StyleVectorizer", api.StyleVectorizer())


def test_cross_validation_and_grid_search_in_other_processes():
    assert cross_val_score(pipeline(), pd.Series(TEXTS), LABELS, cv=4, n_jobs=2).mean() > 0.9
    grid = {"stylevectorizer__language": ["c", None], "authorclassifier__alpha": [0.1, 1]}
    search = GridSearchCV(pipeline(), grid, cv=2, n_jobs=2).fit(TEXTS, LABELS)
    assert search.predict([AUTHORS[2].code() * 2]).tolist() == ["dev-2"]


def test_the_vectorizer_serves_another_classifier():
    other = make_pipeline(api.StyleVectorizer("c"), LinearSVC())
    assert cross_val_score(other, TEXTS, LABELS, cv=2).mean() > 0.9


def test_the_scores_are_those_of_the_models_own_ridge():
    fitted, asked = pipeline().fit(TEXTS, LABELS), [author.code() for author in AUTHORS]
    index, labels = fitted[0].index_, np.repeat(range(6), 8)
    ridge = fit_ridge(index.vectors(), index, labels, Workers(1)).fit.ridge
    expected = ridge.predict(fitted[0]._vectors(asked), Workers(1))
    assert fitted.decision_function(asked) == pytest.approx(expected, abs=1e-4)


def test_line_ends_and_a_byte_order_mark_change_nothing():
    saved = "\ufeff" + TEXTS[0].replace("\n", "\r\n")
    rows = api.StyleVectorizer("C").fit(TEXTS).transform([TEXTS[0], saved, saved.encode(), ""])
    assert rows[0].nnz and not (rows[[0, 0]] != rows[[1, 2]]).nnz and not rows[3].nnz


@pytest.mark.parametrize("texts", ["int x;", [1.5], [], [" "], pd.DataFrame({"code": TEXTS})])
def test_what_is_no_list_of_texts_is_refused(texts):
    with pytest.raises(api.InputError):
        api.StyleVectorizer().fit(texts)


def test_scikit_learn_is_not_imported_with_the_api():
    code = "import sys, gitblame_attrib.api; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
