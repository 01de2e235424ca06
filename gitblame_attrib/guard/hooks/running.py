"""What each hook checks, and what stops it."""

import os
from collections.abc import Callable, Sequence

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.outgoing import Push, guess_push, parse_push
from gitblame_attrib.guard.checking import check, check_push
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.places import PROFILE_VARIABLE
from gitblame_attrib.guard.results import STYLE_VARIABLE, Check


def run_hook(stage: str, arguments: Sequence[str], stdin: Callable[[], str]) -> tuple[Check, bool]:
    """The result, and whether git must stop."""
    if stage == "pre-push":
        context = RepositoryContext.open()
        push = parse_push(arguments[0], stdin()) if arguments else _framework_push(context)
        result = check_push(context, push)
        only_warn = os.environ.get(STYLE_VARIABLE, "").lower() == "warn"
        return result, result.gives_away if only_warn else result.stops
    if stage == "commit-msg" and not arguments:
        raise InputError("commit-msg needs the file with the message; let git run this hook.")
    result = check(message=arguments[0] if stage == "commit-msg" else None)
    return result, result.gives_away


def prepare(context: RepositoryContext) -> list[str]:
    """Do now what would slow the first commit down, and say what would trouble it."""
    from gitblame_attrib.guard.advice.norms import project_norm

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
        context.account(author, context.judge(author)).earlier(context.clone.tips)
        project_norm(context, author)
    return notes


def _framework_push(context: RepositoryContext) -> Push:
    """The pre-commit framework swallows git's list of refs, and tells only of the first."""
    told = {name: os.environ.get(f"PRE_COMMIT_{name}") for name in ("TO_REF", "LOCAL_BRANCH")}
    source = told["TO_REF"] or told["LOCAL_BRANCH"]
    target = source and context.clone.git.line("rev-parse", "--verify", "--end-of-options", source)
    named = {os.environ.get("PRE_COMMIT_REMOTE_BRANCH", "HEAD"): target} if target else {}
    return guess_push(context.clone, os.environ.get("PRE_COMMIT_REMOTE_NAME", ""), named)
