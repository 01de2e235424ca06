"""A corpus kept as files: a folder with one subfolder for each author. It is only read."""

import os
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from gitblame_attrib.corpus.binaries import programs as binaries
from gitblame_attrib.corpus.files import ARCHIVE, Files, below, entries, is_archive, list_files
from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.content import REMEDIES
from gitblame_attrib.corpus.filters.left_out import LeftOut
from gitblame_attrib.corpus.filters.starter import starter_lines, without_lines
from gitblame_attrib.corpus.history.commits import Signature
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.refusals import nothing_left
from gitblame_attrib.corpus.submissions import read_file, sort_files
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.languages import BUILD, language_of
from gitblame_attrib.git.command import Git, GitError
from gitblame_attrib.snippet import Sample, Snippet
from gitblame_attrib.text import to_text

OVER_CAP = "over the cap"
FILES_PER_AUTHOR = 500
"""Unless more are asked for. Validation takes time in the cube of one author's files."""

_Item = TypeVar("_Item")


def is_author_folders(source: object, options: Options) -> bool:
    """Whether a source is read as author folders, and not as a repository.

    Below the top of a work tree it may be either. A corpus was put there whole, so it has more
    subfolders than commits, and a project's own folder has grown commit by commit.
    """
    if not isinstance(source, str | Path):
        return False
    path = Path(source).absolute()
    if is_archive(path):
        return options.folders is not False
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
    folders, files = entries(path)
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
        self.files: dict[str, list[Snippet]] = {}
        """Each author's files, by name."""
        self.without_work: dict[str, list[str]] = {}
        """The paths of each author of whom nothing is left."""
        with tempfile.TemporaryDirectory(prefix="blame-attrib-") as scratch:
            self._read_all(self._by_author(Path(scratch)))
        if not self.files:
            raise self._nothing_to_read()

    @property
    def signatures(self) -> dict[Signature, str]:
        """The folder for each author's signature. A folder's name may be a name or an address."""
        return {Signature(name, name.lower(), name, name.lower()): name for name in self.files}

    def samples(self, folder: str, author: str, source: int = 0) -> list[Sample]:
        own_names = () if folder.isdigit() else (folder,)  # a number in code names nobody
        return [Sample(f.path, author, (f,), None, source, own_names) for f in self.files[folder]]

    def _by_author(self, scratch: Path) -> dict[str, Files]:
        """An archive beside the folders is an author's too, unless it is a copy of the corpus."""
        listed: Files = {}
        folders: list[str] = []
        if is_archive(self._root):
            listed = list_files(self._root, scratch)
            if reason := listed.get(""):
                raise InputError(f"{self.name} can't be read ({reason}); {REMEDIES[str(reason)]}.")
            while len({path.partition("/")[0] for path in listed}) == 1 and "/" in min(listed):
                listed = {path.partition("/")[2]: file for path, file in listed.items()}
        else:
            folders, loose = entries(self._root)
            listed.update((name, self._root / name) for name in loose if not ARCHIVE.search(name))
            for name in (*folders, *filter(ARCHIVE.search, loose)):
                own = list_files(self._root / name, scratch)
                inside = {part for path in own for part in path.split("/")[:2]}
                if name in loose and len(inside.intersection(folders)) > 1:
                    self.left_out.files[name] = left_out.NO_AUTHOR
                else:
                    listed.update(below(name, own))
        found: dict[str, Files] = {folder: {} for folder in folders}
        for path, file in listed.items():
            if "/" in path or isinstance(file, str):
                found.setdefault(ARCHIVE.sub("", path.partition("/")[0]), {})[path] = file
            else:
                self.left_out.files[path] = left_out.NO_AUTHOR
        return dict(sorted(found.items()))

    def _read_all(self, listed: dict[str, Files]) -> None:
        languages = {}
        for folder, files in listed.items():
            own, reasons = sort_files(files, self._options, in_folder=True)
            self.left_out.files.update(reasons)
            if own:
                languages[folder] = own
        self._keep_one_kind(languages)
        read: dict[str, list[Snippet]] = {}
        for folder in self._shuffled(list(languages), ""):
            if len(read) == self._options.authors:
                self.left_out.files.update(dict.fromkeys(languages[folder], left_out.NOT_DRAWN))
                del listed[folder]
            elif snippets := self._read(folder, languages[folder], listed[folder]):
                read[folder] = snippets
        self._drop_starter_code(read)
        for folder, files in listed.items():
            if read.get(folder):
                self.files[to_text(os.fsencode(folder))] = read[folder]
            else:
                self.without_work[to_text(os.fsencode(folder))] = list(files)

    def _keep_one_kind(self, paths: dict[str, dict[str, str]]) -> None:
        """Source code, or the binaries of one machine: whichever has the most files."""
        found = (each for own in paths.values() for each in own.values())
        kind = binaries.commonest_kind(each for each in found if each != BUILD.name)
        for own in paths.values():
            for path in [path for path in own if binaries.kind_of(own[path]) != kind]:
                self.left_out.files[path] = left_out.OTHER_KIND
                del own[path]

    def _read(self, folder: str, languages: dict[str, str], files: Files) -> list[Snippet]:
        snippets: list[Snippet] = []
        for path in self._shuffled(list(languages), folder):
            if len(snippets) == (self._options.files or FILES_PER_AUTHOR):
                self.left_out.files[path] = left_out.NOT_DRAWN if self._options.files else OVER_CAP
            elif isinstance(read := read_file(path, files[path], languages[path]), str):
                self.left_out.files[path] = read
            else:
                snippets.append(read)
        return sorted(snippets, key=lambda snippet: snippet.path)

    def _drop_starter_code(self, read: dict[str, list[Snippet]]) -> None:
        files = [(folder, snippet) for folder, own in read.items() for snippet in own]
        given = starter_lines(files)
        read.clear()
        for number, (folder, snippet) in enumerate(files):
            if own := without_lines(snippet, given.get(number, set())):
                self.left_out.lines[left_out.STARTER] += snippet.line_count - own.line_count
                read.setdefault(folder, []).append(own)
            else:
                self.left_out.files[snippet.path] = left_out.STARTER

    def _shuffled(self, items: Sequence[_Item], salt: str) -> list[_Item]:
        """In the seed's order, so that a smaller subset is part of a larger one."""
        generator = random.Random(os.fsencode(f"{self._options.seed} {salt}"))
        return generator.sample(items, len(items))

    def _nothing_to_read(self) -> InputError:
        if set(self.left_out.files.values()) - {left_out.NO_AUTHOR, left_out.NOT_SOURCE}:
            return nothing_left(self.name, self.left_out)
        if self._root.is_dir() and any(map(language_of, entries(self._root)[1])):
            return InputError(
                f"{self._root.absolute()} is not a git repository, and its source files are in no"
                " author's folder; put each person's files in a subfolder named after them, as"
                " in dev-1/main.c. If this is one person's folder, name the folder above it."
            )
        remedy = "run this in a clone, or name one"
        if left_out.NOT_SOURCE in self.left_out.files.values():
            remedy += "; files with no extension need --language, and other kinds --include"
        return InputError(
            f"{self._root.absolute()} is not a git repository, and has no subfolders with"
            f" authors' source files; {remedy}."
        )
