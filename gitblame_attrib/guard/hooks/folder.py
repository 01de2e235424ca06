"""Puts our scripts in one folder of hooks and takes them away, keeping those that were there.

An earlier hook moves to a folder beside the hooks' own, with links to its old neighbours. It keeps
its name and its depth, which many hooks rely on.
"""

import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gitblame_attrib.guard.places import digest
from gitblame_attrib.storage.files import make_private, replacing

CHECKING_HOOKS = ("pre-commit", "commit-msg", "pre-push")
REDATING_HOOKS = ("post-commit", "post-merge", "post-applypatch", "reference-transaction")
HOOKS = (*CHECKING_HOOKS, *REDATING_HOOKS)

_SHARED = "blame-attrib.sh"
_SIGN = b"# The guard of blame-attrib."
_MANAGERS = {b"pre-commit.com": "pre-commit", b"lefthook": "lefthook", b"git lfs": "Git LFS"}
_MOVED_ASIDE = (".legacy", ".old")
"""What the pre-commit framework and lefthook add to the name of a hook that they replace."""
_PACKAGE = Path(__file__).parents[2]
# A wheel has the scripts inside the package, and a checkout beside it.
_SCRIPTS = _PACKAGE / "hooks" if (_PACKAGE / "hooks").is_dir() else _PACKAGE.parent / "hooks"


@dataclass(frozen=True)
class HookFolder:
    path: Path

    @property
    def kept(self) -> Path:
        return self.path.with_name(f"{self.path.name}.before-guard")

    def install(self, names: Sequence[str]) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        id_ = digest(sys.executable)[:4]  # too short to confirm a guess at the path
        make_private(_interpreter_file(id_).parent)
        with replacing(_interpreter_file(id_), private=True) as stream:
            stream.write(os.fsencode(sys.executable) + b"\n")
        self._write(_SHARED, _script(_SHARED).replace(b"@ID@", id_.encode()))
        for name in names:
            if self.is_foreign(name):
                self._keep(name, name)
            elif self._is_ours(name) and self._read(name) != _script(name):
                self._keep(name, f"{name}.edited")
            self._write(name, _script(name))
            for copy in filter(self._is_ours, (name + suffix for suffix in _MOVED_ASIDE)):
                (self.path / copy).unlink()  # it would run twice
        if self.kept.is_dir():
            self._link_neighbours(names)

    def uninstall(self) -> None:
        if not (self.path / _SHARED).exists() and not any(map(self._is_ours, HOOKS)):
            return
        ours = [entry for entry in self.path.iterdir() if self._is_ours(entry.name)]
        for entry in ours:
            entry.unlink()
        (self.path / _SHARED).unlink(missing_ok=True)
        for entry in list(self.kept.glob("*")):
            if entry.is_symlink() and entry.readlink() == self._link_to(entry.name):
                entry.unlink()
            elif not os.path.lexists(self.path / entry.name):
                entry.rename(self.path / entry.name)
            elif entry.is_file() and entry.read_bytes() == self._read(entry.name):
                entry.unlink()  # a neighbour's copy
        if self.kept.is_dir() and not any(self.kept.iterdir()):
            self.kept.rmdir()

    def fault(self, name: str) -> str | None:
        """Why git would not run the guard by this hook of this folder."""
        content = self._read(name)
        if b"pre-commit.com" in content and self._is_ours(f"{name}.legacy"):
            scripts = [name, f"{name}.legacy"]  # the framework calls the one that it moved aside
        elif self.is_foreign(name):
            managers = (manager for sign, manager in _MANAGERS.items() if sign in content)
            return f"{next(managers, 'another script')} has taken its place"
        elif not content:
            return "it is missing"
        else:
            scripts = [name]
        if not all(os.access(self.path / each, os.X_OK) for each in scripts):
            return "it is not executable"
        if self._read(scripts[-1]) != _script(name):
            return "it was edited, or is from another version"
        return self._shared_fault()

    def is_foreign(self, name: str) -> bool:
        return os.path.lexists(self.path / name) and not self._is_ours(name)

    def _shared_fault(self) -> str | None:
        before, _, after = _script(_SHARED).partition(b"@ID@")
        content = self._read(_SHARED)
        if not (content.startswith(before) and content.endswith(after)):
            return f"{_SHARED} is missing, was edited, or is from another version"
        file = _interpreter_file(os.fsdecode(content[len(before) : -len(after)]))
        if not file.is_file() or not os.access(file.read_bytes().removesuffix(b"\n"), os.X_OK):
            return "its Python interpreter is gone"
        return None

    def _read(self, name: str) -> bytes:
        return (self.path / name).read_bytes() if (self.path / name).is_file() else b""

    def _is_ours(self, name: str) -> bool:
        return not (self.path / name).is_symlink() and _SIGN in self._read(name)

    def _keep(self, name: str, kept_name: str) -> None:
        """Move a hook aside. A different one that was kept before is not lost."""
        self.kept.mkdir(exist_ok=True)
        place = spare = self.kept / kept_name
        if place.is_file() and place.read_bytes() == self._read(name):
            place.unlink()
        while os.path.lexists(spare):
            spare = spare.with_name(f"{spare.name}.old")
        if spare != place:
            place.rename(spare)
        (self.path / name).rename(place)

    def _link_neighbours(self, names: Sequence[str]) -> None:
        for entry in self.path.iterdir():
            is_wanted = entry.name not in (*names, _SHARED) and entry.suffix != ".sample"
            if is_wanted and not os.path.lexists(self.kept / entry.name):
                try:
                    (self.kept / entry.name).symlink_to(self._link_to(entry.name))
                except OSError:  # Windows lets few users make links, and FAT has none
                    (shutil.copytree if entry.is_dir() else shutil.copy)(
                        entry, self.kept / entry.name
                    )

    def _link_to(self, name: str) -> Path:
        return Path("..", self.path.name, name)

    def _write(self, name: str, script: bytes) -> None:
        with replacing(self.path / name) as stream:
            stream.write(script)
        (self.path / name).chmod(0o755)


def _script(name: str) -> bytes:
    return (_SCRIPTS / (name if name in (*CHECKING_HOOKS, _SHARED) else "other")).read_bytes()


def _interpreter_file(id_: str) -> Path:
    """The same on every system, as the shell script must find it too."""
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    return Path(data, "blame-attrib", f"interpreter-{id_}")
