import io
from dataclasses import replace
from random import Random

import pytest
import synthetic

from gitblame_attrib import api
from gitblame_attrib.attribution.results import Share
from gitblame_attrib.attribution.shares import consistent
from gitblame_attrib.attribution.targets import in_form
from gitblame_attrib.snippet import Sample, Snippet


@pytest.fixture(scope="module")
def model(crowd, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "crowd.model"
    api.train(crowd).save(path)
    return path


def shares(answer):
    assert sum(each.share for each in answer.shares) == pytest.approx(1, abs=0.02)
    return {each.author: each.share for each in answer.shares}


def test_a_folder_by_two_people(cli, model, write, tmp_path):
    files = write(tmp_path / "both" / "a", 3, 6) + write(tmp_path / "both" / "b", 8, 2)
    (tmp_path / "both" / "README.md").write_text("Nobody's code. " * 50)
    (answer,) = api.who(tmp_path / "both", model=model).targets
    assert answer.evidence.commits == len(files)
    assert shares(answer)["dev-3"] == pytest.approx(0.75, abs=0.12)
    assert shares(answer)["dev-8"] == pytest.approx(0.25, abs=0.12)
    assert "likely shares: dev-3 " in cli("who", tmp_path / "both", "--model", model).out


def test_a_file_by_two_people_and_a_stranger(team, tmp_path):
    authors = [synthetic.Author(style, "new") for style in (2, 2, 7, 99)]
    (tmp_path / "a.c").write_text("\n".join(a.function() for a in authors for _ in range(12)))
    found = shares(api.who(tmp_path / "a.c", repo=team).targets[0])
    assert found["dev-2@synthetic.invalid"] == pytest.approx(0.5, abs=0.15)
    assert found["dev-7@synthetic.invalid"] == pytest.approx(0.25, abs=0.15)


def test_what_the_model_saw_has_no_shares(crowd, model):
    (answer,) = api.who(crowd / "dev-1", model=model).targets
    assert (answer.seen, answer.shares) == (True, [])


def test_a_long_file_counts_whole_for_a_model_of_folders(model, tmp_path):
    author = synthetic.Author(4, "new")
    (tmp_path / "long").write_text(text := "".join(author.function() for _ in range(50)))
    (answer,) = api.who(tmp_path / "long", model=model).targets
    assert answer.evidence.lines == text.count("\n") > 250
    assert shares(answer)["dev-4"] > 0.8


def test_the_language_of_stdin(cli, model, monkeypatch):
    def ask(*options):
        code = synthetic.Author(4, "new").code().encode() * 2
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(code)))
        return cli("who", "-", "--model", model, "--json", *options)

    assert ask("--language", "C").json == ask().json != ask("--language", "prose").json
    assert ask("--language", "x86-64").status == 2


def test_explain(cli, model, write, tmp_path):
    (file,) = write(tmp_path, 4, 1)
    (answer,) = cli("who", file, "--model", model, "--explain", "--json").json["targets"]
    assert answer["explanation"]["author"] == "dev-4"


def test_a_folder_without_source(cli, model, tmp_path):
    (tmp_path / "data.json").write_text("{}")
    outcome = cli("who", tmp_path, "--model", model)
    assert (outcome.status, "no source files" in outcome.err) == (2, True)


def test_a_model_of_folders_judges_a_tracked_file_as_any_other(model, team, tmp_path):
    tracked = min((team / "src").iterdir())
    (tmp_path / "copy.c").write_bytes(tracked.read_bytes())
    one, other = api.who(tracked, tmp_path / "copy.c", model=model).targets
    assert one.candidates == other.candidates
    assert one.candidates[0].probability is not None


def test_a_long_file_is_judged_by_all_its_parts():
    text = b"\n".join(b"int line_%d;" % number for number in range(1, 1001))
    cut = in_form(Sample("", "", (Snippet(text, "c"),)), "c", whole_files=False)
    assert cut.code_lines == 250
    assert cut.snippets[-1].text.startswith(b"int line_%d;" % cut.snippets[-1].line)
    assert cut.snippets[-1].line == 901


def test_from_outside_a_file_is_judged_by_its_own_repository(team, tmp_path):
    (answer,) = api.who(min((team / "src").iterdir()), repo=tmp_path).targets
    assert answer.candidates[0].author.endswith(synthetic.DOMAIN)


def test_a_folder_that_holds_out_everything(tmp_path):
    synthetic.write_repository(tmp_path, synthetic.team(3, 3))
    with pytest.raises(api.InputError, match="held out"):
        api.who("src", repo=tmp_path)


def test_no_share_contradicts_the_probabilities(model, write, tmp_path):
    random = Random(0)
    for number in range(12):
        folder = tmp_path / str(number)
        for style in random.sample([3, 8, 12, 50, 51, 52], random.randint(1, 3)):
            write(folder / f"part-{style}", style, random.randint(2, 4))
    asked = sorted(tmp_path.iterdir())
    named = 0
    for prior in (0.5, 0.0001):
        for answer in api.who(*asked, model=model, prior=prior).targets:
            stated = {each.author: each.probability for each in answer.candidates}
            found = {author: share for author, share in shares(answer).items() if author}
            named += len(found)
            for author, share in found.items():
                assert share <= max(stated.get(author, 0), 0.5 * (len(found) > 1)) + 0.005
    assert named >= 6


def test_a_doubted_author_gets_no_large_share(model, write, tmp_path):
    write(tmp_path, 3, 4)
    (answer,) = api.who(tmp_path, model=model).targets
    assert shares(answer)["dev-3"] > 0.9
    doubted = replace(answer, candidates=[replace(answer.candidates[0], probability=0.07)])
    assert consistent({"dev-3": 0.8}, doubted) == [Share("dev-3", 0.07), Share(None, 0.93)]
