"""Score default reports, with no account singled out, against disguise.py's truth.

    python screening.py TRUTH.json ANSWER.json [TRUTH.json ANSWER.json ...]

A planted pair is an account anon-N and its author. All pairs of an account and a candidate are
ranked by their probability, and a reader goes through as many as were planted.
"""

import json
import sys
from collections import Counter
from pathlib import Path


def tally(truth: dict[str, str | None], answer: dict) -> Counter[str]:
    planted = {frozenset(pair) for pair in truth.items() if pair[1]}
    rows = answer["accounts"]
    stated = [
        (candidate["probability"] or 0, frozenset((row["account"], candidate["author"])))
        for row in rows
        for candidate in row["candidates"]
    ]
    stated.sort(key=lambda lead: -lead[0])
    leads = list(dict.fromkeys(pair for _, pair in stated))[: len(planted)]
    matches = (row for row in rows if row["verdict"] == "match")
    matched = {frozenset((row["account"], row["candidates"][0]["author"])) for row in matches}
    cleared = {row["account"] for row in rows if row["verdict"] == "unknown"}
    return Counter(
        planted=len(planted),
        leads=len(planted.intersection(leads)),
        matched=len(matched & planted),
        other_matches=len(matched - planted),
        wrongly_cleared=sum(
            author is not None for name, author in truth.items() if name in cleared
        ),
    )


def main() -> None:
    files = [json.loads(Path(name).read_text()) for name in sys.argv[1:]]
    total = sum((tally(*task) for task in zip(files[::2], files[1::2], strict=True)), Counter())
    shares = ("leads", "matched", "other_matches", "wrongly_cleared")
    figures = {name: round(total[name] / total["planted"], 3) for name in shares}
    print(json.dumps({"planted": total["planted"], **figures}))


if __name__ == "__main__":
    main()
