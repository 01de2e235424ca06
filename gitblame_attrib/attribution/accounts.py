"""Who is behind each account?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.explanations.reasons import Explanation
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.results import Account, Merged
from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.attribution.training import TOO_FEW_PEOPLE, Fitted, fit
from gitblame_attrib.corpus.gathering import Corpus
from gitblame_attrib.corpus.identities import Identity
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.model.judge import Judge
from gitblame_attrib.model.panel import Answer, Question, Setting
from gitblame_attrib.snippet import Sample
from gitblame_attrib.workers import chunks

_ACCOUNTS_AT_ONCE = 300


@dataclass(frozen=True)
class Case:
    """An account, with all that was found about it."""

    identity: Identity
    samples: list[Sample]
    question: Question
    answer: Answer
    account: Account


@dataclass(frozen=True)
class Inquiry:
    """What the accounts of one report are judged by."""

    corpus: Corpus
    repositories: Sequence[Repository | None]
    """None for a folder of author folders."""
    options: Options
    odds: verdicts.Odds
    screening: bool
    extraction: Extraction
    model: Model
    fitted: Fitted | None
    """None for a saved model."""
    home: int | None
    """The source that a saved model takes the repository for."""

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        repositories: Sequence[Repository | None],
        options: Options,
        saved: Model | None,
        prior: float | None,
        threshold: float | None,
    ) -> "Inquiry":
        """Without a saved model, one is trained on everybody who is not selected."""
        screening = not any(identity.selected for identity in corpus.identities.values())
        default = verdicts.PRIOR_SCREENING if screening else verdicts.PRIOR_SINGLED_OUT
        odds = verdicts.Odds.of(prior, threshold, default)
        names = [*(saved.names if saved else ()), *corpus.names]
        extraction = Extraction(names, options, keep=not screening)  # for the accounts' links
        given = corpus, repositories, options, odds, screening, extraction
        if saved:
            return cls(*given, saved, None, saved.source_of(repositories[0]))
        others = [s for s in corpus.samples if not corpus.identities[s.author].selected]
        fitted = fit(corpus, others, options, least_authors=1 + screening, extraction=extraction)
        return cls(*given, fitted.model, fitted, None)

    @property
    def channels(self) -> tuple[int, ...]:
        return self.model.channel_numbers(self.options.channels)

    def judge(self, *, away: bool) -> Judge | None:
        return self.model.panel.judges.get(Setting(self.channels, away))

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        panel = self.model.panel
        return panel.answer(questions, self.channels, self.odds.prior, self.options.workers)

    def explain(self, case: Case) -> Explanation:
        """The habits that speak for and against an account's best candidate."""
        from gitblame_attrib.attribution.explanations.explanation import (
            explain,  # its tables are slow to build
        )

        samples = [sample.only(self.options.channels) for sample in case.samples]
        best, own = case.answer.ranking[0].author, case.question.author
        return explain(self.model, samples, best, self.options.workers, self.corpus.names, own)

    def cases(self, own_sources: int) -> Iterator[Case]:
        """The selected accounts, or else everybody in the first `own_sources` sources."""
        model, fitted, subjects = self.model, self.fitted, _subjects(self.corpus, own_sources)
        numbers = {author: number for number, author in enumerate(model.authors)}
        batches = list(chunks(list(subjects), _ACCOUNTS_AT_ONCE))
        for keys in self.options.workers.counting(batches, len(batches), "Judging accounts"):
            new = [s for key in keys if not (fitted and key in numbers) for s in subjects[key]]
            vectors = self.extraction.vectors(new, model.channels)
            scores, start = model.panel.score(vectors, self.options.workers), 0
            accounts, questions = [], []
            for key in keys:
                samples, author = subjects[key], numbers.get(key)
                source = self.home if not fitted else samples[0].source if samples else 0
                if fitted and author is not None and samples:
                    samples, own_scores = fitted.own_account(author, samples[0].source)
                else:
                    own_scores, start = scores[start : start + len(samples)], start + len(samples)
                accounts.append(samples)
                questions.append(Question(own_scores, source, author))
            yield from map(self._case, keys, accounts, questions, self.answer(questions))

    def _case(self, key: str, samples: list[Sample], question: Question, answer: Answer) -> Case:
        seen = not self.fitted and any(
            each.id in self.model.commits or (each.time is None and self.model.has_seen(each))
            for each in samples
        )
        found = verdicts.attribution(
            self.model, samples, question, answer, self.odds.threshold, seen=seen
        )
        identity, author = self.corpus.identities[key], question.author
        judge = self.judge(away=False)
        account = Account(
            **vars(found),
            account=key,
            name=next(iter(identity.names), ""),
            recognizable=judge.record.recognized(author) if judge and author is not None else None,
        )
        return Case(identity, samples, question, answer, account)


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
