import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
from repos import address
from scipy import sparse
from sklearn.metrics import mutual_info_score

from gitblame_attrib.api import Options, evaluate
from gitblame_attrib.attribution import extraction
from gitblame_attrib.evaluation import classifiers, scorers, trees
from gitblame_attrib.evaluation.selection import information_gain
from gitblame_attrib.evaluation.splits import MAX_FOLDS, by_file
from gitblame_attrib.snippet import Sample


@pytest.mark.parametrize("seed", range(5))
def test_fold_n_has_each_authors_nth_file(seed):
    generator = random.Random(seed)
    counts = {f"dev-{n}": generator.randint(1, 14) for n in range(6)}
    samples = [Sample(f"{a}/{n:02}", a, ()) for a, count in counts.items() for n in range(count)]
    generator.shuffle(samples)
    folds = list(by_file(samples))
    assert len(folds) == min(max(counts.values()), MAX_FOLDS)
    for number, fold in enumerate(folds):
        assert set(fold.training) == set(samples) - set(fold.test)
        assert all(int(sample.id[-2:]) % len(folds) == number for sample in fold.test)
    assert sum(len(fold.test) for fold in folds) == sum(n for n in counts.values() if n > 1)


def test_folders_are_split_by_file_with_features_extracted_once(corpus, monkeypatch):
    calls, real = [], extraction.extract
    monkeypatch.setattr(extraction, "extract", lambda s, *a: calls.append(len(s)) or real(s, *a))
    result = evaluate(corpus, options=Options(jobs=2))
    assert (result.split, result.folds, result.samples, result.authors) == ("file", 6, 48, 8)
    assert result.accuracy > 0.85 and not result.duplicates and calls == [48]
    assert result == evaluate(corpus, options=Options(jobs=1))


def test_shuffled_labels_score_by_chance(corpus, tmp_path):
    paths = sorted(corpus.glob("*/*"))
    random.Random(0).shuffle(paths)
    for number, path in enumerate(paths):
        (tmp_path / f"group-{number % 8}").mkdir(exist_ok=True)
        shutil.copy(path, tmp_path / f"group-{number % 8}" / f"{number}.c")
    assert evaluate(tmp_path).accuracy < 0.35


def test_a_separate_set_with_a_stranger_and_a_copy(corpus, write_corpus, tmp_path, cli):
    write_corpus(tmp_path, authors=9, files=2, seed=1)
    reindented = (corpus / "dev-2/task-4.c").read_text().replace("\n", "\n ")
    (tmp_path / "dev-1/copy.c").write_text(reindented)
    result = cli("evaluate", corpus, "--test", tmp_path, "--json").json
    assert (result["split"], result["samples"], result["authors"]) == ("test", 17, 8)
    copy = {"test": "dev-1/copy.c", "training": "dev-2/task-4.c", "same_author": False}
    assert result["duplicates"] == [copy] and result["calibration"]
    assert result["accuracy_without_duplicates"] > result["accuracy"] > 0.8
    assert "not learned: 2" in result["notes"][-1]
    assert "dev-1/copy.c" in cli("evaluate", corpus, "--test", tmp_path).out


def test_the_subset_is_drawn_from_training_alone(corpus, write_corpus, tmp_path):
    test = write_corpus(tmp_path, authors=9, files=4, seed=1)
    result = evaluate(corpus, test=test, options=Options(authors=3, files=2))
    assert (result.authors, result.samples) == (3, 12)


@pytest.mark.parametrize("classifier", trees.TREE_MODELS)
@pytest.mark.parametrize("authors", [2, 3])
def test_shap_finds_the_one_habit_that_differs(tmp_path, classifier, authors):
    if classifier == "xgboost":
        pytest.importorskip("xgboost")
    pytest.importorskip("shap")
    generator = random.Random(0)
    for part, files in (("train", 12), ("test", 3)):
        for author in range(authors):
            (tmp_path / part / f"dev-{author}").mkdir(parents=True)
            for file in range(files):
                lines = [f"int {generator.choice('abcdef')}{n} = {n};" for n in range(6)]
                text = ("\n" * (author + 1)).join(lines)
                (tmp_path / part / f"dev-{author}/{file}.c").write_text(text)
    asked = {"classifier": classifier, "explain": True, "options": Options(jobs=1)}
    result = evaluate(tmp_path / "train", test=tmp_path / "test", **asked)
    assert (result.classifier, result.accuracy, result.calibration) == (classifier, 1, None)
    assert result.explanation[0].measure in ("layout.empty_lines", "line.count", "layout.spaces")


def test_the_forest_runs_on_a_repository_and_is_plotted(team, cli, tmp_path, monkeypatch):
    pytest.importorskip("shap")
    monkeypatch.setattr(trees, "_TREES", 20)
    result = cli("evaluate", team, "--explain", "--html", tmp_path / "a.html", "--json").json
    assert (result["classifier"], result["channels"]) == ("forest", ["code"])
    assert result["candidates"] == 26 and 0.85 < result["accuracy"] < result["top5"]
    # Two accounts have one style, so a forest that never confuses them has seen their names.
    confused = [{each["author"], each["taken_for"]} for each in result["confusions"]]
    assert {address("ghost"), address("dev-3")} in confused
    assert "SHAP" in (tmp_path / "a.html").read_text()


def test_a_model_that_cannot_fit_is_refused_before_any_work(corpus, cli, monkeypatch):
    monkeypatch.delattr(scorers, "measure")
    huge = replace(trees.TREE_MODELS["forest"], bytes_per_pair=10**12)
    monkeypatch.setitem(trees.TREE_MODELS, "forest", huge)
    outcome = cli("evaluate", corpus, "--classifier", "forest")
    assert outcome.status == 2 and "GB for 8 authors and 40 samples" in outcome.err


@pytest.mark.parametrize(
    ("flag", "extra", "package"),
    [
        ("--classifier=xgboost", "xgboost", "xgboost"),
        ("--classifier=lstm", "lstm", "torch"),
        ("--explain", "shap", "shap"),
    ],
)
def test_a_missing_extra_is_named(corpus, cli, monkeypatch, flag, extra, package):
    monkeypatch.setattr(classifiers, "find_spec", lambda name: None)
    outcome = cli("evaluate", corpus, flag)
    assert outcome.status == 2 and "blame-attrib[" not in outcome.err
    assert f"extra `{extra}`" in outcome.err and f"`pip install {package}`" in outcome.err


@pytest.mark.parametrize("seed", range(3))
def test_information_gain_is_mutual_information(seed):
    generator = np.random.default_rng(seed)
    table = generator.random((40, 30)) * (generator.random((40, 30)) < np.linspace(0, 1, 30))
    labels = np.arange(40) % 5
    expected = [mutual_info_score(labels, column > np.median(column)) for column in table.T]
    assert information_gain(sparse.csr_array(table), labels) == pytest.approx(expected, abs=1e-9)
