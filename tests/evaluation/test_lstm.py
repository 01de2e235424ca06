import random
import subprocess
import sys

import numpy as np
import pytest

from gitblame_attrib.api import InputError, Options, evaluate
from gitblame_attrib.features.subtrees import subtrees
from gitblame_attrib.snippet import Snippet

torch = pytest.importorskip("torch")

from gitblame_attrib.evaluation.neural import training  # noqa: E402
from gitblame_attrib.evaluation.neural.batches import SubtreeTable  # noqa: E402
from gitblame_attrib.evaluation.neural.network import TreeLstm  # noqa: E402

HABITS = ("if (a < 1) b++;", "if (1 < a) b++;", "if (a < 1) ++b;")
"""The same nodes in another order, so that counting node types can't tell the authors apart."""
FILLERS = ("a = 2;", "g(a);", "b = a * b;", "while (a) a--;", "int c;", "g(1, b);")
CPU = torch.device("cpu")


def program(habit, generator):
    lines = [habit, *generator.choices(FILLERS, k=3)]
    return (
        f"void f() {{ {' '.join(generator.sample(lines, 4))} int v{generator.getrandbits(30)}; }}"
    )


def trees(habits, seed=0):
    generator = random.Random(seed)
    return [subtrees([Snippet(program(habit, generator).encode(), "c")]) for habit in habits]


@pytest.fixture
def parts(tmp_path):
    generator = random.Random(0)
    for part, files in (("train", 10), ("test", 4)):
        for author, habit in enumerate(HABITS):
            (folder := tmp_path / part / f"dev-{author}").mkdir(parents=True)
            for file in range(files):
                (folder / f"{file}.c").write_text(program(habit, generator))
    return tmp_path / "train", tmp_path / "test"


@pytest.mark.parametrize("name", ["lstm", "lstm-one-way"])
def test_authors_who_differ_only_in_the_order_of_nodes_are_found(parts, cli, name):
    (parts[1] / "dev-0/notes.sh").write_text("echo no grammar")
    result = cli("evaluate", parts[0], "--test", parts[1], "--classifier", name, "--json").json
    assert (result["classifier"], result["samples"], result["accuracy"]) == (name, 12, 1)
    assert result["notes"] == ["Samples left out, as their language has no grammar: 1."]
    assert result["calibration"] is None


def test_progress_is_shown_to_its_end(parts, monkeypatch):
    monkeypatch.setattr(training, "MAX_EPOCHS", 2)
    steps = []
    options = Options(progress=lambda *step: steps.append(step))
    evaluate(parts[0], test=parts[1], classifier="lstm", options=options)
    own = [step[1:] for step in steps if "LSTM" in step[0]]
    assert own == sorted(set(own)) and own[0][0] == 0 and own[-1][0] == own[-1][1]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("two_way", [False, True])
def test_batching_by_level_equals_a_call_for_each_node(seed, two_way):
    samples = trees(HABITS, seed)
    types = {name: n for n, name in enumerate({s.node_type for own in samples for s in own}, 1)}
    network = TreeLstm(len(types) + 1, 3, two_way=two_way)
    batch = SubtreeTable(samples, types).batch([2, 0], CPU)

    def state(sample, place):
        node_type, children = sample[place]
        own = network.embedding(torch.tensor(types[node_type]))
        if not children:
            return network.state_norm(own)
        _, (last, _) = network.lstm(torch.stack([state(sample, c) + own for c in children]))
        return network.state_norm(last.flatten() * 4 + own / 2)

    expected = [state(samples[n], place) for n in (2, 0) for place in range(len(samples[n]))]
    assert torch.allclose(network.states(batch)[batch.rows], torch.stack(expected), atol=1e-4)


def test_the_seed_alone_decides_and_the_callers_generator_is_kept(monkeypatch):
    monkeypatch.setattr(training, "MAX_EPOCHS", 2)
    samples, labels = trees(HABITS * 3), np.arange(9) % 3

    def answer(seed):
        before = torch.rand(1), torch.get_rng_state()
        model = training.LstmClassifier(two_way=True, seed=seed).fit(samples, labels)
        assert torch.equal(before[1], torch.get_rng_state())
        return model.predict_proba(samples).tolist()

    assert answer(1) == answer(1) != answer(2)


def test_training_stops_early_where_there_is_nothing_to_learn():
    model = training.LstmClassifier(two_way=True, seed=0)
    model.fit(trees(HABITS[:1] * 24), np.arange(24) % 4)
    assert training.PATIENCE < len(model.held_out_losses) < training.MAX_EPOCHS / 2


def test_an_authors_only_sample_is_not_held_out():
    labels = np.repeat([0, 1, 2], [1, 2, 14])
    assert labels[training.hold_out(labels, np.random.default_rng(0))].tolist() == [1, 2, 2]


def test_trees_of_one_node_and_unseen_node_types_get_an_answer(monkeypatch):
    monkeypatch.setattr(training, "MAX_EPOCHS", 1)
    bare = subtrees([Snippet(b" ", "c")])
    model = training.LstmClassifier(two_way=True, seed=-1).fit([bare, bare], np.arange(2))
    assert model.predict_proba(trees(HABITS)).sum(axis=1) == pytest.approx(1)


def test_a_corpus_with_no_grammar_is_refused(write_corpus, tmp_path):
    with pytest.raises(InputError, match="no test sample is in a language that has a grammar"):
        evaluate(write_corpus(tmp_path, 2, 2, extension=".sh"), classifier="lstm")


def test_other_classifiers_do_not_import_pytorch(parts):
    code = (
        "import sys; from gitblame_attrib import api; import gitblame_attrib.cli.evaluate;"
        "api.evaluate(sys.argv[1], test=sys.argv[2], classifier='forest');"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, *parts]).returncode == 0
