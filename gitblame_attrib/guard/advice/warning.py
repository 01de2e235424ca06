"""The advice that a hook's warning shows. Imported only when there is a warning."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gitblame_attrib.guard.advice.advising import INDEX, advise_on
from gitblame_attrib.guard.advice.inputs import pending_change
from gitblame_attrib.guard.advice.results import Advice
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.snippet import CODE

_COMMITS = 10


def top_suggestions(commits: Sequence[str], message: str | None) -> Advice:
    """For the newest of these commits, or with none for the staged change."""
    context = RepositoryContext.open()
    if commits:
        pending = context.commits(commits[:_COMMITS])
    else:
        pending = [context.staged(Path(message) if message else None)]
    judged = (replace(each, code=list(each.sample.channel(CODE))) for each in pending)
    changes = [pending_change(context.clone, each) for each in judged]
    return advise_on(context, changes, pending[0].record.author, commits[0] if commits else INDEX)
