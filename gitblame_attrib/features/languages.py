"""The table of languages. Adding one is adding a row, and its grammar wheel."""

import posixpath
from dataclasses import dataclass

_QUOTED = rb'"(?:\\.|[^"\\\n])*+"' + rb"|'(?:\\.|[^'\\\n])*+'"
_BACKTICKED = _QUOTED + rb"|`(?:\\.|[^`\\\n])*+`"
# A fragment may start inside a block comment, so a line that starts with "* " counts as one.
_SLASHES = rb"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|\n[ \t]*+\*(?:[ /][^\n]*|(?=\n))"
_HASH = rb"#[^\n]*"
_DOCSTRING = rb'"""(?s:.*?)"""' + rb"|'''(?s:.*?)'''" + rb'|"""[^\n]*'


@dataclass(frozen=True)
class Language:
    name: str
    extensions: str
    grammar: str | None = None
    """The wheel's `module:function`. Without one, a language gets the text features alone."""
    comment: bytes = _SLASHES
    string: bytes = _QUOTED


OTHER = Language(
    "other",
    ".sh .bash .zsh .ps1 .pl .pm .lua .tcl .r .jl .swift .kt .kts .scala .groovy .dart .m .mm .hs"
    " .ml .mli .fs .ex .exs .erl .clj .lisp .el .scm .zig .nim .vb .pas .f90 .sql .asm .v .sv .vhd"
    " .y .yy .l .pyx .cu .sol .vue .svelte",
    comment=_SLASHES + rb"|#[ \t][^\n]*|--[ \t][^\n]*",
)

_ROWS = (
    Language("c", ".c", "tree_sitter_c:language"),
    Language("cpp", ".cc .cpp .cxx .c++ .h .hh .hpp .hxx .inl .ipp", "tree_sitter_cpp:language"),
    Language("python", ".py .pyi .pyw", "tree_sitter_python:language", _DOCSTRING + b"|" + _HASH),
    Language(
        "javascript", ".js .jsx .mjs .cjs", "tree_sitter_javascript:language", string=_BACKTICKED
    ),
    OTHER,
)
LANGUAGES = {language.name: language for language in _ROWS}
_BY_EXTENSION = {end: language for language in _ROWS for end in language.extensions.split()}


def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(posixpath.splitext(path)[1].lower())
