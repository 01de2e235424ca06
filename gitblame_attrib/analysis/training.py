"""Trains a model on a corpus's samples."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from gitblame_attrib.analysis.extraction import Extraction
from gitblame_attrib.analysis.habit_book import HabitBook
from gitblame_attrib.analysis.trained import Model, code_passages
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.blocks import FILE_WEIGHTS, WEIGHTS
from gitblame_attrib.features.languages import OTHER, family_of
from gitblame_attrib.model import learning
from gitblame_attrib.model.ballot import Scores
from gitblame_attrib.model.judge import MIN_PEOPLE
from gitblame_attrib.model.panel import Panel, train_judges
from gitblame_attrib.model.rehearsal import Known, held_out
from gitblame_attrib.model.ridge import Training
from gitblame_attrib.model.space import Mask, Space
from gitblame_attrib.snippet import CODE, Sample, sample_order, squeeze
from gitblame_attrib.sources.corpus import Corpus, read_corpus
from gitblame_attrib.sources.options import Options
from gitblame_attrib.sources.readers import Source

MIN_SAMPLES = 3
"""What an author needs to be a candidate, unless the corpus is small."""
TOO_FEW_PEOPLE = (
    f"Probabilities need {MIN_PEOPLE} authors with enough work to rehearse on (about 8 commits"
    " or 5 files each), so candidates are only ranked and no match is named."
)
_LEAST_LANGUAGE_SHARE = 0.02
_SMALL_CORPUS = 500
_SAMPLE_BUDGET = 6_000
_LOWEST_CAP = 20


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
    samples, recent = _settled_and_recent(samples, corpus.recent)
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
        learned = [learning.learn(vectors.pop(0), space, known.labels, workers) for space in spaces]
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
        found = "only one author" if authors else "no author"
        raise InputError(
            f"{corpus.source_names} has {found} to compare with;"
            " add other people's repositories with `report --known` or `train`."
        )


def candidates_samples(samples: Sequence[Sample]) -> list[Sample]:
    """The samples of those who have enough; in a large corpus only each one's newest."""
    ordered = sorted(samples, key=sample_order)
    counts = Counter(sample.author for sample in ordered)
    enough = {author for author, count in counts.items() if count >= MIN_SAMPLES}
    if len(ordered) > _SMALL_CORPUS and len(enough) >= MIN_PEOPLE:
        ordered = [sample for sample in ordered if sample.author in enough or sample.time is None]
    groups = [list(own) for _, own in groupby(ordered, lambda each: (each.author, each.source))]
    sizes = np.array([len(group) for group in groups])
    cap = int(sizes.max(initial=0))
    while cap > _LOWEST_CAP and np.minimum(sizes, cap).sum() > _SAMPLE_BUDGET:
        cap -= 1
    # Files have no newest, and a corpus of files is small or large as its user chose.
    kept = (_distinct(own) if own[0].time is None else own[-cap:] for own in groups)
    return [sample for own in kept for sample in own]


def _settled_and_recent(
    samples: Sequence[Sample], commits: frozenset[str] | None
) -> tuple[list[Sample], Mask | None]:
    """The samples to learn, and which are recent: those of an author who is known without them."""
    if commits is None:
        return candidates_samples(samples), None
    counts = Counter(sample.author for sample in samples if sample.id not in commits)
    recent = {s.id: s for s in samples if s.id in commits and counts[s.author] >= MIN_SAMPLES}
    settled = candidates_samples([sample for sample in samples if sample.id not in recent])
    ordered = sorted([*settled, *recent.values()], key=sample_order)
    if len(ordered) > learning.MOST_EXACT:
        return ordered, None
    return ordered, np.array([sample.id in recent for sample in ordered], bool)


def _families(samples: Sequence[Sample]) -> frozenset[str]:
    """The families of languages that enough of the samples with code have."""
    found = [{family_of(part.language) for part in sample.channel(CODE)} for sample in samples]
    counts = Counter(family for own in found for family in own)
    least = _LEAST_LANGUAGE_SHARE * sum(map(bool, found))
    return frozenset(family for family, count in counts.items() if count >= least)


def _distinct(files: Sequence[Sample]) -> list[Sample]:
    """A copy of a held-out file would make rehearsal too sure."""
    return list({squeeze(sample.snippets[0].text): sample for sample in files}.values())
