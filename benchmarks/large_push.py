"""Time and peak memory of the check of 100 commits that each rewrite a 4 MB file."""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LINES = 100_000


def write_history(folder: Path, name: str, commits: int) -> None:
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    for setting in (("user.name", "dev-1"), ("user.email", "dev-1@example.invalid")):
        subprocess.run(["git", "-C", folder, "config", *setting], check=True)
    importer = [
        "git",
        "-C",
        folder,
        "-c",
        "core.compression=1",
        "fast-import",
        "--quiet",
        "--depth=0",
    ]
    with subprocess.Popen(importer, stdin=subprocess.PIPE) as process:
        for number in range(commits):
            start = random.Random(number).randrange(10**11, 10**12)
            data = b"".join(
                b"value_%06d = table[%d] + 100\n" % (n, start + n) for n in range(LINES)
            )
            process.stdin.write(
                b"commit refs/heads/main\ncommitter dev-1 <dev-1@example.invalid> %d +0000\n"
                b"data 6\nUpdate\nM 100644 inline %b\ndata %d\n%b\n"
                % (1_700_000_000 + number, name.encode(), len(data), data)
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="of the file, such as data.txt or table.py")
    parser.add_argument("--commits", type=int, default=100)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, remote = Path(scratch, "clone"), Path(scratch, "remote")
        write_history(folder, args.name, args.commits)
        subprocess.run(["git", "init", "-q", "--bare", remote], check=True)
        tip = subprocess.check_output(["git", "-C", folder, "rev-parse", "main"], text=True).strip()
        refs = f"refs/heads/main {tip} refs/heads/main {'0' * 40}\n"
        hook = [sys.executable, "-m", "gitblame_attrib", "hook", "run", "pre-push", remote, remote]
        start = time.perf_counter()
        subprocess.run(hook, cwd=folder, input=refs, text=True)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"{time.perf_counter() - start:.0f} s, {usage.ru_maxrss / 1024:.0f} MB at the peak")


if __name__ == "__main__":
    main()
