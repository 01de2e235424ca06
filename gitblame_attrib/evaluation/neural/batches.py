"""Syntax trees in batches, laid out so that the network takes a whole level in one call."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from gitblame_attrib.features.subtrees import MAX_CHILDREN, Subtree

UNKNOWN = 0
"""The number of a node type that training did not have."""


class Level(NamedTuple):
    """The subtrees of one height. Their children are all in lower levels."""

    types: Tensor
    children: Tensor
    """By subtree and child, its row among the batch's subtrees. Short lists are padded."""
    lengths: Tensor
    """How many children each has."""


class TreeBatch(NamedTuple):
    levels: list[Level]
    """From the leaves up. The batch's subtrees are numbered in this order."""
    rows: Tensor
    """The subtrees of the first sample, then those of the second, and so on."""
    owners: Tensor
    """For each of `rows`, the sample that has it."""
    size: int


class SubtreeTable:
    """The subtrees of many samples. One that several samples have is stored and computed once."""

    def __init__(self, samples: Sequence[Sequence[Subtree]], types: Mapping[str, int]) -> None:
        numbers: dict[tuple[int, ...], int] = {}
        heights: list[int] = []
        self._samples: list[NDArray[np.int64]] = []
        for sample in samples:
            own: list[int] = []
            for node_type, places in sample:
                children = [own[place] for place in places]
                key = types.get(node_type, UNKNOWN), *children
                own.append(numbers.setdefault(key, len(numbers)))
                if len(numbers) > len(heights):
                    heights.append(1 + max((heights[child] for child in children), default=-1))
            self._samples.append(np.array(own, np.int64))
        self._heights = np.array(heights)
        self._lengths = np.array([len(key) - 1 for key in numbers])
        self._keys = np.array([key + (0,) * (1 + MAX_CHILDREN - len(key)) for key in numbers])

    def batch(self, samples: Sequence[int], device: torch.device) -> TreeBatch:
        own = [self._samples[sample] for sample in samples]
        distinct, places = np.unique(np.concatenate(own), return_inverse=True)
        order = np.argsort(self._heights[distinct], kind="stable")
        row_of, ordered = np.argsort(order), distinct[order]
        keys, lengths = self._keys[ordered], self._lengths[ordered]
        children = row_of[np.searchsorted(distinct, keys[:, 1:])]
        children *= np.arange(MAX_CHILDREN) < lengths[:, None]
        sizes = np.bincount(self._heights[ordered]).tolist()
        columns = (
            torch.split(torch.tensor(each, device=device), sizes)
            for each in (keys[:, 0], children, lengths)
        )
        owners = np.repeat(np.arange(len(own)), [len(each) for each in own])
        return TreeBatch(
            [Level(*level) for level in zip(*columns, strict=True)],
            torch.tensor(row_of[places], device=device),
            torch.tensor(owners, device=device),
            len(own),
        )
