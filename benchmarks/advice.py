"""How many of linkage.py's cases are still caught after the edits of `advise --diff`.

    python benchmarks/advice.py REPO REPO [REPO ...]

Each commit is advised on alone, as a hook would. The retrained profile knows the defence: beside
the person's public commits it learns their newest ones as the same advice would leave them.
Offsets are hidden, as the hooks hide them. Each repository is read only once.
"""

import argparse
import json
import random
import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np

from gitblame_attrib.corpus.gathering import Corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import open_sources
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
from gitblame_attrib.guard.style import training
from gitblame_attrib.guard.style.authors import COMMITS_EACH, read_authors
from gitblame_attrib.guard.style.classifier import StyleClassifier
from gitblame_attrib.guard.style.project import Project
from gitblame_attrib.guard.style.reference import (
    ReferenceAuthors,
    WorkByAuthor,
    to_handles,
    work_by_author,
)
from gitblame_attrib.snippet import Sample
from gitblame_attrib.storage.cache import Cache

sys.path.insert(0, str(Path(__file__).with_name("yardstick")))
from linkage import Crossing, crossings

OPTIONS = Options(jobs=1)
RETRAINED_ON = 40


@dataclass(frozen=True)
class ProjectCorpus:
    corpus: Corpus
    """With more commits of those who enroll here."""
    regulars: WorkByAuthor
    habits: ProjectHabits

    @classmethod
    def read(cls, path: Path, enrolling: set[str]) -> "ProjectCorpus":
        with open_sources([path], OPTIONS) as readers:
            corpus = read_authors(readers, enrolling)
        regulars = {who: own[-COMMITS_EACH:] for who, own in work_by_author(corpus).items()}
        return cls(corpus, regulars, ProjectHabits.of(corpus))


def classifier_of(
    home: ProjectCorpus, away: ProjectCorpus, own: list[Sample], author: Stamp
) -> StyleClassifier:
    """What `enroll` and `check` would set up."""
    me = home.corpus.identities[own[0].author]
    others = {who: work for who, work in home.regulars.items() if work[0].author != me.key}
    masker = Masker(home.corpus.names)
    model, _, scores = training.train(own, list(others.values()), masker, OPTIONS.workers)
    identifiers, nothing = Identifiers(me.names, me.addresses), np.empty(0, np.uint64)
    seen = ReferenceAuthors.of(others, scores, here=False)
    profile = Profile(
        Path(), "", identifiers, model, seen, frozenset(), nothing, nothing, (None, None)
    )
    project = Project(spellings=Masker(away.corpus.names).spellings).with_authors(
        away.regulars, profile, OPTIONS.workers
    )
    return RepositoryContext(None, profile, project, OPTIONS, Cache((), False)).classifier(author)


def advised(
    change: EditableChange, classifier: StyleClassifier, style: TargetStyle
) -> tuple[list[Departure], list[Rewrite]]:
    return choose_edits(find_departures([change], style, classifier.masker), [change], [classifier])


def disguised(sample: Sample, classifier: StyleClassifier, style: TargetStyle) -> Sample:
    """A training commit after its mechanical edits, proved or not: its snippets may not parse."""
    documents = [
        EditableText(each.text + b"\n", [replace(each, line=1)]) for each in sample.snippets
    ]
    change = EditableChange(sample, documents)
    chosen, _ = advised(change, classifier, style)
    return change.edited(
        rewrite for each in chosen for rewrite in each.rewrites if rewrite.mechanical
    )


def trials(case: Crossing, home: ProjectCorpus, away: ProjectCorpus) -> list[tuple[str, int, bool]]:
    clone = Clone.open(case.away)
    records = read_records(clone.git, [commit.id for commit in case.own[:10]])
    changes = [pending_change(clone, p) for p in committed_changes(clone, OPTIONS.paths, records)]
    changes = [replace(each, sample=replace(each.sample, utc_offset=0)) for each in changes]
    me = next(who for who in home.corpus.identities.values() if case.email in who.addresses)
    own, author = [s for s in home.corpus.samples if s.author == me.key], records[0].author
    same = classifier_of(home, away, own, author)
    style = away.habits.style(to_handles([*me.addresses, *me.names, *author[:2]]))
    states: dict[str, list[Sample]] = defaultdict(list)
    for change in changes:
        chosen, safe = advised(change, same, style)
        groups = [each.rewrites for each in chosen]
        states["no edit"].append(change.edited())
        states["--diff"].append(change.edited(safe))
        states["all advice"].append(change.edited(rewrite for group in groups for rewrite in group))
    edited = [disguised(sample, same, style) for sample in own[-RETRAINED_ON:]]
    retrained = classifier_of(home, away, own + edited, author)
    return [
        (f"{state}, {name} profile", len(change), classifier.verdict(change).linkable)
        for name, classifier in (("same", same), ("retrained", retrained))
        for state, samples in states.items()
        for change in (*([each] for each in samples[:3]), samples)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crossings", type=int, help="only this many, drawn with a fixed seed")
    parser.add_argument("repositories", nargs="+", type=lambda path: Path(path).resolve())
    arguments = parser.parse_args()
    cases = list(crossings(arguments.repositories))
    random.Random(0).shuffle(cases)
    places = {
        path: ProjectCorpus.read(path, {case.email for case in cases if case.home == path})
        for path in arguments.repositories
    }
    cases = cases[: arguments.crossings]
    table: dict[str, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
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
