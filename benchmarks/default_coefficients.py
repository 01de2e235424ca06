"""Fits the calibration's default coefficients on public repositories, and writes them as text.

    python benchmarks/default_coefficients.py REPO,REPO REPO ...

Repositories that share people are joined by a comma, and give the trials across repositories. Each
also gives small teams, so that the coefficients hold for a few candidates too. Never measure
accuracy on a repository that is named here.
"""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.training import fit
from gitblame_attrib.corpus.gathering import Corpus, read_corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.model import calibration
from gitblame_attrib.model.classifier import channel_sets
from gitblame_attrib.model.cohort_fit import CohortFit
from gitblame_attrib.model.cross_validation import away_trials, home_trials
from gitblame_attrib.model.predictors import predictors
from gitblame_attrib.model.second_accounts import calibrate
from gitblame_attrib.model.trials import Trials
from gitblame_attrib.snippet import CHANNELS, by_author

TEAM_SIZES = (3, 4, 4, 5, 6, 8, 12, 24)
LEAST_IN_TEAM = 6
PENALTY = 1.0
OPTIONS = Options(cache=False)


def trials_of(repositories: list[Path]) -> Iterator[tuple[bool, Trials | None]]:
    """Each with whether its candidates are known from another repository."""
    corpus = read_corpus(repositories, OPTIONS)
    extraction = Extraction(corpus.names, OPTIONS, keep=True)
    cohorts = fit(corpus, OPTIONS, extraction=extraction).classifier.cohorts
    yield from ((False, at_home([each])) for each in cohorts)
    yield True, away_trials(cohorts, OPTIONS.workers)
    for source in range(len(repositories)):
        for team in teams_of(corpus, source):
            yield False, at_home(fit(team, OPTIONS, extraction=extraction).classifier.cohorts)


def at_home(cohorts: Sequence[CohortFit]) -> Trials | None:
    """Less the pairs of authors who are taken for one person."""
    default = calibration.Calibrator.default(CHANNELS, away=False)
    return calibrate(default, trials, cohorts)[1] if (trials := home_trials(cohorts)) else None


def teams_of(corpus: Corpus, source: int) -> Iterator[Corpus]:
    """People who worked at about the same time, with 12 to 60 of their commits each."""
    generator = random.Random(source)
    work = by_author(sample for sample in corpus.samples if sample.source == source).values()
    people = sorted((own for own in work if len(own) >= LEAST_IN_TEAM), key=lambda o: o[-1].time)
    for size in (size for size in TEAM_SIZES if size <= len(people)):
        start, cap = generator.randrange(len(people) - size + 1), generator.randint(12, 60)
        yield replace(
            corpus, samples=[s for own in people[start : start + size] for s in own[-cap:]]
        )


def pooled(parts: list[Trials]) -> Trials:
    """With the people of each part numbered apart. A fourth of them hide their UTC offset."""
    starts = np.cumsum([0, *(each.person.max() + 1 for each in parts)])
    trials = Trials.join(
        [replace(p, person=p.person + s) for p, s in zip(parts, starts, strict=False)]
    )
    found, hidden = trials.statistics, trials.person % 4 == 0
    found["UTC hour, no offset"][hidden] += found["UTC hour"][hidden]
    for name in ("offset", "local hour", "UTC hour"):
        found[name][hidden] = 0
    return trials


def coefficients_for(trials: Trials, channels: tuple[str, ...]) -> dict[str, float]:
    trials = trials.having(channels)
    found = predictors(trials.statistics, channels)
    table = np.stack(list(found.values()), axis=-1)
    fitted = calibration.fit_coefficients(table, trials, PENALTY)
    return dict(zip(found, fitted.round(3).tolist(), strict=True))


def adjusted(
    start: dict[str, float], trials: Trials, channels: tuple[str, ...]
) -> dict[str, float]:
    """Across repositories there are too few trials, and no small cohorts, to fit each anew."""
    values = np.array(list(start.values()))
    values += calibration.Calibrator(channels, tuple(start), values[None]).change_for(
        trials.having(channels)
    )
    return dict(zip(start, values.round(3).tolist(), strict=True))


def write(found: list[tuple[bool, Trials | None]], repositories: list[str]) -> None:
    home, away = (
        pooled([t for side, t in found if t and side == wanted]) for wanted in (False, True)
    )
    coefficients = {}
    for channels in channel_sets(CHANNELS):
        at_home = coefficients_for(home, channels)
        coefficients[calibration.setting_name(channels, away=False)] = at_home
        coefficients[calibration.setting_name(channels, away=True)] = adjusted(
            at_home, away, channels
        )
    people = {"within a repository": home.people, "across repositories": away.people}
    document = {
        "fitted on": repositories,
        "authors in trials": people,
        "coefficients": coefficients,
    }
    path = Path(calibration.__file__).with_name(calibration.DEFAULTS_FILE)
    path.write_text(json.dumps(document, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="+", type=lambda text: list(map(Path, text.split(","))))
    groups = parser.parse_args().groups
    found = [each for group in groups for each in trials_of(group)]
    write(found, [",".join(path.name for path in group) for group in groups])


if __name__ == "__main__":
    main()
