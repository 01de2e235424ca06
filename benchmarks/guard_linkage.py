"""How often the guard links people who work in two repositories, by the evidence that it has.

    python benchmarks/guard_linkage.py REPO REPO [REPO ...]

Takes the cases of yardstick/linkage.py, and checks them in this process. The first row of
the table is what that script measures through the command line.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from gitblame_attrib.api import enroll
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.results import Verdict
from gitblame_attrib.guard.style.project import Project
from gitblame_attrib.model.one_author.samples import ScoredSamples

sys.path.insert(0, str(Path(__file__).with_name("yardstick")))
from linkage import Crossing, crossings

COLUMNS = ("caught 1", "caught 10", "false alarms 1", "false alarms 10")
OPTIONS = Options(jobs=1)


def verdicts(context: RepositoryContext, commits: list[str]) -> Iterator[tuple[str, int, Verdict]]:
    """For each of the three newest commits and for all ten, in each setting."""
    changes = context.commits(commits)
    author, samples = changes[0].record.author, [each.sample for each in changes]
    here, alone = context.classifier(author), replace(context, project=Project()).classifier(author)
    scored = here.score(samples)
    evidence = {
        "code and message": (here, scored),
        "code alone": (here, only(scored, (1, 0))),
        "message alone": (here, only(scored, (0, 1))),
        "in a new repository": (alone, alone.score(samples)),
    }
    for name, (classifier, shown) in evidence.items():
        times = {
            "offsets shown": shown,
            "offsets hidden": replace(shown, offsets=0 * shown.offsets),
            "no times": replace(shown, times=0 * shown.times),
        }
        for setting, seen in times.items():
            for rows in ([0], [1], [2], list(range(len(seen)))):
                yield f"{name} | {setting}", len(rows), classifier.verdict_of(seen[rows], lines=0)


def only(scored: ScoredSamples, channels: tuple[int, int]) -> ScoredSamples:
    return replace(scored, sizes=scored.sizes * channels, lengths=scored.lengths * channels)


def trials(case: Crossing) -> list[tuple[str, str, bool, float | None]]:
    with tempfile.TemporaryDirectory() as folder:
        enroll(case.email, case.home, Path(folder, "profile"), OPTIONS)
        context = RepositoryContext.open(case.away, Path(folder, "profile"), OPTIONS)
    authors = [("caught", case.own), *(("false alarms", each) for each in case.decoys)]
    return [
        (setting, f"{outcome} {size}", verdict.linkable, verdict.likelihood_ratio)
        for outcome, commits in authors
        for setting, size, verdict in verdicts(context, [each.id for each in commits[:10]])
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--trials", type=Path, help="write each trial to this JSON file")
    parser.add_argument("repositories", nargs="+", type=lambda path: Path(path).resolve())
    arguments = parser.parse_args()
    cases = list(crossings(arguments.repositories))
    with ProcessPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(trials, cases))
    if arguments.trials:
        arguments.trials.write_text(json.dumps(results))
    table: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for setting, column, linkable, _ in (row for rows in results for row in rows):
        table[setting][column].append(linkable)
    print(f"| {len(cases)} crossings | times | {' | '.join(COLUMNS)} |")
    for setting, cells in table.items():
        print(f"| {setting} | {' | '.join(f'{fmean(cells[each]):.3f}' for each in COLUMNS)} |")
    for column in COLUMNS:
        first = (row for rows in results for row in rows if row[:2] == (next(iter(table)), column))
        ratios = [ratio for *_, ratio in first if ratio]
        over = ", ".join(f"{n}: {fmean(each > n for each in ratios):.3f}" for n in (1, 10, 100))
        print(f"{column}, share with a likelihood ratio over {over}")


if __name__ == "__main__":
    main()
