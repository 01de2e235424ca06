"""Keeps `core.hooksPath` on a folder of our own, whoever sets it later.

`git config core.hooksPath X`, which husky runs, writes into the [core] section at the top of the
clone's configuration. A file that is included below that section has the last word. Our scripts
then call those in X.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from gitblame_attrib.git.clone import Clone

_FOLDER = "blame-attrib/hooks"
_INCLUDED = "blame-attrib/hooks.config"
_IN_PLACE = "in-place.config"


@dataclass(frozen=True)
class Redirect:
    clone: Clone

    @property
    def folder(self) -> Path:
        return self.clone.common_dir / _FOLDER

    @property
    def is_on(self) -> bool:
        return _INCLUDED in self._values("include.path")

    @property
    def is_stale(self) -> bool:
        """Whether the clone has moved, so that only its main work tree finds the hooks."""
        return f"includeif.gitdir:{self._pattern}.path" not in self.clone.config

    def others_setting(self) -> str | None:
        """What core.hooksPath would be without us."""
        values = self._values("core.hooksPath")
        return next((each for each in reversed(values) if not each.endswith(_FOLDER)), None)

    def turn_on(self) -> None:
        """A relative path outlives a move of the clone, and a full one serves linked work trees.

        So the full one is used as long as the clone is where it is now.
        """
        common, git = self.clone.common_dir, self.clone.git
        included = common / _INCLUDED
        included.unlink(missing_ok=True)
        top = common.parent if common.name == ".git" else common
        if work_tree := self.clone.config.get("core.worktree"):  # as in a submodule
            top = common / work_tree
        for file, name, value in (
            (included.with_name(_IN_PLACE), "core.hooksPath", _without_home(self.folder)),
            (included, "core.hooksPath", os.path.relpath(self.folder, top)),
            (included, f"includeIf.gitdir:{self._pattern}.path", _IN_PLACE),
            (included, f"includeIf.gitdir:{self._pattern}/worktrees/*.path", _IN_PLACE),
        ):
            git.run("config", "--file", str(file), name, value)
        self._exclude()
        # `git config --add` would join an earlier [include] section, which may not come last.
        with (common / "config").open("a") as config:
            config.write(f"\n[include]\n\tpath = {_INCLUDED}\n")

    def turn_off(self) -> None:
        self._exclude()
        included = self.clone.common_dir / _INCLUDED
        for file in (included, included.with_name(_IN_PLACE)):
            file.unlink(missing_ok=True)

    @property
    def _pattern(self) -> str:
        return re.sub(r"([\\*?\[])", r"\\\1", _without_home(self.clone.common_dir))

    def _exclude(self) -> None:
        if self.is_on:
            unset = "--fixed-value", "--unset-all", "include.path", _INCLUDED
            self.clone.git.run("config", "--local", *unset)

    def _values(self, name: str) -> list[str]:
        return (self.clone.git.optional("config", "-z", "--get-all", name) or "").split("\0")[:-1]


def _without_home(path: Path) -> str:
    """The path as git's configuration takes it, without the user's name where that can be."""
    home = Path.home().resolve()
    return f"~/{path.relative_to(home).as_posix()}" if home in path.parents else path.as_posix()
