"""How often the guard links people who work in two repositories, by the evidence that it has.

    python benchmarks/guard_linkage.py --yardstick FOLDER REPO REPO [REPO ...]

Takes the cases of the yardstick's linkage.py, and judges them in this process. The first row of
the table is what that script measures through the command line.
"""

import argparse
import importlib
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from gitblame_attrib.api import enroll
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.results import Verdict

COLUMNS = ("caught 1", "caught 10", "false alarms 1", "false alarms 10")
OPTIONS = Options(jobs=1)


def verdicts(context: RepositoryContext, commits: list[str]) -> Iterator[tuple[str, int, Verdict]]:
    """For each of the three newest commits and for all ten, in each setting."""
    changes = context.commits(commits)
    author, samples = changes[0].record.author, [each.sample for each in changes]
    here = context.judge(author)
    nobody = replace(
        context.project,
        reference=context.project.reference.where(lambda _: False),
        discounts={},
        shares={},
    )
    alone, scores = replace(context, project=nobody).judge(author), here.scores(samples)
    settings = {
        "code and message": (here, scores),
        "code alone": (here, replace(scores, sizes=scores.sizes * (1, 0))),
        "message alone": (here, replace(scores, sizes=scores.sizes * (0, 1))),
        "in a new repository": (alone, alone.scores(samples)),
    }
    for name, (judge, seen) in settings.items():
        for rows in ([0], [1], [2], list(range(len(seen)))):
            yield name, len(rows), judge.verdict_of(seen[rows], lines=0)


def trials(case: Any) -> list[tuple[str, str, bool, float | None]]:
    with tempfile.TemporaryDirectory() as folder:
        enroll(case.email, case.home, Path(folder, "profile"), OPTIONS)
        context = RepositoryContext.open(case.away, Path(folder, "profile"), OPTIONS)
    authors = [("caught", case.own), *(("false alarms", each) for each in case.decoys)]
    return [
        (setting, f"{outcome} {size}", verdict.linkable, verdict.share)
        for outcome, commits in authors
        for setting, size, verdict in verdicts(context, [each.id for each in commits[:10]])
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yardstick", required=True)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--trials", type=Path, help="write each trial to this JSON file")
    parser.add_argument("repositories", nargs="+", type=lambda path: Path(path).resolve())
    arguments = parser.parse_args()
    sys.path.insert(0, arguments.yardstick)
    cases = list(importlib.import_module("linkage").crossings(arguments.repositories))
    with ProcessPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(trials, cases))
    if arguments.trials:
        arguments.trials.write_text(json.dumps(results))
    table: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for setting, column, linkable, _ in (row for rows in results for row in rows):
        table[setting][column].append(linkable)
    print(f"| {len(cases)} crossings | {' | '.join(COLUMNS)} |")
    for setting, cells in table.items():
        print(f"| {setting} | {' | '.join(f'{fmean(cells[each]):.3f}' for each in COLUMNS)} |")


if __name__ == "__main__":
    main()
