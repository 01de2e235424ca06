"""How often the giveaway checks stop other people's real commits; see docs/giveaways.md.

One contributor of each repository is enrolled. The commits of the others are replayed as if a
pseudonym had made them: their message and files count, and their stamps and signatures do not.
"""

import argparse
import os
import subprocess
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from gitblame_attrib.corpus.filters.paths import PathFilter
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import read_records
from gitblame_attrib.guard.enrolment import enroll
from gitblame_attrib.guard.leaks.giveaways import Giveaways
from gitblame_attrib.guard.pending import committed_changes
from gitblame_attrib.guard.profile import Profile

PACKED = "png jpg jpeg gif ico pdf zip whl egg jar gz tgz bz2 xz tar exe".split()


def names_outright(repo: Path, commit: str, marks: list[str]) -> bool:
    """Whether the message or an added line has a full name or an address, letter for letter."""
    show = ["git", "-C", repo, "show", "--format=%B", "-U0", commit]
    lines = subprocess.run(show, check=True, capture_output=True).stdout.lower().split(b"\n")
    end = next((n for n, line in enumerate(lines) if line.startswith(b"diff --git")), len(lines))
    text = b"\n".join([*lines[:end], *(line for line in lines[end:] if line.startswith(b"+"))])
    return any(mark.encode().lower() in text for mark in marks)


def replay(repo: Path, args: argparse.Namespace, folder: Path) -> None:
    clone = Clone.open(repo)
    authors = Counter(clone.git.line("log", "--no-merges", "--format=%aE").lower().split("\n"))
    address = [each for each, _ in authors.most_common() if "[bot]" not in each][args.rank - 1]
    me = enroll(address, repo, folder / "profile")
    giveaways = Giveaways.of(clone, Profile.load(folder / "profile"))
    marks = [*me.addresses, *(name for name in me.names if " " in name)]

    def others(*paths: str) -> list[str]:
        rows = clone.git.line("log", "--no-merges", "--format=%H %ae", "--", *paths).split("\n")
        return [row[:40] for row in rows if row and row[41:].lower() not in me.addresses]

    samples = {"newest": others()[: args.commits]}
    samples["packed"] = others(*(f"*.{suffix}" for suffix in PACKED))[: args.packed]
    for title, ids in samples.items():
        true, false = 0, Counter()
        for change in committed_changes(clone, PathFilter(), read_records(clone.git, ids)):
            record = replace(change.record, stamps={}, headers=(), signatures=())
            leaks = list(giveaways.in_change(record, change.additions, change.code))
            if leaks and names_outright(repo, record.id, marks):
                true += 1
            elif leaks:
                false[leaks[0].kind] += 1
                if args.list:
                    print(
                        " ",
                        record.id[:10],
                        *(f"{k}={v}" for k, v in vars(leaks[0]).items() if k != "fix"),
                    )
        print(
            f"{repo.name} {title}: {len(ids)} commits, {true} name the contributor outright,"
            f" {false.total()} other stops {dict(false)}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", type=Path, nargs="+")
    parser.add_argument("--commits", type=int, default=1000, help="the newest of other people")
    parser.add_argument("--packed", type=int, default=40, help="those with images or archives")
    parser.add_argument("--rank", type=int, default=3, help="who is enrolled, by their commits")
    parser.add_argument("--list", action="store_true", help="show each of the other stops")
    args = parser.parse_args()
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
    for repo in args.repos:
        with tempfile.TemporaryDirectory() as folder:
            replay(repo, args, Path(folder))


if __name__ == "__main__":
    main()
