"""The table of snippets as a file: CSV, JSON Lines or Parquet."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path
from types import SimpleNamespace

from gitblame_attrib.errors import InputError
from gitblame_attrib.evaluation.table import COLUMNS, SnippetRow, Snippets, cells_of, rounded
from gitblame_attrib.storage import outputs
from gitblame_attrib.workers import Workers

_FORMATS = (".csv", ".jsonl", ".parquet")
_FORMULA = re.compile(r"'|\s*[=+\-@]")
_CELLS_AT_ONCE = 1_000_000
_Measures = Mapping[str, float | None]
_Line = Callable[[SnippetRow, _Measures], str]


def require_format(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(
            f"Cannot tell the format of {path}; end its name in {', '.join(_FORMATS)}."
        )
    if path.suffix.lower() == ".parquet" and not find_spec("pyarrow"):
        raise InputError("Parquet needs pyarrow; `pip install pyarrow`, or write .csv or .jsonl.")


def write_table(result: Snippets, path: Path, workers: Workers | None = None) -> None:
    require_format(path)
    with outputs.writing(path, outputs.TABLE) as stream:
        if path.suffix.lower() == ".parquet":
            result.to_frame().to_parquet(stream, index=False)
            return
        names, is_csv = result.measure_names, path.suffix.lower() == ".csv"
        lines = (_csv_lines if is_csv else _json_lines)(names)
        stream.write(_csv_line([*COLUMNS, *names]).encode() * is_csv)

        def text(rows: slice) -> bytes:
            measures = result.measures[rows] if result.measures else repeat({})
            return "".join(map(lines, result.rows[rows], measures)).encode()

        step = _CELLS_AT_ONCE // (len(names) + 10 * len(COLUMNS))
        parts = [slice(start, start + step) for start in range(0, len(result.rows), step)]
        stream.writelines((workers or Workers()).each_in_processes(text, parts, "Writing"))


def _csv_lines(names: Sequence[str]) -> _Line:
    end = _measure_cells(names, lambda _, value: "," if value is None else f",{value}")
    return lambda row, own: f"{_csv_line(map(_as_text, cells_of(row)))[:-2]}{end(own)}\r\n"


def _json_lines(names: Sequence[str]) -> _Line:
    encode = json.JSONEncoder(separators=(",", ":")).encode
    end = _measure_cells(names, lambda name, value: f",{encode(name)}:{encode(value)}")

    def line(row: SnippetRow, own: _Measures) -> str:
        return f"{encode(dict(zip(COLUMNS, cells_of(row), strict=True)))[:-1]}{end(own)}}}\n"

    return line


def _measure_cells(
    names: Sequence[str], cell: Callable[[str, float | None], str]
) -> Callable[[_Measures], str]:
    """Gives the end of a line. Nearly all cells are zeros or repeats, and are spelled only once."""
    spell = lru_cache(1 << 16)(lambda name, value: cell(name, rounded(value)))
    places, zeros = {name: n for n, name in enumerate(names)}, [cell(name, 0.0) for name in names]

    def end(own: _Measures) -> str:
        cells = zeros.copy()
        for name, value in own.items():
            cells[places[name]] = spell(name, value)
        return "".join(cells)

    return end


def _csv_line(cells: Iterable[object]) -> str:
    return str(csv.writer(SimpleNamespace(write=str)).writerow(cells))  # what `write` gives back


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
