import gzip
import os
import random
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from guarded import ME, MY_ADDRESS, OTHER_STYLE, Ghost, found
from repos import needs

from gitblame_attrib.corpus.filters.content import MAX_FILE_BYTES
from gitblame_attrib.git.records import read_records
from gitblame_attrib.guard.checking import find_giveaways
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.leaks.accepted import accept, accepted_ids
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
        assert {
            (each.kind, each.line) for each in IDENTIFIERS.search("\n".join(lines).encode())
        } == {(kind, place)}


@pytest.mark.parametrize("text", HARMLESS)
def test_a_common_word_is_no_leak(text):
    assert IDENTIFIERS.search(text.encode()) == []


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
    for leak in leaks:
        is_scrubbed = leak["where"] in ("author", "committer", "trailer")
        assert leak["stops"]
        assert ("blame-attrib scrub" if is_scrubbed else f"rebase -i {commit[:10]}~") in leak["fix"]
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
def test_a_file_past_the_limits_of_style_is_named_and_still_searched(cli, ghost, staged):
    big = b"x\n" * MAX_FILE_BYTES + MY_ADDRESS.encode()
    ghost.stage({"[big].c": big, "long.c": "x" * 30_000, "b.c": f"// {ME}\n"})
    revisions = [] if staged else [ghost.slip({})]
    result = cli("check", *revisions, "--json").json
    assert result["not_looked_at"] == [
        {"path": "[big].c", "reason": "file too large", "searched": True},
        {"path": "long.c", "reason": "line too long", "searched": True},
    ]
    places = [(each["path"], each["line"]) for each in result["leaks"]]
    assert places == [("[big].c", MAX_FILE_BYTES + 1), ("b.c", 1)]
    assert "Not looked at for style: [big].c (file too large)" in cli("check", *revisions).out


def test_memory_does_not_grow_with_the_number_of_commits(ghost):
    context = RepositoryContext.open()
    ids = [ghost.slip({"data.txt": f"row {n:3}\n" * 125_000 + ME}) for n in range(30)]
    tracemalloc.start()
    try:
        leaks = find_giveaways(context, read_records(context.clone.git, ids))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert [leak.commit for leak in leaks] == ids[:1]
    assert peak < 15_000_000  # half of what the versions come to


def test_an_ordinary_check_imports_no_reader(cli, ghost):
    ghost.stage({"a.txt": "harmless"})
    assert cli("check").status == 0
    done = ghost.run(sys.executable, "-X", "importtime", "-m", "gitblame_attrib", "check")
    assert "gitblame_attrib.guard.leaks.containers" in done.stdout
    assert [name for name in ("pypdf", "pysequoia", "fontTools") if name in done.stdout] == []


def test_a_small_file_is_searched_though_it_was_large(cli, ghost):
    ghost.slip({"a.c": b"x\n" * MAX_FILE_BYTES})
    result = cli("check", ghost.slip({"a.c": f"// {ME}\n"}), "--json").json
    assert (found(result), result["not_looked_at"]) == ([("name", "file")], [])


def test_a_moved_file_is_no_leak_but_a_name_completed_on_a_new_line_is(cli, ghost):
    ghost.slip({"a.txt": f"{ME}\nby Dév\n"}, author="dev-30")
    ghost.stage({"a.txt": None, "b.txt": f"{ME}\nby Dév\nand others\n"})
    assert found(cli("check", "--json").json) == []
    ghost.stage({"b.txt": f"{ME}\nby Dév\nThree and others\n"})
    assert [each["line"] for each in cli("check", "--json").json["leaks"]] == [2]


def test_a_second_giveaway_on_a_long_line_is_new(cli, ghost):
    ghost.slip({"a.json": f"{ME} {'x ' * 200}"}, author="dev-30")
    ghost.stage({"a.json": f"{ME} {'x ' * 200}{ME}"})
    assert found(cli("check", "--json").json) == [("name", "file")]


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "cp850"])
def test_a_commit_in_another_encoding_is_searched(cli, ghost, encoding):
    name = os.fsdecode(ME.encode(encoding))
    ghost.git("config", "i18n.commitEncoding", encoding)
    commit = ghost.slip({}, f"Ask {name}", author=name, email="x@example.invalid")
    assert found(cli("check", commit, "--json").json) == [
        ("name", where) for where in ("author", "committer", "message")
    ]


