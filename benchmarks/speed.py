"""Runs us and a peer in turn on the same input, and prints the ratios and the peak memory.

The rows are those of docs/speed.md. `snippets` needs git-fame on PATH.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import make_tasks, task_arguments
from measured import COMMAND, git, timed

sys.path.insert(0, str(Path(__file__).parent.parent / "examples"))
import synthetic

ANONYMOUS = "--account", "anon-*", "--json"
EXTENSIONS = "c", "cc", "cpp", "h", "hpp", "inl", "py", "js"
Row = tuple[str, dict, dict | None]


def cost(*command: object, repeat: int = 1, **settings: object) -> dict:
    """The run with the median time."""
    runs = [timed(*command, stderr=subprocess.DEVNULL, **settings)[1] for _ in range(repeat)]
    return sorted(runs, key=lambda run: run["seconds"])[repeat // 2]


def report(repo: Path, task: Path, scratch: Path, yardstick: Path) -> Iterator[Row]:
    ours = cost(*COMMAND, task / "repo.git", *ANONYMOUS, "--no-cache")
    yield "baseline.py", ours, cost(sys.executable, yardstick / "baseline.py", task / "repo.git")


def snippets(repo: Path, task: Path, scratch: Path, yardstick: Path) -> Iterator[Row]:
    some = [f"--include=*.{extension}" for extension in EXTENSIONS]
    for files, globs in (("all source files", []), ("C, C++, Python and JavaScript", some)):
        ours = cost(*COMMAND, "snippets", repo, "-o", scratch / "out.jsonl", "--no-cache", *globs)
        paths = {json.loads(row)["path"] for row in (scratch / "out.jsonl").open()}
        same_files = "^(" + "|".join(map(re.escape, sorted(paths))) + ")$"
        yield f"git-fame; {files}", ours, cost("git-fame", "-j2", "-s", "--incl", same_files, repo)


def cached(repo: Path, task: Path, scratch: Path, yardstick: Path) -> Iterator[Row]:
    clone = scratch / "clone"
    git("-C", scratch, "clone", "--quiet", "--shared", task / "repo.git", clone)
    env = os.environ | {"XDG_CACHE_HOME": str(scratch / "cache")}
    cold = cost(*COMMAND, clone, *ANONYMOUS, env=env)
    for prefix, whose in (("anon-", "an account"), ("dev-", "a candidate")):
        name = git("-C", clone, "shortlog", "-sn", f"--author={prefix}", "HEAD").split()[1]
        (clone / f"{name}.c").write_text(synthetic.Author(len(prefix)).code())
        git("-C", clone, "add", f"{name}.c")
        who = "-c", f"user.name={name}", "-c", f"user.email={name}@example.invalid"
        git("-C", clone, *who, "commit", "--quiet", "-m", "Add a file")
        yield f"cold; new commit by {whose}", cost(*COMMAND, clone, *ANONYMOUS, env=env), cold


def who(repo: Path, task: Path, scratch: Path, yardstick: Path) -> Iterator[Row]:
    yield "(train)", cost(*COMMAND, "train", repo, "-o", scratch / "model", "--no-cache"), None
    git("-C", scratch, "clone", "--quiet", "--shared", repo.resolve(), "clone")
    (scratch / "loose.c").write_text(synthetic.Author(1).code())
    tracked = git("-C", scratch / "clone", "ls-files", *(f"*.{end}" for end in EXTENSIONS)).split(
        "\n"
    )
    for kind, file in (("loose", "loose.c"), ("tracked", f"clone/{tracked[len(tracked) // 2]}")):
        ours = cost(*COMMAND, "who", file, "--model", "model", repeat=7, cwd=scratch)
        imports = cost(sys.executable, "-c", "import numpy, scipy.sparse, git", repeat=7)
        yield f"imports; {kind} file", ours, imports


def screening(repo: Path, task: Path, scratch: Path, yardstick: Path) -> Iterator[Row]:
    yield "(default report)", cost(*COMMAND, repo, "--no-cache"), None


def scaling(repo: Path, task: Path, scratch: Path, yardstick: Path) -> Iterator[Row]:
    def run(authors: int, commits: int) -> dict:
        folder = scratch / f"{authors}-{commits}"
        synthetic.write_repository(folder, synthetic.team(authors, commits))
        return cost(*COMMAND, folder, "--no-cache")

    small = run(60, 20)
    yield "a tenth of the commits", run(60, 200), small
    yield "a tenth of the 300 authors", run(300, 20), run(30, 20)
    yield "a tenth of the 600 authors", run(600, 20), small


ROWS = {row.__name__: row for row in (report, snippets, cached, who, screening, scaling)}


def main() -> None:
    parser = task_arguments(__doc__)
    parser.add_argument("--row", choices=ROWS, action="append", required=True)
    args = parser.parse_args()
    for repo, task in zip(args.repos, make_tasks(args), strict=True):
        for name in args.row:
            with tempfile.TemporaryDirectory() as scratch:
                for beside, ours, peer in ROWS[name](repo, task, Path(scratch), args.yardstick):
                    line = f"{name} {repo.name}: {ours['seconds']} s, {ours['gigabytes']} GB"
                    if peer:
                        time, memory = (ours[key] / peer[key] for key in ("seconds", "gigabytes"))
                        line += f"; {peer['seconds']} s, {peer['gigabytes']} GB"
                        line += f"; {time:.2f} of the time ({1 / time:.1f} times as fast)"
                        line += f" and {memory:.2f} of the memory of"
                    print(line, beside, flush=True)


if __name__ == "__main__":
    main()
