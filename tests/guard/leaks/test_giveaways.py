import random
import subprocess
import tempfile

import pytest
from guarded import ME, MY_ADDRESS, MY_ZONE, OTHER_STYLE, Ghost, found
from repos import needs

from gitblame_attrib.corpus.filters.content import MAX_FILE_BYTES
from gitblame_attrib.guard.leaks.identifiers import Identifiers

IDENTIFIERS = Identifiers(
    names=("Dév Q. Three", "will"),
    addresses=("dev-3@synthetic.invalid", "7+devthree3@users.noreply.forge.invalid"),
    users=("mark", "root"),
    hosts=("build-box-7", "mercury", "localhost"),
)
TELLING = [
    ("email", "mail <Dev-3@Synthetic.Invalid>."),
    ("email", "dev-3+lists@synthetic.invalid"),
    ("email", "dev-3 [at] synthetic.invalid"),
    ("name", "// by DEV THREE"),
    ("name", "De\u0301v Q. Three"),
    ("name", "Three, Dév"),
    ("name", "dev_three_notes.txt"),
    ("name", "see devthree3's fork"),
    ("name", "# TODO(will): later"),
    ("name", "__author__ = 'Will'"),
    ("name", "thanks to @will"),
    ("home-path", 'open("/home/mark/data")'),
    ("home-path", "/Users/Mark"),
    ("home-path", r'"C:\\Users\\mark\\x"'),
    ("home-path", "cd ~mark/src"),
    ("host", "built on build-box-7."),
    ("host", "ssh me@mercury"),
    ("host", "http://mercury.local:80"),
]
HARMLESS = [
    "mark the node, as we will need it",
    "@pytest.mark.slow",
    "    @will",
    "flags & ~mark",
    "/home/marker/x and /home/mark.other/x and /home/root/x",
    "mercury is a planet; see https://mercury.example.org",
    "build-box-77 and localhost",
    "other-dev-3@synthetic.invalid",
    "dev threefold",
]


@pytest.mark.parametrize(("kind", "text"), TELLING)
def test_a_mark_is_found_on_its_line_among_any_others(kind, text):
    shuffle = random.Random(text)
    for _ in range(5):
        lines = shuffle.choices(HARMLESS, k=6)
        lines.insert(place := shuffle.randrange(7), text)
        assert {(each.kind, each.line) for each in IDENTIFIERS.find("\n".join(lines))} == {
            (kind, place)
        }


@pytest.mark.parametrize("text", HARMLESS)
def test_a_common_word_is_no_leak(text):
    assert list(IDENTIFIERS.find(text)) == []


def test_each_place_is_searched_and_has_a_fix(cli, ghost):
    (ghost.path / "link").symlink_to("/home/mark/x")
    files = {"dev-three.txt": "", "a b\n.md": "one\nby Dév Three\n", "c.cfg": "build-box-7\n"}
    message = f"Ask {ME}\n\nCo-authored-by: x <{MY_ADDRESS}>"
    commit = ghost.slip(files, message, author=ME, email=MY_ADDRESS)
    done = cli("check", commit, "--json")
    assert done.status == 1
    leaks = done.json["leaks"]
    assert {(each["kind"], each["where"], each["path"], each["line"]) for each in leaks} == {
        ("email", "author", None, None),
        ("name", "author", None, None),
        ("email", "committer", None, None),
        ("name", "committer", None, None),
        ("name", "message", None, 1),
        ("email", "trailer", None, 3),
        ("name", "path", "dev-three.txt", None),
        ("name", "file", "a b\n.md", 2),
        ("host", "file", "c.cfg", 1),
        ("home-path", "file", "link", 1),
    }
    assert all(each["stops"] and "--amend" in each["fix"] for each in leaks)
    assert "a b\\n.md:2" in cli("check", commit).out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
def test_a_file_is_searched_however_it_was_saved(cli, ghost, encoding):
    ghost.stage({"notes": f"é\r\n{MY_ADDRESS}\r\n".encode(encoding), ".gitattributes": "* -diff"})
    (leak,) = cli("check", "--json").json["leaks"]
    assert (leak["kind"], leak["line"]) == ("email", 2)


def test_what_is_removed_or_left_as_it_was_is_no_leak(cli, ghost):
    ghost.slip({"a.txt": f"{MY_ADDRESS}\nx\n", "b.txt": f"{ME}\n"}, author="dev-30")
    ghost.stage({"a.txt": f"{MY_ADDRESS}\ny\n", "b.txt": None})
    assert found(cli("check", "--json").json) == []


def test_excluded_and_vendored_files_are_still_searched(cli, ghost):
    ghost.stage({"vendor/a.c": f"// {ME}\n", "b.c": f"// {ME}\n"})
    assert len(cli("check", "--exclude", "b.c", "--json").json["leaks"]) == 2


