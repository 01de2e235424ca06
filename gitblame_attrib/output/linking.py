"""The answers of `verify` and `link`, for the terminal."""

from rich.text import Text

from gitblame_attrib.attribution.linking import Linking
from gitblame_attrib.attribution.verification import Verification
from gitblame_attrib.output import terminal
from gitblame_attrib.output.terminal import plain
from gitblame_attrib.output.text import count, percent

_SHOWN_PAIRS = 10
_VERDICTS = {
    "same": ("one author", "bold red"),
    "different": ("two authors", "dim"),
    "unsure": ("unsure", "yellow"),
}


def print_verification(result: Verification) -> None:
    out = terminal.console()
    out.print(
        Text.assemble(plain(" ~ ".join(result.targets), "bold"), ": ", _VERDICTS[result.verdict])
    )
    if result.calibration:
        out.print(plain(f"  probability of one author: {percent(result.probability)}"))
        out.print(
            plain(
                f"  {percent(result.strangers_as_high)} of rehearsed pairs of strangers scored as"
                f" high ({count(result.calibration.people, 'author')} of"
                f" {', '.join(result.background)})"
            )
        )
    else:
        score = "" if result.score is None else f" (likeness score {result.score:g})"
        out.print(plain(f"  no probability: {result.caveat}{score}"))
    out.print(_footer(result))


def print_linking(result: Linking) -> None:
    out = terminal.console()
    thin = f"; {len(result.not_compared):,} more left out" if result.not_compared else ""
    out.print(plain(f"{count(result.accounts, 'account')} compared{thin}"))
    terminal.heading(out, f"Groups that look like one person: {len(result.groups) or 'none'}")
    for group in result.groups:
        out.print(plain(f"  {' ~ '.join(group.accounts)}  {percent(group.probability)}"))
    groups = {key: number for number, group in enumerate(result.groups) for key in group.accounts}
    unsure = [p for p in result.pairs if len({groups.get(key, key) for key in p.accounts}) > 1]
    if unsure:
        title = f"Most alike, with no probability ({result.caveat})" if result.caveat else "Unsure"
        terminal.heading(out, f"{title}: {len(unsure):,}")
    for pair in unsure[:_SHOWN_PAIRS]:
        figure = f"score {pair.score:g}" if result.caveat else percent(pair.probability)
        out.print(plain(f"  {' ~ '.join(pair.accounts)}  {figure}"))
    if len(unsure) > _SHOWN_PAIRS:
        out.print(plain(f"  and {len(unsure) - _SHOWN_PAIRS:,} more in --json", "dim"))
    out.print()
    out.print(_footer(result))


def _footer(result: Verification | Linking) -> Text:
    odds = f"Prior {result.prior:g}, threshold {result.threshold:g}."
    return plain(f"{odds} {terminal.LEAD_NOT_PROOF}", "dim")
