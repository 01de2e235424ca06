"""Results as pandas tables. pandas is imported only when one is asked for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def frame(rows: list[Any], columns: list[str] | None = None) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)


def frame_of(kind: Any, items: Iterable[object]) -> pd.DataFrame:
    """A column for each field of the dataclass `kind`, even where there are no items."""
    names = [field.name for field in fields(kind)]
    return frame([[getattr(item, name) for name in names] for item in items], names)
