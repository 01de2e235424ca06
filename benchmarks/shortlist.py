"""Measures what the shortlist loses, on the real people who commit to two of the repositories.

Each one's newest commits in the first repository are an account, and the candidates are the authors
of the other repositories. Give related projects, or nobody is in two of them.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from gitblame_attrib import api
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.questions import Comparer, Question
from gitblame_attrib.attribution.verdicts import THRESHOLD, Posterior
from gitblame_attrib.corpus.gathering import read_corpus
from gitblame_attrib.model import classifier, shortlist
from gitblame_attrib.model.work import ELSEWHERE
from gitblame_attrib.snippet import by_author

FEWEST_COMMITS, MOST_COMMITS = 4, 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--asked", type=Path, action="append", required=True, metavar="REPO")
    parser.add_argument("--share", type=float, nargs="+", default=[0.1, 0.025, 0.005])
    parser.add_argument("known", type=Path, nargs="+", help="repositories, or one saved model")
    args, options = parser.parse_args(), api.Options()
    model = api.Model.load(args.known[0]) if args.known[0].is_file() else api.train(*args.known)
    corpus, numbers = read_corpus(args.asked, options), {a: n for n, a in enumerate(model.authors)}
    questions, truth = [], []
    for key, own in by_author(corpus.samples).items():
        known = [numbers[each] for each in corpus.identities[key].addresses if each in numbers]
        if known and len(new := [s for s in own if s.id not in model.commits]) >= FEWEST_COMMITS:
            questions.append(Question(new[-MOST_COMMITS:], ELSEWHERE))
            truth.append(known[0])
    extraction = Extraction([*model.names, *corpus.names], options, keep=True)
    everybody, exact = np.ones(len(numbers), bool), None
    print(f"{len(questions)} accounts, {len(numbers)} candidates")
    classifier.MOST_WITHOUT_SHORTLIST = 0
    for share in (1, *args.share):
        shortlist.LENGTH = round(share * len(model.classifier.authors))
        fresh = replace(model, classifier=replace(model.classifier))
        ratios = Comparer(fresh, extraction, options.channels).compare(questions)
        found = [Posterior.of(ratios[row], everybody, 0.5) for row in range(len(questions))]
        top = np.array([each.ranking[:5] for each in found])
        right = top == np.array(truth)[:, None]
        named = np.array([each.probabilities.max() >= THRESHOLD for each in found])
        exact = top if exact is None else exact
        print(
            f"shortlist of {shortlist.LENGTH}: first {right[:, 0].sum()}, among five {right.sum()},"
            f" matches right {(named & right[:, 0]).sum()}, wrong {(named & ~right[:, 0]).sum()},"
            f" same first as without {(top[:, 0] == exact[:, 0]).sum()}"
        )


if __name__ == "__main__":
    main()
