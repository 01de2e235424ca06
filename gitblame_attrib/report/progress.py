"""A progress bar on stderr, which is there only while a step runs."""

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn


class ProgressBar:
    def __init__(self) -> None:
        self._bar: Progress | None = None

    def update(self, label: str, done: int, total: int) -> None:
        if done == total:
            self.clear()
            return
        if self._bar is None:
            columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn()
            self._bar = Progress(*columns, console=Console(stderr=True), transient=True)
            self._bar.add_task(label)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=label, completed=done, total=total)

    def clear(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None
