"""The default report on real repositories: how many links it claims, and how many it finds.

Each repository is screened as it is, and then with the newest commits of some authors given to
a second account. Prints counts only, and names nobody.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from gitblame_attrib import api

SPLIT_AUTHORS, SECOND_COMMITS, LEAST_COMMITS = 10, 15, 40


def git(repo: Path, *args: object, stdin: bytes | None = None) -> bytes:
    command = ["git", "-C", str(repo), *map(str, args)]
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def split_authors(repo: Path, plain: api.Report, copy: Path) -> set[frozenset[str]]:
    """Write the history with second accounts to `copy`, and return the true pairs."""
    person = {address: each.identity for each in plain.merged for address in each.addresses}
    commits = defaultdict(list)
    for row in git(repo, "log", "--no-merges", "--format=%at %H %aE").splitlines():
        time, id_, address = row.decode(errors="replace").lower().split(" ", 2)
        commits[person.get(address, address)].append((int(time), id_.encode()))
    people = sorted(each.account for each in plain.accounts)
    regulars = [each for each in people if len(commits[each]) >= LEAST_COMMITS]
    pairs, second = set(), {}
    for number, author in enumerate(random.Random(0).sample(regulars, SPLIT_AUTHORS)):
        pairs.add(frozenset({author, f"second-{number}@example.invalid"}))
        signature = b"second-%d <second-%d@example.invalid>" % (number, number)
        second |= {id_: signature for _, id_ in sorted(commits[author])[-SECOND_COMMITS:]}
    git(repo, "clone", "--quiet", "--bare", "--shared", ".", copy)
    branch = git(copy, "symbolic-ref", "HEAD").decode().strip()
    stream = git(copy, "fast-export", "--no-data", "--show-original-ids", "--reencode=yes", branch)
    stream = re.sub(
        rb"\noriginal-oid (\w+)\nauthor ([^\n>]*>)",
        lambda found: b"\nauthor " + second.get(found[1], found[2]),
        stream,
    )
    for row in git(copy, "rev-list", "--objects", "--missing=print", branch).splitlines():
        if row.startswith(b"?"):  # a file that the clone lacks
            stream = re.sub(rb"\nM \d+ %b [^\n]*" % row[1:], b"", stream)
    git(copy, "fast-import", "--quiet", "--force", "--date-format=raw-permissive", stdin=stream)
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", type=Path, nargs="+")
    total: Counter[str] = Counter()
    for repo in parser.parse_args().repos:
        plain = api.report(repo)
        with tempfile.TemporaryDirectory() as folder:
            pairs = split_authors(repo, plain, Path(folder, "split.git"))
            links = {
                frozenset(link.accounts) for link in api.report(Path(folder, "split.git")).links
            }
        counts = {
            "accounts": len(plain.accounts),
            "links_as_it_is": len(plain.links),
            "split": len(pairs),
            "found": len(links & pairs),
            "other_links": len(links - pairs),
        }
        total.update(counts)
        print(repo.name, json.dumps(counts), flush=True)
    print("all", json.dumps(total))


if __name__ == "__main__":
    main()
