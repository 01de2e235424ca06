"""A result as one HTML file."""

from pathlib import Path

from gitblame_attrib.attribution.audit.results import Audit
from gitblame_attrib.attribution.linking import Linking
from gitblame_attrib.attribution.results import Blame, Report, Who
from gitblame_attrib.attribution.verification import Verification
from gitblame_attrib.errors import InputError
from gitblame_attrib.evaluation.metrics import Evaluation
from gitblame_attrib.storage import outputs

_TEMPLATES: dict[type, str] = {
    Audit: "audit.html",
    Report: "report.html",
    Evaluation: "evaluation.html",
    Who: "who.html",
    Blame: "blame.html",
    Verification: "verify.html",
    Linking: "link.html",
}


def write_html(result: object, path: str | Path) -> None:
    """Write a page that needs no other file and no connection."""
    from gitblame_attrib.output.page.rendering import render  # Jinja is slow to import

    if type(result) not in _TEMPLATES:
        kinds = ", ".join(kind.__name__ for kind in _TEMPLATES)
        raise InputError(f"`write_html` takes one of these results: {kinds}.")
    if isinstance(result, Report) and result.details is None:
        raise InputError("This report lacks what a page shows; make it with details=True.")
    outputs.require_output(Path(path), outputs.PAGE)
    page = render(_TEMPLATES[type(result)], result)
    with outputs.writing(Path(path), outputs.PAGE) as stream:
        stream.write(page.encode())
