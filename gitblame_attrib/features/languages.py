"""The table of languages. Adding one is adding a row, and its grammar wheel."""

import posixpath
import re
from dataclasses import dataclass
from functools import lru_cache

from gitblame_attrib.errors import InputError
from gitblame_attrib.text import without_bom

# An escaped quote opens nothing, or a line of them would be scanned once for each.
_DOUBLE_QUOTED = rb'"(?<!\\")(?>(?:\\.|[^"\\\n]++)*)"'
_QUOTED = _DOUBLE_QUOTED + rb"|'(?<!\\')(?>(?:\\.|[^'\\\n]++)*)'"
_BACKTICKED = _QUOTED + rb"|`(?<!\\`)(?>(?:\\.|[^`\\\n]++)*)`"
_NO_LIFETIMES = _DOUBLE_QUOTED + rb"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'"
# A fragment may start inside a block comment, so a line that starts with "* " counts as one.
_SLASHES = rb"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|\n[ \t]*+\*(?:[ /][^\n]*|(?=\n))"
_NOTHING = rb"(?!)"
_HASH = rb"#[^\n]*"
_BEGIN_END = rb"\n=begin\b(?s:.*?)(?:\n=end\b|\Z)"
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
    " .y .yy .l .pyx .cu .sol .vue .svelte .gradle .bat .cmd .ksh .fish .awk",
    comment=_SLASHES + rb"|#[ \t][^\n]*|--[ \t][^\n]*",
)

PROSE = Language("prose", ".txt .md", comment=_NOTHING, string=_NOTHING)
"""Counts only outside repositories, whose documents are not source."""

BUILD = Language("build", ".mk .mak .cmake .bzl .bazel .am .ac .m4", comment=_HASH)

_ROWS = (
    Language("c", ".c", "tree_sitter_c:language"),
    Language("cpp", ".cc .cpp .cxx .c++ .h .hh .hpp .hxx .inl .ipp", "tree_sitter_cpp:language"),
    Language("python", ".py .pyi .pyw", "tree_sitter_python:language", _DOCSTRING + b"|" + _HASH),
    Language(
        "javascript", ".js .jsx .mjs .cjs", "tree_sitter_javascript:language", string=_BACKTICKED
    ),
    Language("java", ".java", "tree_sitter_java:language"),
    Language("go", ".go", "tree_sitter_go:language", string=_BACKTICKED),
    Language("rust", ".rs", "tree_sitter_rust:language", string=_NO_LIFETIMES),
    Language(
        "typescript",
        ".ts .mts .cts",
        "tree_sitter_typescript:language_typescript",
        string=_BACKTICKED,
    ),
    Language("tsx", ".tsx", "tree_sitter_typescript:language_tsx", string=_BACKTICKED),
    Language("csharp", ".cs", "tree_sitter_c_sharp:language"),
    Language("ruby", ".rb .rake .gemspec", "tree_sitter_ruby:language", _BEGIN_END + b"|" + _HASH),
    # A hunk has no "<?php", without which the other grammar takes it for HTML.
    Language("php", ".php", "tree_sitter_php:language_php_only", _SLASHES + rb"|#(?!\[)[^\n]*"),
    BUILD,
    OTHER,
)
_WRITTEN = {language.name: language for language in (*_ROWS, PROSE)}
X86_64, AARCH64 = Language("x86-64", ""), Language("aarch64", "")
COMPILED = {language.name: language for language in (X86_64, AARCH64)}
"""A binary is known by its first bytes, and its snippet holds a listing."""
LANGUAGES = _WRITTEN | COMPILED
_FAMILIES = {"cpp": "c", "typescript": "javascript", "tsx": "javascript"}
_BY_EXTENSION = {end: language for language in _ROWS for end in language.extensions.split()}
_BY_FILE_NAME = {
    **dict.fromkeys(("makefile", "gnumakefile", "cmakelists.txt", "meson.build"), BUILD),
    **dict.fromkeys(("dockerfile", "containerfile", "justfile", "kbuild"), BUILD),
    **dict.fromkeys(("sconstruct", "sconscript"), _WRITTEN["python"]),
    **dict.fromkeys(("rakefile", "gemfile", "vagrantfile"), _WRITTEN["ruby"]),
    "jenkinsfile": OTHER,
}
_BUILD_VARIANT = re.compile(r"(?:make|docker)file\.(?!in$|md$|txt$|rst$|bak$|orig$)\w+")
_INTERPRETER = re.compile(rb"#! ?(?:\S*/env(?: +(?:-\S+|\w+=\S*))* +|/(?:\S*/)?)([A-Za-z]+)")
_INTERPRETERS = {
    **dict.fromkeys(("python", "ipython", "pypy", "uv"), "python"),
    **dict.fromkeys(("node", "nodejs", "deno", "bun"), "javascript"),
    **dict.fromkeys(("ts", "tsx"), "typescript"),
    "make": BUILD.name,
}
_SCRIPT_EXTENSIONS = ("", ".cgi", ".fcgi", ".command", ".bats", ".t")


@lru_cache(maxsize=1 << 14)
def language_of(path: str) -> Language | None:
    name = posixpath.basename(path).lower()
    found = _BY_FILE_NAME.get(name) or _BY_EXTENSION.get(posixpath.splitext(name)[1])
    return found or (BUILD if _BUILD_VARIANT.fullmatch(name) else None)


def may_be_script(path: str) -> bool:
    """Whether a file's name leaves its language to a #! line."""
    name = posixpath.basename(path)
    return posixpath.splitext(name)[1].lower() in _SCRIPT_EXTENSIONS and not name.isupper()


def script_language(content: bytes) -> Language | None:
    """By the #! line."""
    found = _INTERPRETER.match(without_bom(content))
    return language_run_by(found[1].decode().lower()) if found else None


def language_run_by(program: str) -> Language:
    """By the name of an interpreter, or of a notebook's kernel language."""
    try:
        return language_named(_INTERPRETERS.get(program, program))
    except InputError:
        return OTHER


def language_named(name: str) -> Language:
    """By its name or one of its extensions, in any letter case."""
    key = name.lower().replace("#", "sharp").lstrip(".")
    if language := _WRITTEN.get(key) or _BY_EXTENSION.get(f".{key}"):
        return language
    raise InputError(f"{name!r} is no language; use one of {', '.join(_WRITTEN)}.")


def family_of(name: str) -> str:
    """One name for languages so close that what is learned of one holds for the other."""
    return _FAMILIES.get(name, name)
