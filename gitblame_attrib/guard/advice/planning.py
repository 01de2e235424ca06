"""Chooses the edits, by scoring the text as each would leave it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gitblame_attrib.guard.advice.candidates import Departure
from gitblame_attrib.guard.advice.editable import EditableChange, ReservedSpans, Rewrite
from gitblame_attrib.guard.advice.proof import proven
from gitblame_attrib.guard.style.classifier import StyleClassifier
from gitblame_attrib.snippet import CHANNELS

_LEAST_EFFECT = 0.005


def choose_edits(
    departures: Sequence[Departure],
    changes: Sequence[EditableChange],
    classifiers: Sequence[StyleClassifier],
) -> tuple[list[Departure], list[Rewrite]]:
    """Those worth rewriting, which all fit together, best first; and their safe rewrites.

    The first classifier is mine. A second is that of the author to steer toward.
    """
    chosen, safe = [], []
    for channel in CHANNELS:
        own = [alone for d in departures if d.channel == channel for alone in _compatible([d])]
        own = _scored(own, changes, classifiers, together=False)
        while True:  # one may add nothing to those before it
            tried = list(_compatible(sorted(own, key=lambda each: -each.gain)))
            proved = proven(each.rewrites for each in tried)
            tried = list(_without_refuted(tried, set(proved)))
            own = _scored(tried, changes, classifiers, together=True)
            if len(own) == len(tried):
                break
        chosen += own
        safe += proved
    return sorted(chosen, key=lambda each: -each.gain), safe


def _compatible(departures: Sequence[Departure]) -> Iterator[Departure]:
    reserved = ReservedSpans()
    for each in departures:
        if rewrites := list(filter(reserved.claim, each.rewrites)):
            yield replace(each, rewrites=rewrites)


def _without_refuted(departures: Sequence[Departure], safe: set[Rewrite]) -> Iterator[Departure]:
    """A mechanical edit that fails its proof may change the program, also when made by hand."""
    for each in departures:
        kept = [
            rewrite
            for rewrite in each.rewrites
            if rewrite in safe or not (rewrite.mechanical and rewrite.document.is_provable)
        ]
        if kept:
            yield replace(each, rewrites=kept)


def _scored(
    departures: Sequence[Departure],
    changes: Sequence[EditableChange],
    classifiers: Sequence[StyleClassifier],
    *,
    together: bool,
) -> list[Departure]:
    """Those whose rewrites gain something: each alone, or each on top of those before it."""
    if not departures:
        return []
    channel = departures[0].channel
    samples = [change.edited(channel=channel) for change in changes]
    latest = list(range(len(changes)))
    made: list[list[Rewrite]] = [[] for _ in changes]
    compared = []
    for departure in departures:
        pairs = []
        for number, change in enumerate(changes):
            if own := [each for each in departure.rewrites if each.document in change.documents]:
                samples.append(change.edited([*made[number], *own], channel))
                pairs.append((latest[number], len(samples) - 1))
                if together:
                    made[number] += own
                    latest[number] = len(samples) - 1
        compared.append(np.array(pairs).T)
    similarity = np.zeros((2, len(samples)))
    similarity[: len(classifiers)] = [classifier.similarity(samples) for classifier in classifiers]
    scored = []
    for departure, (before, after) in zip(departures, compared, strict=True):
        mine, theirs = (similarity[:, after] - similarity[:, before]).sum(axis=1) / len(changes)
        scored.append(replace(departure, effect=float(-mine), effect_like=float(theirs)))
    return [each for each in scored if each.gain * len(changes) >= _LEAST_EFFECT]
