import re
import sys
from dataclasses import replace

import pytest
import synthetic
from guarded import ME, MY_ADDRESS, MY_STYLE, MY_ZONE, OTHER_STYLE, Ghost
from repos import Repo, snapshot

from gitblame_attrib.api import Check, Options, check
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.results import Verdict
from gitblame_attrib.guard.style.project import read_project
from gitblame_attrib.guard.style.reference import work_by_author
from gitblame_attrib.output.guard import check_lines
from gitblame_attrib.snippet import Sample, Snippet


def verdicts(result):
    return result["change"]["verdict"], result["account"]["verdict"]


def test_my_staged_code_is_linkable_with_its_rank_and_place(cli, ghost):
    ghost.stage_style(MY_STYLE)
    done = cli("check")
    assert done.status == 1
    assert "LINKABLE: more like you than the changes of 30 of the 30 other authors here" in done.out
    assert "Weighing most: src/new_1.c:" in done.out
    assert "BLAME_ATTRIB_STYLE=warn git push" in done.out


def test_another_style_is_not_detected_and_never_called_safe(cli, ghost):
    ghost.stage_style(OTHER_STYLE)
    done = cli("check")
    assert done.status == 0
    assert "not detected" in done.out
    assert "at this size the check misses" in done.out
    assert "safe" not in done.out.lower()


def test_a_message_is_judged_on_its_own(cli, ghost, tmp_path):
    (tmp_path / "message").write_text(synthetic.Author(MY_STYLE, "message").message())
    change = cli("check", "--message", tmp_path / "message", "--json").json["change"]
    assert (change["verdict"], change["lines"]) == ("linkable", 0)
    assert change["heaviest"][0]["path"] is None


def test_first_place_without_a_link_says_why():
    first = Verdict("not-detected", 1, 9, outranks=11, authors_here=11, miss_rate=0.5)
    for verdict, told in ((first, True), (replace(first, outranks=9), False)):
        (line,) = check_lines(
            Check(verdict, verdict, False, [], 0, [], False, []), "pre-push", False
        )
        assert ("too small a lead" in line) == told


def test_giveaways_as_a_frame(ghost):
    assert check(repo=ghost.path).to_frame()["kind"].empty
    ghost.stage({"a.c": f"// {MY_ADDRESS}\n"})
    assert check().to_frame()[["kind", "path"]].values.tolist() == [["email", "a.c"]]


def test_a_tiny_change_is_not_shown_as_a_pass(cli, ghost):
    ghost.stage({"a.c": "int x;\n"})
    assert verdicts(cli("check", "--json").json) == ("too-little", "too-little")
    assert "NOT JUDGED" in cli("check").out


def test_a_range_is_one_whole_and_the_account_adds_earlier_commits(cli, ghost):
    first, _, _ = (ghost.commit_style(MY_STYLE) for _ in range(3))
    result = cli("check", "HEAD~2..", "--json").json
    assert (result["change"]["commits"], result["account"]["commits"]) == (2, 3)
    assert verdicts(result) == ("linkable", "linkable")
    assert cli("check", first, "--json").json["account"]["commits"] == 1


def test_an_account_that_was_linkable_only_warns(cli, ghost):
    for _ in range(5):
        ghost.commit_style(MY_STYLE)
    ghost.stage_style(OTHER_STYLE)
    result = cli("check", "--json")
    assert verdicts(result.json) == ("not-detected", "linkable")
    assert (result.status, result.json["tips_account"]) == (0, False)
    assert result.json["account"]["heaviest"][0]["commit"]


def test_an_account_that_is_linkable_by_unpushed_commits_can_be_amended(cli, ghost):
    commit = ghost.commit_style(MY_STYLE)
    assert cli("check", "--json").json["amendable"] == [commit]
    told = cli("check").out
    assert f"which you can still amend: blame-attrib advise {commit[:10]}" in told
    assert "no edit" not in told
    ghost.git("push")
    ghost.commit_style(MY_STYLE)
    assert cli("check", "--json").json["amendable"] == []
    assert "no edit of this change clears that" in cli("check").out


def test_the_answer_starts_with_what_was_found_and_how_often_that_is_wrong(cli, ghost):
    def first_line():
        line = cli("check").out.splitlines()[0]
        ghost.git("reset", "--hard")
        return line

    assert "is not known: the check has too little text" in first_line()
    ghost.stage_style(OTHER_STYLE)
    assert re.fullmatch(r"This change was not tied to you, .* misses \d+% of .*", first_line())
    ghost.stage_style(MY_STYLE)
    assert re.fullmatch(r"This change can be tied to you .* \d+% of other .*", first_line())
    ghost.stage({"a.txt": MY_ADDRESS})
    assert "can be tied to you by 1 giveaway" in first_line()


