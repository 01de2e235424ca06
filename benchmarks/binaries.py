"""Measures attribution on folders of authors' binaries, holding out one file of each per fold."""

import argparse
import time
from pathlib import Path

from gitblame_attrib import api


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="one for each way of building")
    for corpus in parser.parse_args().corpora:
        started = time.perf_counter()
        found = api.evaluate(corpus, split="file", options=api.Options(cache=False))
        seconds = time.perf_counter() - started
        print(f"{corpus.name}: {found.accuracy:.3f} among {found.authors}, {seconds:.0f} s")


if __name__ == "__main__":
    main()
