"""The files that users ask for. Each replaces only an earlier file of its own kind."""

import json
import os
import re
import zipfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from gitblame_attrib.errors import InputError
from gitblame_attrib.storage.files import replacing

DOCUMENT = "document.json"
"""The member of a model or a profile that says what the file is."""
_SEARCHED_BYTES = 1 << 20


@dataclass(frozen=True)
class OutputKind:
    name: str
    recognizes: Callable[[Path], bool]
    """Whether this program wrote the file as an output of this kind."""


def starts_with(pattern: bytes) -> Callable[[Path], bool]:
    def recognizes(path: Path) -> bool:
        with path.open("rb") as stream:
            return bool(re.match(pattern, stream.read(_SEARCHED_BYTES), re.DOTALL))

    return recognizes


def archive(name: str) -> OutputKind:
    """A kind of file in the form of storage/archive.py, in any version of its format."""

    def recognizes(path: Path) -> bool:
        try:
            with zipfile.ZipFile(path) as members, members.open(DOCUMENT) as document:
                start = f'{{"kind": {json.dumps(name)}, "format": '.encode()
                return document.read(len(start)) == start
        except (zipfile.BadZipFile, KeyError, RuntimeError):  # the last for an encrypted zip
            return False

    return OutputKind(name, recognizes)


def _is_table(path: Path) -> bool:
    if starts_with(b"PAR1")(path):  # Parquet names its columns at the end
        with path.open("rb") as stream:
            stream.seek(max(path.stat().st_size - 16 * _SEARCHED_BYTES, 0))
            return bool(re.search(rb'"name": "first_line".*"name": "current"', stream.read()))
    as_csv = rb"author,commit,time,channel,language,path,first_line,"
    as_json = rb'\{"author":[^\n]*,"channel":[^\n]*,"first_line":'
    return starts_with(as_csv + b"|" + as_json)(path)


MODEL = archive("model")
PROFILE = archive("profile")
TABLE = OutputKind("table of snippets", _is_table)
SARIF = OutputKind("SARIF log", starts_with(rb'\{.{,400}"driver": \{\s*"name": "blame-attrib"'))
PAGE = OutputKind(
    "page", starts_with(rb'<!DOCTYPE html>.{,400}script-src \'sha256-.*<a href="#left-out">')
)


def require_output(path: Path, kind: OutputKind) -> None:
    """Refuse a place that can't be written, or that holds anything but an output of this kind."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}, which is a folder; name a file.")
    if path.exists() and not path.is_file():  # a device or a pipe holds nothing to lose
        return
    folder = path.resolve().parent
    if not folder.is_dir():
        raise InputError(f"Cannot write {path}, as its folder does not exist; create it first.")
    if not all(os.access(each, os.W_OK) for each in (folder, path) if each.exists()):
        raise InputError(f"Cannot write {path} (Permission denied); choose another place.")
    if path.exists() and path.stat().st_size and not kind.recognizes(path):
        raise InputError(
            f"{path} exists and is not a {kind.name} that blame-attrib wrote, so it is left as it"
            " is; name another file, or delete that one first."
        )


def writing(
    path: Path, kind: OutputKind, *, private: bool = False
) -> AbstractContextManager[BinaryIO]:
    """As `replacing`, once the place is checked."""
    require_output(path, kind)
    return replacing(path, private=private)
