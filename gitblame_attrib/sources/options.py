"""How sources are read."""

from collections.abc import Sequence
from dataclasses import dataclass

from gitblame_attrib.errors import InputError
from gitblame_attrib.snippet import CHANNELS
from gitblame_attrib.sources.paths import PathFilter
from gitblame_attrib.workers import Progress, Workers


@dataclass(frozen=True, kw_only=True)
class Options:
    rev: str | None = None
    """The revision of the first source. The default is HEAD."""
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    channels: Sequence[str] = CHANNELS
    history: bool = True
    """All the lines that a commit wrote, or else only those that blame still gives it."""
    jobs: int | None = None
    cache: bool = True
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers then extract the features."""
    progress: Progress | None = None

    def __post_init__(self) -> None:
        for name in ("include", "exclude", "channels"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        if not self.channels or not set(self.channels) <= set(CHANNELS):
            given = ",".join(self.channels)
            raise InputError(f"There is no channel {given!r}; use code, message or code,message.")
        object.__setattr__(self, "channels", tuple(c for c in CHANNELS if c in self.channels))
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"Cannot run {self.jobs} jobs; ask for 1 or more.")

    @property
    def paths(self) -> PathFilter:
        return PathFilter(tuple(self.include), tuple(self.exclude))

    @property
    def workers(self) -> Workers:
        return Workers(self.jobs, self.progress, self.cache, self.scheduler)
