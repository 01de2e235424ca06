"""What `who` is asked about: a file, some of its lines, a folder, commits, a patch, or text."""

import os
import posixpath
import re
import sys
import tempfile
from collections.abc import Sequence, Sized
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from gitblame_attrib import notebook
from gitblame_attrib.arguments import check_fields
from gitblame_attrib.corpus.binaries import programs as binaries
from gitblame_attrib.corpus.files import is_archive, joined, list_files, read_start, with_line_feeds
from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.content import REMEDIES, language_in, size_limit, source_in
from gitblame_attrib.corpus.filters.left_out import LeftOut
from gitblame_attrib.corpus.filters.paths import (
    reasons_to_leave_out,
    source_languages,
    why_not_loaded,
)
from gitblame_attrib.corpus.history.revisions import read_revisions
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.patch_files import is_patch, read_patch
from gitblame_attrib.corpus.refusals import nothing_left
from gitblame_attrib.corpus.submissions import file_language, read_file, sort_files
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.languages import BUILD, COMPILED, OTHER, PROSE, language_named
from gitblame_attrib.git.owners import Until, owners_of_file, owners_of_files
from gitblame_attrib.git.repository import Repository, open_repository, resolve_commit
from gitblame_attrib.snippet import Sample, Snippet
from gitblame_attrib.text import split_lines

_Span = tuple[int, int]
MAX_FOLDER_FILES = 1_000
_LINES = re.compile(r"(.+):(\d+)(?:[-,](\d+))?", re.DOTALL)


@dataclass(frozen=True)
class Text:
    """Code that is in no file. Without a language, the one most common in the model is taken."""

    content: str | bytes
    language: str | None = None

    def __post_init__(self) -> None:
        check_fields(self)


@dataclass(frozen=True)
class Target:
    name: str
    samples: list[Sample]
    commits: frozenset[str] = frozenset()
    """The commits that wrote it."""
    repository: Repository | None = None
    """The repository that it is known to be from."""
    notes: Sequence[str] = ()


