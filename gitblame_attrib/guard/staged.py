"""The commit that `git commit` is about to make."""

import codecs
import os
import re
from pathlib import Path

from gitblame_attrib.corpus.filters.content import MAX_FILE_BYTES
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Record, Stamp, read_records
from gitblame_attrib.text import split_lines

_SCISSORS = b" ------------------------ >8 ------------------------"


def staged_record(clone: Clone, message: Path | None = None) -> Record:
    if clone.config.get("core.bare") == "true" and clone.git_dir == clone.common_dir:
        raise InputError("A bare repository has no staged change; name a commit or a range A..B.")
    merge_head = clone.git_dir / "MERGE_HEAD"
    merged = merge_head.read_text().split() if merge_head.is_file() else []
    idents = {role: clone.ident(role) for role in ("author", "committer")}
    stamps = {role: Stamp.parse(ident) for role, ident in idents.items()}
    return Record(
        "",
        stamps,
        _read_message(clone, message) if message else b"",
        (*_parents(clone, stamps["author"], stamps["committer"]), *merged),
        headers=tuple(idents.items()),
    )


def _parents(clone: Clone, author: Stamp, committer: Stamp) -> tuple[str, ...]:
    """HEAD, or its parents in an amend, which a hook can tell only by HEAD's author date."""
    if not clone.head:
        return ()
    if abs(author.time - committer.time) > 1 and clone.head not in clone.shallow:
        (head,) = read_records(clone.git, [clone.head])
        if head.author == author:
            return head.parents
    return (clone.head,)


def _read_message(clone: Clone, path: Path) -> bytes:
    """What git will keep of a message file; see --cleanup in git-commit(1)."""
    with path.open("rb") as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    mark = clone.config.get("core.commentstring", clone.config.get("core.commentchar", "#"))
    text = b"\n".join(split_lines(content))
    comment = re.escape(os.fsencode(mark))
    if mark == "auto":  # git picked a character that starts the last line of its template
        starts = re.findall(rb"(?m)^([#;@!$%^&|:])(?: |$)", text.partition(_SCISSORS)[0] + b" ")
        comment = re.escape(starts[-1] if starts else b"#")
    # Git tells its hooks this way that no editor runs, and then it keeps comment lines.
    edited = os.environ.get("GIT_EDITOR") != ":"
    cleanup = clone.config.get("commit.cleanup", "default")
    kept, *below = re.split(b"(?m)^" + comment + _SCISSORS + b"$", text, maxsplit=1)
    written_for = _scissors_option(below[0], comment) if below and edited else None
    if written_for == "scissors":
        cleanup = written_for
    if not (written_for or clone.is_set("commit.verbose") or (edited and cleanup == "scissors")):
        kept = text
    if len(content) > MAX_FILE_BYTES and kept == text:
        raise InputError(f"The message in {path} is over {MAX_FILE_BYTES >> 20} MiB; shorten it.")
    if b"\0" in kept or content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"The message in {path} is UTF-16 or binary; save it as UTF-8.")
    if cleanup == "strip" or (cleanup == "default" and edited):
        return re.sub(b"(?m)^" + comment + b".*\n?", b"", kept)
    return kept


def _scissors_option(below: bytes, comment: bytes) -> str | None:
    """The option for which git wrote a scissors line, told by what follows it; None if git didn't.

    A hook is not shown git's options. With -v git writes two comment lines and the diff, and with
    --cleanup=scissors it writes the status too.
    """
    notes, diff, _ = below.partition(b"\ndiff --git ")
    lines = [line for line in notes.split(b"\n") if line]
    if len(lines) < 2 or not all(re.match(comment, line) for line in lines):
        return None
    return "verbose" if diff or len(lines) == 2 else "scissors"
