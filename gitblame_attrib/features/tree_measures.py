"""Named measures of a syntax tree."""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean

from gitblame_attrib.features.languages import Language
from gitblame_attrib.features.syntax import parse, pieces
from gitblame_attrib.text import to_text

_LEAF_BYTES = 40


def tree_measures(
    texts: Iterable[tuple[bytes, Language]], *, terms: bool
) -> Iterator[tuple[str, float]]:
    """Depth, branching, and each kind of node as a share of the named nodes."""
    counts: Counter[str] = Counter()
    depth_sums: Counter[str] = Counter()
    depths, branches = [], []
    stack = [
        (child, "root", 1)
        for text, language in texts
        if language.grammar
        for piece in pieces(text)
        for child in parse(piece, language).named_children
    ]
    while stack:
        node, parent, depth = stack.pop()
        kind, children = node.type, node.named_children
        depths.append(depth)
        counts[f"node.{kind}"] += 1
        if children:
            branches.append(len(children))
            stack += [(child, kind, depth + 1) for child in children]
        if terms:
            depth_sums[kind] += depth
            counts[f"edge.{parent}.{kind}"] += 1
            if not children:
                counts[f"leaf.{to_text((node.text or b'')[:_LEAF_BYTES])}"] += 1
    yield "ast.nodes", len(depths)
    yield "ast.depth_max", max(depths, default=0)
    yield "ast.depth_mean", fmean(depths or [0])
    yield "ast.branching_max", max(branches, default=0)
    yield "ast.branching_mean", fmean(branches or [0])
    yield from ((name, count / len(depths)) for name, count in counts.items())
    yield from ((f"depth.{k}", total / counts[f"node.{k}"]) for k, total in depth_sums.items())
