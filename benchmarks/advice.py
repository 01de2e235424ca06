"""How many of linkage.py's cases are still caught after the edits of `advise --diff`.

    python benchmarks/advice.py --yardstick FOLDER REPO REPO [REPO ...]

Each commit is advised on alone, as a hook would. The retrained profile knows the defence: beside
the person's public commits it learns their newest ones as the same advice would leave them.
Each repository is read, and its features are extracted, only once.
"""

import argparse
import importlib
import json
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import numpy as np

from gitblame_attrib.corpus.gathering import Corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import open_sources
from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Stamp, read_records
from gitblame_attrib.guard.advice.candidates import Departure, find_departures
from gitblame_attrib.guard.advice.editable import EditableChange, EditableText, Rewrite
from gitblame_attrib.guard.advice.inputs import pending_change
from gitblame_attrib.guard.advice.planning import choose_edits
from gitblame_attrib.guard.advice.target_style import ProjectHabits, TargetStyle
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.leaks.identifiers import Identifiers
from gitblame_attrib.guard.pending import committed_changes
from gitblame_attrib.guard.profile import Profile
from gitblame_attrib.guard.style import scorer, training
from gitblame_attrib.guard.style.authors import COMMITS_EACH, read_authors
from gitblame_attrib.guard.style.judge import Judge
from gitblame_attrib.guard.style.project import Project, adapt
from gitblame_attrib.guard.style.reference import ReferenceAuthors, to_handles
from gitblame_attrib.snippet import CHANNELS, Sample
from gitblame_attrib.storage.cache import Cache
from gitblame_attrib.vectors import Vectors

OPTIONS = Options(jobs=1)
RETRAINED_ON = 40
_sizes_of = scorer.sizes_of
_known: dict[int, dict[str, Any]] = {}
"""The sizes and the features of each repository's samples, by the sample's id()."""


@dataclass(frozen=True)
class ProjectCorpus:
    corpus: Corpus
    """With more commits of those who enroll here."""
    regulars: list[Sample]
    habits: ProjectHabits

    @classmethod
    def read(cls, path: Path, enrolling: set[str]) -> "ProjectCorpus":
        with open_sources([path], OPTIONS) as readers:
            corpus = read_authors(readers, enrolling)
        by_author = groupby(corpus.samples, lambda sample: sample.author)
        regulars = [each for _, own in by_author for each in list(own)[-COMMITS_EACH:]]
        return cls(corpus, regulars, ProjectHabits.of(corpus))

    def remember(self) -> None:
        samples, masker = self.corpus.samples, Masker(self.corpus.names)
        vectors = {channel: extract(samples, channel, masker) for channel in CHANNELS}
        for row, (sample, sizes) in enumerate(
            zip(samples, _sizes_of(samples, masker), strict=True)
        ):
            _known[id(sample)] = {"sizes": sizes, **{c: v.row(row) for c, v in vectors.items()}}


def remembered(samples: Sequence[Sample], name: str, compute: Callable[..., Any]) -> list[Any]:
    new = iter(compute([each for each in samples if id(each) not in _known]))
    return [_known[id(each)][name] if id(each) in _known else next(new) for each in samples]


def quick_extract(samples: Sequence[Sample], channel: str, masker: Masker, _: Any) -> Vectors:
    def compute(new: list[Sample]) -> list[Any]:
        return list(map(extract(new, channel, masker).row, range(len(new))))

    return Vectors.of_rows(remembered(samples, channel, compute))


def quick_sizes(samples: Sequence[Sample], masker: Masker) -> Any:
    rows = remembered(samples, "sizes", lambda new: _sizes_of(new, masker))
    return np.array(rows).reshape(-1, len(CHANNELS))


