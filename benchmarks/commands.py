"""Times every command on each repository, with nothing cached: from the shell, and from Python.

Python's time is that of the call alone, in one process, which imports each library only once.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from itertools import product
from pathlib import Path

from measured import COMMAND, git, timed

from gitblame_attrib import api

COLD = {"options": api.Options(cache=False)}


def commands() -> Iterator[tuple[str, list[str], Callable[[], object]]]:
    """The targets are the most changed source file, its last commit, and the busiest authors."""
    source = "--", "*.c", "*.cc", "*.py"
    changed = git("log", "--format=", "--name-only", "-2000", *source).split()
    file = max(git("ls-files", *source).split(), key=changed.count)
    folder, commit = os.path.dirname(file), git("log", "-1", "--no-merges", "--format=%H", file)
    rows = git("shortlog", "-sne", "--no-merges", "HEAD").splitlines()
    by_name = dict(row.split("\t")[1][:-1].lower().split("<") for row in rows[:20])
    first, second, me, *_ = by_name.values()
    model, profile = "../model", "../profile"

    def page() -> None:
        api.write_html(api.report(details=True, **COLD), "../page.html")

    yield "report", ["report"], lambda: api.report(**COLD)
    yield "report --html", ["report", "--html", "../page.html"], page
    explained = ["report", "--account", me, "--explain"]
    yield "report --account --explain", explained, lambda: api.report(".", me, explain=True, **COLD)
    yield "train", ["train", ".", "-o", model], lambda: api.train(".", **COLD).save(model)
    yield "who FILE", ["who", file], lambda: api.who(file, **COLD)
    for name, target in (("FILE", file), ("FOLDER", folder), ("COMMIT", commit)):
        asked = ["who", target, "--model", model]
        yield f"who {name} --model", asked, lambda t=target: api.who(t, model=model, **COLD)
    asked = ["blame", file, "--model", model]
    yield "blame --model", asked, lambda: api.blame(file, model=model, **COLD)
    yield "verify", ["verify", first, second], lambda: api.verify(first, second, **COLD)
    base = git("rev-list", "-1", "--first-parent", "--skip=10", "HEAD")
    last_ten, earlier = f"{base}..HEAD", "../earlier-model"
    yield "audit RANGE", ["audit", last_ten], lambda: api.audit(last_ten, **COLD)
    if not Path(earlier).exists():
        timed(*COMMAND, "train", ".", "--rev", base, "-o", earlier, stderr=subprocess.DEVNULL)
    asked = ["audit", last_ten, "--model", earlier]
    yield "audit RANGE --model", asked, lambda: api.audit(last_ten, model=earlier, **COLD)
    since = f"{int(git('log', '-1', '--format=%as')[:4]) - 1}-01-01"
    yield "audit --since", ["audit", "--since", since], lambda: api.audit(since=since, **COLD)
    yield "link", ["link", "."], lambda: api.link(".", **COLD)
    yield "evaluate", ["evaluate", "."], lambda: api.evaluate(".", **COLD)
    for more in ({}, {"history": True}, {"features": True}):
        flags = [f"--{name}" for name in more]
        asked = ["snippets", *flags, "-o", "../snippets.csv"]
        yield " ".join(asked[:-2]), asked, lambda m=more: api.snippets(**m, **COLD).to_frame()
    asked = ["enroll", ".", "--me", me, "--fresh", "--profile", profile]
    yield "enroll", asked, lambda: api.enroll(me, ".", profile, fresh=True, **COLD)
    for name, call in (("check", api.check), ("advise", api.advise)):
        asked = [name, commit, "--profile", profile]
        yield f"{name} COMMIT", asked, lambda call=call: call(commit, profile=profile, **COLD)
    with unpushed_commits(me):
        yield "scrub", ["scrub", "--profile", profile], lambda: api.scrub(profile=profile)


@contextmanager
def unpushed_commits(author: str) -> Iterator[None]:
    """Ten that carry the enrolled author's address, in a clone that is set up for a pseudonym."""
    git("config", "user.name", "ghost")
    git("config", "user.email", "ghost@synthetic.invalid")
    start = git("rev-parse", "HEAD")
    for number in range(10):
        Path(name := f"unpushed_{number}.py").write_text(f"value = {number}\n")
        git("add", name)
        git("commit", "--quiet", f"--author=ghost <{author}>", "-m", f"Add value {number}")
    yield
    git("reset", "--quiet", "--hard", start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", type=Path, nargs="+")
    parser.add_argument("--only", action="append", help="the start of a row's name")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        clones = [Path(scratch, repo.resolve().name, "clone") for repo in args.repos]
        for repo, clone in zip(args.repos, clones, strict=True):
            git("clone", "--quiet", "--shared", repo.resolve(), clone)
        # The shell first, as a child's peak memory counts that of its parent.
        for measure, clone in product((from_shell, from_python), clones):
            with chdir(clone):
                for name, arguments, call in commands():
                    if name.startswith(tuple(args.only or [""])):
                        print(clone.parent.name, f"{name}:", measure(arguments, call), flush=True)


def from_shell(arguments: list[str], _: Callable[[], object]) -> str:
    stops, cold = (
        int(arguments[0] in ("check", "audit")),
        ["--no-cache"] * (arguments[0] != "scrub"),
    )
    cost = timed(*COMMAND, *arguments, *cold, allowed=stops, stderr=subprocess.DEVNULL)[1]
    return f"{cost['seconds']} s, {cost['gigabytes']} GB"


def from_python(_: list[str], call: Callable[[], object]) -> str:
    start = time.perf_counter()
    call()
    return f"{time.perf_counter() - start:.2f} s from Python"


if __name__ == "__main__":
    main()
