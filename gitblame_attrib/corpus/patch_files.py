"""A patch or a diff that the user gives, as samples of the lines that it adds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.headerregistry import HeaderRegistry
from email.utils import parseaddr

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.brought_in import library_in_banner
from gitblame_attrib.corpus.filters.left_out import LeftOut
from gitblame_attrib.corpus.filters.paths import PathFilter
from gitblame_attrib.corpus.history.changes import split_change
from gitblame_attrib.corpus.refusals import nothing_left
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.languages import language_of
from gitblame_attrib.git.patches import HUNK_RANGES, FilePatch, parse_hunk, unquote_path
from gitblame_attrib.snippet import Sample, cap_lines
from gitblame_attrib.text import split_lines, to_text, without_bom

_EXTENSIONS = (".patch", ".diff", ".mbox", ".eml")
_COLOUR = re.compile(rb"\x1b\[[\d;]*m")
_OPENING = re.compile(rb"\s*(?:diff -|(?:From|commit) [0-9a-f]{7,}\b|@@ -\d)")
_FILE = re.compile(rb"^(?:--- .*\n\+\+\+ .*\n@@+ -\d|\*\*\* .*\n--- .*\n\*{15})", re.MULTILINE)
_COMMIT = re.compile(rb"(?:From|commit) ([0-9a-f]{40,64})\b")
_AUTHOR = re.compile(rb"(?:From|Author): (.*)")


@dataclass
class _Commit:
    id: str = ""
    author: tuple[str, ...] = ()
    files: list[FilePatch] = field(default_factory=list)


def is_patch(path: str, content: bytes) -> bool:
    """By the name, or by the content of a file that has no source file's name."""
    if language_of(path) or path.lower().endswith(_EXTENSIONS):
        return not language_of(path)
    plain = _COLOUR.sub(b"", without_bom(content))
    return bool(_OPENING.match(plain) or _FILE.search(plain))


def read_patch(
    name: str, content: bytes, paths: PathFilter
) -> tuple[list[Sample], set[str], LeftOut]:
    """A sample for each commit in it, their ids where it has them, and what was left out."""
    commits = _commits(name, split_lines(_COLOUR.sub(b"", content)))
    if not any(commit.files for commit in commits):
        raise InputError(
            f"{name} is no unified diff of files; make one by `git diff` or `diff -u`."
        )
    samples, skipped = [], LeftOut()
    for commit in commits:
        change = split_change(commit.files, paths)
        for each in change.snippets:
            is_library = each.line == 1 and library_in_banner(each.text)
            if reason := paths.reason(each.path) or (is_library and left_out.VENDORED):
                skipped.files[each.path] = reason
        for each_drop in change.dropped:
            skipped.lines[each_drop.reason] += each_drop.lines
        read = {each.path for each in change.snippets} | {each.path for each in change.dropped}
        added = {file.path for file in commit.files if any(hunk.added for hunk in file.hunks)}
        unknown = {path for path in added - read if not paths.language(path)}
        skipped.files.update(dict.fromkeys(unknown, left_out.NOT_SOURCE) | change.skipped)
        if code := [each for each in change.snippets if each.path not in skipped.files]:
            samples.append(Sample(commit.id or name, "", cap_lines(code), own_names=commit.author))
    if not samples and not (skipped.files or skipped.lines):
        raise InputError(f"{name} adds no lines; give a patch that adds some code.")
    if not samples:
        raise nothing_left(name, skipped)
    return samples, {commit.id for commit in commits} - {""}, skipped


def _commits(name: str, lines: list[bytes]) -> list[_Commit]:
    commits, rows = [_Commit()], iter(lines)
    for row in rows:
        commit = commits[-1]
        if found := _COMMIT.match(row):
            commits.append(_Commit(found[1].decode()))
        elif (found := _AUTHOR.match(row)) and not commit.author:
            commit.author = _name_and_address(to_text(found[1]))
        elif row.startswith(b"+++ "):
            path = unquote_path(row[4:].partition(b"\t")[0].rstrip())
            commit.files.append(FilePatch(path.removeprefix("b/"), []))
        elif row.startswith(b"@@@ "):
            raise InputError(f"{name} is the combined diff of a merge; name the merged commits.")
        elif commit.files and row.startswith(b"@@ -") and (ranges := HUNK_RANGES.match(row, 4)):
            body = _hunk_lines(name, rows, int(ranges["old"] or 1), int(ranges["new"] or 1))
            commit.files[-1].hunks.append(parse_hunk(b"\n".join([row[4:], *body])))
    return commits


def _hunk_lines(name: str, rows: Iterator[bytes], old: int, new: int) -> Iterator[bytes]:
    """As many lines as the header says, since a mail's signature looks like a removed line."""
    while old or new:
        row = next(rows, b"?") or b" "  # editors and mailers strip the space of an empty line
        old, new = old - row.startswith((b" ", b"-")), new - row.startswith((b" ", b"+"))
        if row[:1] not in b" +-\\" or min(old, new) < 0:
            raise InputError(f"{name} is a cut-off or damaged patch; make it again by `git diff`.")
        yield row


def _name_and_address(header: str) -> tuple[str, str]:
    return parseaddr(str(HeaderRegistry()("subject", header)))  # that decodes =?UTF-8?q?...?=
