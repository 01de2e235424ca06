"""The findings that I have accepted, and those that I was shown, in files beside the profile."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from gitblame_attrib.errors import InputError
from gitblame_attrib.guard.results import Leak
from gitblame_attrib.text import to_text, without_bom

_ACCEPTED, _SHOWN = "accepted", "shown"


def accepted_ids(profile: Path) -> set[str]:
    return _read(_path(profile, _ACCEPTED))


def accept(profile: Path, ids: Iterable[str]) -> Path:
    """Add these to the file, all or none, and return its path."""
    if not profile.is_file():
        raise InputError(f"There is no profile {profile}; check --profile, or enroll first.")
    ids = [each.strip().lower() for each in ids]
    known = _read(_path(profile, _SHOWN)) | accepted_ids(profile)
    for id_ in ids:
        if id_ not in known:
            raise InputError(
                f"No finding has had the id {id_!r}; copy one from `blame-attrib check` or from"
                " the stopped commit or push."
            )
    path = _path(profile, _ACCEPTED)
    try:
        _add(path, ids)
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}); make it writable.") from None
    return path


def split_accepted(profile: Path, leaks: Iterable[Leak]) -> tuple[list[Leak], int]:
    """The findings that stand, those that stop first, and how many were accepted.

    The ids of the former are noted, so that `accept` knows them.
    """
    leaks, ids = list(dict.fromkeys(leaks)), accepted_ids(profile)
    standing = sorted((leak for leak in leaks if leak.id not in ids), key=lambda x: not x.stops)
    if standing:
        with suppress(OSError):  # a check works with a read-only profile too
            _add(_path(profile, _SHOWN), (leak.id for leak in standing))
    return standing, len(leaks) - len(standing)


def _add(path: Path, ids: Iterable[str]) -> None:
    """Appends in one write, so that two processes at once lose nothing."""
    if not (new := sorted(set(ids) - _read(path))):
        return
    with open(path, "a+b", 0, opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
        is_open_line = path.read_bytes()[-1:] not in (b"", b"\n")
        stream.write(b"\n" * is_open_line + "".join(f"{id_}\n" for id_ in new).encode())


def _read(path: Path) -> set[str]:
    text = to_text(without_bom(path.read_bytes())) if path.exists() else ""
    return set(re.findall(r"(?m)^[ \t]*([0-9a-f]{10})\b", text.lower()))


def _path(profile: Path, suffix: str) -> Path:
    return profile.with_name(f"{profile.name}.{suffix}")
