"""Puts targets before a model, and trains one that has not seen them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.results import Attribution
from gitblame_attrib.attribution.trained import Model, code_passages
from gitblame_attrib.attribution.training import fit
from gitblame_attrib.corpus.binaries.programs import kind_of, kinds_of, require_source
from gitblame_attrib.corpus.gathering import gather
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.targets import Target
from gitblame_attrib.errors import InputError
from gitblame_attrib.model.panel import Question
from gitblame_attrib.model.rehearsal import ANYWHERE
from gitblame_attrib.snippet import CODE, LINES_PER_COMMIT, Sample, Snippet, cap_lines

_STRETCHES = 10


def judge_targets(
    model: Model,
    targets: Sequence[Target],
    odds: verdicts.Odds,
    options: Options,
    *,
    explained: bool = False,
) -> list[Attribution]:
    """Each target is judged by the judge that was rehearsed on just the channels that it has."""
    for target in targets:
        if other := kinds_of(target.samples) - {kind := kind_of(model.language)}:
            raise InputError(
                f"The model learned from {kind}, so it can't judge {target.name};"
                f" train one on {other.pop()} and give it with --model."
            )
    usable = [channel for channel in model.channels if channel in options.channels]
    accounts = [[as_trained(model, each).only(usable) for each in t.samples] for t in targets]
    scores = model.score([each for own in accounts for each in own], options.workers)
    repositories = {
        id(t.repository): t.repository for t in targets if t.repository and not model.whole_files
    }
    homes = {key: model.source_of(repository) for key, repository in repositories.items()}
    ends = np.cumsum([len(own) for own in accounts])
    questions = [
        Question(scores[end - len(own) : end], homes.get(id(target.repository), ANYWHERE))
        for target, own, end in zip(targets, accounts, ends, strict=True)
    ]
    by_channels = defaultdict(list)
    for number, target in enumerate(targets):
        present = channels_of(target.samples, options.channels) or usable
        by_channels[model.channel_numbers(present or options.channels)].append(number)
    found = {}
    for channels, numbers in by_channels.items():
        asked = [questions[number] for number in numbers]
        answers = model.panel.answer(asked, channels, odds.prior, options.workers)
        for number, question, answer in zip(numbers, asked, answers, strict=True):
            own, commits = accounts[number], targets[number].commits
            seen = not commits.isdisjoint(model.commits) or any(map(model.has_seen, own))
            found[number] = verdicts.attribution(
                model, own, question, answer, odds.threshold, seen=seen
            )
            if explained and answer.ranking:
                from gitblame_attrib.attribution.explanations.explanation import (
                    explain,  # slow to import
                )

                require_source(own, "--explain")
                why = explain(model, own, answer.ranking[0].author, options.workers)
                found[number] = replace(found[number], explanation=why)
    return [found[number] for number in range(len(targets))]


def as_trained(model: Model, sample: Sample) -> Sample:
    """A target's sample in the form that the model's own had."""
    return in_form(sample, model.language, whole_files=model.whole_files)


def in_form(sample: Sample, language: str, *, whole_files: bool) -> Sample:
    """As a file of an author folder or as a commit, and in `language` if it has none."""
    snippets = tuple(
        replace(s, language=s.language or language, whole_file=whole_files and s.channel == CODE)
        for s in sample.snippets
    )
    if not whole_files:
        snippets = cap_lines([stretch for each in snippets for stretch in _stretches(each)])
    return replace(sample, snippets=snippets)


def _stretches(snippet: Snippet) -> list[Snippet]:
    """A long text in parts, so that the cap takes lines from all over it and not its head alone."""
    if snippet.channel != CODE or snippet.line_count <= LINES_PER_COMMIT:
        return [snippet]
    lines = snippet.text.split(b"\n")
    edges = [len(lines) * number // _STRETCHES for number in range(_STRETCHES + 1)]
    return [
        replace(snippet, text=b"\n".join(lines[start:end]), line=snippet.line + start)
        for start, end in pairwise(edges)
    ]


def channels_of(samples: Iterable[Sample], allowed: Sequence[str]) -> tuple[str, ...]:
    present = {snippet.channel for sample in samples for snippet in sample.snippets}
    return tuple(channel for channel in allowed if channel in present)


def train_without(evidence: Evidence, targets: Sequence[Target], options: Options) -> Model:
    """A model that saw neither the targets' commits nor any passage of their code."""
    channel_sets = dict.fromkeys(
        filter(None, (channels_of(t.samples, options.channels) for t in targets))
    )
    if not channel_sets:
        raise InputError(f"The target has no {options.channels[0]}; leave out --channels.")
    options = replace(options, channels=[channel for each in channel_sets for channel in each])
    corpus = gather([evidence], options)
    kept = _apart_from(targets, corpus.samples)
    if len({each.author for each in kept}) < 2 <= len({each.author for each in corpus.samples}):
        raise InputError(
            "With the target's commits held out, too little is left to learn from;"
            " name a smaller target, or give --model."
        )
    return replace(fit(corpus, kept, options, channel_sets).model, notes=tuple(corpus.notes))


def _apart_from(targets: Sequence[Target], samples: Sequence[Sample]) -> list[Sample]:
    """The samples that are neither the targets' commits nor have a passage of their loose code."""
    commits = frozenset().union(*(target.commits for target in targets))
    loose = [each for target in targets if not target.commits for each in target.samples]
    marks = set(code_passages(loose).tolist())
    return [
        sample
        for sample in samples
        if sample.id not in commits
        and (not marks or marks.isdisjoint(code_passages([sample]).tolist()))
    ]
