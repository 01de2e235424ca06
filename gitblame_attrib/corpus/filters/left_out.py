"""Why something is not evidence, and the count of what was left out."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

BOT = "bot"
AGENT = "coding agent"
JOINT = "several authors"
MIXED = "mixed signature"
REVERT = "revert"
VENDORED = "vendored"
IMPORTED = "imported"
BULK = "added in bulk"
PUT_BACK = "put back"
STARTER = "starter code"
GENERATED = "generated"
MINIFIED = "minified"
EXCLUDED = "excluded"
DUPLICATED = "duplicated"
MOVED = "moved"
REFORMATTED = "reformatted"
SHALLOW = "shallow boundary"
MISSING = "missing object"
NOT_TEXT = "binary or UTF-16"
LFS_POINTER = "LFS pointer"
TOO_LARGE = "file too large"
LINE_TOO_LONG = "line too long"
TOO_DEEP = "nested too deeply"
OVER_CAP = "older than the cap"
EMPTY = "empty"
NOT_SOURCE = "not source"
NO_AUTHOR = "outside the author folders"
NOT_DRAWN = "not in the subset"
BAD_NOTEBOOK = "damaged notebook"
NOTEBOOK_PATCH = "patch of a notebook"
BAD_ARCHIVE = "damaged or encrypted archive"
HUGE_ARCHIVE = "archive past the limits"
NO_ACCESS = "not readable"
OTHER_KIND = "of another kind than most files (source code, or one machine's binaries)"
FOREIGN = "not an ELF program for x86-64 or AArch64"
DAMAGED = "truncated or damaged binary"
PACKED = "packed binary, or one without section headers"
NO_CODE = "binary with no code of its own"
HUGE_BINARY = "binary too large"

BAD_BINARIES = (FOREIGN, DAMAGED, PACKED, NO_CODE, HUGE_BINARY)
UNREADABLE = (
    *(MISSING, NOT_TEXT, TOO_LARGE, LINE_TOO_LONG, TOO_DEEP, OTHER_KIND, *BAD_BINARIES),
    *(BAD_NOTEBOOK, NOTEBOOK_PATCH, BAD_ARCHIVE, HUGE_ARCHIVE, NO_ACCESS),
)
"""Reasons for which a file may be somebody's own source, so that users are told its name."""

_NEVER_CODE = re.compile(
    r"\.(md|rst|txt|adoc|json|jsonl|ya?ml|toml|ini|cfg|conf|lock|xml|csv|tsv|po|pot|png|jpe?g|gif"
    r"|svg|ico|woff2?|ttf|pem|crt|key|typed|pyc|class|o)$|(^|/)(\.[^/]*|(?-i:[A-Z_-]+))$",
    re.IGNORECASE,
)
"""Documents, data and pictures, which are counted as not source but not named."""


@dataclass
class LeftOut:
    """What was left out, by reason: whole commits, whole files, and lines of the rest."""

    commits: Counter[str] = field(default_factory=Counter)
    lines: Counter[str] = field(default_factory=Counter)
    files: dict[str, str] = field(default_factory=dict)
    """The reason for each path."""

    def add(self, other: "LeftOut", prefix: str = "") -> None:
        self.commits += other.commits
        self.lines += other.lines
        self.files.update((prefix + path, reason) for path, reason in other.files.items())

    def counts(self) -> dict[str, dict[str, int]]:
        units = {
            "commits": self.commits,
            "files": Counter(self.files.values()),
            "lines": self.lines,
        }
        return {unit: dict(sorted((+counts).items())) for unit, counts in units.items()}

    def unreadable(self) -> dict[str, str]:
        return {path: why for path, why in sorted(self.files.items()) if why in UNREADABLE}

    def notes(self, name: str) -> list[str]:
        """Names the files that could not be read."""
        by_reason, notes = defaultdict(list), []
        for path, reason in sorted(self.files.items()):
            is_data = reason in (NOT_SOURCE, NO_AUTHOR) and _NEVER_CODE.search(path)
            if reason in (*UNREADABLE, STARTER, NOT_SOURCE, NO_AUTHOR) and not is_data:
                by_reason[reason].append(path)
        if unknown := by_reason.pop(NOT_SOURCE, []):
            kinds = Counter(posixpath.splitext(p)[1].lower() or "no extension" for p in unknown)
            examples = {posixpath.splitext(path)[1].lower(): path for path in reversed(unknown)}
            listed = [
                examples[kind.removeprefix("no extension")] if count == 1 else f"{kind} ({count:,})"
                for kind, count in kinds.most_common()
            ]
            notes.append(f"Not read in {name}, as no known source: {some_of(listed, 8)}.")
        for reason, paths in by_reason.items():
            remedy = " A clone without --filter has them." if reason == MISSING else ""
            notes.append(f"Skipped in {name}, {reason}: {some_of(paths)}.{remedy}")
        return sorted(notes, key=lambda note: note.startswith("Not read"))


def some_of(items: Sequence[str], most: int = 3) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more
