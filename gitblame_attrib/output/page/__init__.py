"""A report or an evaluation as one HTML file."""

from pathlib import Path

from gitblame_attrib.attribution.results import Report
from gitblame_attrib.errors import InputError
from gitblame_attrib.evaluation.metrics import Evaluation
from gitblame_attrib.storage import outputs


def write_html(result: Report | Evaluation, path: str | Path) -> None:
    """Write a page that needs no other file and no connection."""
    from gitblame_attrib.output.page.rendering import render  # matplotlib is slow to import

    if not isinstance(result, Report | Evaluation):
        raise InputError("Only a report or an evaluation has a page; pass one of those.")
    if isinstance(result, Report) and result.details is None:
        raise InputError("This report lacks what a page shows; make it with details=True.")
    outputs.require_output(Path(path), outputs.PAGE)
    page = render("report.html" if isinstance(result, Report) else "evaluation.html", result)
    with outputs.writing(Path(path), outputs.PAGE) as stream:
        stream.write(page.encode())
