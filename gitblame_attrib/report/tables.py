"""Tables as files: CSV, JSON Lines or Parquet."""

from __future__ import annotations

import re
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from gitblame_attrib.errors import InputError
from gitblame_attrib.files import replacing

if TYPE_CHECKING:
    import pandas as pd

_FORMATS = (".csv", ".jsonl", ".parquet")
_FORMULA = re.compile(r"'|\s*[=+\-@]")


def require_format(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(
            f"Cannot tell the format of {path}; end its name in {', '.join(_FORMATS)}."
        )
    if path.suffix.lower() == ".parquet" and not find_spec("pyarrow"):
        raise InputError("Parquet needs pyarrow; `pip install pyarrow`, or write .csv or .jsonl.")


def write_table(table: pd.DataFrame, path: Path) -> None:
    require_format(path)
    with replacing(path) as stream:
        match path.suffix.lower():
            case ".csv":
                table.map(_as_text).to_csv(stream, index=False, lineterminator="\r\n")
            case ".jsonl":
                table.to_json(stream, orient="records", lines=True)
            case _:
                table.to_parquet(stream, index=False)


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
