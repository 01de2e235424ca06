"""The AI-SOCO row of docs/corpora.md: learn `train`, and attribute `dev`."""

import argparse
import csv
import json
import shutil
import tempfile
from pathlib import Path

from measured import measured


def lay_out(data: Path, part: str, folder: Path) -> int:
    """Copy a part's files into author folders, by its CSV file. Returns how many there are."""
    with (data / f"{part}.csv").open(newline="") as stream:
        rows = list(csv.DictReader(stream))
    for row in rows:
        (folder / row["uid"]).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(data / part / row["pid"], folder / row["uid"] / row["pid"])
    return len(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="data_dir in a checkout of AliOsm/AI-SOCO")
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        train, dev = Path(folder, "train"), Path(folder, "dev")
        lay_out(data, "train", train)
        files = lay_out(data, "dev", dev)
        result, cost = measured("evaluate", train, "--test", dev, "--language", "cpp")
    figures = ("authors", "samples", "accuracy", "accuracy_without_duplicates", "top5", "left_out")
    row = {name: result[name] for name in figures} | cost
    row["accuracy_of_all_files"] = round(result["accuracy"] * result["samples"] / files, 4)
    row["duplicates"] = len(result["duplicates"])
    row["calibration"] = result["calibration"]
    print(json.dumps(row))


if __name__ == "__main__":
    main()
