"""Asks the place that a push goes to what it has now."""

import os
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.command import GitError

_ALIAS = "blame-attrib-destination"
_CONNECTION_SETTINGS = ("proxy", "proxyauthmethod", "uploadpack", "vcs")


@dataclass(frozen=True)
class Destination:
    clone: Clone
    name: str
    """The remote's name, or the URL that was given in its place."""
    url: str = ""
    """Where git pushes. By default, the remote's push URL."""

    @cached_property
    def refs(self) -> dict[str, str]:
        """The object of each ref there. If the remote will not say, nothing counts as there."""
        try:
            # Git has rewritten the URL already. A second `insteadOf` would lead somewhere else.
            if self._run("ls-remote", "--get-url", _ALIAS) != self._address:
                return {}
            rows = self._run("ls-remote", _ALIAS).split("\n")
        except GitError:
            return {}
        return {ref: id_ for id_, _, ref in (row.partition("\t") for row in rows if row)}

    def has_behind_new_commits(self, commits: Collection[str]) -> set[str]:
        """Which of these commits lie behind branches there that moved since the last fetch.

        The new commits are fetched into a temporary folder. The remote is told only of commits
        that it listed itself, since the id of a commit of mine would identify me.
        """
        branches = {id_ for ref, id_ in self.refs.items() if ref.startswith("refs/heads/")}
        known = self.clone.between([], self.refs.values(), "--no-walk")
        if not commits or not (new := sorted(branches.difference(known))):
            return set()
        tips = [f"--negotiation-tip={id_}" for id_ in known[:100]]
        negotiation = f"fetch.negotiationAlgorithm={'consecutive' if tips else 'noop'}"
        no_traces = (
            "--no-tags",
            "--no-write-fetch-head",
            "--no-auto-gc",
            "--no-write-commit-graph",
        )
        fetch = ("-c", negotiation, "fetch", "-q", "--no-recurse-submodules", *no_traces, *tips)
        with tempfile.TemporaryDirectory(prefix="blame-attrib-") as folder:
            env = {
                "GIT_OBJECT_DIRECTORY": folder,
                "GIT_ALTERNATE_OBJECT_DIRECTORIES": str(self.clone.common_dir / "objects"),
            }
            try:
                self._run(*fetch, _ALIAS, *new, **env)
                return set(self._run("rev-list", *new, **env).split()).intersection(commits)
            except GitError:
                return set()

    @cached_property
    def _address(self) -> str:
        return self.url or self.clone.git.line("remote", "get-url", "--push", "--", self.name)

    def _run(self, *args: str, **env: str) -> str:
        """Connects as the push does: without the remote's proxy, my network address would show."""
        config = self.clone.config
        settings = {"url": self._address} | {
            each: config[key]
            for each in _CONNECTION_SETTINGS
            if (key := f"remote.{self.name}.{each}") in config
        }
        options = [
            part
            for key, value in settings.items()
            for part in ("-c", f"remote.{_ALIAS}.{key}={value}")
        ]
        return os.fsdecode(self.clone.git.run(*options, *args, env=env)).strip()
