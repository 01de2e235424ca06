import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from gitblame_attrib.api import InputError, Options, evaluate


def on_text():
    return make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(1, 3)), RidgeClassifier())


@pytest.mark.parametrize("authors", [2, 4])
@pytest.mark.parametrize(
    "classifier",
    [
        make_pipeline(StandardScaler(), LogisticRegression()),
        make_pipeline(StandardScaler(), RidgeClassifier()),
        make_pipeline(StandardScaler(), SVC(kernel="linear", decision_function_shape="ovo")),
        on_text(),
        GridSearchCV(on_text(), {"ridgeclassifier__alpha": [0.1]}, cv=2),
    ],
)
def test_any_scikit_learn_classifier_is_evaluated_and_left_unfitted(corpus, classifier, authors):
    result = evaluate(corpus, classifier=classifier, options=Options(authors=authors, files=4))
    assert (result.classifier, result.samples) == (type(classifier).__name__, authors * 4)
    assert result.accuracy > 0.9 and not hasattr(classifier, "classes_")


def test_the_answers_are_the_given_classifiers(corpus):
    result = evaluate(corpus, classifier=DummyClassifier(strategy="constant", constant=2))
    assert {each.predicted for each in result.predictions} == {"dev-3"}


def test_a_pipeline_on_text_sees_no_names(tmp_path):
    for name in ("ghost", "newcomer"):
        (tmp_path / name).mkdir()
        for number in range(3):
            (tmp_path / name / f"{number}.c").write_text(f"int a{number}; // {name}")
    assert evaluate(tmp_path, classifier=on_text()).accuracy == 0.5


def test_each_sample_has_its_prediction(corpus):
    result = evaluate(corpus)
    table = pd.DataFrame(result.predictions)
    assert sorted(table["sample"]) == sorted(
        f"{p.parent.name}/{p.name}" for p in corpus.glob("*/*")
    )
    assert table["sample"].str.split("/").str[0].tolist() == table["author"].tolist()
    assert (table["author"] == table["predicted"]).mean() == pytest.approx(result.accuracy, 1e-3)
    assert all(each.ranking[0] == each.predicted for each in result.predictions)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"classifier": "tree"}, "There is no classifier 'tree'"),
        ({"classifier": LinearRegression()}, "no scikit-learn classifier"),
        ({"classifier": 3}, "no scikit-learn classifier"),
        ({"classifier": SVC}, r"pass an instance, SVC\(\)"),
        ({"classifier": KNeighborsClassifier(99)}, "failed on 40 samples of 8 authors"),
        ({"classifier": SVC(), "explain": True}, "--explain is for the tree models"),
        ({"classifier": "lstm", "explain": True}, "--explain is for the tree models"),
        ({"classifier": "lstm", "run": True}, "classifier lstm does not read"),
        ({"classifier": "default", "run": True}, "classifier default does not read"),
        ({"classifier": on_text(), "run": True}, "classifier Pipeline does not read"),
    ],
)
def test_a_classifier_that_does_not_suit_is_refused(corpus, asked, message):
    with pytest.raises(InputError, match=message):
        evaluate(corpus, **asked)
