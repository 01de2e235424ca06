"""An evaluation, for the terminal."""

from collections.abc import Sequence

from rich.table import Table

from gitblame_attrib.analysis.metrics import Evaluation, Point
from gitblame_attrib.report import terminal
from gitblame_attrib.report.terminal import heading, plain, table
from gitblame_attrib.report.text import count

_CONFUSIONS = 5


def print_evaluation(result: Evaluation) -> None:
    out = terminal.console()
    out.print(
        plain(
            f"Split: {result.split}{' (flattering)' * result.flattering}."
            f" {count(result.samples, 'sample')} of {count(result.authors, 'author')},"
            f" among {count(result.candidates, 'candidate')}, by {' and '.join(result.channels)}."
        )
    )
    figures = {
        ">by sample": result.accuracy,
        ">by author": result.accuracy_by_author,
        ">top 5": result.top5,
        ">precision": result.precision,
        ">recall": result.recall,
        ">F1": result.f1,
    }
    heading(out, "Accuracy")
    out.print(table(*figures, rows=[[f"{value:.3f}" for value in figures.values()]]))
    heading(out, "By the number of samples that vote")
    out.print(_curve("samples", result.by_commits))
    heading(out, "By the length of a sample")
    out.print(_curve("lines from", result.by_length))
    if result.calibration:
        heading(out, f"Calibration: error {result.calibration.error:.3f}")
        out.print(terminal.calibration_table(result.calibration))
    if result.confusions:
        heading(out, "Most confused")
        rows = ((c.author, c.taken_for, str(c.samples)) for c in result.confusions[:_CONFUSIONS])
        out.print(table("author", "taken for", ">samples", rows=rows))


def _curve(unit: str, points: Sequence[Point]) -> Table:
    rows = (
        ("accuracy", *(f"{point.accuracy:.2f}" for point in points)),
        ("trials", *(f"{point.trials:,}" for point in points)),
    )
    return table(unit, *(f">{point.at}" for point in points), rows=rows)
