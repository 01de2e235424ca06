"""A progress bar on stderr, which is there only while a step runs."""

from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn

_SECONDS_BETWEEN_DRAWINGS = 0.1


class ProgressBar:
    """A step within another gets a row of its own."""

    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._rows: dict[str, TaskID] = {}
        self._drawn = 0.0

    def update(self, label: str, done: int, total: int) -> None:
        if self._bar is None:
            columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn()
            # With a thread that draws, no worker could be forked.
            console = Console(stderr=True)
            self._bar = Progress(*columns, console=console, transient=True, auto_refresh=False)
            self._bar.start()
        if label not in self._rows:
            self._rows[label] = self._bar.add_task(label)
        self._bar.update(self._rows[label], completed=done, total=total)
        if monotonic() > self._drawn + _SECONDS_BETWEEN_DRAWINGS:
            self._bar.refresh()
            self._drawn = monotonic()
        if done == total:
            self._bar.remove_task(self._rows.pop(label))
        if not self._rows:
            self.clear()

    def clear(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._rows = None, {}
