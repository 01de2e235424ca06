"""Why something is not evidence, and the count of what was left out."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

BOT = "bot"
AGENT = "coding agent"
JOINT = "several authors"
MIXED = "mixed signature"
REVERT = "revert"
VENDORED = "vendored"
IMPORTED = "imported"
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
OTHER_KIND = "of another kind than most files (source code, or one machine's binaries)"
FOREIGN = "not an ELF program for x86-64 or AArch64"
DAMAGED = "truncated or damaged binary"
PACKED = "packed binary, or one without section headers"
NO_CODE = "binary with no code of its own"
HUGE_BINARY = "binary too large"

BAD_BINARIES = (FOREIGN, DAMAGED, PACKED, NO_CODE, HUGE_BINARY)
UNREADABLE = (MISSING, NOT_TEXT, TOO_LARGE, LINE_TOO_LONG, TOO_DEEP, OTHER_KIND, *BAD_BINARIES)
"""Reasons for which a file may be somebody's own source, so that users are told its name."""


@dataclass
class LeftOut:
    """What was left out, by reason: whole commits, whole files, and lines of the rest."""

    commits: Counter[str] = field(default_factory=Counter)
    lines: Counter[str] = field(default_factory=Counter)
    files: dict[str, str] = field(default_factory=dict)
    """The reason for each path."""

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
        for path, reason in self.unreadable().items():
            by_reason[reason].append(path)
        for reason, paths in by_reason.items():
            more = f" and {len(paths) - 3} more" if len(paths) > 3 else ""
            remedy = " A clone without --filter has them." if reason == MISSING else ""
            notes.append(f"Skipped in {name}, {reason}: {', '.join(paths[:3])}{more}.{remedy}")
        return notes
