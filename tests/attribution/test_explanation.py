import runpy
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import pytest
import synthetic

from gitblame_attrib import api
from gitblame_attrib.attribution.explanations.explanation import explain, highlights
from gitblame_attrib.output.explanation import explanation_lines
from gitblame_attrib.snippet import MESSAGE, Sample, Snippet

BENCHMARK = Path(__file__).parents[2] / "benchmarks/faithfulness.py"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = synthetic.write_repository(tmp_path_factory.mktemp("known"), synthetic.team(12, 12))
    return api.train(folder)


def account(style):
    return [
        Sample(
            f"c{number}",
            "ghost",
            (
                *(Snippet(t.encode(), "c", p, 1, f"c{number}") for p, t in change.files.items()),
                Snippet(change.message.encode(), MESSAGE, commit=f"c{number}"),
            ),
        )
        for number, change in enumerate(synthetic.changes("ghost", style, 8))
    ]


def explained(model, style, candidate=None):
    author = model.authors.index(f"dev-{candidate or style}@{synthetic.DOMAIN}")
    return explain(model, account(style), author)


def test_reasons_have_rates_and_a_true_place(model):
    found, samples = explained(model, 3), {each.id: each for each in account(3)}
    assert len(found.habits) >= 3 and found.words
    assert [r.effect for r in found.habits] == sorted(r.effect for r in found.habits)[::-1]
    for reason in found.habits + found.words:
        assert reason.effect > 0 and reason.candidate_rate > reason.others_rate
        assert 0 < reason.here <= reason.here_of
        (snippet,) = samples[reason.place.commit].channel(reason.channel)
        assert snippet.text.decode().split("\n")[reason.place.line - 1].strip() == reason.place.text
    assert all(reason.name in reason.place.text.lower() for reason in found.words[:1])
    assert "of everyone else's" in "\n".join(explanation_lines(found))


@pytest.mark.parametrize("style", [1, 3, 5, 8])
def test_the_habits_named_are_the_ones_that_the_author_was_given(model, style):
    given = synthetic.Author(style).habits
    truth = {
        "keyword space": "spaced" if given["gap"] else "tight",
        "assignment space": "spaced" if given["operator"] else "tight",
        "subject end": "period" if given["end"] else "none",
        "subject case": "capital" if given["verb"].istitle() else "lower",
        "prefix": {"": "none", "{}: ": "colon", "[{}] ": "bracket"}.get(given["prefix"], "typed"),
    }
    named = [reason.name.split("/") for reason in explained(model, style).habits]
    checked = [truth[habit] == form for habit, form in named if habit in truth]
    assert checked and all(checked)


def test_the_wrong_candidate_has_habits_against_them(model):
    against = explained(model, 3, candidate=5).against
    assert against and all(r.effect < 0 and r.candidate_rate < r.others_rate for r in against)


@pytest.mark.parametrize("kind", ["habits", "words"])
def test_removing_what_is_named_costs_more_than_removing_as_much_at_random(model, kind):
    losses = runpy.run_path(str(BENCHMARK))["losses"]
    rows = [losses(model, account(style), kind) for style in range(1, 9)]
    assert sum(named > chance for named, chance in rows) >= 7
    assert fmean(named for named, _ in rows) > 1.3 * fmean(chance for _, chance in rows)


def test_a_saved_model_explains_the_same(model, tmp_path):
    model.save(tmp_path / "model")
    assert explained(api.Model.load(tmp_path / "model"), 3) == explained(model, 3)


def test_who_explains_a_file_with_a_saved_model(model, tmp_path, cli):
    model.save(tmp_path / "model")
    (tmp_path / "a.c").write_text(
        synthetic.Author(3, "file").code() + synthetic.Author(3, "more").code()
    )
    asked = "who", tmp_path / "a.c", "--model", tmp_path / "model"
    assert cli(*asked, "--json").json["targets"][0]["explanation"] is None
    found = cli(*asked, "--explain", "--json").json["targets"][0]
    assert found["explanation"]["author"] == found["candidates"][0]["author"]
    reason = found["explanation"]["habits"][0]
    assert reason["channel"] == "code" and reason["place"]["path"].endswith("a.c")
    assert reason["words"] in cli(*asked, "--explain").out


def test_highlights_mark_the_named_words_and_do_not_overlap(model):
    found, marked = explained(model, 3), set()
    for snippet in (snippet for sample in account(3) for snippet in sample.snippets):
        text = snippet.text.decode() + " é"
        spans = highlights(text, snippet.language, found)
        assert all(first.end <= second.start for first, second in pairwise(spans))
        words = [span for span in spans if "/" not in span.name]
        assert all(text[span.start : span.end].lower() == span.name.lower() for span in words)
        marked |= {span.name for span in spans}
    assert len(marked) > 3 and marked <= {reason.name for reason in found.habits + found.words}
