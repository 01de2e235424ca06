"""What each hook checks, and what stops it."""

import os
from pathlib import Path

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.outgoing import Outgoing
from gitblame_attrib.guard.checking import check_push, check_staged
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.places import PROFILE_VARIABLE
from gitblame_attrib.guard.results import Check, style_only_warns


def before_push(context: RepositoryContext, outgoing: Outgoing) -> tuple[Check, bool]:
    """The result, and whether git must stop."""
    result = check_push(context, outgoing)
    return result, result.gives_away if style_only_warns() else result.stops


def before_commit(context: RepositoryContext, message: Path | None) -> tuple[Check, bool]:
    result = check_staged(context, message)
    return result, result.gives_away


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
