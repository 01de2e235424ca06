"""The clone that somebody is committing to: its refs, and who its commits are by."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.command import Git, GitError
from gitblame_attrib.git.records import Record, Stamp
from gitblame_attrib.git.repository import as_lines, resolve_commit

LIST_PRESENT = ("rev-list", "--ignore-missing", "--missing=allow-any")
"""Passes over an absent object, which any other command would try to fetch into a partial clone."""
# A push sends the real objects.
_AS_SENT = {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_GRAFT_FILE": os.devnull}


@dataclass(frozen=True)
class Clone:
    git: Git
    git_dir: Path
    """This work tree's own, which holds MERGE_HEAD."""
    common_dir: Path

    @classmethod
    def open(cls, folder: Path | None = None) -> "Clone":
        """With no folder, the repository and the index that git itself would use here."""
        plain = Git(folder.absolute()) if folder else Git.inherited(Path.cwd())
        git = Git(plain.folder, plain.unset, _AS_SENT)
        try:
            folders = git.line(
                "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"
            )
        except GitError as error:
            raise InputError(
                f"git cannot open {git.folder} ({error.reason}); run this in the clone"
                " that you commit to."
            ) from None
        git_dir, common_dir = folders.split("\n", 1)
        return cls(git, Path(git_dir), Path(common_dir))

    @cached_property
    def head(self) -> str | None:
        return resolve_commit(self.git, "HEAD")

    @cached_property
    def remote_tips(self) -> dict[str, str]:
        """The commit of each remote-tracking ref, by its name below refs/remotes."""
        rows = self.git.line("for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes")
        pairs = (row.split(" refs/remotes/", 1) for row in rows.split("\n") if row)
        return {name: id_ for id_, name in pairs}

    @cached_property
    def shallow(self) -> frozenset[str]:
        """The commits at which a shallow clone's history is cut off."""
        path = self.common_dir / "shallow"
        return frozenset(path.read_text().split() if path.is_file() else ())

    def is_cut_off(self, commit: Record) -> bool:
        """Whether a shallow clone lacks its parents, and so can't tell what it changed."""
        return bool(commit.parents) and commit.id in self.shallow

    @property
    def tips(self) -> list[str]:
        """Where the history that is public, or is about to be, ends."""
        return [*filter(None, [self.head]), *self.remote_tips.values()]

    @cached_property
    def config(self) -> dict[str, str]:
        """The last value of each setting. A bare name is true."""
        rows = self.git.line("config", "--list", "-z").split("\0")[:-1]
        parts = (row.partition("\n") for row in rows)
        return {name: value if has_value else "true" for name, has_value, value in parts}

    @cached_property
    def global_config(self) -> list[tuple[str, str]]:
        """The user's and the system's settings as they are outside every repository.

        Left out are the values that this clone's own configuration repeats, and so has chosen.
        """

        def listed(*scopes: str, **env: str) -> list[tuple[str, str]]:
            output = self.git.run("config", "--list", "-z", "--show-scope", env=env)
            fields = os.fsdecode(output).split("\0")[:-1]
            rows = zip(fields[::2], fields[1::2], strict=True)
            return [row.partition("\n")[::2] for scope, row in rows if scope in scopes]

        chosen = listed("local", "worktree")
        everywhere = listed("global", "system", GIT_DIR=os.devnull)
        return [row for row in everywhere if row not in chosen]

    def is_set(self, name: str) -> bool:
        """Whether a boolean setting, named in lower case, is true."""
        return self.config.get(name, "").lower() not in ("false", "no", "off", "0", "")

    def stamp(self, role: str) -> Stamp:
        """The author or the committer that a commit made now would get."""
        return Stamp.parse(self.ident(role))

    def ident(self, role: str) -> bytes:
        """That stamp as git would store it."""
        try:
            return self.git.run("var", f"GIT_{role.upper()}_IDENT").strip()
        except GitError:
            raise InputError(
                f"git does not know the {role} of this change; set user.name and user.email"
                " to your pseudonym's in this clone."
            ) from None

    def between(self, old: Iterable[str], new: Iterable[str], *limits: str) -> list[str]:
        """The commits that `new` reach and `old` do not, newest first. Either may be missing."""
        hidden = set(old)
        if not (wanted := [each for each in new if each not in hidden]):
            return []
        revisions = as_lines([*wanted, *(f"^{each}" for each in hidden)])
        listed = self.git.run(*LIST_PRESENT, *limits, "--stdin", stdin=revisions)
        return listed.decode().split()

    def authored(self, author: Stamp, old: Iterable[str], new: Iterable[str]) -> list[str]:
        """As `between`, for one author's commits without merges."""
        who = f"<{author.address}>" if author.address else f"{author.name} <>"
        return self.between(old, new, "--no-merges", "-F", "-i", f"--author={who}")

    def resolve(self, revisions: Sequence[str]) -> list[str]:
        """The commits that these name: each is one commit, or a range A..B."""
        named = []
        for revision in revisions:
            is_range = re.fullmatch(r"(.*?)\.\.(?!\.)(.*)", revision, re.DOTALL)
            ends = [end or "HEAD" for end in is_range.groups()] if is_range else [revision]
            ids = [id_ for end in ends if (id_ := resolve_commit(self.git, end))]
            if len(ids) < len(ends) or ids[-1].startswith("^"):
                raise InputError(
                    f"There is no commit {revision} here; name a commit or a range A..B."
                )
            named += self.between(ids[:1], ids[1:]) if is_range else ids
        return list(dict.fromkeys(named))
