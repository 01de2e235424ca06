"""The figures of docs/audit.md that yardstick/impostors.py does not give.

python audit.py imitation REPO...   impostors who copy the offset, and then the habits too
python audit.py teams REPO...       the same trials in projects of five authors
python audit.py class CORPUS        classes of 25 from author folders, 6 submissions swapped
"""

import argparse
import json
import random
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from common import YARDSTICK

from gitblame_attrib import api
from gitblame_attrib.attribution.audit.auditing import FALSE_ALARMS, audit_claims, comparer_for
from gitblame_attrib.attribution.audit.commits import read_commit_claims
from gitblame_attrib.attribution.audit.selection import select
from gitblame_attrib.features.habits.rates import Rates, count_votes
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.git.repository import open_repository
from gitblame_attrib.guard.advice.candidates import find_departures
from gitblame_attrib.guard.advice.editable import EditableChange, EditableText, ReservedSpans
from gitblame_attrib.guard.advice.target_style import TargetStyle
from gitblame_attrib.snippet import by_author

OPTIONS = api.Options()
TEAM, CLASS, SWAPPED, CLASSES = 5, 25, 6, 8


def trial_claims(repos):
    """For each of the yardstick's tasks, what is audited and who is genuine."""
    sys.path.append(str(YARDSTICK))
    from impostors import tasks

    for repo in repos:
        with tempfile.TemporaryDirectory() as folder:
            for task, trials in tasks(repo.resolve(), Path(folder), keep_zones=True):
                ids = [id_ for trial in trials for id_ in trial.commits]
                with open_repository(task) as opened:
                    scope = select(opened, ids, None, (), OPTIONS.workers)
                    claims = read_commit_claims(opened, scope, [], None, OPTIONS)
                yield claims, {trial.author for trial in trials if trial.genuine}


def outcomes(result, genuine, prefix=""):
    for author in result.authors:
        figure = prefix + ("false_alarms" if author.author in genuine else "caught")
        yield f"{figure}_4", author.verdict == "unusual"
        yield from ((f"{figure}_1", each.verdict == "unusual") for each in author.commits)


def with_offset(sample, known):
    usual = Counter(each.utc_offset for each in known[-10:]).most_common(1)[0][0]
    return replace(sample, utc_offset=usual)


def with_habits(sample, known):
    """With every rewrite that `advise --like` can make toward the author, safe or not."""
    style = TargetStyle({"": Rates(count_votes(known, Masker()))}, sample.author)
    texts = [EditableText(each.text + b"\n", [replace(each, line=1)]) for each in sample.snippets]
    change = EditableChange(with_offset(sample, known), texts)
    rewrites = (
        each for found in find_departures([change], style, Masker()) for each in found.rewrites
    )
    return change.edited(filter(ReservedSpans().claim, rewrites))


def imitation(repos):
    disguises = {"plain": lambda sample, _: sample, "offset": with_offset, "habits": with_habits}
    for claims, genuine in trial_claims(repos):
        model, known = comparer_for(claims, None, OPTIONS).model, by_author(claims.known.samples)
        for name, disguise in disguises.items():
            changes = [
                replace(each, sample=each.sample and disguise(each.sample, known[each.author]))
                for each in claims.changes
                if each.author not in genuine and each.author in known
            ]
            result = audit_claims(replace(claims, changes=changes), model, FALSE_ALARMS, OPTIONS)
            yield from outcomes(result, genuine, f"{name}_")


def teams(repos):
    for claims, genuine in trial_claims(repos):
        people = sorted({each.author for each in claims.changes})
        for start in range(0, len(people) - TEAM + 1, TEAM):
            team = people[start : start + TEAM]
            known = replace(
                claims.known, samples=[s for s in claims.known.samples if s.author in team]
            )
            small = replace(
                claims, changes=[c for c in claims.changes if c.author in team], known=known
            )
            yield from outcomes(audit_claims(small, None, FALSE_ALARMS, OPTIONS), genuine)


def classes(corpora):
    """Each author's files are in the order of the problems. One problem is this week's."""
    for corpus in corpora:
        everybody = sorted(each for each in corpus.iterdir() if each.is_dir())
        random.Random(0).shuffle(everybody)
        for number in range(CLASSES):
            with tempfile.TemporaryDirectory() as folder:
                yield from one_class(everybody[number * CLASS :][:CLASS], number, Path(folder))


def one_class(students, week, folder):
    """The last few hand in nothing, and their solutions go in under the first few's names."""
    writers = dict(zip(students[:SWAPPED], students[-SWAPPED:], strict=True))
    for student in students:
        earlier = Path(shutil.copytree(student, folder / "earlier" / student.name))
        sorted(earlier.iterdir())[week].unlink()
        if student not in writers.values():
            (folder / "now" / student.name).mkdir(parents=True)
            file = sorted(writers.get(student, student).iterdir())[week]
            shutil.copy(file, folder / "now" / student.name / f"solution{file.suffix}")
    names = {student.name: writer.name for student, writer in writers.items()}
    for each in api.audit(folder / "now", known=[folder / "earlier"]).authors:
        yield "caught" if each.author in names else "false_alarms", each.verdict == "unusual"
        if each.author in names:
            yield "classmate_named", bool(each.looks_like)
        if each.looks_like:
            yield "named_rightly", each.looks_like.author == names.get(each.author)


def main() -> None:
    jobs = {"imitation": imitation, "teams": teams, "class": classes}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=jobs)
    parser.add_argument("sources", type=Path, nargs="+")
    args, found = parser.parse_args(), defaultdict(list)
    for figure, outcome in jobs[args.job](args.sources):
        found[figure].append(outcome)
    print(json.dumps({name: [round(fmean(v), 3), len(v)] for name, v in sorted(found.items())}))


if __name__ == "__main__":
    main()
