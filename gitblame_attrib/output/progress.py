"""A progress bar on stderr, which is there only while a step runs."""

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn


class ProgressBar:
    """A step within another gets a row of its own."""

    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._rows: dict[str, TaskID] = {}

    def update(self, label: str, done: int, total: int) -> None:
        if self._bar is None:
            columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn()
            self._bar = Progress(*columns, console=Console(stderr=True), transient=True)
            self._bar.start()
        if label not in self._rows:
            self._rows[label] = self._bar.add_task(label)
        self._bar.update(self._rows[label], completed=done, total=total)
        if done == total:
            self._bar.remove_task(self._rows.pop(label))
        if not self._rows:
            self.clear()

    def clear(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._rows = None, {}
