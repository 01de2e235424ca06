"""Advice on a text that is open in an editor, saved or not."""

import re
from dataclasses import dataclass
from pathlib import Path

from gitblame_attrib.corpus.options import Options
from gitblame_attrib.features.meaning import same_meaning
from gitblame_attrib.guard.advice.advising import WORK_TREE, advise_on, pseudonym
from gitblame_attrib.guard.advice.drafts import Draft, Piece, message_draft
from gitblame_attrib.guard.advice.pieces import file_piece
from gitblame_attrib.guard.advice.results import Advice, Replacement
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.snippet import MESSAGE, Sample, Snippet

_MESSAGE_FILE = "COMMIT_EDITMSG"


@dataclass(frozen=True)
class Advised:
    source: str
    draft: Draft
    advice: Advice

    def is_safe(self, replacements: list[Replacement]) -> bool:
        """Edits that are safe all together may not be so on their own."""
        draft = self.draft
        edited = draft.edited_content(replacements)
        return draft.language == MESSAGE or same_meaning(draft.content, edited, draft.language)


def advise_buffer(
    file: Path, source: str, profile: Path | None, options: Options
) -> Advised | None:
    """None for a text that has nothing to advise on."""
    is_message = file.name == _MESSAGE_FILE
    if not is_message and not options.paths.language(file.name):
        return None
    folder = next(each for each in file.parents if each.is_dir())
    context, content = (
        RepositoryContext.open(folder, profile, options),
        source.encode(errors="replace"),
    )
    if is_message:
        text = re.split(rb"(?m)^#", content)[0].replace(b"\r\n", b"\n").rstrip()
        piece = Piece(Sample("", "", ()), [message_draft(Snippet(text, MESSAGE))] if text else [])
    else:
        piece = file_piece(context, file, content)
    if not piece.drafts:
        return None
    advice = advise_on(context, [piece], pseudonym(context), WORK_TREE)
    return Advised(source, piece.drafts[0], advice)
