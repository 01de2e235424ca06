"""A matplotlib figure as inline SVG, in the page's style and the same on every run."""

import io
import re
import warnings
from collections.abc import Callable
from typing import Concatenate, ParamSpec

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Given = ParamSpec("Given")

BLUE, ORANGE, GREY, INK, RULE = "#1f5fa8", "#b8560f", "#77818c", "#1c2430", "#d9dee4"
_STYLE = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "legend.frameon": False,
}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
# Every figure has the same ids for its groups, and nothing refers to them.
_GROUP_ID = re.compile(r'(?<=<g) id="[^"]*"')


def plot(
    height: float = 3.0, width: float = 4.6
) -> Callable[
    [Callable[Concatenate[Axes, Given], None]], Callable[Concatenate[str, Given], Markup]
]:
    """Makes a function that draws on axes into one that takes a unique name and returns SVG."""

    def decorate(
        draw: Callable[Concatenate[Axes, Given], None],
    ) -> Callable[Concatenate[str, Given], Markup]:
        def svg(name: str, /, *args: Given.args, **kwargs: Given.kwargs) -> Markup:
            stream = io.StringIO()
            style = _STYLE | {"svg.hashsalt": name}
            with matplotlib.style.context(["default", style]), warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # browsers have it
                figure = Figure((width, height), layout="constrained")
                draw(figure.add_subplot(), *args, **kwargs)
                figure.savefig(stream, format="svg", metadata=_NO_METADATA)
            text = stream.getvalue()
            return Markup(_GROUP_ID.sub("", text[text.index("<svg") :]))

        return svg

    return decorate
