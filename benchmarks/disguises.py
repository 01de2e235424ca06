"""Ways to disguise C++. The results are read for their style, and never compiled."""

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from tree_sitter import Node

from gitblame_attrib.features.languages import LANGUAGES
from gitblame_attrib.features.syntax import parse

_NAMES = ("identifier", "field_identifier", "type_identifier")
_DECLARING = ("preproc_def", "preproc_function_def", "struct_specifier", "class_specifier")
_DECLARING += ("alias_declaration", "enumerator", "enum_specifier")
_LISTING = ("preproc_params", "reference_declarator", "type_parameter_declaration")


def formatted(sources: Sequence[bytes]) -> list[bytes]:
    """In clang-format's LLVM style."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.cpp") for number in range(len(sources))]
        for path, source in zip(paths, sources, strict=True):
            path.write_bytes(source.replace(b"\r\n", b"\n"))
        subprocess.run(["clang-format", "-i", "--style=LLVM", *paths], check=True)
        return [path.read_bytes() for path in paths]


def without_comments(source: bytes) -> bytes:
    """A line that had nothing but a comment goes too."""
    comments = [(node, b"\0") for node in _nodes(source) if node.type == "comment"]
    lines = _replaced(source, comments).split(b"\n")
    kept = [line for line in lines if b"\0" not in line or line.strip(b"\0 \t\r")]
    return b"\n".join(
        line.rstrip(b"\0 \t\r").replace(b"\0", b" ") if b"\0" in line else line for line in kept
    )


def renamed(source: bytes) -> bytes:
    """Each name that the file declares becomes v1, v2 and so on. Libraries' names stay."""
    nodes = list(_nodes(source))
    declared = [node.text for node in nodes if node.type in _NAMES and _is_declared(node)]
    order = dict.fromkeys(name for name in declared if name != b"main")
    new = {name: b"v%d" % number for number, name in enumerate(order, 1)}
    changes = []
    for node in nodes:
        if node.type in _NAMES and node.text in new:
            changes.append((node, new[node.text]))
        elif node.type == "preproc_arg":  # a macro's body, which the grammar leaves as text
            inner = [
                (n, new[n.text]) for n in _nodes(node.text) if n.type in _NAMES and n.text in new
            ]
            changes.append((node, _replaced(node.text, inner)))
    return _replaced(source, changes)


def _is_declared(node: Node) -> bool:
    parent = node.parent
    if parent.type in _DECLARING:
        return node == parent.child_by_field_name("name")
    return parent.type in _LISTING or node in parent.children_by_field_name("declarator")


def _nodes(source: bytes) -> Iterator[Node]:
    """In the order of the text."""
    stack = [parse(source, LANGUAGES["cpp"])]
    while stack:
        yield (node := stack.pop())
        stack += reversed(node.children)


def _replaced(source: bytes, changes: Sequence[tuple[Node, bytes]]) -> bytes:
    parts, end = [], 0
    for node, text in changes:
        parts += [source[end : node.start_byte], text]
        end = node.end_byte
    return b"".join([*parts, source[end:]])
