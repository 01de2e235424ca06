"""Measures the core-seconds of reading each repository, and of extracting its features.

Only the second can go to a cluster.
"""

import argparse
import os
from pathlib import Path

from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.corpus.gathering import read_corpus
from gitblame_attrib.corpus.options import Options


def core_seconds() -> float:
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", type=Path, nargs="+")
    options = Options(cache=False, jobs=1)
    for repo in parser.parse_args().repos:
        start = core_seconds()
        corpus = read_corpus([repo], options)
        read = core_seconds()
        vectors = Extraction(corpus.names, options).vectors(corpus.samples)
        megabytes = sum(each.keys.nbytes for each in vectors) / 1e6
        print(
            f"{repo.name}: {len(corpus.samples)} samples; reading {read - start:.1f} s,"
            f" features {core_seconds() - read:.1f} s and {megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
