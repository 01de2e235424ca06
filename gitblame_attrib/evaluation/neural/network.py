"""An LSTM over each node's subtrees, after Alsulami et al. (2017)."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence

from gitblame_attrib.evaluation.neural.batches import TreeBatch

_STATE, _DETECTORS = 64, 1_024
_SUBTREE_DROPOUT, _DETECTOR_DROPOUT = 0.5, 0.4
_CHILDREN_GAIN, _TYPE_GAIN = 4, 0.5
"""An LSTM's outputs start small, and would otherwise be drowned by the node's own embedding."""
_POOLED_LENGTH = 10


class TreeLstm(nn.Module):
    """The paper classifies the root's state. This takes each detector's maximum over all subtrees,
    so that a habit deep in the tree reaches the output in one step.
    """

    def __init__(self, node_types: int, authors: int, *, two_way: bool) -> None:
        super().__init__()
        self.embedding = nn.Embedding(node_types, _STATE)
        width = _STATE // 2 if two_way else _STATE
        self.lstm = nn.LSTM(_STATE, width, batch_first=True, bidirectional=two_way)
        self.state_norm = nn.LayerNorm(_STATE)
        self.batch_norm = nn.BatchNorm1d(_STATE, affine=False)
        self.detectors = nn.Linear(_STATE, _DETECTORS)
        self.output = nn.Linear(_DETECTORS, authors)
        for weights in (*self.lstm.parameters(), self.detectors.weight):
            if weights.dim() == 2:
                nn.init.kaiming_normal_(weights, nonlinearity="linear")
        nn.init.constant_(self.detectors.bias, -1.5)  # so that each fires on few subtrees
        nn.init.zeros_(self.output.weight)

    def forward(self, batch: TreeBatch) -> Tensor:
        """By sample and author, a logit."""
        states = self.states(batch)
        self.batch_norm.train(self.training and len(states) > 1)  # one row has no variance
        detected = functional.relu(self.detectors(self.batch_norm(states)))
        rows, owners = batch.rows, batch.owners
        if self.training:
            kept = torch.rand(len(rows), device=rows.device) > _SUBTREE_DROPOUT
            rows, owners = rows[kept], owners[kept]
        starts = torch.searchsorted(owners, torch.arange(batch.size, device=rows.device))
        pooled = functional.embedding_bag(rows, detected, starts, mode="max")
        pooled = functional.normalize(pooled - pooled.mean(1, keepdim=True)) * _POOLED_LENGTH
        logits: Tensor = self.output(functional.dropout(pooled, _DETECTOR_DROPOUT, self.training))
        return logits

    def states(self, batch: TreeBatch) -> Tensor:
        """A vector for each subtree, from its node's type and its children's vectors in order."""
        leaves, *levels = batch.levels
        states: Tensor = self.state_norm(self.embedding(leaves.types))
        for level in levels:
            own = self.embedding(level.types)
            steps = functional.embedding(level.children, states) + own[:, None]
            packed = pack_padded_sequence(steps, level.lengths.cpu(), True, enforce_sorted=False)
            _, (last, _) = self.lstm(packed)
            children = torch.cat(last.unbind(), dim=1)
            new = self.state_norm(children * _CHILDREN_GAIN + own * _TYPE_GAIN)
            states = torch.cat([states, new])
        return states
