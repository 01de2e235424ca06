"""The disguise table of docs/corpora.md. Needs clang-format."""

import argparse
import json
import tempfile
from pathlib import Path

from disguises import formatted, renamed, without_comments

from gitblame_attrib import api

TESTED = 3
"""Each author's last files by name. The others are learned."""


def write(folder: Path, paths: list[Path], sources: list[bytes]) -> None:
    for path, source in zip(paths, sources, strict=True):
        part = "test" if path in sorted(path.parent.iterdir())[-TESTED:] else "train"
        (folder / part / path.parent.name).mkdir(parents=True, exist_ok=True)
        (folder / part / path.parent.name / path.name).write_bytes(source)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="author folders of C++, such as dataset_2017_8")
    paths = sorted(parser.parse_args().corpus.glob("*/*.cpp"))
    originals = [path.read_bytes() for path in paths]
    bare = list(map(without_comments, originals))
    versions = {
        "none": originals,
        "formatted": formatted(originals),
        "without comments": bare,
        "renamed": list(map(renamed, originals)),
        "all three": formatted(list(map(renamed, bare))),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, sources in versions.items():
            write(Path(folder, name), paths, sources)
            accuracy = {
                learned: api.evaluate(
                    Path(folder, learned, "train"), test=Path(folder, name, "test")
                ).accuracy
                for learned in {"none", name}
            }
            row = {"disguise": name, "naive": accuracy["none"], "retrained": accuracy[name]}
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