class TargetReader:
    """Reads targets. Paths and revisions are taken from `folder`."""

    def __init__(
        self,
        folder: Path,
        options: Options,
        stack: ExitStack,
        until: Until = lambda _: False,
    ) -> None:
        """A file's commits are listed only up to one for which `until` holds."""
        self.folder, self.options, self._stack, self._until = folder, options, stack, until
        self._opened: dict[Path, Repository | None] = {}

    @cached_property
    def repository(self) -> Repository:
        return self._stack.enter_context(open_repository(self.folder, self.options.rev))

    def read(self, target: str | Path | Text) -> Target:
        """A snippet of unknown language has the language ""."""
        if isinstance(target, Text):
            content = target.content.encode() if isinstance(target.content, str) else target.content
            if binaries.machine_of(content):
                return _program("-", binaries.binary_snippet(content, "-"))
            path = notebook.EXTENSION if notebook.read_notebook(content) else ""
            source, named = _readable("The text", path, content), target.language
            if is_patch("", source):
                return self._patch("-", source)
            named = named or self.options.language or language_in(path, content)
            language = language_named(named).name if named else ""
            return Target("-", [_text_sample("-", split_lines(source), language)])
        name = str(target)
        if name == "-":
            return self.read(Text(sys.stdin.buffer.read(binaries.MAX_BINARY_BYTES + 1)))
        if (self.folder / name).is_dir() and self.options.rev and (found := self._tracked(name)):
            return self._at_revision(name, *found)
        if (self.folder / name).is_dir() or is_archive(self.folder / name):
            return self._folder(name, self.folder / name)
        if (self.folder / name).exists():
            return self._file(name, self.folder / name)
        path, span = split_span(name)
        if (self.folder / path).is_file():
            return self._file(name, self.folder / path, span)
        if (found := self._tracked(name)) and not resolve_commit(self.repository.origin, name):
            return self._at_revision(name, *found)
        return self._commits(name)

    def is_path(self, name: str) -> bool:
        on_disk = name == "-" or (self.folder / split_span(name)[0]).exists()
        return on_disk or bool(self.options.rev and self._tracked(name))

    def locate(self, path: Path) -> tuple[Repository, str] | None:
        """The repository that tracks a file, and the file's path in it."""
        path = path.resolve()
        top = next((folder for folder in path.parents if (folder / ".git").exists()), None)
        if top is None:
            return None
        if top not in self._opened:
            own = top == self.folder.resolve() or top in self.folder.resolve().parents
            try:
                opened = open_repository(top, self.options.rev if own else None)
                self._opened[top] = self._stack.enter_context(opened)
            except InputError:  # such as one with no commits, which tracks nothing
                self._opened[top] = None
        repository, inside = self._opened[top], path.relative_to(top).as_posix()
        return (repository, inside) if repository and inside in repository.files else None

    def _at_revision(self, name: str, inside: str, paths: list[str], span: _Span | None) -> Target:
        """A file or a folder as the revision has it, which takes no work tree."""
        repository = self.repository
        if paths == [inside]:
            return self._source(name, inside, self._blob(repository, inside), span, repository)
        blobs = {path: repository.files[path] for path in paths}
        known = source_languages(repository, blobs.items(), self.options.paths)
        reasons = reasons_to_leave_out(repository, dict(known.keys()), self.options.paths)
        languages = {path: own for (path, _), own in known.items() if path not in reasons}
        _require_few(name, languages)
        contents = repository.contents(blobs[path] for path in languages)
        texts = {p: split_lines(notebook.as_source(p, contents[blobs[p]])) for p in languages}
        samples = [
            _text_sample(path, lines, languages[path], posixpath.basename(path))
            for path, lines in texts.items()
            if b"".join(lines).strip()
        ]
        skipped = LeftOut(files=reasons)
        if not samples:
            raise nothing_left(name, skipped)
        commits = owners_of_files(repository, list(languages), self._until, self.options.workers)
        return Target(name, samples, frozenset(commits), repository, skipped.notes(name))

    def _tracked(self, name: str) -> tuple[str, list[str], _Span | None] | None:
        """The path in the revision, the files at or below it, and the lines that are asked for."""
        try:
            repository = self.repository
        except InputError:
            return None
        if repository.work_tree and not self.options.rev:
            return None
        here = self.folder.resolve()
        for path, span in ((name, None), split_span(name)):
            inside = Path(os.path.relpath(here / path, repository.work_tree or here)).as_posix()
            paths = [p for p in repository.files if f"./{p}/".startswith(_prefix(inside))]
            if paths == [inside] or (paths and not span):
                return inside, paths, span
        return None

    def _folder(self, name: str, path: Path) -> Target:
        """Its source files; its prose only if it has none. An archive is read as a folder."""
        scratch = self._stack.enter_context(tempfile.TemporaryDirectory(prefix="blame-attrib-"))
        listed = list_files(path, Path(scratch))
        if reason := listed.get(""):
            raise InputError(f"{name} can't be judged ({reason}); {REMEDIES[str(reason)]}.")
        languages, skipped = sort_files(listed, self.options)
        kind = binaries.commonest_kind(each for each in languages.values() if each != BUILD.name)
        languages = {each: own for each, own in languages.items() if binaries.kind_of(own) == kind}
        files = [each for each in languages if languages[each] != PROSE.name] or list(languages)
        _require_few(name, files)
        self.locate(path / "file")  # opens the repository before several threads ask for it
        workers = self.options.workers
        found = workers.map(
            lambda inside: read_file(posixpath.basename(inside), listed[inside], languages[inside]),
            files,
            "Reading files",
        )
        members = dict(zip(files, found, strict=True))
        read = {inside: each for inside, each in members.items() if isinstance(each, Snippet)}
        skipped |= {inside: each for inside, each in members.items() if isinstance(each, str)}
        notes = LeftOut(files=skipped).notes(name)
        if not read and set(skipped.values()) - {left_out.NOT_SOURCE}:
            raise InputError(" ".join([str(nothing_left(name, LeftOut(files=skipped))), *notes]))
        if not read:
            raise InputError(
                f"{name} has no source files to judge; files with no extension need --language,"
                f" and other kinds --include. {' '.join(notes)}".rstrip()
            )
        places = (self.locate(path / inside) for inside in read if kind == binaries.SOURCE)
        tracked = list(filter(None, places))
        commits: set[str] = set()
        for repository, group in groupby(tracked, itemgetter(0)):
            paths = [inside for _, inside in group]
            commits |= owners_of_files(repository, paths, self._until, workers)
        samples = [
            Sample(f"{name}/{inside}", "", (replace(each, whole_file=each.language in COMPILED),))
            for inside, each in read.items()
        ]
        return Target(name, samples, frozenset(commits), tracked[0][0] if tracked else None, notes)

    def _file(self, name: str, path: Path, span: _Span | None = None) -> Target:
        if binaries.machine_of_file(path):
            if span:
                raise InputError(f"{path.name} is a binary and has no lines; name the file alone.")
            return _program(name, binaries.read_binary(path, path.name))
        repository, inside = self.locate(path) or (None, path.name)
        if repository and self.options.rev:
            return self._source(name, inside, self._blob(repository, inside), span, repository)
        return self._source(
            name, inside, read_start(path, size_limit(inside) + 1), span, repository
        )

    def _source(
        self, name: str, path: str, content: bytes, span: _Span | None, home: Repository | None
    ) -> Target:
        """`path` is the file's in `home`, where that tracks it."""
        source, base = _readable(name, path, content), posixpath.basename(path)
        if is_patch(base, source):
            if span:
                raise InputError(f"{base} is a patch, and is judged whole; name the file alone.")
            return self._patch(name, source)
        lines = split_lines(source)
        first, last = span or (1, len(lines))
        if span and not 1 <= first <= last <= len(lines):
            raise InputError(f"{name} is out of range; give lines from 1 to {len(lines)}.")
        language = file_language(base, self.options, content) or OTHER.name * bool(
            Path(base).suffix
        )
        sample = _text_sample(name, lines[first - 1 : last], language, base, first)
        if not home:
            return Target(name, [sample])
        if span and split_lines(notebook.as_source(path, home.read(path))) != lines:
            span = None  # line numbers mean nothing to blame once the file is edited
        return Target(
            name, [sample], frozenset(owners_of_file(home, path, self._until, span)), home
        )

    def _patch(self, name: str, content: bytes) -> Target:
        samples, commits, skipped = read_patch(name, content, self.options.paths)
        return Target(name, samples, frozenset(commits), notes=skipped.notes(name))

    @staticmethod
    def _blob(repository: Repository, path: str) -> bytes:
        blob = repository.files[path]
        if reason := why_not_loaded(repository.sizes([blob]).get(blob), path):
            raise nothing_left(path, LeftOut(files={path: reason}))
        return repository.read(path)

    def _commits(self, name: str) -> Target:
        try:
            repository = self.repository
        except InputError:
            raise InputError(f"There is no file {name}; check the path.") from None
        samples, ids, notes = read_revisions(repository, name, self.options)
        return Target(name, samples, frozenset(ids), repository, notes)


