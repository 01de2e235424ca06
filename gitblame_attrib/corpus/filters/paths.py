"""Which files are source that their committer wrote."""

import marshal
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import translate
from functools import cache
from itertools import chain
from typing import Any, TypeVar

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.brought_in import (
    environment_folders,
    is_readme_of,
    library_in_banner,
)
from gitblame_attrib.corpus.filters.content import (
    content_tells_language,
    language_in,
    size_limit,
    source_in,
    why_not_written,
)
from gitblame_attrib.features.languages import OTHER, language_of
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.git.revision_files import attribute_files, check_attributes
from gitblame_attrib.notebook import is_notebook
from gitblame_attrib.workers import Codec, Workers, chunks

_VENDORED = re.compile(
    r"(^|/)((third|3rd)[-_]?party|_?vendor(s|ed)?|deps|extern(als?)?|node_modules|bower_components"
    r"|(site|dist)-packages|__pypackages__|\.?venv|\.yarn|(?-i:Pods|Carthage))/"
    r"|(^|/)(jquery[^/]*\.js|(gradlew|mvnw)(\.bat|\.cmd)?|activate_this\.py|ltmain\.sh|install-sh"
    r"|depcomp|(get-pip|ez_setup|versioneer)\.py|(aclocal|libtool|ax_\w+)\.m4)$",
    re.IGNORECASE,
)
_GENERATED = re.compile(
    r"(\.min\.js|[.-]bundle\.js|_pb2(_grpc)?\.pyi?|\.pb\.(cc|h|go)|[._]generated\.\w+"
    r"|\.designer\.cs|\.tab\.[ch]c?|lex\.yy\.c)$|(^|/)(generated|__generated__|CMakeFiles"
    r"|cmake-build-[^/]+|\.ipynb_checkpoints)/",
    re.IGNORECASE,
)
_ATTRIBUTES = {"linguist-vendored": left_out.VENDORED, "linguist-generated": left_out.GENERATED}
_CLAIM = re.compile(rb"-linguist-vendored|linguist-vendored=false")
_BLOBS_AT_ONCE = 200
_Found = TypeVar("_Found")


