"""A commit under check, made or still staged: all that it would show, and its sample of style."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.paths import PathFilter
from gitblame_attrib.corpus.history.changes import split_change
from gitblame_attrib.corpus.history.commits import is_revert, message_snippet
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Record, offset_minutes
from gitblame_attrib.guard.hooks.installation import SETTING
from gitblame_attrib.guard.leaks.additions import Additions, committed_additions, staged_additions
from gitblame_attrib.guard.results import Unread
from gitblame_attrib.guard.scrub.dates import redated_stamp
from gitblame_attrib.guard.staged import staged_record
from gitblame_attrib.snippet import Sample, Snippet, cap_lines


@dataclass(frozen=True)
class PendingChange:
    record: Record
    additions: Additions
    code: list[Snippet]
    """All the source lines that it writes."""
    sample: Sample
    """What style is judged on: those lines up to a cap, and the message."""
    unread: list[Unread]
    """The source files whose style can't be judged."""


def staged_change(clone: Clone, paths: PathFilter, message: Path | None = None) -> PendingChange:
    record = staged_record(clone, message)
    change = _pending_change(record, staged_additions(clone.git, record.parents, paths), paths)
    if clone.config.get(SETTING) != "true":
        return change
    stamp = redated_stamp(clone, record.author)  # as the hooks will leave it
    sample = replace(change.sample, time=stamp.time, utc_offset=offset_minutes(stamp.zone))
    return replace(change, sample=sample)


def committed_changes(
    clone: Clone, paths: PathFilter, records: Sequence[Record]
) -> Iterator[PendingChange]:
    whole = [each for each in records if not clone.is_cut_off(each)]
    found = committed_additions(clone.git, whole, paths)
    for record in records:
        additions = Additions() if clone.is_cut_off(record) else next(found)
        yield _pending_change(record, additions, paths)


def _pending_change(record: Record, additions: Additions, paths: PathFilter) -> PendingChange:
    change = split_change(additions.files, paths, record.id)
    code = [snippet for snippet in change.snippets if not paths.reason(snippet.path)]
    message = message_snippet(record.message, record.id)
    snippets = [*code, message] if message.text and len(record.parents) < 2 else code
    if is_revert(record.message):
        code = snippets = []
    author = record.author
    names = (author.name, author.address)
    sample = Sample(
        record.id,
        author.address,
        cap_lines(snippets),
        author.time,
        own_names=names,
        utc_offset=offset_minutes(author.zone),
    )
    skipped = {path: why for path, why in change.skipped.items() if why in left_out.UNREADABLE}
    unread = [Unread(path, why, True) for path, why in (additions.unpatched | skipped).items()]
    return PendingChange(record, additions, code, sample, unread)
