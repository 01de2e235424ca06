"""Work kept between checks. It can all be done again, so a lost or damaged file is no error."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import NDArray

from gitblame_attrib.errors import InputError
from gitblame_attrib.guard.places import cache_path, make_private
from gitblame_attrib.storage.archive import Archive, FileKind, read_archive, write_archive

Kept = TypeVar("Kept")
_KIND = FileKind("guard cache", 1, "delete it")


@dataclass(frozen=True)
class Cache:
    key: tuple[str, ...]
    """All that the kept work depends on: the profile, the clone and the options."""
    enabled: bool = True

    def read(self, name: tuple[str, ...], parse: Callable[[Archive], Kept]) -> Kept | None:
        if self.enabled:
            with suppress(InputError), read_archive(self._path(name), _KIND) as archive:
                return parse(archive)
        return None

    def write(
        self, name: tuple[str, ...], document: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
    ) -> None:
        if self.enabled:
            with suppress(InputError, OSError):
                make_private(self._path(name).parent)
                self._path(name).unlink(missing_ok=True)  # a damaged one would be spared
                write_archive(self._path(name), _KIND, document, arrays)

    def _path(self, name: tuple[str, ...]) -> Path:
        return cache_path(name[0], *self.key, *name[1:])
