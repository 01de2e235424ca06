"""Whether removing what an explanation names lowers the score more than removing as much at random.

    python benchmarks/faithfulness.py --tasks FOLDER REPO...

Here the named text is cut out, and not put in another form as it was when it was chosen. The random
cuts have the same lengths, in the same snippets.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from gitblame_attrib.attribution.explanations.clues import Passages, Site
from gitblame_attrib.attribution.explanations.explanation import explain, shortlist, support
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.attribution.training import fit
from gitblame_attrib.corpus.gathering import read_corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.snippet import Sample
from gitblame_attrib.workers import Workers

DRAWS = 5


def losses(model: Model, samples: Sequence[Sample], kind: str) -> tuple[float, float] | None:
    """The share of the best candidate's score that is lost: by the named cuts, and by random ones.

    `kind` is "habits" or "words".
    """
    workers, chance = Workers(), random.Random(0)
    author = int(
        model.score([samples], Extraction(model.names, Options())).scores.sum(axis=(0, 1)).argmax()
    )
    named = {(each.name, each.channel) for each in getattr(explain(model, samples, author), kind)}
    passages, clues = shortlist(model, samples, author)
    sites = [site for clue in clues if (clue.name, clue.channel) in named for site in clue.sites]
    if not sites:
        return None

    def score(cuts: list[Site]) -> float:
        left = dict(enumerate(passages.samples)) | passages.without(cuts)
        return float(support(model, list(left.values()), author, workers).sum())

    cuts = [site._replace(without="") for site in sites]
    whole = score([])
    at_random = fmean(score(_shuffled(passages, cuts, chance)) for _ in range(DRAWS))
    return 1 - score(cuts) / whole, 1 - at_random / whole


def _shuffled(passages: Passages, cuts: list[Site], chance: random.Random) -> list[Site]:
    """The cuts that take effect, each at a random place where it overlaps no other."""
    by_snippet: dict[tuple[int, int], list[Site]] = {}
    for cut in sorted(cuts):
        own = by_snippet.setdefault(cut[:2], [])
        if not own or cut.start >= own[-1].end:
            own.append(cut)
    moved = []
    for (sample, snippet), own in by_snippet.items():
        lengths = chance.sample([cut.end - cut.start for cut in own], len(own))
        room, used = len(passages.readings[sample][snippet].shown) - sum(lengths), 0
        for gap, length in zip(sorted(chance.randint(0, room) for _ in own), lengths, strict=True):
            moved.append(Site(sample, snippet, gap + used, gap + used + length, ""))
            used += length
    return moved


def main() -> None:
    from common import make_tasks, task_arguments

    found: dict[str, list[tuple[float, float]]] = {"habits": [], "words": []}
    options = Options()
    for task in make_tasks(task_arguments(__doc__).parse_args()):
        corpus = read_corpus([task / "repo.git"], options)
        hidden = sorted({s.author for s in corpus.samples if s.author.startswith("anon-")})
        model = fit(
            replace(corpus, samples=[s for s in corpus.samples if s.author not in hidden]), options
        ).model
        for account in hidden:
            samples = [sample for sample in corpus.samples if sample.author == account]
            for kind, rows in found.items():
                rows += filter(None, [losses(model, samples, kind)])
    print("| cut out | accounts | score lost | lost at random | accounts where named loses more |")
    for kind, rows in found.items():
        named, chance = (fmean(column) for column in zip(*rows, strict=True))
        wins = sum(first > second for first, second in rows)
        print(f"| {kind} | {len(rows)} | {named:.0%} | {chance:.0%} | {wins} |")


if __name__ == "__main__":
    main()
