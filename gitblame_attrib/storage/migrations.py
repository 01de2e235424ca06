"""Brings a stored file of an earlier format to the next one, as it is read.

A step changes the document and the table of arrays in place. Nothing else in the package knows of
earlier formats. tests/storage/ has a file of each.
"""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Members = dict[str, str | NDArray[Any]]
"""Each array's name in the file, or the array itself."""
ArrayReader = Callable[..., NDArray[Any]]
"""Takes an array's name, type and shape, and gives the checked array."""


def _model_from_1(document: dict[str, Any], arrays: Members, _: ArrayReader) -> None:
    """Its ridges become one cohort. Its calibration was of other scores, and is made anew."""
    document |= {"cohorts": 1, "refit": True}
    for name in list(arrays):
        if name == "counts" or name.partition("/")[0] in document["channels"]:
            arrays[f"cohort-0/{name}"] = arrays.pop(name)
    arrays["cohort-0/authors"] = np.arange(len(document["authors"]), dtype=np.int64)
    arrays["cohort-0/sources"] = np.arange(len(document["sources"]), dtype=np.int64)


def _profile_from_1(document: dict[str, Any], arrays: Members, read: ArrayReader) -> None:
    """Its weights stay, since it may lack the text to learn them again. It has no commit times."""
    document |= {"identifiers": document.pop("marks"), "reference": document.pop("crowd")}
    document.setdefault("has_others", False)
    for channel in ("code", "message"):
        outputs = [read(f"{channel}-{name}", np.float32, None) for name in ("weights", "ratios")]
        arrays[f"{channel}/weights"] = np.stack(outputs)
        arrays[f"{channel}/keys"] = arrays.pop(f"{channel}-keys")
        arrays[f"{channel}/idf"] = arrays.pop(f"{channel}-rarity")
        arrays[f"{channel}/block_weights"] = np.ones(32, np.float32)
    # Lengths stand in for numbers of features, which only weigh one reference commit by another.
    scores, lengths = np.hsplit(read("crowd", np.float64, None, 4), 2)
    arrays["reference"] = np.hstack([scores, lengths, lengths, np.zeros((len(scores), 2))])
    own = json.loads(read("own", np.uint8, None).tobytes())
    kinds = [{snippet[1] == "message" for snippet in snippets} for _, snippets in own]
    arrays["samples"] = np.array(
        [sum(is_message in each for each in kinds) for is_message in (False, True)], np.float32
    )


STEPS: dict[tuple[str, int], Callable[[dict[str, Any], Members, ArrayReader], None]] = {
    ("profile", 1): _profile_from_1,
    ("model", 1): _model_from_1,
}
"""By the kind of file, and the format that the step starts from."""
