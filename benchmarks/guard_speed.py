"""Times the guard beside `python -c "import numpy, git"`, turn by turn.

    python benchmarks/guard_speed.py --home REPO --me EMAIL --away REPO

Enrolls from one repository, and stages 200 lines of its code in a temporary clone of the other.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

BASELINE = "import numpy, git"


def clocks() -> np.ndarray:
    """Elapsed time, and the processor time of the children that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return np.array([time.perf_counter(), usage.ru_utime + usage.ru_stime])


def seconds(*command: str, stdin: str = "") -> np.ndarray:
    start = clocks()
    done = subprocess.run(command, input=stdin, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return clocks() - start


def git(*args: str) -> str:
    return subprocess.run(["git", *args], check=True, capture_output=True, text=True).stdout.strip()


def stage(name: str, lines: list[str]) -> None:
    Path(name).write_text("\n".join(lines) + "\n")
    git("add", name)


def measure(home: str, me: str, away: str, runs: int) -> None:
    print(f"enroll          {seconds('blame-attrib', 'enroll', '--me', me, home)[0]:6.2f} s")
    git("clone", "--shared", away, "clone")
    os.chdir("clone")
    git("config", "user.name", "ghost")
    git("config", "user.email", "ghost@synthetic.invalid")
    print(f"hook install    {seconds('blame-attrib', 'hook', 'install')[0]:6.2f} s")

    lines = git("-C", home, "grep", "-h", "-e", "", "HEAD", "--", "*.py").split("\n")
    for number in range(10):  # an account with some history
        stage(f"earlier_{number}.py", lines[1000 + 50 * number :][:50])
        git("commit", "--no-verify", "-m", f"Add part {number} of the feature")
    stage("staged.py", lines[2000:2200])
    Path("../message").write_text("Add the last part of the feature\n")
    push = f"HEAD {git('rev-parse', 'HEAD')} refs/heads/feature {'0' * 40}\n"
    commands = {
        BASELINE: [sys.executable, "-c", BASELINE],
        "check": ["blame-attrib", "check"],
        "pre-commit hook": [".git/hooks/pre-commit"],
        "commit-msg hook": [".git/hooks/commit-msg", "../message"],
        "pre-push hook, 10 commits": [".git/hooks/pre-push", "origin", away],
    }
    rounds = [[seconds(*each, stdin=push) for each in commands.values()] for _ in range(runs)]
    medians = np.median(rounds, axis=0)
    print(f"{'':26} {'elapsed':>16}  {'processor':>16}")
    for name, row in zip(commands, medians, strict=True):
        cells = (
            f"{mine:6.3f} s  {mine / base:4.2f} x"
            for mine, base in zip(row, medians[0], strict=True)
        )
        print(f"{name:26} {'  '.join(cells)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", required=True, type=os.path.abspath)
    parser.add_argument("--me", required=True)
    parser.add_argument("--away", required=True, type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=15)
    with tempfile.TemporaryDirectory() as folder:
        arguments = vars(parser.parse_args())
        os.environ.update(BLAME_ATTRIB_PROFILE=f"{folder}/profile", XDG_CACHE_HOME=folder)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        os.chdir(folder)
        measure(**arguments)


if __name__ == "__main__":
    main()
