import pytest
import synthetic
from repos import Repo, address, python_code

from gitblame_attrib import api

RANGE = "origin/main..HEAD"
AGENT = "Co-authored-by: Claude <noreply@anthropic.com>"


def verdicts(done):
    return {row["author"].partition("@")[0]: row["verdict"] for row in done.json["authors"]}


def test_genuine_commits_pass_and_an_impostors_do_not(project, cli):
    genuine = project.contribute("dev-1", 1, 3)
    assert cli("audit", RANGE).status == 0
    forged = project.contribute("dev-2", 77, 3)
    done = cli("audit", RANGE, "--json")
    assert (done.status, done.json["false_alarms"]) == (1, 0.02)
    impostor, owner = done.json["authors"]
    assert (impostor["author"], impostor["verdict"]) == (address("dev-2"), "unusual")
    assert impostor["p_value"] <= 0.02 < owner["p_value"]
    assert [each["commit"] for each in impostor["commits"]] == forged
    assert [(c["commit"], c["verdict"]) for c in owner["commits"]] == [
        (id_, "consistent") for id_ in genuine
    ]
    assert impostor["known"] == owner["known"] == 24
    assert cli("audit", "--json").json == done.json
    assert len(api.audit(RANGE, repo=project.path).to_frame()) == 6


def test_the_answer_names_habits_at_places_that_show_them(project, cli):
    project.contribute("dev-2", 77, 3)
    first, *rest = cli("audit", RANGE).out.splitlines()
    assert "looks unusual" in first and "1 time in 50" in first
    assert any("Of this author's real changes" in line for line in rest)
    places = [each.place for each in api.audit(RANGE).authors[0].habits if each.place.path]
    assert places
    for spot in places:
        lines = project.git("show", f"{spot.commit}:{spot.path}").splitlines()
        assert lines[spot.line - 1].strip() == spot.text


def test_a_new_offset_is_told_apart_from_style(project):
    project.contribute("dev-1", 1)
    before = api.audit(RANGE).authors[0]
    project.git("commit", "-q", "--amend", "--no-edit", f"--date={project.clock} +0930")
    after = api.audit(RANGE).authors[0]
    assert after.style_ratio == before.style_ratio
    assert after.activity_ratio < before.activity_ratio / 2
    style_alone = api.Options(channels=["code", "message"])
    assert api.audit(RANGE, options=style_alone).authors[0].activity_ratio is None


def test_newcomers_bots_tiny_changes_and_other_languages_are_never_unusual(project, cli):
    project.contribute("newcomer", 77, 3)
    project.contribute("tidy[bot]", 78, 2)
    project.commit("dev-3", {"src/tiny.c": "int x=1;\n"}, "FIX TYPO!!")
    project.commit("dev-4", {"tool.py": python_code(1, 9)}, synthetic.Author(4).message())
    done = cli("audit", RANGE, "--json")
    assert done.status == 0 and set(verdicts(done).values()) == {"too-little"}
    assert [row["p_value"] for row in done.json["authors"]] == [None] * 4
    assert len({row["reason"] for row in done.json["authors"]}) == 4


@pytest.mark.parametrize(
    "settings",
    [
        {"files": {".mailmap": f"Other <other@example.invalid> <{address('dev-2')}>\n"}},
        {"files": {".mailmap": f"dev-2 <{address('dev-2')}> <{address('dev-5')}>\n"}},
        {"files": {".gitattributes": "* linguist-generated -diff\n*.c linguist-vendored\n"}},
        {"trailer": "Co-authored-by: Some One <some@example.invalid>"},
    ],
)
def test_a_change_cannot_talk_its_way_out(project, cli, settings):
    ids = project.contribute("dev-2", 5, 3, **settings)
    ignored = project.git("rev-list", "HEAD")
    project.commit("newcomer", {".git-blame-ignore-revs": ignored})
    row = cli("audit", RANGE, "--json").json["authors"][0]
    assert (row["author"], row["verdict"], row["known"]) == (address("dev-2"), "unusual", 24)
    assert [each["commit"] for each in row["commits"]] == ids and row["evidence"]["lines"] > 50


def test_a_known_name_is_judged_under_a_new_address(tmp_path):
    named = [
        synthetic.Change("Dev Number Two", *list(vars(each).values())[1:])
        if each.name == "dev-2"
        else each
        for each in synthetic.team()
    ]
    repo, other = Repo(synthetic.write_repository(tmp_path, named)), synthetic.Author(77)
    for n in range(3):
        files = {f"{n}.c": other.code() + other.code()}  # as much as `contribute` writes
        repo.commit("Dev Number Two", files, other.message(), "x@example.invalid")
    assert [e.author for e in api.audit("HEAD~3..", repo=tmp_path).unusual] == [address("dev-2")]


