"""Reads what advice is asked about: the staged change, commits, or a file as it is now."""

import os
from collections import defaultdict
from difflib import SequenceMatcher
from pathlib import Path

from gitblame_attrib.corpus.filters.content import why_unreadable
from gitblame_attrib.corpus.history.changes import split_change
from gitblame_attrib.corpus.history.commits import message_snippet
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.command import GitError
from gitblame_attrib.git.patches import FilePatch, Hunk
from gitblame_attrib.guard.advice.editable import EditableChange, EditableText, editable_message
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.pending import PendingChange
from gitblame_attrib.snippet import MESSAGE, Sample, Snippet
from gitblame_attrib.text import split_lines

_CONTEXT = 3


def stored(clone: Clone, commit: str, path: str) -> bytes | None:
    """A file in a commit, or with no commit in the index."""
    try:
        return clone.git.run("cat-file", "blob", f"{commit or ':0'}:{path}")
    except GitError:
        return None


def pending_change(clone: Clone, pending: PendingChange) -> EditableChange:
    by_path = defaultdict(list)
    for snippet in pending.code:
        by_path[snippet.path].append(snippet)
    documents = [
        EditableText(content, snippets)
        for path, snippets in by_path.items()
        if (content := stored(clone, pending.record.id, path))
    ]
    if pending.sample.channel(MESSAGE):  # the sample's own may be cut short
        documents.append(
            editable_message(message_snippet(pending.record.message, pending.record.id))
        )
    return EditableChange(pending.sample, documents)


def file_change(
    context: RepositoryContext, file: Path, content: bytes, *, or_whole: bool = False
) -> EditableChange:
    """The lines that HEAD does not have; with `or_whole`, all lines if there are none such."""
    path = path_in(context.clone, file)
    language = context.options.paths.language(path)
    if not language:
        raise InputError(f"{file} is not source code; for a commit message, use --message.")
    if reason := why_unreadable(content):
        raise InputError(f"{file} cannot be read ({reason}); choose another file.")
    lines = split_lines(content)
    old = split_lines(stored(context.clone, "HEAD", path) or b"")
    hunks = []
    for group in SequenceMatcher(None, old, lines).get_grouped_opcodes(_CONTEXT):
        hunk = Hunk()
        for tag, start, end, first, last in group:
            (hunk.unchanged if tag == "equal" else hunk.removed).extend(old[start:end])
            if tag != "equal" and last > first:
                hunk.added.append((first + 1, lines[first:last]))
        hunks.append(hunk)
    snippets = split_change([FilePatch(path, hunks)], context.options.paths).snippets
    if or_whole and lines and lines == old:
        snippets = [Snippet(b"\n".join(lines), language, path)]
    return EditableChange(Sample("", "", ()), [EditableText(content, snippets)] if snippets else [])


def path_in(clone: Clone, file: Path) -> str:
    """From the top of the work tree."""
    top = Path(clone.git.line("rev-parse", "--show-toplevel")).resolve()
    return Path(os.path.relpath(file.resolve(), top)).as_posix()
