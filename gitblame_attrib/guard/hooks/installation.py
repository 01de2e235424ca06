"""Guards a clone and its submodules, tells whether they are still guarded, and repairs them."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gitblame_attrib.errors import InputError
from gitblame_attrib.frames import frame
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.guard.hooks.folder import HOOKS, HookFolder
from gitblame_attrib.guard.hooks.redirect import Redirect

if TYPE_CHECKING:
    import pandas as pd

SETTING = "blame-attrib.guard"
_PASSED_ON = (
    "applypatch-msg pre-applypatch pre-merge-commit prepare-commit-msg pre-rebase post-checkout"
    " post-rewrite pre-auto-gc sendemail-validate".split()
)
"""With core.hooksPath on our folder, these are there only to call the user's."""
_PASSED_ON_IF_USED = (
    "post-index-change pre-receive update post-receive post-update push-to-checkout p4-changelist"
    " p4-prepare-changelist p4-post-changelist p4-pre-submit".split()
)


@dataclass(frozen=True)
class HookStatus:
    installed: bool
    folder: str
    """Where git looks for hooks now."""
    hooks: dict[str, str | None]
    """For each hook, why it will not run the guard, or None where it will."""
    unguarded: list[str]
    """Submodules and other work trees in which some hook will not."""
    will_run: bool

    def to_frame(self) -> "pd.DataFrame":
        """One row for each hook."""
        return frame(list(self.hooks.items()), ["hook", "why_not"])


