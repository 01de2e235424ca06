"""Opens a repository for reading, through a private view of its objects.

The view is an empty git directory of our own that borrows the user's objects. Nothing can be
written to the user's repository, and none of its config, hooks or remotes is in effect: it can't
run a program, download an object or change the shape of git's output. Its own config has one text
converter, by which blame and patches show a notebook as its code.
"""

import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

from gitblame_attrib import notebook
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.command import Git, GitError, unparsed
from gitblame_attrib.git.patches import unquote_path

REGULAR_MODES = ("100644", "100755")
_URL = re.compile(r"[a-z][a-z0-9+.-]*://|[\w.-]+@[\w.-]+:")
_JOINS = ("packed-refs", "info/grafts")
_VIEW_CONFIG = """[core]
repositoryformatversion = 1
bare = true
attributesFile = /dev/null
# Each git process is short-lived, and would spend longer filling a larger cache than it saves.
deltaBaseCacheLimit = 24m
looseCompression = 0
[advice]
graftFileDeprecated = false
[extensions]
objectFormat = {}
"""


@dataclass(frozen=True)
class Repository:
    name: str
    """The path or URL as the user gave it, without credentials."""
    git: Git
    """The private view. It has objects, and no refs but those of `git replace`."""
    origin: Git
    """The user's repository, for names of revisions."""
    revision: str
    work_tree: Path | None
    shallow: frozenset[str]
    """The commits at which a shallow clone's history is cut off."""
    base: str | None = None
    """A commit whose .mailmap, attributes and ignore list count in place of the revision's."""

    @cached_property
    def settings(self) -> "Repository":
        """Where .mailmap, .gitattributes and .git-blame-ignore-revs are read."""
        return replace(self, revision=self.base, work_tree=None, base=None) if self.base else self

    @cached_property
    def files(self) -> dict[str, str]:
        """The blob of each regular file at the revision: no submodules or symbolic links."""
        rows = self.git.fields("ls-tree", "-r", "-z", self.revision)
        entries = (os.fsdecode(row).split("\t", 1) for row in rows)
        return {path: e.rpartition(" ")[2] for e, path in entries if e.startswith(REGULAR_MODES)}

    @cached_property
    def state(self) -> bytes:
        """Stands for what changes answers on one commit: a partial clone's packs, and grafts."""
        rows = self.git.run("count-objects", "-v").split(b"\n")
        stores = (unquote_path(row[11:]) for row in rows if row.startswith(b"alternate: "))
        packs = sorted(pack.name for each in stores for pack in Path(each).glob("pack/*.promisor"))
        joins = [path.read_bytes() for name in _JOINS if (path := self.git.folder / name).exists()]
        return blake2b(ascii((packs, joins)).encode(), digest_size=16).digest()

    def parents(self, tips: Sequence[str], *, walk: bool = True) -> dict[str, list[str]]:
        """Those of each commit behind the tips, parents first; without `walk`, of the tips alone.

        They are as grafts and a shallow clone make them, which the commits themselves don't show.
        """
        order = ("--topo-order", "--reverse") if walk else ("--no-walk=unsorted",)
        rows = self.git.run("rev-list", "--parents", "--stdin", *order, stdin=as_lines(tips))
        found = {id_: parents for id_, *parents in map(str.split, rows.decode().splitlines())}
        if not found.keys() >= set(tips):
            raise unparsed("rev-list")
        return found

    def sizes(self, blobs: Iterable[str]) -> dict[str, int]:
        return object_sizes(self.git, blobs)

    def contents(self, blobs: Iterable[str]) -> dict[str, bytes]:
        return read_objects(self.git, blobs)

    def read(self, path: str) -> bytes:
        """A file at the revision; empty where there is none."""
        blob = self.files.get(path)
        return self.contents([blob]).get(blob, b"") if blob else b""


def object_sizes(git: Git, ids: Iterable[str]) -> dict[str, int]:
    """The size of each object that is not missing."""
    rows = _ask_cat_file(git, "--batch-check", ids)
    fields = (row.split() for row in rows.decode().splitlines())
    return {row[0]: int(row[2]) for row in fields if _is_present(row[-1].encode())}


def _ask_cat_file(git: Git, mode: str, ids: Iterable[str]) -> bytes:
    return git.run("cat-file", mode, "--buffer", stdin=asked) if (asked := as_lines(ids)) else b""


def _is_present(last_field: bytes) -> bool:
    """A header of cat-file ends in the object's size, or in why there is no such object."""
    if not last_field.isdigit() and last_field not in (b"missing", b"ambiguous", b"submodule"):
        raise unparsed("cat-file")
    return last_field.isdigit()


def read_objects(git: Git, ids: Iterable[str]) -> dict[str, bytes]:
    """The content of each object that is not missing."""
    output = _ask_cat_file(git, "--batch", ids)
    found, start = {}, 0
    while start < len(output):
        end = output.index(b"\n", start)
        header = output[start:end].split()
        start = end + 1
        if _is_present(header[-1]):
            found[header[0].decode()] = output[start : start + int(header[2])]
            start += int(header[2]) + 1
    return found


def as_lines(ids: Iterable[str]) -> bytes:
    return "".join(f"{each}\n" for each in ids).encode()