@pytest.mark.parametrize("staged", [True, False])
def test_files_past_the_limits_are_named(cli, ghost, staged):
    files = {"[big].c": b"x\n" * MAX_FILE_BYTES, "long.c": "x" * 30_000, "b.c": f"// {ME}\n"}
    ghost.stage(files)
    revisions = [] if staged else [ghost.slip({})]
    result = cli("check", *revisions, "--json").json
    assert result["not_looked_at"] == [
        {"path": "[big].c", "reason": "file too large", "searched": False},
        {"path": "long.c", "reason": "line too long", "searched": True},
    ]
    assert found(result) == [("name", "file")]
    assert "Not looked at: [big].c (file too large)" in cli("check", *revisions).out


def test_a_passage_of_my_public_code_is_found_despite_its_white_space(cli, ghost, public):
    texts = (
        public.git("show", f"HEAD:{path}")
        for path in public.git("log", "--format=", "--name-only", f"--author={MY_ADDRESS}").split()
    )
    lines = max(texts, key=len).split("\n")
    ghost.stage({"short.c": "\n".join(lines[:4])})
    assert found(cli("check", "--json").json) == []
    ghost.stage({"long.c": "int first;\n" + "\n".join(f"\t {line.strip()}" for line in lines)})
    (leak,) = cli("check", "--json").json["leaks"]
    assert (leak["kind"], leak["path"], leak["line"]) == ("copied-code", "long.c", 2)


def test_my_time_zone_only_warns_and_only_where_it_is_rare(cli, ghost, monkeypatch):
    monkeypatch.setenv("TZ", "XXX-5:45")
    done = cli("check", "--json")
    assert (done.status, found(done.json)) == (0, [("time-zone", "author")])
    for number in range(30, 36):
        date = f"--date={ghost.clock} {MY_ZONE}"
        ghost.git("commit", "--allow-empty", "-m", "Tidy", date, author=f"dev-{number}")
    assert found(cli("check", "--json", "--no-cache").json) == []


def test_an_accepted_finding_stays_accepted_and_hides_no_other(cli, ghost, profile):
    ghost.stage({"THANKS": f"{ME}\n"})
    (leak,) = cli("check", "--json").json["leaks"]
    assert f"blame-attrib accept {leak['id']}" in cli("check").out
    assert cli("accept", leak["id"]).status == 0
    ghost.slip({"THANKS": f"dev-30\n{ME}\n"})
    done = cli("check", "HEAD", "--json")
    assert (done.status, done.json["leaks"], done.json["accepted"]) == (0, [], 1)

    listed = profile.with_name("profile.accepted")
    listed.write_bytes(f"\ufeff{leak['id'].upper()}\r\n".encode())
    assert cli("check", "HEAD").status == 0
    ghost.stage({"README": f"{ME}\n"})
    assert cli("check").status == 1
    assert cli("accept", "nonsense").status == 2


@pytest.fixture(
    params=[
        pytest.param("ssh", marks=needs("ssh-keygen")),
        pytest.param("openpgp", marks=needs("gpg")),
    ]
)
def keys(request, monkeypatch):
    """The format, and two new keys as user.signingKey names them."""
    with tempfile.TemporaryDirectory() as folder:  # short enough for gpg's socket
        monkeypatch.setenv("GNUPGHOME", folder)
        made = []
        for name in ("one", "two"):
            if request.param == "ssh":
                made.append(f"{folder}/{name}")
                subprocess.run(
                    ["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", made[-1]], check=True
                )
                continue
            new = [
                "--batch",
                "--passphrase",
                "",
                "--status-fd=1",
                "--quick-gen-key",
                name,
                "ed25519",
            ]
            status = subprocess.run(
                ["gpg", *new], capture_output=True, text=True, check=True
            ).stdout
            made.append(status.partition("KEY_CREATED")[2].split()[1])
        yield request.param, made
        if request.param == "openpgp":
            subprocess.run(["gpgconf", "--kill", "gpg-agent"], check=True)


def test_the_key_of_my_public_commits_is_a_giveaway(cli, ghost, tmp_path, keys):
    form, (mine, other) = keys
    home = Ghost.init(tmp_path / "home")
    for each in (home, ghost):
        for name, value in {
            "gpg.format": form,
            "commit.gpgSign": "yes",
            "user.signingKey": mine,
        }.items():
            each.git("config", name, value)
    home.commit(ME, {"a.c": "int public_work;\n"}, email=MY_ADDRESS)
    assert cli("enroll", "--me", MY_ADDRESS, home.path).status == 0
    for key, expected in ((mine, [("signing-key", "signature")]), (other, [])):
        ghost.git("config", "user.signingKey", key)
        assert found(cli("check", "--json").json) == expected
        assert found(cli("check", ghost.commit_style(OTHER_STYLE), "--json").json) == expected
    ghost.git("push")
    ghost.git("tag", "-u", mine, "-m", "Release", "v1", author="ghost")
    assert cli("hook", "install").status == 0
    assert "your public commits' key" in ghost.run("git", "push", "origin", "v1").stdout


def test_what_git_lfs_holds_is_named_as_not_searched(cli, ghost):
    for digit in "01":
        pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digit * 64}\nsize 9\n"
        done = cli("check", ghost.slip({"paper.pdf": pointer}))
        assert "No giveaway found in what was searched" in done.out
        assert "Not looked at: paper.pdf (LFS pointer)" in done.out
