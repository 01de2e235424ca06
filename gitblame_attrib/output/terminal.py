"""What every terminal view uses. Users' text is passed as `Text`, so it is never markup."""

from collections.abc import Iterable, Mapping

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gitblame_attrib.attribution.results import Attribution, Calibration, Candidate
from gitblame_attrib.output.explanation import explanation_lines
from gitblame_attrib.output.text import count, percent, printable

LEAD_NOT_PROOF = "A result is a lead with an error rate, never proof."
_VERDICT_STYLES = {"match": "bold red", "unsure": "yellow", "unknown": "dim"}
_UNLIMITED = 10_000


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def console() -> Console:
    """Standard output. Nothing is wrapped or cut unless that is a terminal."""
    out = _Console(markup=False, emoji=False, highlight=False)
    if not out.is_terminal:
        out.width = _UNLIMITED
    return out


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def heading(out: Console, text: str) -> None:
    out.print()
    out.print(plain(text, "bold"))


def table(*headers: str, rows: Iterable[Iterable[str | Text]]) -> Table:
    """A header that starts with ">" is aligned to the right."""
    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        if header.startswith(">"):
            result.add_column(header[1:], justify="right")
        else:
            result.add_column(header, overflow="fold")
    for row in rows:
        result.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    return result


def verdict(found: Attribution) -> Text:
    return Text(found.verdict, _VERDICT_STYLES[found.verdict])


def candidate(each: Candidate) -> str:
    """The probability is rounded down, so that one just under the threshold is seen to be."""
    if each.probability is None:
        return each.author
    whole = int(round(each.probability * 100, 2)) / 100
    return f"{each.author} {percent(whole if 0 < whole < 0.99 else each.probability)}"


def amount(found: Attribution, unit: str) -> str:
    evidence = found.evidence
    lines = count(evidence.lines, "line")
    alone = evidence.commits == 1 and not evidence.messages
    return lines if alone else f"{count(evidence.commits, unit)}, {lines}"


def print_attribution(out: Console, name: str, found: Attribution, unit: str = "commit") -> None:
    out.print(Text.assemble(plain(name, "bold"), ": ", verdict(found), f" ({amount(found, unit)})"))
    lines = []
    if found.caveat:
        lines.append(f"no probability: {found.caveat}")
    if found.candidates:
        best, *rest = found.candidates[:3]
        likely = [each for each in rest if each.probability is None or each.probability >= 0.01]
        shown = list(map(candidate, (best, *likely)))
        if found.none_of_them is not None:
            shown.append(f"none of them {percent(found.none_of_them)}")
        lines.append(f"candidates: {', '.join(shown)}")
    if found.verdict == "match":
        lines.append(f"{percent(found.strangers_as_high)} of rehearsed strangers scored as high")
    if len(found.channels) > 1:
        lines.append("; ".join(f"{c} alone: {said.author}" for c, said in found.channels.items()))
    if found.explanation:
        lines += explanation_lines(found.explanation)
    for line in lines:
        out.print(plain(f"  {line}"))


def calibration_table(calibration: Calibration) -> Table:
    rows = (
        (
            f"{each.low:.0%}-{each.high:.0%}",
            f"{each.answers:,}",
            percent(each.stated),
            percent(each.right),
        )
        for each in reversed(calibration.curve)
    )
    return table("confidence", ">answers", ">mean stated", ">right", rows=rows)


def left_out_lines(left_out: Mapping[str, Mapping[str, int]]) -> list[str]:
    return [
        f"{unit.capitalize()} left out: " + ", ".join(f"{n:,} {why}" for why, n in reasons.items())
        for unit, reasons in left_out.items()
        if reasons
    ]
