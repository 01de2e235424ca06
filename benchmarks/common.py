"""What the benchmarks on the yardstick's tasks share."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

YARDSTICK = Path(__file__).with_name("yardstick")


def task_arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--tasks", type=Path, required=True, help="where tasks are made and kept")
    parser.add_argument("repos", type=Path, nargs="+", help="clones to make the tasks from")
    return parser


def make_tasks(args: argparse.Namespace) -> list[Path]:
    """Disguise each repository, unless its task is already there."""
    tasks = [args.tasks / repo.resolve().name for repo in args.repos]
    for repo, task in zip(args.repos, tasks, strict=True):
        if not (task / "truth.json").exists():
            command = [sys.executable, YARDSTICK / "disguise.py", repo.resolve(), task]
            subprocess.run(command, check=True, stdout=sys.stderr)
    return tasks


def output_of(*command: object) -> dict:
    done = subprocess.run([str(part) for part in command], check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)
