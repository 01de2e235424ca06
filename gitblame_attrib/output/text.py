"""Words and numbers for people, and JSON for programs. Light enough for a hook to import."""

import json
import re
import sys
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

# Control characters, line separators, changes of writing direction, and undecodable bytes.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """The text with whatever a terminal would act on spelled out."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float | None) -> str:
    """A share in whole percent, which never rounds to none or to all."""
    if share is None:
        return "-"
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def chance(probability: float | None) -> str:
    """A probability, which is never none. A high one is rounded down, never up to a match."""
    if probability is not None and 0.5 < probability < 0.99:
        probability = int(round(probability * 100, 2)) / 100
    return percent(probability if probability is None else max(probability, 1e-4))


def print_json(result: Any) -> None:
    """Print a result, which is a dataclass."""
    print(json.dumps(result, default=_fields, indent=1, allow_nan=False))


def _fields(result: Any) -> dict[str, Any]:
    """As `asdict`, which takes longer to copy a large report than JSON takes to write it."""
    return {field.name: getattr(result, field.name) for field in fields(result)}


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"note: {printable(note)}", file=sys.stderr)
