"""The only door to git."""

import os
import re
import subprocess
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from gitblame_attrib.errors import InputError
from gitblame_attrib.text import to_text

# What ties a git process to one repository: `git rev-parse --local-env-vars`, less the config.
_REPOSITORY_VARIABLES = frozenset(
    {
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_DIR",
        "GIT_GRAFT_FILE",
        "GIT_IMPLICIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_REPLACE_REF_BASE",
        "GIT_SHALLOW_FILE",
        "GIT_WORK_TREE",
    }
)
# What changes the shape of git's output, or the meaning of a path.
_OUTPUT_VARIABLES = frozenset(
    {
        "GIT_DIFF_OPTS",
        "GIT_EXTERNAL_DIFF",
        "GIT_GLOB_PATHSPECS",
        "GIT_ICASE_PATHSPECS",
        "GIT_LITERAL_PATHSPECS",
        "GIT_NOGLOB_PATHSPECS",
    }
)
_CONFIG_VARIABLES = frozenset({"GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS", "GIT_ATTR_SOURCE"})
_NO_SIDE_EFFECTS = {"GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
# Git frees and takes memory for every diff, and is quicker where glibc keeps it.
_SPEED = {"GLIBC_TUNABLES": "glibc.malloc.top_pad=0x2000000", "GIT_FLUSH": "0"}
_BLOCK_BYTES = 1 << 16
_NO_CONFIG = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
_LACKS_OBJECT = re.compile("unable to read|cannot read|bad object|no such path", re.IGNORECASE)


class GitError(InputError):
    """Git refused. `reason` is git's own message, on one line."""

    def __init__(self, command: str, stderr: bytes) -> None:
        self.reason = " ".join(to_text(stderr).split()).removeprefix("fatal: ").rstrip(".")
        self.lacks_object = bool(_LACKS_OBJECT.search(self.reason))
        remedy = "; a whole clone, made without --filter, has it" * self.lacks_object
        super().__init__(f"git {command} failed: {self.reason}{remedy}.")


def unparsed(command: str) -> InputError:
    return InputError(
        f"The output of git {command} could not be parsed; check that `git` on PATH is git 2.32"
        " or later, and no wrapper that changes what it prints."
    )


@dataclass(frozen=True)
class Git:
    """Runs git in one folder."""

    folder: Path
    unset: frozenset[str] = _OUTPUT_VARIABLES | _REPOSITORY_VARIABLES
    env: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def inherited(cls, folder: Path) -> "Git":
        """For a hook: keeps the repository and the index that git's variables point to."""
        return cls(folder, _OUTPUT_VARIABLES)

    @classmethod
    def isolated(cls, git_dir: Path) -> "Git":
        """For a git directory of our own: no config but its own is read."""
        unset = _OUTPUT_VARIABLES | _REPOSITORY_VARIABLES | _CONFIG_VARIABLES
        return cls(git_dir, unset, {**_NO_CONFIG, "GIT_DIR": str(git_dir)})

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        """Git's output, as bytes."""
        return _finish(self._start(args, env or {}), args, stdin)

    def fields(self, *args: str, stdin: bytes = b"") -> list[bytes]:
        """Git's output, where `-z` ends each field with a NUL."""
        *fields, rest = self.run(*args, stdin=stdin).split(b"\0")
        if rest:
            raise unparsed(args[0])
        return fields

    def stream(self, *args: str) -> Generator[bytes, None, None]:
        """Git's lines as they come. Closing the generator stops git."""
        with _running(self._start(args, {"GIT_FLUSH": "1"}), args) as output:
            yield from output

    def blocks(self, *args: str, stdin: bytes) -> Iterator[bytes]:
        """Git's output in blocks of whole lines, for one that may not fit in memory."""
        with TemporaryFile() as asked:  # a pipe would fill up while we read
            asked.write(stdin)
            asked.seek(0)
            with _running(self._start(args, {}, asked), args) as output:
                while block := output.read(_BLOCK_BYTES):
                    yield block + output.readline()

    def _start(
        self, args: Sequence[str], env: Mapping[str, str], stdin: Any = subprocess.PIPE
    ) -> Any:
        try:
            import git
        except ImportError:
            raise InputError("git was not found; install it, or put it on PATH.") from None

        env = {**_NO_SIDE_EFFECTS, **_SPEED, **self.env, **env}
        command = ["git", "-C", str(self.folder), "-c", "core.fsmonitor=false", *args]
        if inherited := sorted(self.unset.intersection(os.environ).difference(env)):
            # GitPython can add to the environment, but not take from it.
            command = ["env", *(part for name in inherited for part in ("-u", name)), *command]
        return git.Git().execute(command, as_process=True, istream=stdin, env=env)

    def line(self, *args: str) -> str:
        """Git's answer where it is one id, path or value."""
        return os.fsdecode(self.run(*args)).removesuffix("\n")

    def optional(self, *args: str) -> str | None:
        """As `line`, for questions that git answers with a silent failure."""
        try:
            return self.line(*args)
        except GitError as error:
            if error.reason:
                raise
            return None


@contextmanager
def _running(process: Any, args: Sequence[str]) -> Iterator[IO[bytes]]:
    with process.proc:
        try:
            yield process.stdout
            _finish(process, args)
        finally:
            process.kill()


def _finish(process: Any, args: Sequence[str], stdin: bytes = b"") -> bytes:
    output, errors = process.communicate(stdin)
    if process.returncode:
        raise GitError(next(arg for arg in args if not arg.startswith("-")), errors)
    return bytes(output)
