"""Runs us and a peer in turn on the same input, and prints the ratios and the peak memory.

The rows are those of docs/speed.md. `snippets` needs git-fame on PATH, `hooks` needs --home, and
the `release-` rows need --release.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

from common import YARDSTICK, make_tasks, task_arguments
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


def task_of(repo: Path, args: Namespace) -> Path:
    return make_tasks(Namespace(tasks=args.tasks, repos=[repo]))[0] / "repo.git"


def report(repo: Path, scratch: Path, args: Namespace) -> Iterator[Row]:
    task = task_of(repo, args)
    ours = cost(*COMMAND, task, *ANONYMOUS, "--no-cache")
    yield "baseline.py", ours, cost(sys.executable, YARDSTICK / "baseline.py", task)


def snippets(repo: Path, scratch: Path, args: Namespace) -> Iterator[Row]:
    some = [f"--include=*.{extension}" for extension in EXTENSIONS]
    for files, globs in (("all source files", []), ("C, C++, Python and JavaScript", some)):
        ours = cost(*COMMAND, "snippets", repo, "-o", scratch / "out.jsonl", "--no-cache", *globs)
        with (scratch / "out.jsonl").open() as rows:
            paths = {json.loads(row)["path"] for row in rows}
        same_files = "^(" + "|".join(map(re.escape, sorted(paths))) + ")$"
        yield f"git-fame; {files}", ours, cost("git-fame", "-j2", "-s", "--incl", same_files, repo)


def cached(repo: Path, scratch: Path, args: Namespace) -> Iterator[Row]:
    clone = scratch / "clone"
    git("-C", scratch, "clone", "--quiet", "--shared", task_of(repo, args), clone)
    env = os.environ | {"XDG_CACHE_HOME": str(scratch / "cache")}
    cold = cost(*COMMAND, clone, *ANONYMOUS, env=env)
    for prefix, whose in (("anon-", "an account"), ("dev-", "a candidate")):
        name = git("-C", clone, "shortlog", "-sn", f"--author={prefix}", "HEAD").split()[1]
        (clone / f"{name}.c").write_text(synthetic.Author(len(prefix)).code())
        git("-C", clone, "add", f"{name}.c")
        who = "-c", f"user.name={name}", "-c", f"user.email={name}@example.invalid"
        git("-C", clone, *who, "commit", "--quiet", "-m", "Add a file")
        yield f"cold; new commit by {whose}", cost(*COMMAND, clone, *ANONYMOUS, env=env), cold


def who(repo: Path, scratch: Path, args: Namespace) -> Iterator[Row]:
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


def screening(repo: Path, scratch: Path, args: Namespace) -> Iterator[Row]:
    yield "(default report)", cost(*COMMAND, repo, "--no-cache"), None


def scaling(repo: Path, scratch: Path, args: Namespace) -> Iterator[Row]:
    def run(authors: int, commits: int) -> dict:
        folder = scratch / f"{authors}-{commits}"
        synthetic.write_repository(folder, synthetic.team(authors, commits))
        return cost(*COMMAND, folder, "--no-cache")

    small = run(60, 20)
    yield "a tenth of the commits", run(60, 200), small
    yield "a tenth of the 300 authors", run(300, 20), run(30, 20)
    yield "a tenth of the 600 authors", run(600, 20), small


def beside_release(command: str, *options: str) -> Callable[[Path, Path, Namespace], Iterator[Row]]:
    def row(repo: Path, scratch: Path, args: Namespace) -> Iterator[Row]:
        def run(name: str, *program: object) -> dict:
            (scratch / name).mkdir()  # so that neither meets the other's output
            asked = command, repo.resolve(), *options, "--no-cache"
            return cost(*program, *asked, cwd=scratch / name)

        yield "the release", run("ours", *COMMAND), run("theirs", args.release.absolute())

    return row


def hooks(repo: Path, scratch: Path, args: Namespace) -> Iterator[Row]:
    """Enrolls the busiest author of --home, and commits to the repository."""
    me = git("-C", args.home, "shortlog", "-sne", "HEAD").partition("<")[2].partition(">")[0]
    script = Path(__file__).with_name("guard_speed.py")
    asked = "--home", args.home, "--me", me, "--away", repo
    subprocess.run([sys.executable, script, *asked], check=True)
    yield from ()


ROWS = {
    **{row.__name__: row for row in (report, snippets, cached, who, screening, scaling, hooks)},
    "release-report": beside_release("report"),
    "release-html": beside_release("report", "--html", "page.html"),
    "release-snippets": beside_release("snippets", "-o", "out.csv"),
    "release-features": beside_release("snippets", "--features", "-o", "out.csv"),
}


def compared(ours: dict, peer: dict | None) -> str:
    def spent(run: dict) -> str:
        return f"{run['seconds']} s ({run['cpu_seconds']} s of processor), {run['gigabytes']} GB"

    if not peer:
        return spent(ours)
    time, memory = (ours[key] / peer[key] for key in ("seconds", "gigabytes"))
    return (
        f"{spent(ours)}; {spent(peer)}; {time:.2f} of the time ({1 / time:.1f} times as fast)"
        f" and {memory:.2f} of the memory of"
    )


def main() -> None:
    parser = task_arguments(__doc__)
    parser.add_argument("--row", choices=ROWS, action="append", required=True)
    parser.add_argument("--release", type=Path, help="the blame-attrib of commit 39dc1a4")
    parser.add_argument("--home", type=Path, help="a Python repository to enroll from, for `hooks`")
    args = parser.parse_args()
    for row, option in (("release-", "release"), ("hooks", "home")):
        if not getattr(args, option) and any(name.startswith(row) for name in args.row):
            parser.error(f"these rows need --{option}")
    for repo, name in product(args.repos, args.row):
        with tempfile.TemporaryDirectory() as scratch:
            for beside, ours, peer in ROWS[name](repo, Path(scratch), args):
                print(f"{name} {repo.name}:", compared(ours, peer), beside, flush=True)


if __name__ == "__main__":
    main()
