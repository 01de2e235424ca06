"""The advice that a hook's warning shows. Imported only when there is a warning."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gitblame_attrib.guard.advice.advising import suggestion
from gitblame_attrib.guard.advice.norms import project_norm
from gitblame_attrib.guard.advice.pieces import proposed_piece
from gitblame_attrib.guard.advice.planning import plan
from gitblame_attrib.guard.advice.results import Suggestion
from gitblame_attrib.guard.scene import Scene
from gitblame_attrib.snippet import CODE

_SHOWN, _COMMITS = 3, 10


def top_suggestions(commits: Sequence[str], message: str | None) -> list[Suggestion]:
    """For the newest of these commits, or with none for the staged change. Nothing is proved."""
    scene = Scene.open()
    if commits:
        proposals = scene.commits(commits[:_COMMITS])
    else:
        proposals = [scene.staged(Path(message) if message else None)]
    author = proposals[0].record.author
    norm = project_norm(scene, author)
    judged = (replace(each, code=list(each.sample.channel(CODE))) for each in proposals)
    steps = plan([proposed_piece(scene.clone, each) for each in judged], scene.judge(author), norm)
    return [suggestion(step, norm, set()) for step in steps[:_SHOWN]]