def test_work_that_is_left_out_is_listed_and_never_consistent(project):
    agents = project.contribute("dev-1", 1, trailer=AGENT)
    joint = project.contribute("dev-1", 1, trailer="Co-authored-by: A B <ab@example.invalid>")
    own = synthetic.Author(1, "generated")
    generated = project.commit("dev-1", {"g.c": f"// @generated\n{own.code()}"}, own.message())
    row = api.audit(RANGE).authors[0]
    assert row.verdict == "too-little"
    assert {each.commit: (each.verdict, each.reason) for each in row.commits} == {
        agents[0]: ("too-little", "coding agent"),
        joint[0]: ("too-little", "several authors"),
        generated: ("too-little", "generated"),
    }


def test_only_a_true_revert_is_excused(project):
    undone = project.git("rev-parse", "HEAD")
    project.git("revert", "--no-edit", undone, author="dev-1")
    assert api.audit("HEAD").authors[0].reason == "revert"
    other = synthetic.Author(77)
    for n in range(4):
        message = f'Revert "a change"\n\nThis reverts commit {undone}.'
        project.commit("dev-2", {f"{n}.c": other.code() + other.code()}, message)
    assert api.audit("HEAD~4..HEAD").authors[0].verdict == "unusual"


def test_a_merge_with_lines_of_its_own_is_listed(project, cli):
    project.contribute("dev-1", 1)
    project.git("switch", "-q", "--detach", "main")
    project.git("merge", "-q", "--no-ff", "-m", "Merge", "change", author="dev-2")
    assert verdicts(cli("audit", RANGE, "--json")) == {"dev-1": "consistent"}
    assert "nothing but merges" in cli("audit", "HEAD").err
    project.write({"src/extra.c": "int extra;\n"})
    project.git("add", "-A")
    project.git("commit", "-q", "--amend", "--no-edit")
    assert verdicts(cli("audit", RANGE, "--json")) == {"dev-1": "consistent", "dev-2": "too-little"}


def test_later_commits_and_other_clones_do_not_vouch(project, tmp_path):
    ids = project.contribute("dev-2", 77, 9)
    row = api.audit(*ids[:3]).authors[0]
    assert (row.verdict, row.known) == ("unusual", 24)
    bare = Repo.clone(project.path, tmp_path / "bare.git", "--bare")
    row = api.audit("HEAD~9..HEAD", repo=bare.path, known=[project.path]).authors[0]
    assert (row.verdict, row.known) == ("unusual", 24)


def test_a_saved_model_gives_the_same_answer_unless_it_has_seen_the_commits(project, cli, tmp_path):
    api.train(project.path).save(tmp_path / "before")
    project.contribute("dev-1", 1, 2)
    project.contribute("dev-2", 77, 3)
    saved = api.audit(RANGE, model=tmp_path / "before")
    fresh = api.audit(RANGE)
    assert saved.genuine_changes == fresh.genuine_changes > 200
    for one, other in zip(saved.authors, fresh.authors, strict=True):
        assert (one.author, one.verdict) == (other.author, other.verdict)
        assert one.p_value == pytest.approx(other.p_value, abs=0.05)
    api.train(project.path).save(tmp_path / "after")
    done = cli("audit", RANGE, "--model", tmp_path / "after")
    assert done.status == 2 and "5 of the commits under audit" in done.err
    project.git("rebase", "-q", "--force-rebase", "main")
    rebased = api.audit(RANGE, model=tmp_path / "after")
    assert "consistent" not in {c.verdict for each in rebased.authors for c in each.commits}


def test_a_small_team_gets_an_answer(tmp_path):
    repo = Repo(synthetic.write_repository(tmp_path, synthetic.team(5, 12)))
    for name, style in (("dev-1", 1), ("dev-2", 77)):
        author = synthetic.Author(style, "new")
        for n in range(4):
            repo.commit(name, {f"{name}-{n}.c": author.code()}, author.message())
    assert [e.verdict for e in api.audit("HEAD~8..", repo=tmp_path).authors] == [
        "unusual",
        "consistent",
    ]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["no-such-branch..HEAD"], "neither a file nor a commit"),
        ([RANGE], "has no commits"),
        (["HEAD", "--false-alarms", "2"], "between 0 and 1"),
        (["HEAD", "--false-alarms", "nan"], "between 0 and 1"),
        (["--since", "2020-13-45"], "Cannot read the date"),
        (["--since", "2099-01-01"], "earlier date"),
        (["--since", "1990-01-01"], "no earlier work"),
        (["--author", "nobody*"], "matches 'nobody*'"),
        (["src"], "--known"),
        (["."], "is a repository"),
    ],
)
def test_bad_input_is_refused_with_its_remedy(project, cli, arguments, said):
    done = cli("audit", *arguments)
    assert done.status == 2 and said in done.err
