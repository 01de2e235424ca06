"""Trains a model on a corpus's samples."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from gitblame_attrib.attribution.candidates import settled_and_recent
from gitblame_attrib.attribution.explanations.habit_counts import HabitBook
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.trained import Model, code_passages
from gitblame_attrib.corpus.gathering import Corpus, read_corpus
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source
from gitblame_attrib.corpus.refusals import too_little
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.blocks import FILE_WEIGHTS, WEIGHTS
from gitblame_attrib.features.languages import OTHER, family_of
from gitblame_attrib.model.ballot import Scores
from gitblame_attrib.model.judge import MIN_PEOPLE
from gitblame_attrib.model.learning import learn
from gitblame_attrib.model.panel import Panel, train_judges
from gitblame_attrib.model.rehearsal import Known, held_out
from gitblame_attrib.model.ridge import Training
from gitblame_attrib.model.space import Space
from gitblame_attrib.snippet import CODE, Sample

TOO_FEW_PEOPLE = (
    f"Probabilities need {MIN_PEOPLE} authors with enough work to rehearse on (about 8 commits"
    " or 5 files each), so candidates are only ranked and no match is named."
)
_LEAST_LANGUAGE_SHARE = 0.02


@dataclass(frozen=True)
class Fitted:
    """A model, and what is known of its training while that is still in memory."""

    model: Model
    samples: list[Sample]
    known: Known
    trainings: list[Training]

    def own_account(self, author: int, source: int) -> tuple[list[Sample], Scores]:
        """An author's samples from a source, and their scores with all their work held out."""
        own = self.known.of(author)
        here = np.flatnonzero(self.known.sources[own] == source)
        return [self.samples[row] for row in own[here]], held_out(self.trainings, own)[here]


def train(*sources: Source, options: Options | None = None) -> Model:
    """Learn the authors of repositories or author folders, for any later question."""
    options = options or Options()
    if not sources:
        raise InputError("There is nothing to train on; name a repository.")
    corpus = read_corpus(sources, options)
    if not corpus.has_commits:
        options = replace(options, channels=[CODE])
    channel_sets = dict.fromkeys([options.channels, *((each,) for each in options.channels)])
    fitted = fit(corpus, corpus.samples, options, channel_sets)
    commits = frozenset(snippet.commit for each in fitted.samples for snippet in each.snippets)
    notes = corpus.notes + [TOO_FEW_PEOPLE] * (not fitted.model.panel.judges)
    passages = code_passages(fitted.samples)
    return replace(fitted.model, commits=commits - {""}, passages=passages, notes=tuple(notes))


def fit(
    corpus: Corpus,
    samples: Sequence[Sample],
    options: Options,
    channel_sets: Iterable[Sequence[str]] = (),
    least_authors: int = 2,
    extraction: Extraction | None = None,
) -> Fitted:
    """Fit to some of a corpus's samples, with a judge for each set of channels (default: all)."""
    samples, recent = settled_and_recent(samples, corpus.recent)
    authors = tuple(dict.fromkeys(sample.author for sample in samples))
    require_authors(corpus, len(authors), least_authors)
    numbers = {author: number for number, author in enumerate(authors)}
    known = Known(
        np.array([numbers[sample.author] for sample in samples]),
        np.array([sample.source for sample in samples]),
        np.array([sample.time for sample in samples], float),
        len(corpus.sources),
    )
    channels, workers, names = tuple(options.channels), options.workers, corpus.names
    vectors = (extraction or Extraction(names, options)).vectors(samples)
    wanted = [tuple(map(channels.index, each)) for each in list(channel_sets) or [channels]]
    weights = WEIGHTS if corpus.has_commits else FILE_WEIGHTS
    with one_thread_for_sums():
        spaces = workers.map(lambda each: Space.of(each, weights, recent), vectors)
        steps = workers.counting(spaces, len(spaces), "Learning")
        learned = [learn(vectors.pop(0), space, known.labels, workers) for space in steps]
        settled = known if recent is None else known.only(~recent)
        judges = train_judges(settled, learned, wanted, workers)
    panel = Panel(tuple(each.experts for each in learned), known.counts(), judges)
    trainings = [each.training for each in learned]
    languages = Counter(part.language for sample in samples for part in sample.channel(CODE))
    language = max(languages, key=languages.__getitem__, default=OTHER.name)
    sources, nothing, families = tuple(corpus.sources), np.empty(0, np.uint64), _families(samples)
    model = Model(
        panel, channels, authors, tuple(names), language, sources, frozenset(), nothing, families
    )
    return Fitted(replace(model, habits=HabitBook(samples, names)), samples, known, trainings)


@contextmanager
def one_thread_for_sums() -> Iterator[None]:
    """Or the last digits would depend on the number of cores."""
    import scipy.linalg  # noqa: F401  (the limit holds only for libraries that are loaded)
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield


def require_authors(corpus: Corpus, authors: int, least: int = 2) -> None:
    if authors < least:
        raise too_little(corpus, authors)


def _families(samples: Sequence[Sample]) -> frozenset[str]:
    """The families of languages that enough of the samples with code have."""
    found = [{family_of(part.language) for part in sample.channel(CODE)} for sample in samples]
    counts = Counter(family for own in found for family in own)
    least = _LEAST_LANGUAGE_SHARE * sum(map(bool, found))
    return frozenset(family for family, count in counts.items() if count >= least)
