"""A sample's syntax trees as lists of subtrees, with no names, literals or layout."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from gitblame_attrib.features.languages import LANGUAGES
from gitblame_attrib.features.syntax import parse, pieces
from gitblame_attrib.snippet import Snippet
from gitblame_attrib.text import to_text

MAX_CHILDREN = 6
"""A longer list of children is cut into runs, each under a node of the parent's type."""
_BUILT_IN_TYPES = ("primitive_type", "predefined_type")
_PUNCTUATION = frozenset("( ) [ ] { } , ; \" '".split())


class Subtree(NamedTuple):
    node_type: str
    children: tuple[int, ...]
    """Their places in the list of subtrees, which are before this one's."""


def subtrees(snippets: Sequence[Snippet]) -> list[Subtree]:
    """Each distinct subtree once. Operators and keywords are leaves; punctuation is dropped."""
    places: dict[Subtree, int] = {}

    def place(node_type: str, children: Sequence[int]) -> int:
        while len(children) > MAX_CHILDREN:
            starts = range(0, len(children), MAX_CHILDREN)
            children = [place(node_type, children[at : at + MAX_CHILDREN]) for at in starts]
        return places.setdefault(Subtree(node_type, tuple(children)), len(places))

    for snippet in snippets:
        language = LANGUAGES[snippet.language]
        for piece in pieces(snippet.text) if language.grammar else ():
            # Breadth first, and then backwards, since a tree can be too deep for recursion.
            nodes, spans = [parse(piece, language)], []
            for node in nodes:
                children = [each for each in node.children if each.type not in _PUNCTUATION]
                spans.append(slice(len(nodes), len(nodes) + len(children)))
                nodes += children
            found = [0] * len(nodes)
            for number in reversed(range(len(nodes))):
                found[number] = place(_type_of(nodes[number]), found[spans[number]])
    return list(places)


def _type_of(node: Node) -> str:
    """Some grammars have one node type for the keywords `int`, `double` and so on."""
    return to_text(node.text or b"") if node.type in _BUILT_IN_TYPES else node.type