@dataclass(frozen=True)
class PathFilter:
    """The user's globs. One matches a path, a folder above it, or without "/" any such name."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def admits(self, path: str) -> bool:
        included = not self.include or _matches(path, self.include)
        return included and not _matches(path, self.exclude)

    def language(self, path: str) -> str | None:
        """The language of a source file; None for data and documents."""
        if language := language_of(path):
            return language.name
        # A glob for a folder or for every file does not make its data source.
        naming = tuple(glob for glob in self.include if not glob.endswith(("*", "/")))
        return OTHER.name if naming and _pattern(naming, "").match(path) else None

    def reason(
        self,
        path: str,
        attributes: Mapping[str, bool] | None = None,
        environments: tuple[str, ...] = (),
    ) -> str | None:
        """Why a source file is left out by its path. Git attributes overrule the conventions."""
        if not self.admits(path):
            return left_out.EXCLUDED
        conventions = {
            left_out.VENDORED: looks_vendored(path) or path.startswith(environments),
            left_out.GENERATED: bool(_GENERATED.search(path)),
        }
        for reason, by_convention in conventions.items():
            if (attributes or {}).get(reason, by_convention):
                return reason
        return None


def reasons_to_leave_out(
    repository: Repository,
    blobs: Mapping[str, str],
    paths: PathFilter,
    workers: Workers | None = None,
) -> dict[str, str]:
    """Check source files, given with a blob each, by their path, attributes and content."""
    attributes = _read_attributes(repository, blobs)
    environments = environment_folders([*repository.files, *blobs])
    reasons = {path: paths.reason(path, attributes.get(path), environments) for path in blobs}
    pending = [(path, blobs[path]) for path, reason in reasons.items() if reason is None]
    found = _inspect(repository, pending, _signs, workers)
    readme = cache(lambda: _readme(repository))
    for (path, _), signs in zip(pending, found, strict=True):
        if isinstance(signs, str):
            reasons[path] = signs
            continue
        (library, reason), own = signs, attributes.get(path, {})
        is_claimed = left_out.VENDORED in own
        if library and not is_claimed and not is_readme_of(readme(), library):
            reason = left_out.VENDORED
        reasons[path] = reason if own.get(reason or "", True) else None
    return {path: reason for path, reason in reasons.items() if reason}


def _signs(path: str, content: bytes) -> tuple[str | None, str | None] | str:
    """The library that a file announces and why it is nobody's writing; or why it can't be read."""
    source = source_in(path, content)
    return (
        source if isinstance(source, str) else (library_in_banner(source), why_not_written(source))
    )


def _inspect(
    repository: Repository,
    files: Sequence[tuple[str, str]],
    look: Callable[[str, bytes], _Found],
    workers: Workers | None,
) -> list[_Found | str]:
    """For each path and blob, what `look` finds in it, or else why it is not loaded."""
    team = workers or Workers(jobs=1)

    def read(batch: Sequence[tuple[str, str]]) -> list[_Found | str]:
        sizes = repository.sizes({blob for _, blob in batch})
        refused = {(path, blob): why_not_loaded(sizes.get(blob), path) for path, blob in batch}
        contents = repository.contents({blob for (_, blob), why in refused.items() if not why})
        return [refused[path, blob] or look(path, contents[blob]) for path, blob in batch]

    def read_all(new: Sequence[tuple[str, str]]) -> list[_Found | str]:
        return list(chain.from_iterable(team.map(read, list(chunks(new, _BLOBS_AT_ONCE)))))

    codec: Codec[tuple[str, str], Any] = Codec(
        lambda file: (look.__name__, file, repository.state),
        lambda found: None if found == left_out.MISSING else marshal.dumps(found),
        marshal.loads,
    )
    return team.cached(read_all, files, codec)


def source_languages(
    repository: Repository,
    files: Iterable[tuple[str, str]],
    paths: PathFilter,
    workers: Workers | None = None,
) -> dict[tuple[str, str], str]:
    """The language of each path and blob that is source, by its name or else its content."""
    found = {each: paths.language(each[0]) for each in files}
    unsure = [
        each
        for each, named in found.items()
        if named in (None, OTHER.name) and content_tells_language(each[0])
    ]
    found.update((each, OTHER.name) for each in unsure if is_notebook(each[0]))
    for each, told in zip(unsure, _inspect(repository, unsure, _language, workers), strict=True):
        if not isinstance(told, str):
            found[each] = told[0] or found[each]
    return {each: language for each, language in found.items() if language}


def _language(path: str, content: bytes) -> tuple[str | None]:
    return (language_in(path, content),)


def _readme(repository: Repository) -> bytes:
    names = (path for path in repository.files if path.lower().partition(".")[0] == "readme")
    return repository.read(next(names, ""))


def looks_vendored(path: str) -> bool:
    return bool(_VENDORED.search(path))


def trusts_conventions(repository: Repository) -> bool:
    """Whether no attribute claims a conventionally vendored file as the project's own."""
    return not any(_CLAIM.search(content) for content in attribute_files(repository).values())


def why_not_loaded(size: int | None, path: str = "") -> str | None:
    if size is None:
        return left_out.MISSING
    return left_out.TOO_LARGE if size > size_limit(path) else None


def _matches(path: str, globs: tuple[str, ...]) -> bool:
    return bool(globs) and bool(_pattern(globs, "(?:/.*)?").match(path))


@cache
def _pattern(globs: tuple[str, ...], tail: str) -> re.Pattern[str]:
    def one(glob: str) -> str:
        anywhere = "/" not in glob.rstrip("/") or glob.startswith("**/")
        glob = glob.removeprefix("./").removeprefix("**/").strip("/").replace("/**/", "/*")
        body = translate(glob).removesuffix(r"\Z").removesuffix(r"\z")
        return f"{'(?:.*/)?' if anywhere else ''}(?:{body}|{re.escape(glob)})"

    return re.compile(f"(?:{'|'.join(map(one, globs))}){tail}\\Z", re.DOTALL)


def _read_attributes(repository: Repository, paths: Collection[str]) -> dict[str, dict[str, bool]]:
    """For each path, whether Linguist's attributes call it vendored or generated."""
    files = {p: text for p, text in attribute_files(repository).items() if b"linguist-" in text}
    found: dict[str, dict[str, bool]] = {}
    if files:
        for path, name, value in check_attributes(repository, files, _ATTRIBUTES, paths):
            found.setdefault(path, {})[_ATTRIBUTES[name]] = value
    return found
