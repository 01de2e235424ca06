"""What `--run` adds on a draw of authors, and how steady its measures are, for docs/corpora.md."""

import argparse
import json
from pathlib import Path

import pandas as pd
from measured import measured
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_score

from gitblame_attrib import api

VARYING = ["run.peak_memory_kb", "run.processor_seconds"]


def table_of(corpus: Path, authors: int) -> pd.DataFrame:
    result = api.snippets(corpus, run=True, options=api.Options(authors=authors, jobs=1))
    print(*result.notes, sep="\n", flush=True)
    return result.to_frame().set_index("path")


def accuracy_alone(table: pd.DataFrame, columns: str) -> float:
    """Of a forest on these columns only, in the folds of `--split file`."""
    folds = PredefinedSplit(table.groupby("author").cumcount())
    forest, rows = RandomForestClassifier(300, random_state=0), table.filter(regex=columns)
    return round(cross_val_score(forest, rows.fillna(0), table["author"], cv=folds).mean(), 3)


def steadiness(first: pd.DataFrame, second: pd.DataFrame) -> dict:
    first, second = (each.loc[second.index].filter(regex=r"^run\.") for each in (first, second))
    finished = first["run.finished"] + second["run.finished"]
    first, second = first[finished == 2].align(second[finished == 2], fill_value=0)
    change = (first - second)[VARYING].abs() / ((first + second)[VARYING] / 2)
    return {
        "run twice": len(finished),
        "finished once": int((finished == 1).sum()),
        "finished twice": len(first),
        "with equal counts": int((first == second).drop(columns=VARYING).all(axis=1).sum()),
        "median change": change.median().round(3).to_dict(),
        "90th percentile": change.quantile(0.9).round(3).to_dict(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="author folders of whole C or C++ programs")
    parser.add_argument("--authors", type=int, default=25)
    parser.add_argument("--repeated", type=int, default=6, help="authors whose programs run twice")
    args = parser.parse_args()
    table = table_of(args.corpus, args.authors)
    for columns in (r"^run\.", r"^run\.(?:function|library)\.", r"^run\.(?:assembly|peak|proc)"):
        print(json.dumps({columns: accuracy_alone(table, columns)}), flush=True)
    print(json.dumps(steadiness(table, table_of(args.corpus, args.repeated))), flush=True)
    for flags in ((), ("--run",)):
        asked = "--classifier", "forest", "--authors", args.authors, "--jobs", 1, *flags
        result, cost = measured("evaluate", args.corpus, *asked)
        row = {"flags": flags, "accuracy": result["accuracy"], "top5": result["top5"]}
        print(json.dumps(row | cost), flush=True)


if __name__ == "__main__":
    main()
