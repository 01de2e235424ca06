"""A corpus kept as files: a folder with one subfolder for each author. It is only read."""

import os
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from gitblame_attrib.corpus.binaries import programs as binaries
from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.content import MAX_FILE_BYTES, why_unreadable
from gitblame_attrib.corpus.filters.left_out import LeftOut
from gitblame_attrib.corpus.filters.paths import PathFilter
from gitblame_attrib.corpus.history.commits import Signature
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.languages import COMPILED, PROSE, language_of
from gitblame_attrib.git.command import Git, GitError
from gitblame_attrib.snippet import Sample, Snippet, split_lines, to_text

EMPTY = "empty"
NOT_SOURCE = "not source"
NO_AUTHOR = "outside the author folders"
NOT_DRAWN = "not in the subset"
OVER_CAP = "over the cap"
FILES_PER_AUTHOR = 500
"""Unless more are asked for. Rehearsal takes time in the cube of one author's files."""

_Item = TypeVar("_Item")


def is_author_folders(source: object, options: Options) -> bool:
    """Whether a source is read as author folders, and not as a repository.

    Below the top of a work tree it may be either. A corpus was put there whole, so it has more
    subfolders than commits, and a project's own folder has grown commit by commit.
    """
    if not isinstance(source, str | Path):
        return False
    path = Path(source).absolute()
    if not path.is_dir() or options.folders is not None:
        return path.is_dir() and bool(options.folders)
    if (path / ".git").exists():
        return False
    git = Git(path)
    try:
        if git.line("rev-parse", "--is-inside-work-tree") != "true":
            return False
    except GitError as error:
        return error.reason.startswith("not a git repository")
    folders, files = _entries(path)
    if len(folders) < 2:
        return False
    commits = git.line(
        "rev-list", "--count", f"-{len(folders)}", "--ignore-missing", "HEAD", "--", "."
    )
    return commits == "0" or (int(commits) < len(folders) and not any(map(language_of, files)))


class AuthorFolders:
    """Reads one such folder, and counts in `left_out` what it passes over."""

    repository = None

    def __init__(self, source: str | Path, options: Options) -> None:
        self.name, self._root, self._options = str(source), Path(source), options
        self.left_out = LeftOut()
        folders, loose = _entries(self._root)
        self.left_out.files.update(dict.fromkeys(loose, NO_AUTHOR))
        paths = {folder: own for folder in folders if (own := self._source_files(folder))}
        self._keep_one_kind(paths)
        self.files: dict[str, list[Snippet]] = {}
        """Each author's files, by name."""
        for folder in self._shuffled(list(paths), ""):
            if len(self.files) == options.authors:
                self.left_out.files.update(dict.fromkeys(paths[folder], NOT_DRAWN))
            elif read := self._read(folder, paths[folder]):
                self.files[to_text(os.fsencode(folder))] = read
        self.files = dict(sorted(self.files.items()))
        if not self.files:
            raise self._nothing_to_read()

    @property
    def signatures(self) -> dict[Signature, str]:
        """The folder for each author's signature. A folder's name may be a name or an address."""
        return {Signature(name, name.lower(), name, name.lower()): name for name in self.files}

    def samples(self, folder: str, author: str, source: int = 0) -> list[Sample]:
        own_names = () if folder.isdigit() else (folder,)  # a number in code names nobody
        return [Sample(f.path, author, (f,), None, source, own_names) for f in self.files[folder]]

    def _source_files(self, folder: str) -> dict[str, str]:
        """The language of each of an author's files that is to be read."""
        found, paths = {}, self._options.paths
        for inside in walk(self._root / folder):
            path = f"{folder}/{inside}"
            machine = None if language_of(path) else binaries.machine_of_file(self._root / path)
            if not (language := machine or file_language(path, self._options)):
                self.left_out.files[path] = NOT_SOURCE
            elif reason := PathFilter().reason(inside) if paths.admits(path) else left_out.EXCLUDED:
                self.left_out.files[path] = reason
            elif language in left_out.BAD_BINARIES:
                self.left_out.files[path] = language
            else:
                found[path] = language
        return found

    def _keep_one_kind(self, paths: dict[str, dict[str, str]]) -> None:
        """Source code, or the binaries of one machine: whichever has the most files."""
        kind = binaries.commonest_kind(each for own in paths.values() for each in own.values())
        for own in paths.values():
            for path in [path for path in own if binaries.kind_of(own[path]) != kind]:
                self.left_out.files[path] = left_out.OTHER_KIND
                del own[path]

    def _read(self, folder: str, languages: dict[str, str]) -> list[Snippet]:
        snippets: list[Snippet] = []
        for path in self._shuffled(list(languages), folder):
            if len(snippets) == (self._options.files or FILES_PER_AUTHOR):
                self.left_out.files[path] = NOT_DRAWN if self._options.files else OVER_CAP
                continue
            if languages[path] in COMPILED:
                if isinstance(read := binaries.read_binary(self._root / path, path), str):
                    self.left_out.files[path] = read
                else:
                    snippets.append(read)
                continue
            with open(os.path.join(self._root, path), "rb") as stream:
                content = stream.read(min(os.fstat(stream.fileno()).st_size, MAX_FILE_BYTES + 1))
            text = b"\n".join(split_lines(content))
            if reason := why_unreadable(content) or (None if text.strip() else EMPTY):
                self.left_out.files[path] = reason
            else:
                snippets.append(Snippet(text, languages[path], path, whole_file=True))
        return sorted(snippets, key=lambda snippet: snippet.path)

    def _shuffled(self, items: Sequence[_Item], salt: str) -> list[_Item]:
        """In the seed's order, so that a smaller subset is part of a larger one."""
        generator = random.Random(os.fsencode(f"{self._options.seed} {salt}"))
        return generator.sample(items, len(items))

    def _nothing_to_read(self) -> InputError:
        if reasons := set(self.left_out.files.values()) - {NO_AUTHOR, NOT_SOURCE}:
            return InputError(
                f"All source code in {self.name} is left out ({', '.join(sorted(reasons))});"
                " check the files, --include and --exclude."
            )
        remedy = "run this in a clone, or name one"
        if NOT_SOURCE in self.left_out.files.values():
            remedy += "; files with no extension need --language, and other kinds --include"
        return InputError(
            f"{self._root.absolute()} is not a git repository, and has no subfolders with"
            f" authors' source files; {remedy}."
        )


def file_language(path: str, options: Options) -> str | None:
    """The language of a file outside a repository, where prose counts too."""
    extension = os.path.splitext(path)[1].lower()
    if extension in PROSE.extensions.split():
        return options.language if options.language and extension == ".txt" else PROSE.name
    if language := language_of(path):
        return language.name
    named = options.paths.language(path)
    return (options.language or named) if named or not extension[1:].isalpha() else None


def _entries(path: Path) -> tuple[list[str], list[str]]:
    """The names of the subfolders and of the regular files, less the hidden ones."""
    with os.scandir(path) as found:
        visible = sorted((e for e in found if not e.name.startswith(".")), key=lambda e: e.name)
    folders = [entry.name for entry in visible if entry.is_dir() and entry.name != "__MACOSX"]
    return folders, [entry.name for entry in visible if entry.is_file()]


def walk(path: Path) -> Iterator[str]:
    """The files below a folder. A link to a folder is not followed, as it could lead in a ring."""
    folders, files = _entries(path)
    yield from files
    for folder in folders:
        if not (path / folder).is_symlink():
            yield from (f"{folder}/{inside}" for inside in walk(path / folder))
