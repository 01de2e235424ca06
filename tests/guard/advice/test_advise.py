import ast
import subprocess
import sys
from pathlib import Path

import pytest
import synthetic
from guarded import MY_STYLE, OTHER_STYLE
from repos import address, needs, snapshot

from gitblame_attrib import api
from gitblame_attrib.features.meaning import same_meaning

PYTHON = '''\
def scan_buffer(buffer,size):
   """do not scan,ever
   if(a,b)"""
   total=0  #noqa
   #we need to count it
   for item in buffer:
      if item>size:
         total+=read(item,'a,b')
   return total
'''


def apply(clone, patch, *options):
    clone.git(
        "apply", "--whitespace=nowarn", *options, stdin=patch.encode(errors="surrogateescape")
    )


def my_code():
    author = synthetic.Author(MY_STYLE, "advice")
    return "\n".join(author.function() for _ in range(3))


@pytest.fixture
def message(ghost, tmp_path):
    """With a change in my style staged."""
    (tmp_path / "message").write_text(ghost.stage_style(MY_STYLE))
    return tmp_path / "message"


def test_advice_is_ordered_placed_and_changes_nothing(ghost, message, cli):
    before = snapshot(ghost.path)
    advice = cli("advise", "--message", message, "--json").json
    assert snapshot(ghost.path) == before
    effects = [each["effect"] for each in advice["suggestions"]]
    assert len(effects) >= 5 and effects == sorted(effects, reverse=True) and effects[-1] > 0
    assert {"layout", "message", "naming"} <= {each["topic"] for each in advice["suggestions"]}
    for edit in (edit for each in advice["suggestions"] for edit in each["edits"]):
        lines = (Path(edit["path"]) if edit["path"] else message).read_text().split("\n")
        assert "\n".join(lines[edit["line"] - 1 :]).startswith(edit["before"])
        assert edit["after"] != edit["before"]
    me = advice["me"]
    assert me["before"]["score"] > me["after_safe"]["score"] > me["after_all"]["score"]
    words = cli("advise", "--message", message).out
    assert "% of this project" in words and "src/new_1.c:" in words and "LINKABLE" in words


def test_check_finds_what_advice_promised_after_the_patch(ghost, message, cli):
    advice = api.advise(message=message)
    printed = cli("advise", "--message", message, "--diff").out
    assert printed.endswith(advice.patch) and "Tidied message" in printed
    apply(ghost, printed, "--index")
    message.write_text(advice.messages[0].text)
    checked = cli("check", "--message", message, "--json").json["change"]
    assert checked["score"] == pytest.approx(advice.me.after_safe.score, abs=0.01)
    assert checked["score"] < advice.me.before.score - 1


@needs("gcc")
@pytest.mark.parametrize("style", [MY_STYLE, 4, 7])
def test_the_patched_code_compiles_to_the_same(ghost, style):
    def compiled():
        command = ["gcc", "-std=gnu99", "-w", "-fpermissive", "-S", "-o-", "new.c"]
        return subprocess.run(command, capture_output=True, check=True).stdout

    head = '#define S(x) #x\n#define F(a,b) (a+b)\nchar *s=S(a+b),*t="if(a,b)";\n'
    ghost.stage({"new.c": head + synthetic.Author(style, "compiled").function()})
    before = compiled()
    apply(ghost, api.advise(like=address("dev-31")).patch, "--index")
    assert compiled() == before