def judge_of(home: ProjectCorpus, away: ProjectCorpus, own: list[Sample], author: Stamp) -> Judge:
    """What `enroll` and `check` would set up."""
    me = home.corpus.identities[own[0].author]
    others = [sample for sample in home.regulars if sample.author != me.key]
    model, _, scores = training.train(own, others, Masker(home.corpus.names), OPTIONS.workers)
    identifiers, nothing = Identifiers(me.names, me.addresses), np.empty(0, np.uint64)
    seen = ReferenceAuthors.of(home.corpus, others, scores, here=False)
    profile = Profile(
        Path(), "", identifiers, model, seen, frozenset(), nothing, nothing, (None, None)
    )
    masker = Masker(away.corpus.names)
    vectors = [quick_extract(away.regulars, channel, masker, None) for channel in CHANNELS]
    scores = scorer.Scores(model.values(vectors), quick_sizes(away.regulars, masker))
    reference = ReferenceAuthors.of(away.corpus, away.regulars, scores, here=True)
    project = adapt(Project(None, 0, reference, away.corpus.names, {}, False), profile, vectors)
    return RepositoryContext(None, profile, project, OPTIONS, Cache((), False)).judge(author)


def advised(
    change: EditableChange, judge: Judge, style: TargetStyle
) -> tuple[list[Departure], list[Rewrite]]:
    return choose_edits(find_departures([change], style, judge.masker), [change], [judge])


def disguised(sample: Sample, judge: Judge, style: TargetStyle) -> Sample:
    """A training commit after its mechanical edits, proved or not: its snippets may not parse."""
    documents = [
        EditableText(each.text + b"\n", [replace(each, line=1)]) for each in sample.snippets
    ]
    change = EditableChange(sample, documents)
    chosen, _ = advised(change, judge, style)
    return change.edited(
        rewrite for each in chosen for rewrite in each.rewrites if rewrite.mechanical
    )


def trials(case: Any, home: ProjectCorpus, away: ProjectCorpus) -> list[tuple[str, int, bool]]:
    clone = Clone.open(case.away)
    records = read_records(clone.git, [commit.id for commit in case.own[:10]])
    changes = [pending_change(clone, p) for p in committed_changes(clone, OPTIONS.paths, records)]
    me = next(who for who in home.corpus.identities.values() if case.email in who.addresses)
    own, author = [s for s in home.corpus.samples if s.author == me.key], records[0].author
    same = judge_of(home, away, own, author)
    style = away.habits.style(to_handles([*me.addresses, *me.names, *author[:2]]))
    states: dict[str, list[Sample]] = defaultdict(list)
    for change in changes:
        chosen, safe = advised(change, same, style)
        groups = [each.rewrites for each in chosen]
        states["no edit"].append(change.edited())
        states["--diff"].append(change.edited(safe))
        states["all advice"].append(change.edited(rewrite for group in groups for rewrite in group))
    edited = [disguised(sample, same, style) for sample in own[-RETRAINED_ON:]]
    retrained = judge_of(home, away, own + edited, author)
    return [
        (f"{state}, {name} profile", len(change), judge.verdict(change).linkable)
        for name, judge in (("same", same), ("retrained", retrained))
        for state, samples in states.items()
        for change in (*([each] for each in samples[:3]), samples)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yardstick", required=True)
    parser.add_argument("--crossings", type=int, help="only this many, drawn with a fixed seed")
    parser.add_argument("repositories", nargs="+", type=lambda path: Path(path).resolve())
    arguments = parser.parse_args()
    sys.path.insert(0, arguments.yardstick)
    cases = list(importlib.import_module("linkage").crossings(arguments.repositories))
    random.Random(0).shuffle(cases)
    places = {
        path: ProjectCorpus.read(path, {case.email for case in cases if case.home == path})
        for path in arguments.repositories
    }
    for place in places.values():
        place.remember()
    cases = cases[: arguments.crossings]
    table: dict[str, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
    quick = {"extract": quick_extract, "sizes_of": quick_sizes}
    with patch.multiple(scorer, **quick), patch.multiple(training, **quick):
        for case in cases:
            rows = trials(case, places[case.home], places[case.away])
            print(json.dumps(rows), file=sys.stderr, flush=True)
            for setting, size, linkable in rows:
                table[setting][size].append(linkable)
    print(f"| {len(cases)} cases | caught, one commit | caught, ten |")
    for setting, cells in table.items():
        print(f"| {setting} | {fmean(cells[1]):.3f} | {fmean(cells[10]):.3f} |")


if __name__ == "__main__":
    main()
