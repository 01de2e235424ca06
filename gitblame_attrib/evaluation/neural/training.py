"""Trains the LSTM, with early stopping on held-out training samples."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from math import ceil
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy

from gitblame_attrib.evaluation.neural.batches import UNKNOWN, SubtreeTable
from gitblame_attrib.evaluation.neural.network import TreeLstm
from gitblame_attrib.features.subtrees import Subtree
from gitblame_attrib.workers import chunks

Trees = Sequence[Sequence[Subtree]]
MAX_EPOCHS, PATIENCE = 40, 3
_FINAL_STEPS, _MOST_FINAL_EPOCHS = 300, 25
"""How long training goes on with the held-out samples too, whichever is less."""
_LEAST_GAIN = 0.005
"""A smaller fall of the held-out loss, in nats, does not count as one."""
_HELD_OUT_ONE_IN = 7
_BATCH, _BATCHES_PER_EPOCH, _LARGEST_BATCH = 16, 32, 64
_RATE, _OUTPUT_RATE, _AVERAGING_RATE = 0.002, 0.02, 0.03


class LstmClassifier:
    def __init__(
        self, *, two_way: bool, seed: int, progress: Callable[[int, int], None] = lambda *_: None
    ) -> None:
        """`progress` is given the epochs done and the most that there can be."""
        self._two_way, self._seed, self._progress = two_way, seed % 2**32, progress
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.held_out_losses: list[float] = []

    def fit(self, trees: Trees, labels: NDArray[Any]) -> "LstmClassifier":
        """Trains until the held-out loss stops falling, then on from the best epoch, on all."""
        seen = sorted({subtree.node_type for sample in trees for subtree in sample})
        self._types = {name: number for number, name in enumerate(seen, UNKNOWN + 1)}
        table, targets = SubtreeTable(trees, self._types), torch.tensor(labels, device=self._device)
        generator, everything = np.random.default_rng(self._seed), np.arange(len(trees))
        held_out = hold_out(labels, generator)
        size = int(np.clip(len(trees) // _BATCHES_PER_EPOCH, _BATCH, _LARGEST_BATCH))
        most = MAX_EPOCHS + min(ceil(_FINAL_STEPS * size / len(trees)), _MOST_FINAL_EPOCHS)
        with _seeded_on_one_thread(self._seed):
            network = TreeLstm(len(seen) + 1, int(labels.max()) + 1, two_way=self._two_way)
            self._average = deepcopy(network.to(self._device)).eval()
            optimizer = _optimizer(network)

            def train_epoch(samples: NDArray[Any]) -> None:
                for own in np.array_split(
                    generator.permutation(samples), ceil(len(samples) / size)
                ):
                    optimizer.zero_grad()
                    logits = network(table.batch(own.tolist(), self._device))
                    torch.autograd.backward(cross_entropy(logits, targets[own]))
                    optimizer.step()
                    _move_toward(self._average, network)

            best_epoch, best = 0, None
            self.held_out_losses = losses = []
            for epoch in range(MAX_EPOCHS):
                self._progress(epoch, most)
                train_epoch(np.setdiff1d(everything, held_out))
                if held_out:
                    logits = self._logits(table, held_out)
                    losses.append(cross_entropy(logits, targets[held_out]).item())
                    if best is None or losses[epoch] < losses[best_epoch] - _LEAST_GAIN:
                        best_epoch, best = epoch, deepcopy(self._average.state_dict())
                    elif epoch - best_epoch == PATIENCE:
                        break
            if best is not None:
                network.load_state_dict(best)
                self._average.load_state_dict(best)
            for epoch in range(MAX_EPOCHS, most):
                train_epoch(everything)
                self._progress(epoch + 1, most)
        return self

    def predict_proba(self, trees: Trees) -> NDArray[Any]:
        with _seeded_on_one_thread(self._seed):
            logits = self._logits(SubtreeTable(trees, self._types), range(len(trees)))
            return logits.softmax(dim=1).cpu().numpy()

    @torch.no_grad()
    def _logits(self, table: SubtreeTable, samples: Sequence[int]) -> Tensor:
        batches = (table.batch(own, self._device) for own in chunks(samples, _LARGEST_BATCH))
        return torch.cat([self._average(batch) for batch in batches])


def hold_out(labels: NDArray[Any], generator: np.random.Generator) -> list[int]:
    """A share of each author's samples: at least one, unless it is their only one."""
    held_out: list[int] = []
    for label in np.unique(labels):
        if len(own := np.flatnonzero(labels == label)) > 1:
            held_out += generator.permutation(own)[: max(1, len(own) // _HELD_OUT_ONE_IN)].tolist()
    return held_out


def _optimizer(network: TreeLstm) -> torch.optim.Optimizer:
    body = [each for name, each in network.named_parameters() if not name.startswith("output.")]
    output: dict[str, Any] = {"params": network.output.parameters(), "lr": _OUTPUT_RATE}
    return torch.optim.AdamW([{"params": body}, output], _RATE, fused=True)


def _move_toward(average: TreeLstm, network: TreeLstm) -> None:
    """A moving average of the weights answers more steadily than those of the last step."""
    current = network.state_dict()
    for name, weights in average.state_dict().items():
        if weights.is_floating_point():
            weights.lerp_(current[name], _AVERAGING_RATE)


@contextmanager
def _seeded_on_one_thread(seed: int) -> Iterator[None]:
    """With more threads, sums would depend on their number. The caller's settings come back."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(range(torch.cuda.device_count())):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
