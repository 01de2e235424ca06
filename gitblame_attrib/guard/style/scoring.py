"""Turns commits into what the model takes: vectors, lengths of text, and times."""

from collections.abc import Sequence

import numpy as np

from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.model.one_author.samples import ScoredSamples
from gitblame_attrib.snippet import CHANNELS, CODE, Sample, squeeze
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

NO_SAMPLES = ScoredSamples.of_table([], len(CHANNELS))
_HOUR, _DAY = 3_600, 86_400


def measure(
    samples: Sequence[Sample], masker: Masker, workers: Workers | None = None
) -> tuple[list[Vectors], ScoredSamples]:
    """Each channel's vectors, and the samples with scores of 0, which the caller fills in."""
    vectors = [extract(samples, channel, masker, workers) for channel in CHANNELS]
    lengths = np.array(
        [[_length(sample, channel, masker) for sample in samples] for channel in CHANNELS], float
    ).T
    sizes = np.where(lengths > 0, np.transpose([each.sizes for each in vectors]), 0.0)
    times = np.array([_time(sample) for sample in samples], float)
    offsets = np.array([sample.utc_offset or 0 for sample in samples], float)
    return vectors, ScoredSamples(np.zeros_like(lengths), sizes, lengths, times, offsets)


def _length(sample: Sample, channel: str, masker: Masker) -> int:
    """Of the masked text without white space, so that names and trailers count for nothing."""
    if not (snippets := sample.channel(channel)):
        return 0
    mask = masker.code if channel == CODE else masker.message
    return len(squeeze(mask(b"\n".join(each.text for each in snippets), sample.own_names)))


def _time(sample: Sample) -> int:
    """The middle of its hour, so that a staged change gets the answer that its commit will get.

    Midnight in UTC to the second is a date that was rounded to the day, and tells no hour.
    """
    if sample.time is None or sample.utc_offset is None or not sample.time % _DAY:
        return 0
    return sample.time - sample.time % _HOUR + _HOUR // 2
