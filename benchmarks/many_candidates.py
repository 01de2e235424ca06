"""Measures the time and the memory of a model of very many SYNTHETIC authors, and of a report.

Figures on accuracy from these authors say nothing of real ones.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from measured import COMMAND, timed

sys.path.insert(0, str(Path(__file__).parents[1] / "examples"))
import synthetic


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repositories", type=int, default=50)
    parser.add_argument("--authors", type=int, default=400, help="of each repository")
    parser.add_argument("--commits", type=int, default=4, help="of each author")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        known, model = [], Path(scratch, "all.model")
        for first in range(0, args.repositories * args.authors, args.authors):
            numbers = range(first, first + args.authors)
            work = (c for n in numbers for c in synthetic.changes(f"dev-{n}", n, args.commits))
            known.append(synthetic.write_repository(Path(scratch, str(first)), work))
        ghosts = [c for n in range(20) for c in synthetic.changes(f"ghost-{n}", 7 * n, 8)]
        home = synthetic.write_repository(Path(scratch, "home"), [*ghosts, *synthetic.team(1)])
        report = "report", home, "--account", "ghost-*"
        for name, command in {
            "train": ("train", *known, "-o", model),
            "report --model": (*report, "--model", model),
            "report --known": (*report, *(f"--known={each}" for each in known)),
        }.items():
            print(name, timed(*COMMAND, *command, "--no-cache")[1], flush=True)
        print(f"the model has {model.stat().st_size / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
