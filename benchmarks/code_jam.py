"""The Code Jam rows of docs/corpora.md: each classifier's accuracy and cost, in 8 folds."""

import argparse
import json
from pathlib import Path

from measured import measured

from gitblame_attrib.evaluation.classifiers import CLASSIFIERS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="dataset_2017_8_formatted_macrosremoved")
    parser.add_argument("--classifier", choices=CLASSIFIERS, action="append")
    args, passed_on = parser.parse_known_args()
    for classifier in args.classifier or CLASSIFIERS[:2]:
        chosen = "--split", "file", "--classifier", classifier, *passed_on
        result, cost = measured("evaluate", args.corpus, *chosen)
        row = {name: result[name] for name in ("classifier", "authors", "accuracy", "top5")}
        row["calibration_error"] = result["calibration"] and result["calibration"]["error"]
        print(json.dumps(row | {"duplicates": len(result["duplicates"])} | cost), flush=True)


if __name__ == "__main__":
    main()