@pytest.mark.parametrize(
    ("settings", "carried"),
    [
        ({}, f"1700000000 {MY_ZONE}"),
        ({"guard": "true"}, "1700000000 +0000"),
        ({"guard": "true", "keepTimeZone": "true"}, f"1700000000 {MY_ZONE}"),
        ({"guard": "true", "time": "day"}, "1699920000 +0000"),
    ],
)
def test_a_staged_change_has_the_date_that_it_will_carry(ghost, monkeypatch, settings, carried):
    for name, value in settings.items():
        ghost.git("config", f"blame-attrib.{name}", value)
    ghost.stage_style(MY_STYLE)
    monkeypatch.setenv("GIT_AUTHOR_DATE", f"1700000000 {MY_ZONE}")
    staged = check().change
    ghost.git("commit", "--allow-empty-message", "-m", "", f"--date={carried}", author="ghost")
    assert replace(check("HEAD").change, heaviest=[]) == replace(staged, heaviest=[])
    if "time" in settings:
        assert staged.activity_ratio is None
    else:
        assert (staged.activity_ratio > 5) == carried.endswith(MY_ZONE)
    whole = staged.style_ratio * (staged.activity_ratio or 1)
    assert staged.likelihood_ratio == pytest.approx(whole, rel=0.02)


def test_an_account_is_scored_again_when_the_project_is(ghost):
    for _ in range(3):
        ghost.commit_style(MY_STYLE)
    early = Options(rev="HEAD~60")
    assert RepositoryContext.open(options=early).project.adaptations
    before = check(options=early).account
    assert before != check().account == check(options=Options(cache=False)).account


def test_the_account_follows_a_history_that_is_rewritten(cli, ghost):
    def commits():
        return cli("check", "--json").json["account"]["commits"]

    for _ in range(3):
        ghost.commit_style(MY_STYLE)
    ghost.git("push", "origin", "HEAD:refs/heads/topic")
    assert commits() == 3
    ghost.git("commit", "--amend", "--no-edit", author="ghost")
    assert commits() == 3
    ghost.git("push", "origin", ":topic")
    ghost.git("reset", "--hard", "HEAD~2")
    ghost.git("reflog", "expire", "--expire=now", "--all")
    ghost.git("prune")
    assert commits() == 1


def test_names_and_trailers_do_not_move_the_style_verdict(cli, ghost):
    cli("check")  # reads the reference authors, whom the author of the commit below would join
    message = ghost.stage_style(OTHER_STYLE)
    ghost.git("commit", "-m", message, author="ghost")
    plain = cli("check", "HEAD", "--json").json["change"]
    signed = f"{message}\n\nSigned-off-by: {ME} <{MY_ADDRESS}>"
    ghost.git("commit", "--amend", "--reset-author", "-m", signed, author=ME, email=MY_ADDRESS)
    assert cli("check", "HEAD", "--json").json["change"] == plain


def test_crlf_and_a_byte_order_mark_change_nothing(cli, ghost, tmp_path):
    author, results = synthetic.Author(MY_STYLE, "saved"), []
    code, message = author.code(), author.message() + "\n"
    for start, end in (("", "\n"), ("\ufeff", "\r\n")):
        ghost.stage({"a.c": start + code.replace("\n", end)})
        (tmp_path / "message").write_bytes((start + message.replace("\n", end)).encode())
        results.append(cli("check", "--message", tmp_path / "message", "--json").json)
    assert results[0] == results[1]
    assert results[0]["change"]["score"] > 2


def test_a_new_repository_is_judged_among_the_authors_seen_at_enrolment(cli, alone):
    alone.stage_style(MY_STYLE)
    change = cli("check", "--json").json["change"]
    assert (change["verdict"], change["authors_here"]) == ("linkable", 0)
    assert (
        f"of the {change['authors_enrolled']} other authors seen at enrolment" in cli("check").out
    )


def test_in_the_enrolled_project_its_authors_are_the_reference(public, profile, tmp_path):
    fork = Ghost.clone(public.path, tmp_path / "fork").configure()
    changes = [check(fork.commit_style(style), fork.path).change for style in (3, 70, 71, 72, 73)]
    assert [each.linkable for each in changes] == [True, False, False, False, False]
    assert (changes[0].authors_here, changes[0].authors_enrolled) == (23, 0)


@pytest.mark.parametrize("kind", ["bare", "sha256", "subfolder", "work tree"])
def test_commits_are_checked_in_every_kind_of_clone(cli, ghost, tmp_path, monkeypatch, kind):
    ghost.commit_style(MY_STYLE)
    place = tmp_path / "other"
    if kind == "bare":
        Repo.clone(ghost.path, place, "--bare")
    elif kind == "sha256":
        Ghost.init(place, "--object-format=sha256").configure().commit_style(MY_STYLE)
    elif kind == "work tree":
        ghost.git("worktree", "add", "--detach", str(place))
    monkeypatch.chdir(ghost.path / "src" if kind == "subfolder" else place)
    assert cli("check", "HEAD", "--json").json["change"]["verdict"] == "linkable"


