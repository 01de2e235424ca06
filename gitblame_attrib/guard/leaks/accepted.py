"""The findings that I have accepted, in a text file beside the profile."""

import re
from collections.abc import Iterable
from pathlib import Path

from gitblame_attrib.errors import InputError
from gitblame_attrib.guard.results import Leak
from gitblame_attrib.storage.files import replacing


def accepted_ids(profile: Path) -> set[str]:
    return set(re.findall(r"(?m)^[ \t]*([0-9a-f]{10})\b", _read(profile).lower()))


def accept(profile: Path, ids: Iterable[str]) -> Path:
    """Add these to the file, and return its path."""
    if not profile.is_file():
        raise InputError(f"There is no profile {profile}; check --profile, or enroll first.")
    ids = [each.strip().lower() for each in ids]
    for id_ in ids:
        if not re.fullmatch(r"[0-9a-f]{10}", id_):
            raise InputError(f"{id_!r} is not a finding's id; copy the one shown with it.")
    lines = [*_read(profile).splitlines(), *sorted(set(ids) - accepted_ids(profile))]
    with replacing(_path(profile), private=True) as stream:
        stream.write("".join(f"{line}\n" for line in lines).encode())
    return _path(profile)


def split_accepted(profile: Path, leaks: Iterable[Leak]) -> tuple[list[Leak], int]:
    """The findings that stand, those that stop first, and how many were accepted."""
    leaks, ids = list(dict.fromkeys(leaks)), accepted_ids(profile)
    standing = sorted((leak for leak in leaks if leak.id not in ids), key=lambda x: not x.stops)
    return standing, len(leaks) - len(standing)


def _read(profile: Path) -> str:
    path = _path(profile)
    return path.read_text("utf-8-sig", "replace") if path.exists() else ""


def _path(profile: Path) -> Path:
    return profile.with_name(f"{profile.name}.accepted")
