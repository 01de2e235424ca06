"""Samples to vectors: the one feature path."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.features import code
from gitblame_attrib.features.binary import binary_blocks
from gitblame_attrib.features.hashing import collect
from gitblame_attrib.features.languages import COMPILED
from gitblame_attrib.features.masking import Masker, Name
from gitblame_attrib.features.prose import prose_blocks
from gitblame_attrib.snippet import CODE, Sample, Snippet
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Codec, Workers

FEATURES_VERSION = 1
"""Stored with models and profiles, whose keys mean nothing to another version of the features."""

_BATCH_BYTES = 150_000


Keys = NDArray[np.uint32]


class _Document(NamedTuple):
    """All that a row of features depends on."""

    snippets: tuple[Snippet, ...]
    names: tuple[Name, ...]


def extract(
    samples: Sequence[Sample], channel: str, masker: Masker, workers: Workers | None = None
) -> Vectors:
    """One row for each sample: the features of its snippets in the channel, if it has any."""
    team = workers or Workers()
    documents = {}
    for number, sample in enumerate(samples):
        if snippets := sample.channel(channel):
            text = b"\n".join(snippet.text for snippet in snippets)
            documents[number] = _Document(snippets, masker.names_in(text, sample.own_names))

    def compute(new: Sequence[_Document]) -> list[Keys]:
        batches = team.spread(_extract_batch, list(_batches(new)), f"Reading {channel} style")
        return [vectors.row(index) for vectors in batches for index in range(len(vectors))]

    found = dict(
        zip(documents, team.cached(compute, list(documents.values()), _CODEC), strict=True)
    )
    nothing = np.empty(0, np.uint32)
    return Vectors.of_rows([found.get(number, nothing) for number in range(len(samples))])


def _extract_batch(documents: Sequence[_Document]) -> Vectors:
    masked = [(document.snippets, Masker.only(document.names)) for document in documents]
    if documents[0].snippets[0].language in COMPILED:  # a corpus is of one kind
        return collect(binary_blocks([(s[0].text, m) for s, m in masked]), len(documents))
    if documents[0].snippets[0].channel == CODE:
        prepared = [code.prepare(snippets, masker, ()) for snippets, masker in masked]
        return collect(code.code_blocks(prepared), len(documents))
    messages = [
        b"\n\n".join(masker.message(s.text) for s in snippets) for snippets, masker in masked
    ]
    return collect(prose_blocks(messages), len(documents))


def _batches(documents: Sequence[_Document]) -> Iterator[list[_Document]]:
    """Batches small enough for their arrays to stay in the processor's cache."""
    batch: list[_Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += sum(len(snippet.text) for snippet in document.snippets)
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _inputs(document: _Document) -> Iterator[object]:
    yield "features", document.names
    for snippet in document.snippets:
        yield from ((snippet.language, snippet.whole_file), snippet.text, snippet.context)


_CODEC: Codec[_Document, Keys] = Codec(
    _inputs, lambda keys: keys.tobytes(), lambda value: np.frombuffer(value, np.uint32)
)
