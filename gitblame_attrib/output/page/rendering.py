"""Fills the templates. Every value is escaped, and has its invisible characters spelled out."""

import re
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gitblame_attrib import __version__
from gitblame_attrib.attribution.explanations.details import Excerpt
from gitblame_attrib.attribution.explanations.reasons import Highlight
from gitblame_attrib.attribution.results import Revision, unit_of
from gitblame_attrib.output import audit_wording, explanation, wording
from gitblame_attrib.output.text import chance, count, percent, printable

_PACKAGE = "gitblame_attrib.output.page"
_LONGEST_LINE = 400

Piece = tuple[str, Highlight | None]
"""Some text, and the habit that it shows."""


def render(template: str, result: Any) -> str:
    environment = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": percent,
        "chance": chance,
        "counted": count,
        "lines": _lines,
        "source_name": _source_name,
    }
    script = (files(_PACKAGE) / "templates" / "table.js").read_text(encoding="utf-8")
    background = [Revision(name, None) for name in getattr(result, "background", ())]
    sources = getattr(result, "sources", background)
    environment.globals |= {
        "wording": wording,
        "auditing": audit_wording,
        "explaining": explanation,
        "sources": sources,
        "unit": unit_of(sources),
        "version": __version__,
        "script": Markup(script),
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
    }
    return environment.get_template(template).render(result=result)


def _visible(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return "\t".join(map(printable, value.split("\t")))
    return value


def _source_name(source: str) -> str:
    """A folder goes by its own name: a page is passed on, and the path may name its maker."""
    if ":" in source.partition("/")[0]:
        return source
    path = Path(source).resolve()
    return path.parent.name if path.name == ".git" else path.name


def _lines(excerpt: Excerpt) -> Iterator[list[Piece]]:
    """Each line in pieces, cut at the edges of its marks."""
    text, marks = excerpt.place.text, excerpt.marks
    edges = {edge for mark in marks for edge in (mark.start, mark.end)}
    for line in re.finditer(r"(?m)^.*$", text):
        start, end = line.start(), min(line.end(), line.start() + _LONGEST_LINE)
        cuts = sorted({start, end} | {edge for edge in edges if start < edge < end})
        pieces: list[Piece] = [
            (text[a:b], next((mark for mark in marks if mark.start <= a < mark.end), None))
            for a, b in pairwise(cuts)
        ]
        yield pieces + [("…", None)] * (end < line.end())
