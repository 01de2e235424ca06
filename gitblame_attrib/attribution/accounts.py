"""Who is behind each account? Those that the user selects, or else every one against the others."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.batches import Batch
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.questions import Comparer, Question
from gitblame_attrib.attribution.results import Account
from gitblame_attrib.attribution.trained import Model, home_source
from gitblame_attrib.attribution.training import fit
from gitblame_attrib.attribution.verdicts import Odds, Posterior
from gitblame_attrib.corpus.gathering import Corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.model import priors
from gitblame_attrib.model.arrays import Reals
from gitblame_attrib.model.classifier import LogRatios
from gitblame_attrib.model.work import NOBODY
from gitblame_attrib.snippet import CODE, Sample


@dataclass(frozen=True)
class Case:
    """An account, with all that was found about it."""

    question: Question
    posterior: Posterior
    account: Account


@dataclass(frozen=True)
class Inquiry:
    """The accounts of one report, and the model that they were put before."""

    corpus: Corpus
    repositories: Sequence[Repository | None]
    """None for a folder of author folders."""
    options: Options
    comparer: Comparer
    odds: Odds
    screening: bool
    cases: list[Case]
    """Likeliest first."""
    linked: Reals | None
    """In a screening by a model that was fitted here: the probability of each pair of authors."""

    @property
    def model(self) -> Model:
        return self.comparer.model


def inquire(
    corpus: Corpus,
    repositories: Sequence[Repository | None],
    own_sources: int,
    options: Options,
    saved: Model | None,
    prior: float | None,
    threshold: float | None,
    batches: Sequence[Batch] = (),
) -> Inquiry:
    """About the selected accounts, or else everybody in the first `own_sources` sources."""
    options = options if corpus.has_commits else replace(options, channels=[CODE])
    selected = {key for key, identity in corpus.identities.items() if identity.selected}
    names = [*(saved.names if saved else ()), *corpus.names]
    extraction = Extraction(names, options, keep=len(corpus.sources) > 1)
    fitted = (
        None
        if saved
        else fit(corpus, options, asked=selected, extraction=extraction, batches=batches)
    )
    model = fitted.model if fitted else saved
    assert model
    comparer, odds = (
        Comparer(model, extraction, options.channels, fitted),
        Odds.of(prior, threshold),
    )
    home = None if fitted else model.source_of(repositories[0])

    def question(key: str, samples: list[Sample]) -> Question:
        author = comparer.numbers.get(key, NOBODY)
        first = samples[0].source if samples else 0
        if (
            fitted
            and key in fitted.columns
            and (own := comparer.learned(key)).samples[0].source == first
        ):
            return own
        return Question(
            samples, home_source(corpus.sources, first) if home is None else home, author
        )

    questions = {key: question(key, own) for key, own in _subjects(corpus, own_sources).items()}
    linked = None
    if fitted and not selected and not model.classifier.has_shortlist:
        ratios, linked, estimate = _screen(comparer, list(questions.values()), prior)
        odds = replace(odds, prior=estimate)
    else:
        ratios = comparer.compare(list(questions.values()))
        if prior is None and not selected:
            means = priors.ratios_of(ratios.total).mean(axis=1)
            odds = replace(odds, prior=round(priors.estimate_prior(means), 4))

    candidates = np.array([not fitted or each not in selected for each in model.authors])
    cases = []
    for row, (key, asked) in enumerate(questions.items()):
        rivals = candidates & (np.arange(len(candidates)) != asked.author)
        pairs = None if linked is None or asked.column is None else linked[asked.author]
        # A commit or two often shares a narrow topic with a stranger's, so the prior that was
        # estimated among candidates is not lent to an account too small to be one.
        too_small = linked is not None and pairs is None and prior is None
        own_prior = priors.LEAST_PRIOR if too_small else odds.prior
        posterior = Posterior.of(ratios[row], rivals, own_prior, pairs)
        name = next(iter(corpus.identities[key].names), "")
        focused = replace(asked, focus=posterior.ranking[: verdicts.SHOWN_CANDIDATES].tolist())
        cases.append(
            Case(focused, posterior, _account(comparer, key, name, asked, posterior, odds))
        )
    cases.sort(key=_likeliest_first)
    return Inquiry(corpus, repositories, options, comparer, odds, not selected, cases, linked)


def _screen(
    comparer: Comparer, questions: Sequence[Question], prior: float | None
) -> tuple[LogRatios, Reals, float]:
    """The questions' ratios, the probability of each pair of authors, and the prior."""
    others = [  # one with too little text names nobody, and need not be scored
        replace(each, samples=()) if verdicts.is_trivial(each.samples) else each
        for each in questions
        if each.column is None
    ]
    everybody = [comparer.learned(author) for author in comparer.model.authors]
    ratios, size = comparer.compare([*everybody, *others]), len(everybody)
    # Only an author with work in several cohorts has two ratios to another, and both count alike.
    square = ratios[:size]
    square.values[:] = square.averaged_with(square.transposed(), 1, 1).values
    pairs = priors.pair_ratios(square.total)
    prior = prior or round(priors.estimate_prior(pairs.sum(axis=1) / (size - 1)), 4)
    places = iter(range(size, size + len(others)))
    rows = [next(places) if each.column is None else each.author for each in questions]
    return ratios[np.array(rows, np.intp)], priors.link_probabilities(pairs, prior), prior


def _account(
    comparer: Comparer, key: str, name: str, question: Question, posterior: Posterior, odds: Odds
) -> Account:
    model = comparer.model
    seen = not comparer.fitted and any(
        each.id in model.commits or (each.time is None and model.has_seen(each))
        for each in question.samples
    )
    found = verdicts.attribution(comparer, question, posterior, odds.threshold, seen=seen)
    validation = model.classifier.calibrator(comparer.text_channels, away=False).validation
    recognizable = validation.recognized(question.author) if validation else None
    return Account(**vars(found), account=key, name=name, recognizable=recognizable)


def _likeliest_first(case: Case) -> tuple[float, int, str]:
    row = case.account
    probability = row.candidates[0].probability if row.candidates else None
    return 1 if probability is None else -probability, -row.evidence.commits, row.account


def _subjects(corpus: Corpus, own_sources: int) -> dict[str, list[Sample]]:
    """The accounts to report on, each with its samples."""
    selected = sorted(key for key, identity in corpus.identities.items() if identity.selected)
    subjects: dict[str, list[Sample]] = {
        key: [] for key in selected or sorted(set().union(*corpus.members[:own_sources]))
    }
    by_source: dict[str, dict[int, list[Sample]]] = defaultdict(lambda: defaultdict(list))
    for sample in corpus.samples:
        by_source[sample.author][sample.source].append(sample)
    for key in subjects.keys() & by_source.keys():
        first = min(by_source[key])
        if selected or first < own_sources:
            subjects[key] = by_source[key][first]
    return subjects
