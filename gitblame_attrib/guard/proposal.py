"""A commit under check, made or still staged: all that it would show, and its sample of style."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gitblame_attrib.guard.results import Unread
from gitblame_attrib.snippet import Sample, Snippet, cap_lines
from gitblame_attrib.sources import left_out
from gitblame_attrib.sources.additions import Additions, committed_additions, staged_additions
from gitblame_attrib.sources.changes import split_change
from gitblame_attrib.sources.clone import Clone
from gitblame_attrib.sources.commits import is_revert, message_snippet
from gitblame_attrib.sources.patches import FilePatch
from gitblame_attrib.sources.paths import PathFilter
from gitblame_attrib.sources.records import Record
from gitblame_attrib.sources.staged import staged_record


@dataclass(frozen=True)
class Proposal:
    record: Record
    additions: Additions
    code: list[Snippet]
    """All the source lines that it writes."""
    sample: Sample
    """What style is judged on: those lines up to a cap, and the message."""
    unread: list[Unread]


def staged_proposal(clone: Clone, paths: PathFilter, message: Path | None = None) -> Proposal:
    record = staged_record(clone, message)
    return _proposal(record, staged_additions(clone.git, record.parents), paths)


def committed_proposals(
    clone: Clone, paths: PathFilter, records: Sequence[Record]
) -> Iterator[Proposal]:
    cut_off = {each.id for each in records if each.parents and each.id in clone.shallow}
    found = committed_additions(clone.git, [each for each in records if each.id not in cut_off])
    for record in records:
        unknown = Additions(unread={f"the files of {record.id[:10]}": left_out.SHALLOW})
        yield _proposal(record, unknown if record.id in cut_off else next(found), paths)


def _proposal(record: Record, additions: Additions, paths: PathFilter) -> Proposal:
    change = split_change(additions.files, paths, record.id)
    code = [snippet for snippet in change.snippets if not paths.reason(snippet.path)]
    message = message_snippet(record.message, record.id)
    snippets = [*code, message] if message.text and len(record.parents) < 2 else code
    if is_revert(record.message):
        code = snippets = []
    author = record.author
    names = (author.name, author.address)
    sample = Sample(record.id, author.address, cap_lines(snippets), author.time, own_names=names)
    unread = [Unread(path, reason, False) for path, reason in additions.unread.items()]
    unread += [
        Unread(file.path, left_out.LFS_POINTER, False)
        for file in additions.files
        if _is_lfs_pointer(file)
    ]
    unread += [
        Unread(path, reason, True)
        for path, reason in change.skipped.items()
        if reason in left_out.UNREADABLE
    ]
    return Proposal(record, additions, code, sample, unread)


def _is_lfs_pointer(file: FilePatch) -> bool:
    """Git LFS sends the real content by itself, and git never shows it."""
    runs = file.hunks[0].added
    return any(
        line.startswith(b"oid sha256:") for start, run in runs if start < 3 for line in run[:2]
    )