def test_the_global_identity_is_watched_unless_the_clone_chose_it(
    cli, ghost, tmp_path, monkeypatch
):
    (tmp_path / "identity").write_text("[user]\nname = Dev Work\nemail = work@example.invalid\n")
    (tmp_path / "gitconfig").write_text("[include]\npath = identity\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    ghost.stage({"a.txt": "Dev Work <work@example.invalid>"})
    assert found(cli("check", "--json").json) == [("email", "file"), ("name", "file")]
    ghost.git("config", "--remove-section", "user")
    assert ("email", "author") in found(cli("check", "--json").json)
    ghost.git("config", "user.name", "Dev Work")
    ghost.git("config", "user.email", "work@example.invalid")
    assert found(cli("check", "--json").json) == []


def test_a_pseudonym_included_for_this_folder_is_not_watched(cli, ghost, tmp_path, monkeypatch):
    (tmp_path / "identity").write_text("[user]\nname = Pen Name\nemail = pen@example.invalid\n")
    (tmp_path / "gitconfig").write_text('[includeIf "gitdir:clone/"]\npath = identity\n')
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    ghost.git("config", "--remove-section", "user")
    assert found(cli("check", "--json").json) == []


@pytest.mark.parametrize(
    ("options", "text", "is_stored"),
    [
        ([], f"Note\n# {'-' * 24} >8 {'-' * 24}\n{ME}\n", True),
        (["-v"], f"Note\n# {ME}\n", False),
        (["--cleanup=scissors"], f"Note\n# {ME}\n", True),
    ],
)
def test_the_message_is_searched_as_git_will_store_it(guarded, tmp_path, options, text, is_stored):
    guarded.slip({"a.txt": f"{ME}\n"}, author="dev-30")
    guarded.stage({"a.txt": f"{ME}\nmore\n"})  # the diff of -v shows my name
    (tmp_path / "typed").write_text(text)
    editor = f'f() {{ cat "{tmp_path}/typed" "$1" > "$1.new"; mv "$1.new" "$1"; }}; f'
    done = guarded.run("git", "commit", *options, GIT_EDITOR=editor)
    assert (done.returncode, "of the message" in done.stdout) == (is_stored, is_stored)
    guarded.run("git", "commit", "--no-verify", *options, GIT_EDITOR=editor)
    assert (ME in guarded.git("log", "-1", "--format=%B")) == is_stored


def test_a_submodule_of_mine_is_a_giveaway(cli, ghost, public):
    own = Ghost.init(ghost.path / "library")
    own.commit("dev-30", {"a.txt": "one"})
    ghost.stage({})
    assert found(cli("check", "--json").json) == []
    own.commit(ME, {"a.txt": "two"})
    ghost.stage({".gitmodules": '[submodule "library"]\nurl = git@github.com:mark/library\n'})
    assert found(cli("check", "--json").json) == [
        ("own-commit", "submodule"),
        ("user-name", "file"),
    ]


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


def test_an_accepted_finding_stays_accepted_and_hides_no_other(cli, ghost, profile):
    ghost.stage({"THANKS": f"{ME}\n"})
    (leak,) = cli("check", "--json").json["leaks"]
    assert f"blame-attrib accept {leak['id']}" in cli("check").out
    assert cli("accept", leak["id"], "0123456789").status == 2
    assert cli("check").status == 1
    assert cli("accept", leak["id"]).status == 0
    ghost.slip({"THANKS": f"dev-30\n{ME}\n"})
    done = cli("check", "HEAD", "--json")
    assert (done.status, done.json["leaks"], done.json["accepted"]) == (0, [], 1)

    listed = profile.with_name("profile.accepted")
    listed.write_bytes(f"\ufeff{leak['id'].upper()}\r\n".encode())
    assert cli("check", "HEAD").status == 0
    for later in ({"README": f"{ME}\n"}, {"THANKS": f"dev-30\n{ME}\n{ME}\n"}):
        assert cli("check", ghost.slip(later)).status == 1
    assert cli("accept", "nonsense").status == 2


@pytest.mark.parametrize("slip", [{"author": ME}, {"message": f"Ask {ME}"}])
def test_accepting_a_field_of_one_commit_does_not_cover_the_next(cli, ghost, slip):
    for _ in range(2):
        leaks = cli("check", ghost.slip({}, **slip), "--json").json["leaks"]
        assert leaks
        assert cli("accept", *(each["id"] for each in leaks)).status == 0
        assert cli("check", "HEAD").status == 0


def test_accepts_at_the_same_time_lose_no_id(cli, ghost, profile):
    ghost.stage({"a.txt": "".join(f"{n} {ME}\n" for n in range(64))})
    ids = {each["id"] for each in cli("check", "--json").json["leaks"]}
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda id_: accept(profile, [id_]), ids))
    assert (len(ids), accepted_ids(profile)) == (64, ids)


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


def test_an_address_in_a_signature_is_a_giveaway(cli, ghost, keys):
    form, (key, _) = keys
    ghost.git("config", "gpg.format", form)
    if form == "ssh":  # a certificate names its holder
        sign = ["ssh-keygen", "-qs", key, "-I", MY_ADDRESS, f"{key}.pub"]
        subprocess.run(sign, check=True)
        key += "-cert.pub"
    else:
        subprocess.run(["gpg", "--batch", "--quick-add-uid", key, f"<{MY_ADDRESS}>"], check=True)
        ghost.git("commit", "--allow-empty", f"-S{key}", "-m", "By its id", author="ghost")
        assert found(cli("check", "HEAD", "--json").json) == [("email", "signature")]
        key = MY_ADDRESS
    ghost.git("commit", "--allow-empty", f"-S{key}", "-m", "Note", author="dev-30")
    assert found(cli("check", "HEAD", "--json").json) == [("email", "signature")]


@needs("git-lfs")
def test_what_git_lfs_holds_is_searched_and_stops_where_it_is_missing(cli, ghost):
    ghost.git("lfs", "install", "--local", "--skip-repo")
    ghost.git("lfs", "track", "*.gz")
    commit = ghost.slip({"a.gz": gzip.compress(MY_ADDRESS.encode())})
    assert "oid sha256:" in ghost.git("show", "HEAD:a.gz")
    assert found(cli("check", commit, "--json").json) == [("email", "file")]
    shutil.rmtree(ghost.path / ".git/lfs/objects")
    done = cli("check", commit, "--json")
    assert (done.status, found(done.json)) == (1, [("unread", "file")])
    assert [each["searched"] for each in done.json["not_looked_at"]] == [False]
