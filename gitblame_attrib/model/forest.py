"""A random forest, grown by scikit-learn and kept as plain arrays that NumPy can walk."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.space import Floats
from gitblame_attrib.storage.archive import Archive, require

TREES = 24
DEPTH = 8
_ROWS_PER_TREE = 5_000
_ROWS_AT_ONCE = 2_000


@dataclass(frozen=True)
class Forest:
    """All trees' nodes in one list. A leaf leads to itself."""

    roots: NDArray[np.int64]
    feature: NDArray[np.int64]
    threshold: Floats
    children: NDArray[np.int64]
    share: Floats
    """The share of matches among the training rows that reach each node."""

    @classmethod
    def grow(cls, rows: Floats, matches: NDArray[np.bool_], seed: int) -> "Forest":
        """The rows must hold both matches and others."""
        from sklearn.ensemble import RandomForestClassifier

        generator = np.random.default_rng(seed)
        drawn = generator.permutation(len(rows))[: _ROWS_PER_TREE * 6]
        drawn[:2] = matches.argmax(), matches.argmin()
        grown = RandomForestClassifier(
            TREES,
            max_depth=DEPTH,
            min_samples_leaf=int(np.clip(len(drawn) // 300, 2, 20)),
            max_samples=min(len(drawn), _ROWS_PER_TREE),
            random_state=seed,
        ).fit(rows[drawn], matches[drawn])
        trees = [estimator.tree_ for estimator in grown.estimators_]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])], dtype=np.int64)
        children = []
        for root, tree in zip(roots, trees, strict=True):
            pairs = np.stack([tree.children_left, tree.children_right], axis=1)
            children.append(root + np.where(pairs < 0, np.arange(len(pairs))[:, None], pairs))
        return cls(
            roots,
            np.concatenate([np.maximum(tree.feature, 0) for tree in trees], dtype=np.int64),
            np.concatenate([tree.threshold for tree in trees], dtype=np.float32),
            np.concatenate(children, dtype=np.int64),
            np.concatenate([tree.value[:, 0, 1] for tree in trees], dtype=np.float32),
        )

    def probability(self, rows: Floats) -> Floats:
        result = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = rows[start : start + _ROWS_AT_ONCE]
            values, offsets = part.ravel(), np.arange(len(part))[:, None] * part.shape[1]
            nodes = np.tile(self.roots, (len(part), 1))
            for _ in range(DEPTH):
                right = values.take(self.feature.take(nodes) + offsets) > self.threshold.take(nodes)
                nodes = self.children.take(nodes * 2 + right)
            result[start : start + len(part)] = self.share.take(nodes).mean(axis=1)
        return result

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}/{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def load(cls, archive: Archive, prefix: str, features: int) -> "Forest":
        roots = archive.array(f"{prefix}/roots", np.int64, TREES)
        feature = archive.array(f"{prefix}/feature", np.int64, None)
        nodes = len(feature)
        threshold = archive.array(f"{prefix}/threshold", np.float32, nodes)
        children = archive.array(f"{prefix}/children", np.int64, nodes, 2)
        share = archive.array(f"{prefix}/share", np.float32, nodes)
        for values, most in (
            (roots, nodes - 1),
            (children, nodes - 1),
            (feature, features - 1),
            (share, 1),
        ):
            require(values.min() >= 0 and values.max() <= most)
        return cls(roots, feature, threshold, children, share)
