"""Puts the hooks in place and takes them away, keeping those that were there.

An earlier hook moves to a folder beside the hooks' own, with links to its old neighbours. It keeps
its name and its depth, which many hooks rely on.
"""

import os
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.guard.places import digest
from gitblame_attrib.storage.files import replacing

HOOKS = ("pre-commit", "commit-msg", "pre-push")

_SHARED = "blame-attrib.sh"
_SIGN = b"# The guard of blame-attrib."
_SETTING = "blame-attrib.guard"
_EXCLUDED = b"# blame-attrib\n"
_PACKAGE = Path(__file__).parents[2]
# A wheel has the scripts inside the package, and a checkout beside it.
_SCRIPTS = _PACKAGE / "hooks" if (_PACKAGE / "hooks").is_dir() else _PACKAGE.parent / "hooks"


@dataclass(frozen=True)
class Hooks:
    clone: Clone
    folder: Path
    work_tree: Path | None
    """Given where the folder is in it, so that git would see what is written there."""

    @classmethod
    def of(cls, clone: Clone) -> "Hooks":
        asked = "--is-inside-work-tree", "--path-format=absolute", "--git-path", "hooks"
        has_work_tree, path = clone.git.line("rev-parse", *asked).split("\n", 1)
        folder, top = Path(path).resolve(), None
        if has_work_tree == "true" and not folder.is_relative_to(clone.common_dir):
            top = Path(clone.git.line("rev-parse", "--show-toplevel"))
        return cls(clone, folder, top if top and folder.is_relative_to(top) else None)

    @property
    def kept(self) -> Path:
        return self.folder.with_name(f"{self.folder.name}.before-guard")

    def install(self) -> list[str]:
        """Returns the earlier hooks, which go on running."""
        if (self.folder.exists() and not self.folder.is_dir()) or self.folder == self.work_tree:
            raise InputError(f"core.hooksPath is {self.folder}; unset it, or give hooks a folder.")
        earlier = [n for n in HOOKS if os.path.lexists(self.folder / n) and not self._is_ours(n)]
        self.folder.mkdir(parents=True, exist_ok=True)
        self._hide(True)
        if earlier or self._user:
            self.kept.mkdir(exist_ok=True)
        if self._user:
            self._user.touch()
        self.clone.git.run("config", "--local", _SETTING, "true")
        interpreter = b"python=" + os.fsencode(shlex.quote(sys.executable))
        self._write(_SHARED, _script(_SHARED).replace(b"python=python3", interpreter, 1))
        for name in earlier:
            self._keep(name)
        for name in HOOKS:
            self._write(name, _script(name))
        for name in HOOKS:  # a copy that the pre-commit framework moved aside would run twice
            if self._is_ours(f"{name}.legacy"):
                (self.folder / f"{name}.legacy").unlink()
        if any(os.path.lexists(self.kept / name) for name in HOOKS):
            self._link_neighbours()
        return [name for name in HOOKS if os.path.lexists(self.kept / name)]

    def uninstall(self) -> bool:
        """Returns whether the guard was installed."""
        if not self.clone.git.optional("config", "--local", _SETTING):
            return False
        self.clone.git.run("config", "--local", "--unset-all", _SETTING)
        if self._user:
            self._user.unlink(missing_ok=True)
            if any(self.kept.glob(".guards-*")):
                return True
        for name in HOOKS:
            for ours in filter(self._is_ours, (name, f"{name}.legacy")):
                (self.folder / ours).unlink()
            if os.path.lexists(self.kept / name) and not os.path.lexists(self.folder / name):
                (self.kept / name).rename(self.folder / name)
        (self.folder / _SHARED).unlink(missing_ok=True)
        for entry in self.kept.glob("*"):
            if entry.is_symlink() and entry.readlink() == self._link_to(entry.name):
                entry.unlink()
        if self.kept.is_dir() and not any(self.kept.iterdir()):
            self.kept.rmdir()
        self._hide(self.kept.exists())
        return True

    @property
    def _user(self) -> Path | None:
        """In a folder that other repositories may use too, the sign that this one needs it."""
        if self.work_tree or self.folder.is_relative_to(self.clone.common_dir):
            return None
        return self.kept / f".guards-{digest(str(self.clone.common_dir))[:16]}"

    def _is_ours(self, name: str) -> bool:
        path = self.folder / name
        return path.is_file() and not path.is_symlink() and _SIGN in path.read_bytes()

    def _keep(self, name: str) -> None:
        """Move a hook aside. One kept before, which it has since replaced, is not lost."""
        place = spare = self.kept / name
        while os.path.lexists(spare):
            spare = spare.with_name(f"{spare.name}.old")
        if spare != place:
            place.rename(spare)
        (self.folder / name).rename(place)

    def _link_neighbours(self) -> None:
        for entry in self.folder.iterdir():
            is_wanted = entry.name not in (*HOOKS, _SHARED) and entry.suffix != ".sample"
            if is_wanted and not os.path.lexists(self.kept / entry.name):
                (self.kept / entry.name).symlink_to(self._link_to(entry.name))

    def _link_to(self, name: str) -> Path:
        return Path("..", self.folder.name, name)

    def _write(self, name: str, script: bytes) -> None:
        with replacing(self.folder / name) as stream:
            stream.write(script)
            os.fchmod(stream.fileno(), 0o755)

    def _hide(self, hidden: bool) -> None:
        """Keep what is written into the work tree out of every commit, or stop doing so."""
        if not self.work_tree:
            return
        ours = [self.kept, *(self.folder / name for name in (*HOOKS, _SHARED))]
        paths = [str(path.relative_to(self.work_tree)) for path in ours]
        patterns = (re.sub(r"([\\*?\[ ])", r"\\\1", path) for path in paths)
        block = _EXCLUDED + os.fsencode("".join(f"/{pattern}\n" for pattern in patterns))
        exclude = self.clone.common_dir / "info" / "exclude"
        rest = exclude.read_bytes().replace(block, b"") if exclude.exists() else b""
        exclude.parent.mkdir(exist_ok=True)
        with replacing(exclude) as stream:
            stream.write(block + rest if hidden else rest)
        git = self.clone.git
        tracked = git.run("ls-files", "-z", "--", *(f":(top,literal){path}" for path in paths))
        flag = "--skip-worktree" if hidden else "--no-skip-worktree"
        git.run("update-index", flag, "-z", "--stdin", stdin=tracked)


def _script(name: str) -> bytes:
    return (_SCRIPTS / name).read_bytes()
