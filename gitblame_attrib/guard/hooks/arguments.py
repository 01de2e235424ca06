"""What a hook is asked to check, as git or the pre-commit framework tells it."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.outgoing import Push, guess_push, parse_push
from gitblame_attrib.guard.hooks.upkeep import is_under_framework


def message_file(arguments: Sequence[str]) -> Path:
    """The pre-commit framework passes none where its `files` or `exclude` rule the file out."""
    if arguments:
        return Path(arguments[0])
    git_dir = Clone.open().git_dir
    files = [*filter(Path.is_file, (git_dir / "COMMIT_EDITMSG", git_dir / "MERGE_MSG"))]
    if not files or not is_under_framework():
        raise InputError("commit-msg needs the file with the message; let git run this hook.")
    return max(files, key=lambda file: file.stat().st_mtime_ns)


def pushed(clone: Clone, arguments: Sequence[str], stdin: Callable[[], str]) -> Push:
    return (
        parse_push(arguments[0], stdin(), *arguments[1:2]) if arguments else _framework_push(clone)
    )


def _framework_push(clone: Clone) -> Push:
    """The pre-commit framework swallows git's list of refs, and tells only of the first."""
    told = {name: os.environ.get(f"PRE_COMMIT_{name}") for name in ("TO_REF", "LOCAL_BRANCH")}
    source = told["TO_REF"] or told["LOCAL_BRANCH"]
    target = source and clone.git.line("rev-parse", "--verify", "--end-of-options", source)
    named = {os.environ.get("PRE_COMMIT_REMOTE_BRANCH", "HEAD"): target} if target else {}
    name, url = (os.environ.get(f"PRE_COMMIT_REMOTE_{each}", "") for each in ("NAME", "URL"))
    return guess_push(clone, name, named, url)
