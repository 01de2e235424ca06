"""Whether two versions of a file are the same program: the same syntax tree, comments aside."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache

import tree_sitter

from gitblame_attrib.features.habits.habit import C_FAMILY
from gitblame_attrib.features.habits.reading import BLANK, DIRECTIVE, Reading
from gitblame_attrib.features.languages import LANGUAGES
from gitblame_attrib.features.syntax import parse
from gitblame_attrib.snippet import squeeze
from gitblame_attrib.text import decode

_MOST_BYTES = 1_000_000
# Nodes in which white space is content.
_VERBATIM = re.compile(
    r"string|char|regex|template_(?:sub|lit)|jsx|heredoc|token_tree|text|subshell"
)
_PREPROCESSOR = re.compile(rb"^[ \t]*#(?:.*\\\r?\n)*.*|.*\\\r?\n.*", re.MULTILINE)
# Tree-sitter reads `a--b` or `0xE+1` as the grammar would like; a compiler takes the longest token.
_C_TOKEN = re.compile(
    r"\.?\d(?:[eEpP][+-]|[\w.'])*|\w+|\+\+|--|->\*?|<<=?|>>=?|<=>|&&|\|\||::|[-+*/%&|^<>=!]=|\S"
)
_MAKES_STRING = re.compile(rb"#[ \t]*define[ \t]+(\w+)\((?:[^\n#]|\\\r?\n)*#")
_READ_COMMENTS = {"rust": ("///", "//!", "/**"), "php": ("/**",)}
_GO_READS_COMMENTS = re.compile(r'import "C"|// (?:Unordered o|O)utput:')
_ESSENCE = str.maketrans("'", '"', BLANK)
_MACRO = r"\b(?:[A-Z][A-Z\d_]+|\w*assert\w*%s)\s*\("


def same_meaning(before: bytes, after: bytes, language: str) -> bool:
    """False also where that can't be shown: with no grammar, or in a file that does not parse."""
    original = _original(before, language)
    return original is not None and original == _meaning(after, language)


def _meaning(content: bytes, language: str) -> list[object] | None:
    if not LANGUAGES[language].grammar or len(content) > _MOST_BYTES:
        return None
    if language == "python":
        tree = _python_tree(content)
        return None if tree is None else [tree, *_directives(content, language)]
    root = parse(content, LANGUAGES[language])
    if language not in C_FAMILY:
        quotes_differ = language not in ("javascript", "typescript", "tsx")
        nodes = _nodes(root, content, quotes_differ)
        return None if root.has_error else [*nodes, *_directives(content, language)]
    # Macros leave errors in most C files, but there the same tokens are the same program.
    return [*_nodes(root, content), *_preprocessed(content), *_directives(content, language)]


_original = lru_cache(maxsize=8)(_meaning)


def _python_tree(content: bytes) -> str | None:
    """From Python's own parser, in which docstrings are values and indentation is structure."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(content))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _nodes(root: tree_sitter.Node, content: bytes, quotes_differ: bool = True) -> Iterator[object]:
    stack, done = [(root, 0)], 0
    while stack:
        node, depth = stack.pop()
        if node.child_count and "comment" not in node.type and not _VERBATIM.search(node.type):
            yield depth, node.type
            stack += [(child, depth + 1) for child in reversed(node.children)]
            continue
        if skipped := squeeze(content[done : node.start_byte]):
            yield skipped
        text, done = content[node.start_byte : node.end_byte], node.end_byte
        if node.type == "string" and not quotes_differ:
            text = text[1:-1]
        if "comment" not in node.type:
            yield depth, node.type, text
    yield squeeze(content[done:])


def _preprocessed(content: bytes) -> Iterator[object]:
    """What the preprocessor sees: directives, tokens, and arguments that it may make a string."""
    yield _PREPROCESSOR.findall(content)
    code = Reading.of(decode(content), "cpp").code.replace(BLANK, " ")
    yield _C_TOKEN.findall(code)
    own = "".join(f"|{decode(name)}" for name in _MAKES_STRING.findall(content))
    brackets, end = re.compile(r"[()]|\Z"), 0
    for call in re.finditer(_MACRO % own, code):
        if call.start() >= end:
            depth, end = 1, call.end()
            for bracket in brackets.finditer(code, end):
                depth, end = depth + (1 if bracket[0] == "(" else -1), bracket.end()
                if not depth:
                    break
            yield code[call.end() : end - 1].split()


def _directives(content: bytes, language: str) -> Iterator[object]:
    """Comments that tools read, each with the code of its own line and of the next."""
    text = decode(content)
    code, read = Reading.of(text, language).code, _READ_COMMENTS.get(language, ())
    is_all_read = language == "go" and _GO_READS_COMMENTS.search(text)
    for found in re.finditer(f"{BLANK}+(?:\n{BLANK}+)*", code):
        comment = text[found.start() : found.end()]
        if is_all_read or comment.startswith(read) or DIRECTIVE.search(comment):
            line = code[code.rfind("\n", 0, found.start()) + 1 : found.start()]
            lines = (line + code[found.end() : found.end() + 2_000]).split("\n", 2)[:2]
            yield comment, ["".join(each.translate(_ESSENCE).split()) for each in lines]