def _program(name: str, read: Snippet | str) -> Target:
    if isinstance(read, str):
        raise InputError(f"{name} can't be judged ({read}); {binaries.REMEDIES[read]}.")
    return Target(name, [Sample(name, "", (read,))])


def _prefix(folder: str) -> str:
    return "./" if folder == "." else f"./{folder}/"


def split_span(name: str) -> tuple[str, _Span | None]:
    found = _LINES.fullmatch(name)
    return (found[1], (int(found[2]), int(found[3] or found[2]))) if found else (name, None)


def _require_few(name: str, files: Sized) -> None:
    if len(files) > MAX_FOLDER_FILES:
        raise InputError(
            f"{name} has more than {MAX_FOLDER_FILES:,} source files; name a folder inside it."
        )


def _readable(name: str, path: str, content: bytes) -> bytes:
    if isinstance(source := source_in(path, with_line_feeds(content)), str):
        raise InputError(f"{name} can't be judged ({source}); {REMEDIES[source]}.")
    return source


def _text_sample(
    name: str, lines: list[bytes], language: str, path: str = "", line: int = 1
) -> Sample:
    text = joined(lines)
    if not text.strip():
        raise InputError(
            f"{'The text' if name == '-' else name} is empty; give some code to judge."
        )
    return Sample(name, "", (Snippet(text, language, path, line),))
