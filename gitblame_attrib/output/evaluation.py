"""An evaluation, for the terminal."""

from collections.abc import Sequence

from rich.table import Table

from gitblame_attrib.evaluation.metrics import Evaluation, Importance, Point
from gitblame_attrib.output import terminal, wording
from gitblame_attrib.output.terminal import heading, plain, table
from gitblame_attrib.output.text import count, percent

_CONFUSIONS = _DUPLICATES = 5
_MEASURES, _BAR = 20, 30


def print_evaluation(result: Evaluation) -> None:
    out = terminal.console()
    out.print(plain(wording.evaluation(result), "bold"))
    out.print(
        plain(
            f"Split: {result.split}{' (flattering)' * result.flattering}"
            f"{f', in {result.folds} folds' * (result.folds > 1)}."
            f"{f' Classifier: {result.classifier}.' * (result.classifier != 'default')}"
            f" {count(result.samples, 'sample')} of {count(result.authors, 'author')},"
            f" among {count(result.candidates, 'candidate')}, by {', '.join(result.channels)}."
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
    out.print(table(*figures, rows=[[*map(percent, figures.values())]]))
    heading(out, "By the number of samples judged together")
    out.print(_curve("samples", result.by_commits))
    heading(out, "By the length of a sample")
    out.print(_curve("lines from", result.by_length))
    if result.calibration:
        terminal.print_calibration(out, result.calibration)
    if result.confusions:
        heading(out, "Most confused")
        rows = ((c.author, c.taken_for, str(c.samples)) for c in result.confusions[:_CONFUSIONS])
        out.print(table("author", "taken for", ">samples", rows=rows))
    if result.duplicates:
        heading(out, f"Test files that are in training too: {len(result.duplicates):,}")
        copies = ((each.test, each.training) for each in result.duplicates[:_DUPLICATES])
        out.print(table("test", "training", rows=copies))
        if (hidden := len(result.duplicates) - _DUPLICATES) > 0:
            out.print(plain(f"and {hidden:,} more in --json", "dim"))
        if result.accuracy_without_duplicates is not None:
            out.print(
                plain(f"Accuracy without them: {percent(result.accuracy_without_duplicates)}")
            )
    if result.explanation:
        heading(out, "What tells the authors apart")
        out.print(_bars(result.explanation[:_MEASURES]))


def _bars(measures: Sequence[Importance]) -> Table:
    rows = (
        (each.measure, f"{each.shap:.4f}", "#" * round(_BAR * each.shap / measures[0].shap))
        for each in measures
    )
    return table("measure", ">mean |SHAP|", "", rows=rows)


def _curve(unit: str, points: Sequence[Point]) -> Table:
    rows = (
        ("accuracy", *(percent(point.accuracy) for point in points)),
        ("trials", *(f"{point.trials:,}" for point in points)),
    )
    return table(unit, *(f">{point.at}" for point in points), rows=rows)
