"""Measures the core-seconds that `train` spends on each repository, and what is left to the client.

The tasks are what a cluster shares out.
"""

import argparse
import os
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from gitblame_attrib import api
from gitblame_attrib.attribution import tasks


def core_seconds() -> float:
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", type=Path, nargs="+", help="two or more")
    repos, spent = parser.parse_args().repos, Counter()

    def clocked(job: Callable) -> Callable:
        def run(task: tasks.Task) -> tasks.Outcome:
            start, outcome = core_seconds(), job(task)
            spent[job.__name__] += (seconds := core_seconds() - start)
            names = ", ".join(Path(each.name).name for each in task.locations)
            print(f"{job.__name__} {names}: {seconds:.1f} s, {len(outcome) / 1e6:.1f} MB")
            return outcome

        run.__name__ = job.__name__
        return run

    tasks.survey, tasks.learn = clocked(tasks.survey), clocked(tasks.learn)
    start = core_seconds()
    model = api.train(*repos, options=api.Options(cache=False, jobs=1))
    trained = core_seconds()
    with tempfile.TemporaryDirectory() as scratch:
        model.save(path := Path(scratch, "model"))
        megabytes, saving = path.stat().st_size / 1e6, core_seconds() - trained
    print(
        f"For each repository: {spent.total() / len(repos):.1f} s in tasks,"
        f" {len(model.authors) / len(repos):.0f} candidates, {megabytes / len(repos):.0f} MB and"
        f" {saving / len(repos):.2f} s to save it."
        f" The client's census and calibration: {trained - start - spent.total():.1f} s in all."
    )


if __name__ == "__main__":
    main()
