"""What every terminal view uses. Users' text is passed as `Text`, so it is never markup."""

from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from gitblame_attrib.attribution.linking import Linking
from gitblame_attrib.attribution.results import (
    Attribution,
    Blame,
    Calibration,
    Candidate,
    Link,
    Report,
    Who,
)
from gitblame_attrib.attribution.verification import Verification
from gitblame_attrib.output import wording
from gitblame_attrib.output.explanation import explanation_lines
from gitblame_attrib.output.text import chance, count, percent, printable

LEAD_NOT_PROOF = "A result is a lead with an error rate, never proof."
_VERDICT_STYLES = {"match": "bold red", "unsure": "yellow", "unknown": "", "not-judged": "dim"}
_PAIRS = 10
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


def print_indented(out: Console, *lines: str) -> None:
    for line in filter(None, lines):
        out.print(Padding(plain(line), (0, 0, 0, 2), expand=False))


def print_dim(out: Console, *lines: str) -> None:
    for line in filter(None, lines):
        out.print(plain(line, "dim"))


def verdict(found: Attribution) -> Text:
    kind = wording.outcome(found)
    why = "" if found.judged else f": {wording.why_not_judged(found.caveat)}"
    return Text(wording.LABELS[kind] + why, _VERDICT_STYLES[kind])


def candidate(each: Candidate | None) -> str:
    return f"{each.author} {chance(each.probability)}" if each else "-"


def print_grounds(
    out: Console, found: Attribution, unit: str = "commit", *, whole: bool = True
) -> None:
    """What follows an answer's first sentence. In a screening the probabilities are no `whole`."""
    lines = [f"Read: {wording.amount(found.evidence, unit)}."]
    if whole and (rows := wording.breakdown(found)):
        lines.append(f"Probabilities: {', '.join(f'{name} {chance(p)}' for name, p in rows)}.")
    if lead := found.lead:
        lines += [*wording.evidence(lead, lead.author), *wording.dissent(found)]
        lines.append(wording.outsiders(found.strangers_as_high))
    if found.explanation and found.judged:
        lines += ["The nearest candidate is no lead; these are the habits compared."] * (not lead)
        lines += explanation_lines(found.explanation)
    print_indented(out, *lines)


def print_pairs(out: Console, pairs: Sequence[Link], threshold: float, more: str | None) -> None:
    """The ranked list. With `more`, which says where the rest is, only its top."""
    pairs = wording.leads(pairs)
    if not (shown := pairs[: _PAIRS if more else None]):
        return
    matched = pairs[0].probability >= threshold
    heading(out, "Likeliest pairs" if matched else "Best leads (none is a match)")
    for pair in shown:
        kind = "match" if pair.probability >= threshold else "lead"
        start = Text.assemble("  ", (f"{kind:<5}", _VERDICT_STYLES.get(kind, "")))
        out.print(start + plain(f" {chance(pair.probability):>4}  {' ~ '.join(pair.accounts)}"))
        print_dim(out, f"{'':14}{wording.ratios(pair)}")
    hidden = f" {count(len(pairs) - len(shown), 'weaker pair')} not shown; {more}."
    print_dim(out, wording.RATIO_MEANS + hidden * (len(pairs) > len(shown)))


def print_footer(
    out: Console,
    result: Report | Who | Blame | Linking | Verification,
    answers: Sequence[Attribution] = (),
    *,
    activity: bool = False,
) -> None:
    """What every probability above rests on."""
    used = [each.coefficients for each in answers] or [getattr(result, "coefficients", None)]
    activity = activity or any(each.lead and each.lead.activity_ratio for each in answers)
    print_dim(
        out,
        wording.NOT_CLEARED * any(each.verdict == "unknown" for each in answers),
        wording.ACTIVITY_MEANS * activity,
        wording.assumptions(result) * any(used),
        wording.coefficients(used),
        LEAD_NOT_PROOF,
    )


def print_calibration(out: Console, calibration: Calibration) -> None:
    people = count(calibration.people, "person", "people")
    heading(out, f"How often a stated probability came true, on held-out work of {people}")
    out.print(calibration_table(calibration))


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
    return table("probability", ">answers", ">mean stated", ">right", rows=rows)


def left_out_lines(left_out: Mapping[str, Mapping[str, int]]) -> list[str]:
    return [
        f"{unit.capitalize()} left out: " + ", ".join(f"{n:,} {why}" for why, n in reasons.items())
        for unit, reasons in left_out.items()
        if reasons
    ]
