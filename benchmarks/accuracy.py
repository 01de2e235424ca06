"""The tables of docs/accuracy.md: the yardstick's questions, pooled over repositories.

python benchmarks/accuracy.py --tasks SCRATCH --keep-zones named screening --on REPO...
python benchmarks/accuracy.py --tasks SCRATCH --keep-zones elsewhere --on HOME,AWAY...
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

from common import YARDSTICK, output_of

from gitblame_attrib import api

Question = Callable[[list[Path]], dict]


def truth_of(task: Path) -> dict[str, str | None]:
    return json.loads((task / "truth.json").read_text())


def named(task: Path, prior: float = 0.8, known: list[Path] | None = None, **options) -> api.Report:
    known = list(task.glob("home.git")) if known is None else known
    chosen = api.Options(**options)
    return api.report(task / "repo.git", "anon-*", known=known, prior=prior, options=chosen)


def scored(script: str, answer: Callable[[Path], api.Report]) -> Question:
    """The figures that one of the yardstick's scripts gives to the answers."""

    def figures(tasks: list[Path]) -> dict:
        with tempfile.TemporaryDirectory() as folder:
            files = []
            for number, task in enumerate(tasks):
                files += [task / "truth.json", Path(folder, f"{number}.json")]
                files[-1].write_text(json.dumps(asdict(answer(task))))
            return output_of(sys.executable, YARDSTICK / script, *files)

    return figures


def linked(tasks: list[Path]) -> dict:
    """The share of the planted pairs that are among as many first pairs of `link`."""
    found = []
    for task in tasks:
        planted = [set(pair) for pair in truth_of(task).items() if pair[1]]
        first = api.link(task / "repo.git").pairs[: len(planted)]
        found += [pair in [set(each.accounts) for each in first] for pair in planted]
    return {"planted": len(found), "among the first": round(fmean(found), 3)}


def verified(tasks: list[Path]) -> dict:
    """How often `verify` says `same`. A colleague is the next account's author."""
    same = defaultdict(list)
    for task in tasks:
        truth, rows = truth_of(task), {row.account: row for row in named(task).accounts}
        authors = [author for author in truth.values() if author]
        for account, row in rows.items():
            best = row.candidates[0].author if row.candidates else None
            pairs = {"matched by report": best if row.verdict == "match" else None}
            if author := truth[account]:
                pairs |= {"author": author, "colleague": authors[authors.index(author) - 1]}
            else:
                pairs["stranger's best candidate"] = best
            verdicts = {
                other: api.verify(account, other, repo=task / "repo.git").verdict
                for other in set(filter(None, pairs.values()))
            }
            for kind, other in pairs.items():
                same[kind] += [verdicts[other] == "same"] if other else []
    return {kind: f"{sum(found)} of {len(found)}" for kind, found in same.items()}


def tasks_for(script: str, args: argparse.Namespace) -> Iterator[Path]:
    """Each is made unless it is already there."""
    for sources in args.on:
        prefix = {"elsewhere.py": "else-", "small.py": "small-"}.get(script, "")
        task = args.tasks / f"{prefix}{sources[-1].name}"
        if not task.exists():
            flags = ["--keep-zones"] * args.keep_zones
            command = [sys.executable, YARDSTICK / script, *sources, task, *flags]
            subprocess.run(command, check=True, stdout=sys.stderr)
        yield from sorted(each.parent for each in task.rglob("truth.json"))


def main() -> None:
    def beside_unrelated(task: Path) -> api.Report:
        return named(task, known=[args.unrelated])

    questions: dict[str, tuple[str, Question]] = {
        "named": ("disguise.py", scored("score.py", named)),
        "screening": ("disguise.py", scored("screening.py", lambda t: api.report(t / "repo.git"))),
        "link": ("disguise.py", linked),
        "verify": ("disguise.py", verified),
        "code": ("disguise.py", scored("score.py", lambda task: named(task, channels="code"))),
        "blame": (
            "disguise.py",
            scored("score.py", lambda task: named(task, channels="code", history=False)),
        ),
        "unrelated": ("disguise.py", scored("score.py", beside_unrelated)),
        "elsewhere": ("elsewhere.py", scored("score.py", named)),
        "small": ("small.py", scored("score.py", lambda task: named(task, 0.75))),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", choices=questions, nargs="+")
    parser.add_argument("--tasks", type=Path, required=True, help="where tasks are made and kept")
    parser.add_argument("--keep-zones", action="store_true", help="for tasks that are made now")
    parser.add_argument("--unrelated", type=Path, help="the repository to give as --known")
    parser.add_argument(
        "--on",
        nargs="+",
        required=True,
        type=lambda text: [Path(each).resolve() for each in text.split(",")],
    )
    args = parser.parse_args()
    for name in args.questions:
        script, figures = questions[name]
        print(name, json.dumps(figures(list(tasks_for(script, args)))), flush=True)


if __name__ == "__main__":
    main()
