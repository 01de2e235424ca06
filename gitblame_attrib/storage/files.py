"""Writes files whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gitblame_attrib.errors import InputError


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` once it is complete.

    An earlier file's permissions stay. `private` is for a new one.
    """
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            with path.open("wb") as device:  # such as /dev/stdout, which can't be replaced
                yield device
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
        mode = 0o600 if private else 0o666
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
                if target.is_file():
                    _copy_permissions(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}); choose another place.") from None


def make_private(folder: Path) -> None:
    """Make a folder of our own, which stays out of git even where the home folder is in it."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    if not (ignore := folder / ".gitignore").exists():
        ignore.touch(0o600)
        ignore.write_text("*\n")


def _copy_permissions(source: Path, target: Path) -> None:
    if (group := source.stat().st_gid) != target.stat().st_gid:
        with suppress(PermissionError):  # only a member can give a file to a group
            shutil.chown(target, group=group)
    shutil.copymode(source, target)
