"""The table of snippets as a file: CSV, JSON Lines or Parquet."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path
from types import SimpleNamespace

from gitblame_attrib.errors import InputError
from gitblame_attrib.evaluation.table import COLUMNS, Snippets, cells_of, rounded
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


def write_table(result: Snippets, path: Path) -> None:
    require_format(path)
    with outputs.writing(path, outputs.TABLE) as stream:
        match path.suffix.lower():
            case ".csv":
                stream.writelines(map(str.encode, _csv_lines(result)))
            case ".jsonl":
                stream.writelines(map(str.encode, _json_lines(result)))
            case _:
                result.to_frame().to_parquet(stream, index=False)


def _csv_lines(result: Snippets) -> Iterator[str]:
    line = csv.writer(SimpleNamespace(write=str)).writerow  # gives back what `write` does
    yield line([*COLUMNS, *result.measure_names])
    ends = _measure_cells(result, lambda _, value: "," if value is None else f",{value}")
    for row, end in zip(result.rows, ends, strict=True):
        yield f"{line(map(_as_text, cells_of(row)))[:-2]}{end}\r\n"


def _json_lines(result: Snippets) -> Iterator[str]:
    encode = json.JSONEncoder(separators=(",", ":")).encode
    ends = _measure_cells(result, lambda name, value: f",{encode(name)}:{encode(value)}")
    for row, end in zip(result.rows, ends, strict=True):
        yield f"{encode(dict(zip(COLUMNS, cells_of(row), strict=True)))[:-1]}{end}}}\n"


def _measure_cells(result: Snippets, cell: Callable[[str, float | None], str]) -> Iterator[str]:
    """The end of each line. Nearly all cells are zeros or repeats, and are spelled only once."""
    if not result.measures:
        yield from repeat("", len(result.rows))
        return
    spell = lru_cache(1 << 16)(lambda name, value: cell(name, rounded(value)))
    zeros = {name: cell(name, 0.0) for name in result.measure_names}
    for own in result.measures:
        cells = zeros.copy()
        cells.update(zip(own, map(spell, own, own.values()), strict=True))
        yield "".join(cells.values())


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
