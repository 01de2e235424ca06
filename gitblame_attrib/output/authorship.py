"""The answers of `who` and `blame`, for the terminal."""

from rich.text import Text

from gitblame_attrib.attribution.results import Blame, Run, Who
from gitblame_attrib.output import terminal
from gitblame_attrib.output.terminal import plain
from gitblame_attrib.output.text import percent


def print_who(who: Who) -> None:
    out = terminal.console()
    for target in who.targets:
        unit = "commit" if target.evidence.messages else "sample"  # which may be a folder's file
        terminal.print_attribution(out, target.target, target, unit)
        if len(target.shares) > 1:
            shares = (f"{s.author or 'others'} {percent(s.share)}" for s in target.shares)
            out.print(plain(f"  likely shares: {', '.join(shares)}"))
    out.print(plain(_footer(who), "dim"))


def print_blame(blame: Blame) -> None:
    out = terminal.console()
    rows = (
        (
            f"{run.first_line}-{run.last_line}",
            run.commit[:8],
            run.git_author,
            _style(run),
            _verdict(run),
        )
        for run in blame.runs
    )
    out.print(terminal.table(">lines", "commit", "git says", "style says", "verdict", rows=rows))
    out.print(plain(_footer(blame), "dim"))


def _style(run: Run) -> str:
    return terminal.candidate(run.candidates[0]) if run.candidates else "-"


def _verdict(run: Run) -> Text:
    return plain(run.caveat, "dim") if run.caveat else terminal.verdict(run)


def _footer(result: Who | Blame) -> str:
    return f"Prior {result.prior:g}, match from {result.threshold:g}. {terminal.LEAD_NOT_PROOF}"