def test_python_keeps_its_tree_docstrings_and_directives(ghost):
    ghost.stage({"scan.py": PYTHON})
    apply(ghost, api.advise(like=address("dev-31")).patch, "--index")
    after = Path("scan.py").read_text()
    assert after != PYTHON and "#noqa" in after
    assert ast.dump(ast.parse(after)) == ast.dump(ast.parse(PYTHON))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("crlf.c", lambda raw: raw.replace(b"\n", b"\r\n")),
        ("bom.c", lambda raw: b"\xef\xbb\xbf" + raw.replace(b"\n", b"\r\n")),
        ('sub dir/é "q".c', lambda raw: raw),
        ("no-end.c", lambda raw: raw.rstrip(b"\n")),
        ("latin.c", lambda raw: raw.replace(b"@", b"\xe9\x0c")),
    ],
)
def test_a_file_as_it_is_really_saved_gets_the_same_edits(ghost, name, save):
    code = my_code() + "\n/* @ */\n"  # in both files, as a comment moves the scores
    ghost.stage({"plain.c": code})
    plain = api.advise()
    apply(ghost, plain.patch, "--index")
    expected = save(Path("plain.c").read_bytes())
    ghost.stage({"plain.c": None, name: save(code.encode())})
    apply(ghost, api.advise().patch, "--index")
    assert Path(name).read_bytes() == expected


def test_only_the_changed_lines_of_a_file_are_edited(ghost, cli):
    old = my_code()
    ghost.slip({"src/a.c": old})
    assert api.advise("src/a.c").suggestions  # with no change, all of it
    ghost.write({"src/a.c": old + synthetic.Author(MY_STYLE, "more").function()})
    advice = api.advise("src/a.c")
    assert min(e.line for each in advice.suggestions for e in each.edits) > old.count("\n")
    apply(ghost, advice.patch)
    assert Path("src/a.c").read_text().startswith(old)


def test_the_patch_for_several_commits_applies_to_the_newest(ghost):
    first, second = (synthetic.Author(MY_STYLE, seed).function() for seed in "ab")
    ghost.slip({"a.c": first, "gone.c": my_code()})
    newest = ghost.slip({"a.c": second + first, "gone.c": None})
    advice = api.advise("HEAD~2..")
    assert advice.patch_base == newest
    apply(ghost, advice.patch)
    after = Path("a.c").read_text()
    assert first not in after and second not in after
    assert same_meaning((second + first).encode(), after.encode(), "c")


def test_like_steers_toward_one_author(ghost, message, cli):
    advice = cli("advise", "--message", message, "--like", "DEV-31", "--json").json
    assert advice["like"] == address("dev-31")
    them = advice["like_them"]
    assert them["before"]["verdict"] != "linkable"
    assert them["after_all"]["score"] > them["after_safe"]["score"] > them["before"]["score"]
    assert all(each["usual_rate"] > 0 for each in advice["suggestions"])


