"""The advice that a hook's warning shows. Imported only when there is a warning."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gitblame_attrib.guard.advice.advising import suggestion
from gitblame_attrib.guard.advice.norms import project_norm
from gitblame_attrib.guard.advice.pieces import proposed_piece
from gitblame_attrib.guard.advice.planning import plan
from gitblame_attrib.guard.advice.results import Suggestion
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.snippet import CODE

_SHOWN, _COMMITS = 3, 10


def top_suggestions(commits: Sequence[str], message: str | None) -> list[Suggestion]:
    """For the newest of these commits, or with none for the staged change. Nothing is proved."""
    context = RepositoryContext.open()
    if commits:
        changes = context.commits(commits[:_COMMITS])
    else:
        changes = [context.staged(Path(message) if message else None)]
    author = changes[0].record.author
    norm = project_norm(context, author)
    judged = (replace(each, code=list(each.sample.channel(CODE))) for each in changes)
    steps = plan(
        [proposed_piece(context.clone, each) for each in judged], context.judge(author), norm
    )
    return [suggestion(step, norm, set()) for step in steps[:_SHOWN]]
