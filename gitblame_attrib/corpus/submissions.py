"""Tells which of one author's files are source that they wrote, and reads them."""

import os
from pathlib import Path

from gitblame_attrib.corpus.binaries import programs as binaries
from gitblame_attrib.corpus.files import Files, joined, read_start, with_line_feeds
from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.brought_in import environment_folders, library_in_banner
from gitblame_attrib.corpus.filters.content import (
    content_tells_language,
    language_in,
    size_limit,
    source_in,
    why_not_written,
)
from gitblame_attrib.corpus.filters.paths import PathFilter
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.features.languages import COMPILED, PROSE, language_of
from gitblame_attrib.snippet import Snippet
from gitblame_attrib.text import split_lines


def sort_files(
    files: Files, options: Options, *, in_folder: bool = False
) -> tuple[dict[str, str], dict[str, str]]:
    """The language of each file that is to be read, and the reason for each other.

    With `in_folder` the paths start with the author's, which only the user's globs see.
    """
    languages, reasons = {}, {}
    inside = {path: path.partition("/")[2] if in_folder else path for path in files}
    paths, environments = options.paths, environment_folders(inside.values())
    for path, file in files.items():
        if isinstance(file, str):
            reasons[path] = file
        elif not os.access(file, os.R_OK):
            reasons[path] = left_out.NO_ACCESS
        elif not (language := _language(path, file, options)):
            reasons[path] = left_out.NOT_SOURCE
        elif not paths.admits(path):
            reasons[path] = left_out.EXCLUDED
        elif reason := PathFilter().reason(inside[path], None, environments):
            reasons[path] = reason
        elif language in left_out.BAD_BINARIES:
            reasons[path] = language
        else:
            languages[path] = language
    return languages, reasons


def read_file(path: str, file: Path | str, language: str) -> Snippet | str:
    """A whole file, or the reason why it is no evidence."""
    if isinstance(file, str):
        return file
    if language in COMPILED:
        return binaries.read_binary(file, path)
    content = with_line_feeds(read_start(file, size_limit(path) + 1))
    if isinstance(source := source_in(path, content), str):
        return source
    if language != PROSE.name and (
        reason := left_out.VENDORED if library_in_banner(source) else why_not_written(source)
    ):
        return reason
    text = joined(split_lines(source))
    return Snippet(text, language, path, whole_file=True) if text.strip() else left_out.EMPTY


def file_language(path: str, options: Options, content: bytes = b"") -> str | None:
    """The language of a file outside a repository, where prose counts too."""
    extension = os.path.splitext(path)[1].lower()
    if language := language_of(path):
        return language.name
    if extension in PROSE.extensions.split():
        return options.language if options.language and extension == ".txt" else PROSE.name
    if content_tells_language(path) and (told := language_in(path, content)):
        return told
    named = options.paths.language(path)
    return (options.language or named) if named or not extension[1:].isalpha() else None


def _language(path: str, file: Path, options: Options) -> str | None:
    if not language_of(path) and (machine := binaries.machine_of_file(file)):
        return machine
    needs_content = content_tells_language(path) and not language_of(path)
    return file_language(
        path, options, read_start(file, size_limit(path)) if needs_content else b""
    )
