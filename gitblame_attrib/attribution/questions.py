"""Puts questioned work before a model. Every command gets its likelihood ratios here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import numpy as np

from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.attribution.training import Fitted
from gitblame_attrib.model.arrays import Indices
from gitblame_attrib.model.classifier import LogRatios
from gitblame_attrib.model.cohort import Cohort
from gitblame_attrib.model.cohort_fit import pooled_scores
from gitblame_attrib.model.shortlist import compare_shortlisted
from gitblame_attrib.model.threads import one_thread_for_sums
from gitblame_attrib.model.work import NOBODY, Work
from gitblame_attrib.snippet import Sample, text_channels
from gitblame_attrib.workers import chunks

_QUESTIONS_AT_ONCE, _POOLED_AT_ONCE = 300, 600


@dataclass(frozen=True)
class Question:
    samples: Sequence[Sample]
    source: int
    """The model's source that it is from, or ANYWHERE or ELSEWHERE."""
    author: int = NOBODY
    """The known author whose own account it is, who is then no candidate for it."""
    column: int | None = None
    """Where the classifier has learned these very samples, if it has."""
    focus: Sequence[int] = ()
    """Once it is answered, the best candidates. Among very many, its details estimate the rest."""


@dataclass(frozen=True)
class Comparer:
    model: Model
    extraction: Extraction
    channels: Sequence[str]
    """Those to use, as far as the model has them."""
    fitted: Fitted | None = None
    """None for a saved model."""

    @cached_property
    def text_channels(self) -> tuple[str, ...]:
        return self.model.usable(text_channels(self.channels))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {author: number for number, author in enumerate(self.model.authors)}

    def learned(self, author: str) -> Question:
        """The account of an author whom the model has learned."""
        assert self.fitted
        number = self.numbers[author]
        column = self.fitted.columns.get(author, int(self.model.classifier.main_columns[number]))
        cohort, place = self.model.classifier.locate(column)
        source = int(self.fitted.classifier.cohorts[cohort].firsts.sources[place])
        samples = self.fitted.work[column] if author in self.fitted.columns else []
        return Question(samples, source, number, column)

    def compare(self, questions: Sequence[Question]) -> LogRatios:
        """By question and author.

        Work that the model has learned is held out, and scored in both directions. No ridge has
        learned other work, which is therefore scored in one.
        """
        classifier = self.model.classifier
        found = LogRatios.empty(len(self.text_channels), len(questions), len(self.model.authors))
        if rows := [n for n, each in enumerate(questions) if each.column is not None]:
            assert self.fitted
            asked = [questions[row] for row in rows]
            columns = np.array([each.column for each in asked])
            both = self.fitted.classifier.compare_known(columns, self.text_channels)
            found.values[:, rows] = classifier.by_author(both, _sources(asked)).values
        others = [n for n, each in enumerate(questions) if each.column is None and each.samples]
        if classifier.has_shortlist:
            for rows in map(list, chunks(others, _QUESTIONS_AT_ONCE)):
                found.values[:, rows] = self._shortlisted([questions[n] for n in rows]).values
        elif asked := [questions[row] for row in others]:
            found.values[:, others] = self.compare_pooled(self._pooled(asked), asked).values
        return found

    def _pooled(self, questions: Sequence[Question]) -> Work:
        """A row for each question."""

        def pooled(batch: Sequence[Question]) -> Work:
            scored_by, rows = self._scoring(batch), np.arange(len(batch))
            with one_thread_for_sums():
                parts = [scored_by(each, rows) for each in self.model.classifier.cohorts]
            return replace(parts[0], scores=np.concatenate([p.scores for p in parts], axis=2))

        # Each batch goes through all that is known, so there are few; and they are of one size.
        batches = list(
            chunks(questions, ceil(len(questions) / ceil(len(questions) / _POOLED_AT_ONCE)))
        )
        return Work.join(self.extraction.workers.in_processes(pooled, batches, "Scoring accounts"))

    def _scoring(self, questions: Sequence[Question]) -> Callable[[Cohort, Indices], Work]:
        """Gives some of the questions' pooled work, as a cohort scores it."""
        accounts = [each.samples for each in questions]
        vectors, histograms = self.model.describe(accounts, self.extraction, self.channels)
        sizes = np.stack([each.sizes for each in vectors], axis=1, dtype=np.float32)
        samples = Work.of_samples(np.empty((*sizes.shape, 0), np.float32), sizes, histograms)
        groups = np.split(np.arange(len(sizes)), np.cumsum(list(map(len, accounts)))[:-1])

        def scored_by(cohort: Cohort, rows: Indices) -> Work:
            return pooled_scores(
                cohort,
                samples,
                lambda used: [each.take(used) for each in vectors],
                [groups[row] for row in rows],
                self.extraction.workers,
            )

        return scored_by

    def _shortlisted(self, questions: Sequence[Question]) -> LogRatios:
        classifier, scored_by = self.model.classifier, self._scoring(questions)
        sources, own = _sources(questions), np.array([each.author for each in questions])
        with one_thread_for_sums():
            found, _ = compare_shortlisted(classifier, scored_by, sources, own, self.text_channels)
        return classifier.by_author(found, sources)

    def compare_pooled(self, work: Work, questions: Sequence[Question]) -> LogRatios:
        """In one direction, for a row of pooled work for each question."""
        classifier, sources = self.model.classifier, _sources(questions)
        own = np.array([each.author for each in questions])
        return classifier.by_author(
            classifier.compare(work, sources, own, self.text_channels), sources
        )

    def unseen_by(self, question: Question, channels: Sequence[str]) -> Model:
        """The model as it would be without the question's samples, in these channels."""
        model = self.model
        if self.fitted and question.column is not None:
            model = self.fitted.without(question.column, channels)
        return replace(model, classifier=model.classifier.focused_on(question.focus))

    def sample_scores(self, questions: Sequence[Question]) -> Iterator[Work]:
        """For each question a row for each sample, by a model that has not seen them."""
        at_once = 1 if self.model.classifier.has_shortlist else _QUESTIONS_AT_ONCE
        for batch in chunks(questions, at_once):
            others = [each.samples for each in batch if each.column is None]
            if others:
                model = self.unseen_by(batch[0], ()) if at_once == 1 else self.model
                work, start = model.score(others, self.extraction, self.channels), 0
            for question in batch:
                if self.fitted and question.column is not None:
                    yield self.fitted.classifier.held_out(question.column, question.focus)
                else:
                    yield work[start : (start := start + len(question.samples))]


def _sources(questions: Sequence[Question]) -> Indices:
    return np.array([each.source for each in questions])
