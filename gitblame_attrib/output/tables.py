"""Tables as files: CSV, JSON Lines or Parquet."""

import codecs
import csv
import json
import re
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from gitblame_attrib.attribution.results import frame
from gitblame_attrib.errors import InputError
from gitblame_attrib.storage import outputs

_FORMATS = (".csv", ".jsonl", ".parquet")
_FORMULA = re.compile(r"'|\s*[=+\-@]")


def require_format(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(
            f"Cannot tell the format of {path}; end its name in {', '.join(_FORMATS)}."
        )
    if path.suffix.lower() == ".parquet" and not find_spec("pyarrow"):
        raise InputError("Parquet needs pyarrow; `pip install pyarrow`, or write .csv or .jsonl.")


def write_table(columns: list[str], rows: Iterable[Sequence[object]], path: Path) -> None:
    require_format(path)
    with outputs.writing(path, outputs.TABLE) as stream:
        match path.suffix.lower():
            case ".csv":
                writer = csv.writer(codecs.getwriter("utf-8")(stream))
                writer.writerow(columns)
                writer.writerows(map(_as_text, row) for row in rows)
            case ".jsonl":
                encode = json.JSONEncoder(separators=(",", ":")).encode
                for row in rows:
                    stream.write(b"%b\n" % encode(dict(zip(columns, row, strict=True))).encode())
            case _:
                frame(list(rows), columns).to_parquet(stream, index=False)


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