@dataclass(frozen=True)
class Hooks:
    clone: Clone

    @property
    def is_installed(self) -> bool:
        return self.clone.config.get(SETTING) == "true"

    def install(self) -> list[str]:
        """Returns the earlier hooks, which go on running."""
        redirect = Redirect(self.clone)
        theirs = self._others_folder()
        if theirs.path.exists() and not theirs.path.is_dir() and not redirect.is_on:
            raise InputError(f"core.hooksPath is {theirs.path}; unset it, or give hooks a folder.")
        folder = self._own_folder if self._needs_redirect() else self._default_folder
        if folder == self._own_folder:
            folder.install([*HOOKS, *_PASSED_ON, *filter(theirs.is_foreign, _PASSED_ON_IF_USED)])
            redirect.turn_on()
        else:
            self._end_redirect()
            folder.install(HOOKS)
        self.clone.git.run("config", "--local", SETTING, "true")
        if (actual := self._folder_in_use()) != folder.path.resolve():
            raise InputError(
                f"git still takes its hooks from {actual}, so nothing is guarded; unset"
                " core.hooksPath where `git config --show-origin core.hooksPath` says."
            )
        for submodule in self._submodules():
            submodule.install()
        kept = [name for name in HOOKS if os.path.lexists(folder.kept / name)]
        return [name for name in HOOKS if name in kept or theirs.is_foreign(name)]

    def uninstall(self) -> bool:
        """Returns whether the guard was installed."""
        git = self.clone.git
        for submodule in self._submodules(all_=True):
            submodule.uninstall()
            submodule._forget()
        if not self.is_installed:
            return False
        self._default_folder.uninstall()
        self._end_redirect()
        self._forget()
        if git.line("rev-parse", "--show-superproject-working-tree"):
            git.run("config", "--local", SETTING, "false")  # or its superproject would put it back
        return True

    def status(self) -> HookStatus:
        folder = self._folder_in_use()
        hooks = self._faults(folder)
        unguarded = []
        if self.is_installed:
            others = (*self._submodules(), *self._other_work_trees())
            unguarded = [str(each.clone.git.folder) for each in others if not each._is_whole()]
        will_run = not unguarded and not any(hooks.values())
        return HookStatus(self.is_installed, str(folder), hooks, unguarded, will_run)

    def repair(self) -> bool:
        """Install again where something has changed since. Returns whether it had to."""
        if not self.is_installed:
            return False
        redirect = Redirect(self.clone)
        is_exposed = redirect.is_stale if self._is_redirected() else self._expects_hooks_path()
        if self._is_whole() and not is_exposed:
            return False
        self.install()
        return True

    def _is_whole(self) -> bool:
        if any(self._faults(self._folder_in_use()).values()):
            return False
        return all(each._is_whole() for each in self._submodules())

    def _faults(self, folder: Path) -> dict[str, str | None]:
        if not self.is_installed:
            return dict.fromkeys(HOOKS, "it is not installed")
        if folder not in (self._default_folder.path.resolve(), self._own_folder.path.resolve()):
            return dict.fromkeys(HOOKS, f"core.hooksPath sends git to {folder}")
        return {name: HookFolder(folder).fault(name) for name in HOOKS}

    @property
    def _default_folder(self) -> HookFolder:
        return HookFolder(self.clone.common_dir / "hooks")

    @property
    def _own_folder(self) -> HookFolder:
        return HookFolder(Redirect(self.clone).folder)

    def _others_folder(self) -> HookFolder:
        setting = Redirect(self.clone).others_setting()
        base = self._work_tree or self.clone.common_dir
        return HookFolder(base / os.path.expanduser(setting)) if setting else self._default_folder

    def _folder_in_use(self) -> Path:
        asked = "--path-format=absolute", "--git-path", "hooks"
        return Path(self.clone.git.line("rev-parse", *asked)).resolve()

    def _is_redirected(self) -> bool:
        return self._own_folder.path.is_dir() and Redirect(self.clone).is_on

    def _needs_redirect(self) -> bool:
        """Not always, since the pre-commit framework won't install under a core.hooksPath."""
        is_set = Redirect(self.clone).others_setting() is not None
        return is_set or self._default_folder.path.is_symlink() or self._expects_hooks_path()

    def _expects_hooks_path(self) -> bool:
        """Whether the project has hooks of the kind that its setup points core.hooksPath at."""
        if not (top := self._work_tree) or (top / ".pre-commit-config.yaml").exists():
            return False
        if (top / ".husky").is_dir() or (top / ".githooks").is_dir():
            return True
        if any(top.glob("*lefthook*")):  # like pre-commit, it wants the default folder
            return False
        if (top / "package.json").is_file() and b'"husky' in (top / "package.json").read_bytes():
            return True
        names = (f":(top,glob)**/{name}" for name in (*HOOKS, *_PASSED_ON))
        return bool(self.clone.git.run("ls-files", "--", *names))

    def _end_redirect(self) -> None:
        """What other programs installed in our folder goes to the default one."""
        own, default = self._own_folder, self._default_folder
        Redirect(self.clone).turn_off()
        own.uninstall()
        for entry in list(own.path.glob("*")):
            if not default.is_foreign(entry.name):
                default.path.mkdir(exist_ok=True)
                entry.replace(default.path / entry.name)
        with suppress(OSError):  # either may hold more
            own.path.rmdir()
            own.path.parent.rmdir()

    def _forget(self) -> None:
        if self.clone.git.optional("config", "--local", SETTING):
            self.clone.git.run("config", "--local", "--unset-all", SETTING)

    @cached_property
    def _work_tree(self) -> Path | None:
        if self.clone.git.line("rev-parse", "--is-inside-work-tree") != "true":
            return None
        return Path(self.clone.git.line("rev-parse", "--show-toplevel"))

    def _submodules(self, *, all_: bool = False) -> Iterator["Hooks"]:
        """Those that are checked out; without `all_`, not those that the user has unguarded."""
        if not (top := self._work_tree) or not (top / ".gitmodules").exists():
            return
        for row in self.clone.git.line("ls-files", "-sz", "--full-name", ":/").split("\0"):
            path = top / row.partition("\t")[2]
            if row.startswith("160000") and (path / ".git").exists():
                hooks = Hooks(Clone.open(path))
                if all_ or hooks.clone.config.get(SETTING) != "false":
                    yield hooks

    def _other_work_trees(self) -> Iterator["Hooks"]:
        if (self.clone.common_dir / "worktrees").is_dir():
            for row in self.clone.git.line("worktree", "list", "--porcelain", "-z").split("\0"):
                path = Path(row.removeprefix("worktree "))
                if path.is_absolute() and path != self._work_tree and (path / ".git").exists():
                    yield Hooks(Clone.open(path))


def hook_status(repo: str | Path | None = None) -> HookStatus:
    """Whether git will really run each of the guard's hooks in this clone."""
    return Hooks(Clone.open(Path(repo) if repo else None)).status()
