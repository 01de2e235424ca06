"""Named measures of a syntax tree."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from sys import intern

from gitblame_attrib.features.languages import Language
from gitblame_attrib.features.syntax import parse, pieces
from gitblame_attrib.text import to_text

Measures = dict[str, float]
_LEAF_BYTES = 40


def tree_measures(texts: Iterable[tuple[bytes, Language]], *, terms: bool) -> Measures:
    """Depth, branching, and each kind of node as a share of the named nodes."""
    level = [
        child
        for text, language in texts
        if language.grammar
        for piece in pieces(text)
        for child in parse(piece, language).named_children
    ]
    kinds: list[str] = []
    depths: list[int] = []
    branches: list[int] = []
    edges: list[str] = []
    parents, leaves = ["root"] * len(level), []
    depth = 0
    while level:  # a whole level at a time, which leaves the loops to C
        depth += 1
        own, children = [node.type for node in level], [node.named_children for node in level]
        kinds += own
        depths += [depth] * len(level)
        branches += filter(None, map(len, children))
        if terms:
            edges += map(".".join, zip(parents, own, strict=True))
            leaves += [node for node, below in zip(level, children, strict=True) if not below]
            parents = [kind for kind, below in zip(own, children, strict=True) for _ in below]
        level = list(chain.from_iterable(children))
    found = {
        "ast.nodes": len(kinds),
        "ast.depth_max": depth,
        "ast.depth_mean": mean(depths),
        "ast.branching_max": max(branches, default=0),
        "ast.branching_mean": mean(branches),
        **shares("node", kinds),
    }
    if terms:
        words = [to_text((node.text or b"")[:_LEAF_BYTES]) for node in leaves]
        found |= shares("edge", edges) | shares("leaf", words, len(kinds))
        by_kind = defaultdict(list)
        for kind, at in zip(kinds, depths, strict=True):
            by_kind[f"depth.{kind}"].append(at)
        found |= {name: mean(values) for name, values in by_kind.items()}
    return found


def mean(numbers: Sequence[int]) -> float:
    """Zero for none."""
    return sum(numbers) / (len(numbers) or 1)


def shares(family: str, things: Sequence[str], total: int = 0) -> Measures:
    """How often each thing occurs, out of `total` or else of them all."""
    counts = dict.fromkeys(things, 0)  # a Counter takes longer to make than most take to fill
    for thing in things:
        counts[thing] += 1
    return {intern(f"{family}.{thing}"): n / (total or len(things)) for thing, n in counts.items()}
