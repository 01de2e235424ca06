"""What `who` is asked about: a file, some of its lines, a folder, commits, or standard input."""

import re
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from gitblame_attrib.corpus.binaries import programs as binaries
from gitblame_attrib.corpus.filters.content import (
    MAX_FILE_BYTES,
    REMEDIES,
    why_left_out,
    why_unreadable,
)
from gitblame_attrib.corpus.filters.left_out import LeftOut
from gitblame_attrib.corpus.filters.paths import PathFilter
from gitblame_attrib.corpus.folders import file_language, walk
from gitblame_attrib.corpus.history.revisions import read_revisions
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.languages import OTHER, PROSE, language_named
from gitblame_attrib.git.owners import Until, owners_of_file, owners_of_files
from gitblame_attrib.git.repository import Repository, open_repository
from gitblame_attrib.snippet import Sample, Snippet, split_lines

MAX_FOLDER_FILES = 1_000
_LINES = re.compile(r"(.+):(\d+)(?:[-,](\d+))?", re.DOTALL)


@dataclass(frozen=True)
class Text:
    """Code that is in no file. Without a language, the one most common in the model is taken."""

    content: str | bytes
    language: str | None = None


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
            named = target.language or self.options.language
            language = language_named(named).name if named else ""
            return Target("-", [_text_sample("-", _readable_lines("The text", content), language)])
        name = str(target)
        if name == "-":
            return self.read(Text(sys.stdin.buffer.read(binaries.MAX_BINARY_BYTES + 1)))
        if (self.folder / name).is_dir():
            return self._folder(name, self.folder / name)
        if (self.folder / name).exists():
            return self._file(name, self.folder / name)
        if (found := _LINES.fullmatch(name)) and (self.folder / found[1]).is_file():
            span = int(found[2]), int(found[3] or found[2])
            return self._file(name, self.folder / found[1], span)
        return self._commits(name)

    def is_path(self, name: str) -> bool:
        found = _LINES.fullmatch(name)
        return name == "-" or (self.folder / (found[1] if found else name)).exists()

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

    def _folder(self, name: str, path: Path) -> Target:
        """Its source files; its prose only if it has none."""
        languages = {
            inside: language
            for inside in walk(path)
            if self.options.paths.admits(inside)
            and not PathFilter().reason(inside)
            and (
                language := binaries.machine_of_file(path / inside)
                or file_language(inside, self.options)
            )
            and language not in binaries.REMEDIES
        }
        kind = binaries.commonest_kind(languages.values())
        languages = {each: own for each, own in languages.items() if binaries.kind_of(own) == kind}
        files = [each for each in languages if languages[each] != PROSE.name] or list(languages)
        if len(files) > MAX_FOLDER_FILES:
            raise InputError(
                f"{name} has more than {MAX_FOLDER_FILES:,} source files; name a folder inside it."
            )
        self.locate(path / "file")  # opens the repository before several threads ask for it
        workers = self.options.workers
        found = workers.map(
            lambda inside: self._member(f"{name}/{inside}", path / inside), files, "Reading files"
        )
        members = dict(zip(files, found, strict=True))
        read = {path / inside: each for inside, each in members.items() if isinstance(each, Sample)}
        skipped = {inside: each for inside, each in members.items() if isinstance(each, str)}
        notes = LeftOut(files=skipped).notes(name)
        if not read:
            raise InputError(
                f"{name} has no source files to judge; files with no extension need --language,"
                f" and other kinds --include. {' '.join(notes)}".rstrip()
            )
        tracked = list(filter(None, map(self.locate, read))) if kind == binaries.SOURCE else []
        commits: set[str] = set()
        for repository, group in groupby(tracked, itemgetter(0)):
            paths = [inside for _, inside in group]
            commits |= owners_of_files(repository, paths, self._until, workers)
        home = tracked[0][0] if tracked else None
        return Target(name, list(read.values()), frozenset(commits), home, notes)

    def _member(self, name: str, path: Path) -> Sample | str | None:
        """A file's sample, or the reason why it has none. None for an empty one."""
        if binaries.machine_of_file(path):
            read = binaries.read_binary(path, path.name)
            return read if isinstance(read, str) else Sample(name, "", (read,))
        content = _content(path)
        if (reason := why_left_out(content)) or not content.strip():
            return reason
        return self._text(name, path, self._lines(name, path))

    def _file(self, name: str, path: Path, span: tuple[int, int] | None = None) -> Target:
        if binaries.machine_of_file(path):
            if span:
                raise InputError(f"{path.name} is a binary and has no lines; name the file alone.")
            return _program(name, binaries.read_binary(path, path.name))
        lines = self._lines(name, path)
        first, last = span or (1, len(lines))
        if span and not 1 <= first <= last <= len(lines):
            raise InputError(f"{name} is out of range; give lines from 1 to {len(lines)}.")
        sample = self._text(name, path, lines[first - 1 : last], first)
        if not (located := self.locate(path)):
            return Target(name, [sample])
        repository, inside = located
        if span and split_lines(repository.read(inside)) != lines:
            span = None  # line numbers mean nothing to blame once the file is edited
        commits = owners_of_file(repository, inside, self._until, span)
        return Target(name, [sample], frozenset(commits), repository)

    def _lines(self, name: str, path: Path) -> list[bytes]:
        located = self.locate(path) if self.options.rev else None
        return _readable_lines(name, located[0].read(located[1]) if located else _content(path))

    def _text(self, name: str, path: Path, lines: list[bytes], first: int = 1) -> Sample:
        language = file_language(path.name, self.options) or (OTHER.name if path.suffix else "")
        return _text_sample(name, lines, language, path.name, first)

    def _commits(self, name: str) -> Target:
        try:
            repository = self.repository
        except InputError:
            raise InputError(f"There is no file {name}; check the path.") from None
        samples, ids, skipped = read_revisions(repository, name, self.options)
        return Target(name, samples, frozenset(ids), repository, skipped.notes(name))


def _program(name: str, read: Snippet | str) -> Target:
    if isinstance(read, str):
        raise InputError(f"{name} can't be judged ({read}); {binaries.REMEDIES[read]}.")
    return Target(name, [Sample(name, "", (read,))])


def _content(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(MAX_FILE_BYTES + 1)


def _readable_lines(name: str, content: bytes) -> list[bytes]:
    if reason := why_unreadable(content):
        raise InputError(f"{name} can't be judged ({reason}); {REMEDIES[reason]}.")
    return split_lines(content)


def _text_sample(
    name: str, lines: list[bytes], language: str, path: str = "", line: int = 1
) -> Sample:
    text = b"\n".join(lines)
    if not text.strip():
        raise InputError(
            f"{'The text' if name == '-' else name} is empty; give some code to judge."
        )
    return Sample(name, "", (Snippet(text, language, path, line),))
