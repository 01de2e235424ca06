"""Measures `verify`, `link` and the shares of `who` on a folder of author folders.

Each author needs eight files, and the n-th file by name is taken to solve the n-th problem.
"""

import argparse
import json
import random
import shutil
import tempfile
import time
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from gitblame_attrib import api


def lay_out(folder: Path, accounts: dict[str, list[Path]]) -> Path:
    for account, files in accounts.items():
        (folder / account).mkdir(parents=True)
        for number, file in enumerate(files):
            shutil.copyfile(file, folder / account / f"{number}{file.suffix}")
    return folder


def measure_link(authors: list[list[Path]], work: Path, args: argparse.Namespace) -> dict:
    """Each author's first four files are one account, and the last four another."""
    halves = [half for files in authors for half in (files[:4], files[4:])]
    names = [f"dev-{number}" for number in random.sample(range(len(halves)), len(halves))]
    found = api.link(lay_out(work, dict(zip(names, halves, strict=True))))
    truth = {frozenset(pair) for pair in zip(names[::2], names[1::2], strict=True)}
    claimed = {frozenset(pair) for g in found.groups for pair in combinations(g.accounts, 2)}
    right = len(truth & claimed)
    f1 = 2 * right / (len(truth) + len(claimed))
    return {"f1": f1, "right": right, "claimed": len(claimed), "prior": found.prior}


def measure_verify(authors: list[list[Path]], work: Path, args: argparse.Namespace) -> dict:
    """One file against one, on different problems, by authors absent from the background."""
    known, unknown = authors[: len(authors) // 2], authors[len(authors) // 2 :]
    background = lay_out(work, {f"dev-{n}": files for n, files in enumerate(known)})
    same, answers = np.arange(args.pairs) % 2 == 0, []
    for is_same in same:
        (one, other), (first, second) = random.sample(unknown, 2), random.sample(range(8), 2)
        files = one[first], (one if is_same else other)[second]
        answers.append(api.verify(*files, background=[background], prior=0.5))
    stated = np.array([0.5 if each.probability is None else each.probability for each in answers])
    verdicts = np.array([each.verdict for each in answers])
    return {
        "auc": roc_auc_score(same, stated),
        "brier": ((stated - same) ** 2).mean(),
        "no_probability": sum(each.probability is None for each in answers),
        "sure": (verdicts != "unsure").mean(),
        "right_when_sure": ((verdicts == "same") == same)[verdicts != "unsure"].mean(),
    }


def measure_shares(authors: list[list[Path]], work: Path, args: argparse.Namespace) -> dict:
    """Three authors' held-out files, as a folder and joined into one file."""
    model = api.train(lay_out(work / "known", {f"dev-{n}": f[:7] for n, f in enumerate(authors)}))
    errors: dict[str, list[float]] = {"folder": [], "file": []}
    for turn in range(30):
        files = {f"dev-{n}": authors[n][7] for n in random.sample(range(len(authors)), 3)}
        folder = lay_out(work, {str(turn): list(files.values())}) / str(turn)
        texts = {author: file.read_bytes() for author, file in files.items()}
        joined = work / f"{turn}{authors[0][0].suffix}"
        joined.write_bytes(b"".join(texts.values()))
        lines = joined.read_bytes().count(b"\n")
        for kind, answer in zip(errors, api.who(folder, joined, model=model).targets, strict=True):
            shares = {each.author: each.share for each in answer.shares}
            right = (min(shares.get(a, 0), text.count(b"\n") / lines) for a, text in texts.items())
            errors[kind].append(sum(right))
    return {f"overlap_{kind}": np.mean(own) for kind, own in errors.items()}


def main() -> None:
    measures = {"link": measure_link, "verify": measure_verify, "shares": measure_shares}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", choices=measures)
    parser.add_argument("--pairs", type=int, default=400, help="for verify")
    args = parser.parse_args()
    for name in [args.only] if args.only else measures:
        random.seed(0)
        authors = [sorted(folder.iterdir()) for folder in sorted(args.corpus.iterdir())]
        random.shuffle(authors)
        with tempfile.TemporaryDirectory() as work:
            started = time.perf_counter()
            figures = measures[name](authors, Path(work), args)
            figures["seconds"] = time.perf_counter() - started
        print(name, json.dumps({key: round(float(v), 4) for key, v in figures.items()}), flush=True)


if __name__ == "__main__":
    main()
