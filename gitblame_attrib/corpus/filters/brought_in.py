"""The signs of code that was brought in: a library, an environment, or another project."""

import posixpath
import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from gitblame_attrib.features.languages import BUILD, language_of
from gitblame_attrib.text import to_text, without_bom

_BANNER_BYTES = 1_500
_LIBRARIES = (
    r"jquery|sizzle|zepto|bootstrap|popper|lodash|underscore|backbone|angular(?:js)?|react|preact"
    r"|vue|knockout|ember|moment|d3|three|chart|highcharts|plotly|echarts|leaflet|modernizr"
    r"|handlebars|mustache|require(?:js)?|axios|socket\.io|font ?awesome|swiper|slick|select2"
    r"|datatables|codemirror|tinymce|ckeditor|mathjax|katex|highlight|prism(?:js)?|marked|p5|phaser"
    r"|pixi|gsap|htmx|alpine|hammer|html5 ?shiv|dompurify|lunr|mootools|owl carousel|foundation"
)
_SINGLE_FILES = (
    r"stb_\w+|cjson|miniz|lodepng|doctest|catch2?|json for modern c\+\+|tinyxml-?2?|pugixml|sqlite"
    r"|dear imgui|uthash|linenoise|xxhash|httplib|nuklear|miniaudio|unity project|jsmn|inih"
)
_COMMENT = re.compile(r"\s*(?:/\*.*?(?:\*/|\Z)|(?://|#)[^\n]*)", re.DOTALL)
_VERSION = re.compile(r"(?:\bv|version:? ?|[ @])\d+\.\d+", re.IGNORECASE)
_LICENCE_VERSION = re.compile(r"(?:licen[sc]e|gpl|mpl|apache)\W{0,3}(?:v|version ?)?\d", re.I)
_TERMS = re.compile(r"copyright|\(c\)|©|licen[sc]e|public domain", re.IGNORECASE)
# A banner starts a line with the library's name, where a remark on using it has a sentence.
_NAMED = re.compile(
    rf"^[^\w\n]*+(?:(?<=@)(?:license|preserve) )?(?:({_LIBRARIES})(?:[ .-]?js)?"
    r"(?: javascript library| ui| core|-dom)?(?:[ :@|-]+(?:v|version:? )?\d+\.\d|\s*$| <?https?:)"
    rf"|({_SINGLE_FILES})(?:\.h(?:pp)?)?(?:[ ,:-]+(?:v|version )?\d+\.\d|\s*$| -+ ))"
    r"|\b(cjson) contributors|amalgamation of many separate C source files from (sqlite)",
    re.IGNORECASE | re.MULTILINE,
)
_RELEASED = re.compile(
    r"\s*/\*[!*]\W*(?:@license |@preserve |(?<=!)\W*)([\w.@/-]+)[^\n]{0,40}?v\d+\.\d+\.\d"
)

_ENVIRONMENT = re.compile(
    r"((?:.*/)?)(?:pyvenv\.cfg$|conda-meta/|(?:lib(?:64)?/(?:python|pypy)[\d.]+|Lib)/site-packages/)"
)
_ENVIRONMENT_PARTS = "bin Scripts lib lib64 Lib include Include share etc pkgs Library".split()

_LICENCE = re.compile(r"(?:un)?licen[sc]e|copying", re.IGNORECASE)
_IMPORT = re.compile(
    rb"(?:[\w/.()-]+: |\[[^\]]*\] )?(?:initial )?"
    rb"(?:import|(?:re-?)?vendor|bundle)(?:ed|s|ing)?\b(?!:)",
    re.IGNORECASE,
)
_TAKEN = re.compile(
    rb"(?:[\w/.()-]+: )?(?:add|cop[yi]|pull|bring|includ|embed)\w* .*"
    rb"\b(?:vendored|third[- ]party (?:code|lib)|copy of|from upstream|upstream (?:sources|code))",
    re.IGNORECASE,
)
_OUTSIDE = re.compile(rb"\d\.\d|https?://|\b(?:upstream|library|project|sources|snapshot)\b", re.I)
_SUBTREE = re.compile(rb"Squashed '.*' (?:content|changes) from")
_MANY_FILES, _TOO_MANY_FILES = 10, 100


def library_in_banner(content: bytes) -> str | None:
    """The library that a file's first comments announce, with a version or terms of use."""
    head, end = to_text(without_bom(content[:_BANNER_BYTES])), 0
    while comment := _COMMENT.match(head, end):
        end = comment.end()
    return _library(head[:end])


@lru_cache(maxsize=256)  # a project's files mostly share one header
def _library(banner: str) -> str | None:
    terms, version = _TERMS.search(banner), _VERSION.search(_LICENCE_VERSION.sub("", banner))
    if not terms and not version:
        return None
    found = _NAMED.search(banner) or (terms and _RELEASED.match(banner))
    if not found or not (terms or _VERSION.search(found[0])):
        return None
    if found.re is _NAMED and found[1] and not version and "@license" not in banner:
        return None  # many of those names are ordinary words
    return next(filter(None, found.groups())).lower()


def is_readme_of(readme: bytes, library: str) -> bool:
    """Whether a project is itself that library, as its title is the library's name."""
    title = re.search(rb"[A-Za-z][\w.+ -]*", readme[:_BANNER_BYTES])
    return bool(title and title[0].decode().strip().lower() in (library, library.split("_")[0]))


def environment_folders(paths: Iterable[str]) -> tuple[str, ...]:
    """The folders of Python environments, whatever they are called, each with a final slash."""
    likely = (p for p in paths if "pyvenv.cfg" in p or "conda-meta/" in p or "site-packages/" in p)
    tops = {found[1] for found in map(_ENVIRONMENT.match, likely) if found}
    return tuple(f"{top}{part}/" for top in sorted(tops) for part in _ENVIRONMENT_PARTS)


def licensed_folders(paths: Iterable[str]) -> tuple[str, ...]:
    """The folders below the top that have a licence file of their own."""
    pairs = map(posixpath.split, paths)
    return tuple(
        f"{folder}/"
        for folder, name in pairs
        if folder and _LICENCE.fullmatch(re.sub(r"(?i)(-\w+)?(\.(txt|md|rst))?$", "", name))
    )


def imported_files(
    message: bytes, created: Collection[str], written: Collection[str], *, is_first: bool
) -> set[str]:
    """Which of a commit's source files come from another project.

    `created` are all its new files, and `written` the source files with new lines in them. A first
    commit brings its author's own project, unless it says otherwise.
    """
    subject, new = message.partition(b"\n")[0], set(written).intersection(created)
    says_import = _IMPORT.match(subject)
    if _SUBTREE.match(subject):
        return set(written)
    outside = _OUTSIDE.search(subject)
    if _TAKEN.match(subject) or (says_import and outside and (not is_first or b"." in outside[0])):
        return new
    programs = sum(language_of(path) is not BUILD for path in new)  # a new build system is neither
    if not is_first and programs >= (_MANY_FILES if says_import else _TOO_MANY_FILES):
        return new
    if not new:
        return new
    folders = environment_folders(created) + (() if is_first else licensed_folders(created))
    return {path for path in new if path.startswith(folders)}
