"""Who is behind each account?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gitblame_attrib.analysis import verdicts
from gitblame_attrib.analysis.results import Account, Link, Merged, Report, Revision
from gitblame_attrib.analysis.telling import telling_places
from gitblame_attrib.analysis.trained import Model, as_model
from gitblame_attrib.analysis.training import TOO_FEW_PEOPLE, Fitted, fit
from gitblame_attrib.errors import InputError
from gitblame_attrib.model.judge import Judge
from gitblame_attrib.model.panel import Answer, Question, Setting
from gitblame_attrib.snippet import Sample
from gitblame_attrib.sources.corpus import Corpus, Source, gather, open_sources
from gitblame_attrib.sources.identities import Identity
from gitblame_attrib.sources.options import Options
from gitblame_attrib.workers import Workers, chunks

_ACCOUNTS_AT_ONCE = 300


@dataclass(frozen=True)
class Case:
    """An account, with all that was found about it."""

    identity: Identity
    samples: list[Sample]
    question: Question
    answer: Answer
    seen: bool


def report(
    source: Source = ".",
    accounts: Sequence[str] = (),
    *,
    known: Sequence[Source] = (),
    model: Model | str | Path | None = None,
    prior: float | None = None,
    threshold: float | None = None,
    options: Options | None = None,
) -> Report:
    """Attribute the accounts that the globs select, or else screen every account."""
    options = options or Options()
    verdicts.Odds.of(prior, threshold)
    if model is not None and known:
        raise InputError("A saved model takes no more candidates; leave out --known or --model.")
    trained = None if model is None else as_model(model)
    known = [known] if isinstance(known, str | Path) else known
    with open_sources([source, *known], options) as readers:
        corpus = gather(readers, options, [accounts] if isinstance(accounts, str) else accounts)
        subjects, screening = _subjects(corpus, len(readers) - len(known))
        default = verdicts.PRIOR_SCREENING if screening else verdicts.PRIOR_SINGLED_OUT
        odds = verdicts.Odds.of(prior, threshold, default)
        fitted, home = None, trained.source_of(readers[0].repository) if trained else None
        if trained is None:
            others = [s for s in corpus.samples if not corpus.identities[s.author].selected]
            fitted = fit(corpus, others, options, least_authors=1 + screening)
            trained = fitted.model
        channels = trained.channel_numbers(options.channels)
        judges = trained.panel.judges
        judge = judges.get(Setting(channels, False))
        cases = _cases(
            corpus, subjects, trained, fitted, home, channels, odds.prior, options.workers
        )
        rows, telling = [], []
        for case in cases:
            rows.append(_account(trained, case, odds.threshold, judge))
            if case.answer.ranking and (not screening or rows[-1].verdict == "match"):
                telling.append((len(rows) - 1, case))
        repositories = [reader.repository for reader in readers]
        asked = [(case.samples, case.answer.ranking[0]) for _, case in telling]
        found = telling_places(trained, asked, repositories, corpus.names, options.workers)
    for (number, _), places in zip(telling, found, strict=True):
        rows[number] = replace(rows[number], telling=places)
    rows.sort(key=_likeliest_first)
    caveats = {row.caveat for row in rows}
    shown = judge if judge and (fitted or home is not None) else judges.get(Setting(channels, True))
    return Report(
        prior=odds.prior,
        threshold=odds.threshold,
        screening=screening,
        channels=[trained.channels[number] for number in channels],
        sources=[Revision(each.name, each.revision) for each in corpus.sources],
        candidates=len(trained.authors),
        accounts=rows,
        links=_links(rows) if screening else [],
        calibration=verdicts.rehearsed_calibration(shown, odds.prior) if shown else None,
        merged=merged_identities(corpus),
        left_out=corpus.left_out.counts(),
        skipped_files=corpus.left_out.unreadable(),
        notes=corpus.notes + caveat_notes(caveats),
    )


def caveat_notes(caveats: set[str | None]) -> list[str]:
    notes = {
        verdicts.NOT_REHEARSED: TOO_FEW_PEOPLE,
        verdicts.NOT_REHEARSED_AWAY: verdicts.AWAY_NOTE,
        verdicts.SEEN: "What the model saw in training gets no probability; leave out --model.",
    }
    return [note for caveat, note in notes.items() if caveat in caveats]


def merged_identities(corpus: Corpus) -> list[Merged]:
    return [
        Merged(key, list(identity.names), list(identity.addresses))
        for key, identity in sorted(corpus.identities.items())
        if len(identity.addresses) > 1 or len(identity.names) > 1
    ]


def _subjects(corpus: Corpus, own_sources: int) -> tuple[dict[str, list[Sample]], bool]:
    """The accounts to report on, each with its samples, and whether they are simply everybody."""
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
    return subjects, not selected


def _cases(
    corpus: Corpus,
    subjects: dict[str, list[Sample]],
    model: Model,
    fitted: Fitted | None,
    home: int | None,
    channels: tuple[int, ...],
    prior: float,
    workers: Workers,
) -> Iterator[Case]:
    """`home` is the source that a saved model takes the repository for."""
    numbers = {author: number for number, author in enumerate(model.authors)}
    for keys in chunks(list(subjects), _ACCOUNTS_AT_ONCE):
        new = [s for key in keys if not (fitted and key in numbers) for s in subjects[key]]
        scores, start = model.score(new, workers, corpus.names), 0
        accounts, questions = [], []
        for key in keys:
            samples, author = subjects[key], numbers.get(key)
            source = home if not fitted else samples[0].source if samples else 0
            if fitted and author is not None and samples:
                samples, own_scores = fitted.own_account(author, samples[0].source)
            else:
                own_scores, start = scores[start : start + len(samples)], start + len(samples)
            accounts.append(samples)
            questions.append(Question(own_scores, source, author))
        answers = model.panel.answer(questions, channels, prior, workers)
        for key, samples, question, answer in zip(keys, accounts, questions, answers, strict=True):
            seen = any(sample.id in model.commits for sample in samples)
            yield Case(corpus.identities[key], samples, question, answer, seen)


def _account(model: Model, case: Case, threshold: float, judge: Judge | None) -> Account:
    found = verdicts.attribution(
        model, case.samples, case.question, case.answer, threshold, seen=case.seen
    )
    author = case.question.author
    return Account(
        **vars(found),
        account=case.identity.key,
        name=next(iter(case.identity.names), ""),
        recognizable=judge.record.recognized(author) if judge and author is not None else None,
    )


def _likeliest_first(row: Account) -> tuple[float, int, str]:
    probability = row.candidates[0].probability if row.candidates else None
    return 1 if probability is None else -probability, -row.evidence.commits, row.account


def _links(rows: Sequence[Account]) -> list[Link]:
    """Each matched pair once, with the higher of its probabilities."""
    links: dict[frozenset[str], Link] = {}
    for row in rows:
        if row.verdict == "match":
            pair = row.account, row.candidates[0].author
            links.setdefault(frozenset(pair), Link(pair, row.candidates[0].probability or 0.0))
    return list(links.values())