def test_the_tidied_message_keeps_its_trailers_and_cannot_pass_for_a_patch(ghost, message, cli):
    quoted = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+\x1b[31mb"
    trailer = "Signed-off-by: ghost <ghost@synthetic.invalid>"
    message.write_text(f"{message.read_text()}\n\n{quoted}\n\n{trailer}\n")
    (tidied,) = api.advise(message=message).messages
    assert tidied.text.endswith(f"{quoted}\n\n{trailer}")
    printed = cli("advise", "--message", message, "--diff").out
    assert "\x1b" not in printed
    apply(ghost, printed, "--index")


def test_a_hooks_warning_shows_the_top_three(guarded, message):
    expected = api.advise(message=message).suggestions
    committed = guarded.run("git", "commit", "-q", "-F", message)
    pushed = guarded.run("git", "push", "-q")
    assert (committed.returncode, pushed.returncode) == (0, 1)
    for done in (committed, pushed):
        advice = done.stdout.rpartition("What would help most:")[2]
        for number, each in enumerate(expected[:3], 1):
            assert f"{number}. This change {each.now}" in advice
            assert f"+ {each.edits[0].after.expandtabs()}" in advice
        assert "4. This change" not in advice


def test_a_clean_hook_imports_nothing_of_advice(ghost):
    command = sys.executable, "-X", "importtime", "-m", "gitblame_attrib"
    ghost.stage_style(OTHER_STYLE)
    printed = ghost.run(*command, "hook", "run", "pre-commit").stdout
    assert "guard.checking" in printed and "advice" not in printed and ".habits" not in printed


def test_advice_that_fails_leaves_a_warning_a_warning(ghost, message, cli, monkeypatch):
    monkeypatch.setattr("gitblame_attrib.guard.advice.warning.choose_edits", lambda *_: 1 / 0)
    done = cli("hook", "run", "commit-msg", message)
    assert done.status == 0 and "LINKABLE" in done.out and "no advice" in done.err


def test_a_new_repository_gets_advice_by_convention(alone, cli):
    alone.stage_style(MY_STYLE)
    done = cli("advise")
    assert done.status == 0 and "conventional style" in done.out and "usual style" in done.err


def test_it_tells_the_standing_the_threshold_and_the_progress(ghost, message, cli):
    advice, words = api.advise(message=message), cli("advise", "--message", message).out
    first, second = words.split("\n")[:2]
    assert f"LINKABLE ({advice.me.before.share:.1%} of other authors' changes" in first
    assert "threshold is 5%" in second and advice.me.before.share <= advice.threshold
    shares = [each.share_after for each in advice.suggestions[:8]]
    assert advice.me.before.share <= shares[0] < shares[-1] <= advice.me.after_all.share
    assert all(each.usual_rate is None or each.usual_rate > 0.5 for each in advice.suggestions)
    assert "likeness" not in words and "formatter" not in words


def test_what_is_left_is_named_where_the_safe_edits_are_not_enough(alone, cli):
    alone.stage_style(MY_STYLE)
    advice, words = api.advise(), cli("advise").out
    assert advice.me.after_safe.linkable and "not enough" in words
    assert [place.path for place in advice.most_similar] == ["src/new_1.c"]
    assert "stays LINKABLE" in cli("advise", "--diff").err


def test_an_edit_that_would_change_the_program_is_not_advised_by_hand(ghost):
    ghost.stage({"a.c": my_code().replace("    return", "    assert(i==1);\n    return")})
    edits = [edit for each in api.advise().suggestions for edit in each.edits]
    assert any(" += " in edit.after and "+=" in edit.before.replace(" += ", "") for edit in edits)
    assert not any("i == 1" in edit.after for edit in edits)


@pytest.mark.parametrize(
    ("settings", "path", "expected"),
    [
        ({".clang-format": ""}, "src/a.c", ["git clang-format"]),
        ({".clang-format": ""}, "a.py", []),
        ({"other/.clang-format": ""}, "src/a.c", []),
        ({"pyproject.toml": "\ufeff[tool.black]\r\n"}, "a.py", ["black ."]),
        ({"pyproject.toml": "[tool.mypy]\n"}, "a.py", []),
        ({".pre-commit-config.yaml": "  - id: ruff-format\n"}, "a.py", ["ruff format"]),
        ({"é */.prettierrc.json": "{}"}, "é */src/a.ts", ["prettier --write ."]),
    ],
)
def test_the_projects_formatter_comes_first(ghost, cli, monkeypatch, settings, path, expected):
    ghost.slip(settings)
    ghost.stage({path: "a=1;\n"})
    monkeypatch.chdir("src")
    assert api.advise().formatters == expected
    assert all(f"Run `{command}` first" in cli("advise").out for command in expected)


def test_nothing_staged_is_said_and_is_no_pass(ghost, cli):
    done = cli("advise")
    assert "NOT JUDGED" in done.out and "stage a change" in done.err


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["--like", "dev-311"], "did you mean dev-31"),
        (["nowhere"], "no commit nowhere"),
        (["HEAD..HEAD"], "0 commits"),
        (["HEAD~101.."], "between 1 and 100"),
        (["notes.rst"], "--message"),
        (["a.c", "HEAD"], "one file"),
        (["HEAD", "--message", "notes.rst"], "staged change"),
    ],
)
def test_bad_input_gets_a_remedy(ghost, cli, arguments, remedy):
    ghost.write({"notes.rst": "Notes", "a.c": "int a;"})
    done = cli("advise", *arguments)
    assert done.status == 2 and remedy in done.err and not done.out