def test_the_cache_is_private_outside_the_clone_and_changes_no_result(cli, ghost, tmp_path):
    ghost.commit_style(MY_STYLE)
    ghost.stage_style(MY_STYLE)
    before = snapshot(ghost.path)
    expected = cli("check", "--json", "--no-cache").json
    assert not (tmp_path / "cache").exists()
    assert cli("check", "--json").json == cli("check", "--json").json == expected
    kept = list((tmp_path / "cache/blame-attrib/guard").iterdir())
    assert [path.name for path in kept] == ["cache.db"]
    for path in kept:
        assert path.stat().st_mode & 0o077 == 0
        path.write_bytes(b"damaged")
    assert cli("check", "--json").json == expected
    assert snapshot(ghost.path) == before


def test_the_project_is_read_again_when_history_has_moved_on(cli, alone, upstream):
    alone.commit_style(MY_STYLE)
    assert cli("check", "HEAD", "--json").json["change"]["authors_here"] == 0
    alone.git("pull", "--rebase", str(upstream), "main")
    assert cli("check", "HEAD", "--json").json["change"]["authors_here"] == 30


def test_check_imports_nothing_slow(ghost):
    ghost.stage_style(MY_STYLE)
    done = ghost.run(sys.executable, "-X", "importtime", "-m", "gitblame_attrib", "check")
    imported = {line.rpartition("|")[2].strip() for line in done.stdout.splitlines()}
    assert "numpy" in imported
    assert imported.isdisjoint({"sklearn", "pandas", "scipy", "rich"})


@pytest.mark.parametrize("revision", ["nothing", "HEAD..nothing", "HEAD^{tree}", "^HEAD", "a...b"])
def test_an_unknown_revision_is_an_error(cli, ghost, revision):
    done = cli("check", revision)
    assert (done.status, done.out) == (2, "")
    assert "name a commit or a range" in done.err


def test_any_text_can_be_judged(ghost):
    context = RepositoryContext.open()
    mine, other = (
        Sample("", "", (Snippet(synthetic.Author(style, "any").code().encode(), "c", "a.c"),))
        for style in (MY_STYLE, OTHER_STYLE)
    )
    classifier = context.classifier()
    assert (classifier.verdict([mine]).linkable, classifier.verdict([other]).linkable) == (
        True,
        False,
    )
    assert classifier.similarity([mine, other]).argmax() == 0
    work = work_by_author(read_project(context.clone, context.project.revision, context.options)[0])
    others = [
        each for who, own in work.items() if who.isdisjoint(context.ignored(None)) for each in own
    ]
    assert len({sample.author for sample in others}) == 30


@pytest.mark.parametrize(
    ("option", "reason"),
    [("--depth=1", "shallow boundary"), ("--filter=blob:none", "missing object")],
)
def test_what_a_partial_clone_lacks_is_named_and_not_fetched(
    cli, ghost, monkeypatch, option, reason
):
    ghost.commit_style(MY_STYLE)
    ghost.git("config", "uploadpack.allowFilter", "true")
    partial = Ghost.clone(ghost.path.as_uri(), ghost.path.with_name("partial"), option, "-n")
    partial.configure()
    monkeypatch.chdir(partial.path)
    before = snapshot(partial.path)
    (unread,) = cli("check", "HEAD", "--json").json["not_looked_at"]
    assert (unread["reason"], unread["searched"]) == (reason, False)
    assert snapshot(partial.path) == before
    partial.git("read-tree", "HEAD")
    partial.write({"new.c": synthetic.Author(MY_STYLE, "partial").code()})
    partial.git("add", "new.c")
    assert verdicts(cli("check", "--json").json) == ("linkable", "linkable")


def test_the_clones_config_runs_no_program_and_changes_no_result(cli, ghost, tmp_path):
    ghost.stage({".gitattributes": "* diff=x\n", "notes": f"++ {ME}\n"})
    ghost.stage_style(MY_STYLE)
    expected = cli("check", "--json").json
    for name in ("diff.external", "diff.x.textconv", "diff.x.command", "core.fsmonitor"):
        ghost.git("config", name, f"touch {tmp_path / 'ran'}")
    for name, value in {"color.ui": "always", "diff.noprefix": "on", "diff.relative": "on"}.items():
        ghost.git("config", name, value)
    assert cli("check", "--json", "--no-cache").json == expected
    assert expected["leaks"][0]["line"] == 1
    assert not (tmp_path / "ran").exists()
