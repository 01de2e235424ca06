"""Samples to vectors: the one feature path."""

from collections.abc import Iterator, Sequence

import numpy as np

from gitblame_attrib.features import code
from gitblame_attrib.features.hashing import collect
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.prose import prose_blocks
from gitblame_attrib.snippet import CODE, Sample
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

FEATURES_VERSION = 1
"""Stored with models and profiles, whose keys mean nothing to another version of the features."""

_BATCH_BYTES = 150_000


def extract(
    samples: Sequence[Sample], channel: str, masker: Masker, workers: Workers | None = None
) -> Vectors:
    """One row for each sample: the features of its snippets in the channel, if it has any."""
    present = [number for number, sample in enumerate(samples) if sample.channel(channel)]
    batches = list(_batches([samples[number] for number in present], channel))
    extracted = (workers or Workers()).map(
        lambda batch: _extract_batch(batch, channel, masker), batches, f"Reading {channel} style"
    )
    rows = [np.empty(0, np.uint32)] * len(samples)
    found = (vectors.row(index) for vectors in extracted for index in range(len(vectors)))
    for number, row in zip(present, found, strict=True):
        rows[number] = row
    return Vectors.of_rows(rows)


def _extract_batch(samples: Sequence[Sample], channel: str, masker: Masker) -> Vectors:
    if channel == CODE:
        prepared = [code.prepare(each.channel(CODE), masker, each.own_names) for each in samples]
        return collect(code.code_blocks(prepared), len(samples))
    messages = [
        b"\n\n".join(masker.message(part.text, each.own_names) for part in each.channel(channel))
        for each in samples
    ]
    return collect(prose_blocks(messages), len(samples))


def _batches(samples: Sequence[Sample], channel: str) -> Iterator[list[Sample]]:
    """Batches small enough for their arrays to stay in the processor's cache."""
    batch: list[Sample] = []
    size = 0
    for sample in samples:
        batch.append(sample)
        size += sum(len(snippet.text) for snippet in sample.channel(channel))
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
