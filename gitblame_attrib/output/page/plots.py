"""The plots of the pages."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gitblame_attrib.attribution.explanations.details import Course
from gitblame_attrib.attribution.results import Calibration
from gitblame_attrib.evaluation.metrics import Cell, Confusion, Importance, Point
from gitblame_attrib.output.page.drawing import BLUE, GREY, INK, ORANGE, RULE, plot
from gitblame_attrib.output.text import percent, printable

FEW_TRIALS = 10
"""A figure from fewer is drawn without colour."""
_SHADES = LinearSegmentedColormap.from_list("shades", ["#e8f1fb", "#4a8bd0", "#0d3563"])


@plot()
def calibration(axes: Axes, found: Calibration) -> None:
    axes.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1)
    bins = found.curve
    _counted(axes, [b.stated for b in bins], [b.right for b in bins], [b.answers for b in bins])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlim=(-0.05, 1.05), xlabel="stated probability", ylabel="right")


@plot()
def by_commits(axes: Axes, points: Sequence[Point], unit: str) -> None:
    _counted(axes, [p.at for p in points], [p.accuracy for p in points], [p.trials for p in points])
    axes.set_xscale("log")
    axes.minorticks_off()
    axes.set_xticks([point.at for point in points], [str(point.at) for point in points])
    axes.set(xlabel=f"{unit} that vote", ylabel="accuracy")


@plot()
def by_steps(axes: Axes, points: Sequence[Point], label: str) -> None:
    """Accuracy in bands, each of which starts at a point's `at`."""
    places = range(len(points))
    _counted(axes, places, [p.accuracy for p in points], [p.trials for p in points])
    axes.set_xticks(places, [f"{point.at}+" for point in points])
    axes.set(xlim=(-0.5, len(points) - 0.5), xlabel=label, ylabel="accuracy")


@plot()
def by_evidence(axes: Axes, cells: Sequence[Cell], unit: str) -> None:
    rows, columns = sorted({c.training for c in cells}), sorted({c.test for c in cells})
    for cell in cells:
        x, y, few = columns.index(cell.test), rows.index(cell.training), cell.trials < FEW_TRIALS
        shade = "white" if few else _SHADES(cell.accuracy)
        axes.add_patch(Rectangle((x - 0.47, y - 0.47), 0.94, 0.94, fc=shade, ec=RULE))
        ink = GREY if few else "white" if cell.accuracy > 0.55 else INK
        axes.text(x, y, percent(cell.accuracy), color=ink, ha="center", va="bottom", weight="bold")
        axes.text(x, y - 0.06, f"n={cell.trials:,}", color=ink, ha="center", va="top", size=7.5)
    axes.set_xticks(range(len(columns)), map(str, columns))
    axes.set_yticks(range(len(rows)), [f"{row}+" for row in rows])
    axes.set(xlim=(-0.5, len(columns) - 0.5), xlabel=f"{unit} that vote")
    axes.set(ylim=(-0.5, len(rows) - 0.5), ylabel=f"{unit} learned of the author")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


@plot(height=3.3)
def confusions(axes: Axes, pairs: Sequence[Confusion], unit: str) -> None:
    places = range(len(pairs))
    axes.bar_label(axes.barh(places, [p.samples for p in pairs], 0.6, color=ORANGE), padding=3)
    labels = [f"{_label(pair.author)}\n→ {_label(pair.taken_for)}" for pair in pairs]
    axes.set_yticks(places, labels, size=7)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.margins(x=0.1)
    axes.set(ylim=(max(len(pairs), 4) - 0.5, -0.5), xlabel=unit)


@plot(height=4.8)
def importances(axes: Axes, measures: Sequence[Importance]) -> None:
    places = range(len(measures))
    axes.barh(places, [each.shap for each in measures], 0.6, color=BLUE)
    axes.set_yticks(places, [_label(each.measure, 40) for each in measures], size=7.5)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.set(ylim=(len(measures) - 0.5, -0.5), xlabel="mean |SHAP value|")


@plot(height=2.5)
def courses(axes: Axes, lines: Sequence[Course], threshold: float, unit: str) -> None:
    """The legend is the page's, where long names can wrap."""
    votes = len(lines[0].probabilities)
    axes.axhline(threshold, color=GREY, linestyle="--", linewidth=1)
    for line, colour, marker in reversed([*zip(lines, (BLUE, ORANGE, GREY), "os^", strict=False)]):
        values = [float("nan") if each is None else each for each in line.probabilities]
        axes.plot(range(1, votes + 1), values, color=colour, marker=marker, markersize=3.5)
    _shares(axes, top=1.04)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlim=(0.5, votes + 0.5), xlabel=f"{unit}s so far", ylabel="probability")


def _counted(axes: Axes, x: Sequence[float], y: Sequence[float], trials: Sequence[int]) -> None:
    """A line of shares, each with the count behind it."""
    axes.plot(x, y, color=BLUE)
    fills = ["white" if number < FEW_TRIALS else BLUE for number in trials]
    axes.scatter(x, y, facecolors=fills, edgecolors=BLUE, zorder=3)
    box = {"facecolor": "white", "edgecolor": "none", "pad": 0.5, "alpha": 0.8}
    for *place, number in zip(x, y, trials, strict=True):
        axes.annotate(
            f"n={number:,}",
            (place[0], place[1]),
            (0, 7),
            textcoords="offset points",
            ha="center",
            size=7.5,
            bbox=box,
        )
    axes.margins(x=0.08)
    _shares(axes, top=1.1)


def _shares(axes: Axes, top: float) -> None:
    axes.set(ylim=(-0.04, top), yticks=[0, 0.25, 0.5, 0.75, 1])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")


def _label(name: str, longest: int = 26) -> str:
    name = printable(name)
    return name if len(name) <= longest else f"{name[: longest - 1]}…"
