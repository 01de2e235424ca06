"""How sources are read."""

from collections.abc import Sequence
from dataclasses import dataclass

from gitblame_attrib.arguments import check_fields
from gitblame_attrib.corpus.filters.paths import PathFilter
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.languages import language_named
from gitblame_attrib.snippet import ALL_CHANNELS, text_channels
from gitblame_attrib.workers import Progress, Workers


@dataclass(frozen=True, kw_only=True)
class Options:
    rev: str | None = None
    """The revision of the first source. The default is HEAD."""
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    channels: Sequence[str] = ALL_CHANNELS
    history: bool = True
    """All the lines that a commit wrote, or else only those that blame still gives it."""
    folders: bool | None = None
    """Whether a source is author folders or a repository. By default each is looked at."""
    language: str | None = None
    """For files in author folders whose extension does not tell."""
    authors: int | None = None
    """How many author folders to draw."""
    files: int | None = None
    """How many files to draw from each author folder."""
    seed: int = 0
    jobs: int | None = None
    cache: bool = True
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers then share the work."""
    progress: Progress | None = None

    def __post_init__(self) -> None:
        check_fields(self)
        for name in ("include", "exclude", "channels"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        if not self.channels or not set(self.channels) <= set(ALL_CHANNELS):
            given = ",".join(self.channels)
            raise InputError(
                f"There is no channel {given!r}; choose from code, message and activity."
            )
        if not text_channels(self.channels):
            raise InputError(
                "Activity alone is too easy to forge; add code or message to --channels."
            )
        object.__setattr__(self, "channels", tuple(c for c in ALL_CHANNELS if c in self.channels))
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"Cannot run {self.jobs} jobs; ask for 1 or more.")
        for name in ("authors", "files"):
            if (number := getattr(self, name)) is not None and number < 1:
                raise InputError(f"Cannot draw {number} {name}; ask for 1 or more.")
        if self.language is not None:
            object.__setattr__(self, "language", language_named(self.language).name)

    @property
    def paths(self) -> PathFilter:
        return PathFilter(tuple(self.include), tuple(self.exclude))

    @property
    def workers(self) -> Workers:
        return Workers(self.jobs, self.progress, self.cache, self.scheduler)
