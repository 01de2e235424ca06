"""Brings a stored file of an earlier format to the next one, as it is read.

A step changes the document and the table of arrays in place. Nothing else in the package knows of
earlier formats. tests/storage/ has a file of each.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Members = dict[str, str | NDArray[Any]]
"""Each array's name in the file, or the array itself."""


def _model_from_1(document: dict[str, Any], arrays: Members) -> None:
    """Its ridges become one cohort. Its calibration was of other scores, and is made anew."""
    document |= {"cohorts": 1, "refit": True}
    for name in list(arrays):
        if name == "counts" or name.partition("/")[0] in document["channels"]:
            arrays[f"cohort-0/{name}"] = arrays.pop(name)
    arrays["cohort-0/authors"] = np.arange(len(document["authors"]), dtype=np.int64)
    arrays["cohort-0/sources"] = np.arange(len(document["sources"]), dtype=np.int64)


STEPS: dict[tuple[str, int], Callable[[dict[str, Any], Members], None]] = {
    ("model", 1): _model_from_1,
}
"""By the kind of file, and the format that the step starts from."""
