"""Advice on a text that is open in an editor, saved or not."""

import re
from dataclasses import dataclass
from pathlib import Path

from gitblame_attrib.corpus.options import Options
from gitblame_attrib.guard.advice.advising import WORK_TREE, advise_on, pseudonym
from gitblame_attrib.guard.advice.editable import EditableChange, EditableText, editable_message
from gitblame_attrib.guard.advice.inputs import file_change
from gitblame_attrib.guard.advice.results import Advice
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.snippet import MESSAGE, Sample, Snippet

_MESSAGE_FILE = "COMMIT_EDITMSG"


@dataclass(frozen=True)
class BufferAdvice:
    source: str
    document: EditableText
    advice: Advice


def advise_buffer(
    file: Path, source: str, profile: Path | None, options: Options
) -> BufferAdvice | None:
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
        change = EditableChange(
            Sample("", "", ()), [editable_message(Snippet(text, MESSAGE))] if text else []
        )
    else:
        change = file_change(context, file, content)
    if not change.documents:
        return None
    advice = advise_on(context, [change], pseudonym(context), WORK_TREE)
    return BufferAdvice(source, change.documents[0], advice)