def is_url(source: str) -> bool:
    return bool(_URL.match(source)) and not os.path.exists(source)


def without_credentials(source: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", source)


def resolve_commit(git: Git, revision: str) -> str | None:
    try:
        return git.line("rev-parse", "--verify", "-q", "--end-of-options", f"{revision}^{{commit}}")
    except GitError:
        return None


def resolve_range(git: Git, revisions: str) -> list[str] | None:
    """The commits of a range such as A..B, newest first. None where git knows no such range."""
    try:
        return git.line("rev-list", "--end-of-options", revisions, "--").split()
    except GitError:
        return None


@contextmanager
def open_repository(
    source: str | Path, rev: str | None = None, *, copy: bool = False
) -> Iterator[Repository]:
    """Open the repository at a path, or a temporary clone: of a URL, or where `copy` is set."""
    source = str(source)
    name = without_credentials(source)
    with tempfile.TemporaryDirectory(prefix="blame-attrib-") as folder:
        scratch = Path(folder).resolve()
        if is_url(source):
            origin = _clone(source, name, scratch)
        elif copy:
            origin = _clone(os.path.abspath(source), name, scratch, "--mirror", "--no-hardlinks")
        else:
            origin = Git(Path(source).absolute())
        git_dir, object_format, work_tree = _locate(origin, name)
        revision = resolve_commit(origin, rev or "HEAD")
        if revision is None and rev:
            raise InputError(f"{name} has no revision {rev}; name a branch, tag or commit of it.")
        if revision is None:
            raise InputError(f"{name} has no commits; commit some code, or name a branch by --rev.")
        view = _make_view(scratch / "view", git_dir, object_format)
        _copy_joins(origin, git_dir, view)
        shallow = frozenset((view / "shallow").read_text().split() if _is_shallow(view) else ())
        yield Repository(name, Git.isolated(view), origin, revision, work_tree, shallow)


def _clone(url: str, name: str, scratch: Path, *options: str) -> Git:
    try:
        Git(scratch).run("clone", "--quiet", "--bare", "--template=", *options, "--", url, "clone")
    except GitError as error:
        reason = error.reason.replace(url, name)
        raise InputError(f"Cannot clone {name} ({reason}); check the URL and access.") from None
    return Git(scratch / "clone", env={"GIT_DIR": str(scratch / "clone")})


def _locate(origin: Git, name: str) -> tuple[Path, str, Path | None]:
    """The git directory that holds the objects, their format, and the work tree."""
    if not origin.folder.is_dir():
        raise InputError(f"{name} is not a folder; give the path or the URL of a git repository.")
    asked = "--show-object-format", "--is-inside-work-tree", "--path-format=absolute"
    try:
        answer = origin.line("rev-parse", *asked, "--git-common-dir")
    except GitError as error:
        if not error.reason.startswith("not a git repository"):
            raise InputError(f"git cannot open {name}: {error.reason}") from None
        raise InputError(
            f"{origin.folder} is not a git repository; run this in a clone, or name one."
        ) from None
    object_format, has_work_tree, git_dir = answer.split("\n", 2)
    top = Path(origin.line("rev-parse", "--show-toplevel")) if has_work_tree == "true" else None
    return Path(git_dir), object_format, top


def _make_view(view: Path, git_dir: Path, object_format: str) -> Path:
    (view / "objects/info").mkdir(parents=True)
    (view / "refs").mkdir()
    (view / "info").mkdir()
    (view / "HEAD").write_text("ref: refs/heads/none\n")
    (view / "config").write_text(_VIEW_CONFIG.format(object_format))
    converter = shlex.join([sys.executable, "-I", "-S", notebook.__file__])
    with (view / "config").open("ab") as config:
        config.write(b'[diff "notebook"]\ntextconv = "%b"\n' % _escaped(os.fsencode(converter)))
    (view / "info/attributes").write_text("* !diff\n*.[iI][pP][yY][nN][bB] diff=notebook\n")
    objects = os.fsencode(git_dir / "objects")
    quoted = re.sub(rb'["\\\n]', lambda found: b"\\%03o" % found[0][0], objects)
    (view / "objects/info/alternates").write_bytes(b'"%b"\n' % quoted)
    if _is_shallow(git_dir):
        shutil.copyfile(git_dir / "shallow", view / "shallow")
    return view


def _escaped(value: bytes) -> bytes:
    return re.sub(rb'["\\]', rb"\\\g<0>", value)


def _copy_joins(origin: Git, git_dir: Path, view: Path) -> None:
    """Show the view the history that `git replace` and grafts have joined, as git blame sees it."""
    refs, grafts = (view / name for name in _JOINS)
    replaced = origin.run("for-each-ref", "--format=%(objectname) %(refname)", "refs/replace")
    if (
        replaced
        and "GIT_NO_REPLACE_OBJECTS" not in os.environ
        and origin.optional("config", "--type=bool", "core.useReplaceRefs") != "false"
    ):
        refs.write_bytes(replaced)
    if (git_dir / "info/grafts").is_file():
        shutil.copyfile(git_dir / "info/grafts", grafts)


def _is_shallow(git_dir: Path) -> bool:
    return (git_dir / "shallow").is_file()
