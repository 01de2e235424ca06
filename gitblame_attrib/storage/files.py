"""Writes files whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from gitblame_attrib.errors import InputError


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` once it is complete."""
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


def require_writable(path: Path) -> None:
    """Refuse before the work what `replacing` would refuse after it."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}, which is a folder; name a file.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"Cannot write {path}, as its folder does not exist; create it first.")
