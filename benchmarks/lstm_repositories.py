"""Whether the LSTM adds to the default classifier on repositories' code, for docs/corpora.md."""

import argparse
import json
import time
from collections import Counter
from statistics import fmean

from gitblame_attrib import api

LSTM_WEIGHT = 0.75
"""At 0.5 or less, the LSTM could not lift the default's second choice over its first alone."""


def fused(default: list[str], lstm: list[str]) -> str:
    """The first author by reciprocal rank fusion."""
    votes: Counter[str] = Counter()
    for ranking, weight in ((default, 1), (lstm, LSTM_WEIGHT)):
        votes.update({author: weight / rank for rank, author in enumerate(ranking, 1)})
    return votes.most_common(1)[0][0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", nargs="+")
    options = api.Options(channels=["code"], jobs=1)
    for repo in parser.parse_args().repos:
        default, start = api.evaluate(repo, options=options), time.process_time()
        lstm = api.evaluate(repo, classifier="lstm", options=options)
        by_commit = {each.sample: each for each in default.predictions}
        # The LSTM leaves out the commits that no grammar reads.
        pairs = [(by_commit[b.sample], b) for b in lstm.predictions if b.sample in by_commit]
        shares = {
            "default": fmean(a.predicted == a.author for a, _ in pairs),
            "lstm": fmean(b.predicted == b.author for _, b in pairs),
            "fused": fmean(fused(a.ranking, b.ranking) == a.author for a, b in pairs),
            "only_lstm": fmean(b.predicted == a.author != a.predicted for a, b in pairs),
        }
        row = {"repo": repo, "commits": len(pairs), "candidates": lstm.candidates}
        row |= {name: round(share, 3) for name, share in shares.items()}
        print(json.dumps(row | {"lstm_seconds": round(time.process_time() - start)}), flush=True)


if __name__ == "__main__":
    main()
