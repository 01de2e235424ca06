"""The accuracy table of docs/accuracy.md: the yardstick's figures, pooled over repositories."""

import json
import sys
import tempfile
from pathlib import Path

from common import YARDSTICK, make_tasks, output_of, task_arguments

SETTINGS = {
    "default": [],
    "code": ["--channels", "code"],
    "blame": ["--channels", "code", "--no-history"],
}


def main() -> None:
    parser = task_arguments(__doc__)
    parser.add_argument("--only", choices=SETTINGS, action="append", help="run just this setting")
    args = parser.parse_args()
    tasks = make_tasks(args)
    score = sys.executable, YARDSTICK / "score.py"
    for setting in args.only or SETTINGS:
        with tempfile.TemporaryDirectory() as folder:
            pairs = []
            for task in tasks:
                question = "--account", "anon-*", "--prior", "0.8", "--json", *SETTINGS[setting]
                answer = Path(folder, f"{task.name}.json")
                answer.write_text(
                    json.dumps(output_of("blame-attrib", task / "repo.git", *question))
                )
                pairs += [task / "truth.json", answer]
                print(setting, task.name, json.dumps(output_of(*score, *pairs[-2:])), flush=True)
            print(setting, "pooled", json.dumps(output_of(*score, *pairs)), flush=True)


if __name__ == "__main__":
    main()
