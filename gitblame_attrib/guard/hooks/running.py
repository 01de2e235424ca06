"""What each hook checks, and what stops it."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.outgoing import Push, guess_push, parse_push
from gitblame_attrib.guard.checking import check_push, check_staged
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.hooks.upkeep import is_under_framework
from gitblame_attrib.guard.places import PROFILE_VARIABLE
from gitblame_attrib.guard.results import STYLE_VARIABLE, Check


def run_hook(
    context: RepositoryContext, stage: str, arguments: Sequence[str], stdin: Callable[[], str]
) -> tuple[Check, bool]:
    """The result, and whether git must stop."""
    if stage == "pre-push":
        push = (
            parse_push(arguments[0], stdin(), *arguments[1:2])
            if arguments
            else _framework_push(context)
        )
        result = check_push(context, push)
        only_warn = os.environ.get(STYLE_VARIABLE, "").lower() == "warn"
        return result, result.gives_away if only_warn else result.stops
    result = check_staged(context, message_file(arguments) if stage == "commit-msg" else None)
    return result, result.gives_away


def message_file(arguments: Sequence[str]) -> Path:
    """The pre-commit framework passes none where its `files` or `exclude` rule the file out."""
    if arguments:
        return Path(arguments[0])
    git_dir = Clone.open().git_dir
    files = [*filter(Path.is_file, (git_dir / "COMMIT_EDITMSG", git_dir / "MERGE_MSG"))]
    if not files or not is_under_framework():
        raise InputError("commit-msg needs the file with the message; let git run this hook.")
    return max(files, key=lambda file: file.stat().st_mtime_ns)


def prepare(context: RepositoryContext) -> list[str]:
    """Do now what would slow the first commit down, and say what would trouble it."""
    from gitblame_attrib.guard.advice.target_style import project_style

    notes = []
    if os.environ.get(PROFILE_VARIABLE):
        notes.append(f"The hooks need {PROFILE_VARIABLE} wherever git runs, in an editor too.")
    try:
        author = context.clone.stamp("author")
    except InputError as error:
        return [*notes, str(error)]
    if context.giveaways().in_stamp(author):
        notes.append("Commits here would carry your public identity; set user.name and user.email.")
    else:
        context.account(author, context.classifier(author)).earlier(context.clone.tips)
        project_style(context, author)
    return notes


def _framework_push(context: RepositoryContext) -> Push:
    """The pre-commit framework swallows git's list of refs, and tells only of the first."""
    told = {name: os.environ.get(f"PRE_COMMIT_{name}") for name in ("TO_REF", "LOCAL_BRANCH")}
    source = told["TO_REF"] or told["LOCAL_BRANCH"]
    target = source and context.clone.git.line("rev-parse", "--verify", "--end-of-options", source)
    named = {os.environ.get("PRE_COMMIT_REMOTE_BRANCH", "HEAD"): target} if target else {}
    name, url = (os.environ.get(f"PRE_COMMIT_REMOTE_{each}", "") for each in ("NAME", "URL"))
    return guess_push(context.clone, name, named, url)
