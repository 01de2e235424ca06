"""The LSTM's rows of the disguise table in docs/corpora.md. Needs clang-format."""

import argparse
import json
import tempfile
from pathlib import Path

from disguises import formatted, renamed, without_comments

from disguise import write
from gitblame_attrib import api


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="author folders of C++, such as dataset_2017_8")
    parser.add_argument("--authors", type=int, default=50)
    args = parser.parse_args()
    drawn = api.snippets(args.corpus, options=api.Options(authors=args.authors))
    paths = [args.corpus / row.path for row in drawn.rows]
    originals = [path.read_bytes() for path in paths]
    disguised = formatted([renamed(without_comments(source)) for source in originals])
    with tempfile.TemporaryDirectory() as folder:
        plain, hidden = Path(folder, "original"), Path(folder, "disguised")
        write(plain, paths, originals)
        write(hidden, paths, disguised)
        for learned, tested in ((plain, plain), (plain, hidden), (hidden, hidden)):
            row: dict[str, object] = {"learned": learned.name, "tested": tested.name}
            for name in ("default", "lstm"):
                result = api.evaluate(learned / "train", test=tested / "test", classifier=name)
                row |= {"samples": result.samples, name: result.accuracy}
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
