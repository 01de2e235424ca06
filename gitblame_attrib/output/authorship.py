"""The answers of `who` and `blame`, for the terminal."""

from gitblame_attrib.attribution.results import Blame, Who
from gitblame_attrib.output import terminal, wording
from gitblame_attrib.output.terminal import plain
from gitblame_attrib.output.text import chance


def print_who(who: Who) -> None:
    out = terminal.console()
    out.print(plain(wording.who(who), "bold"))
    for target in who.targets:
        if len(who.targets) > 1:
            terminal.heading(out, wording.answer(target.target, target))
        terminal.print_grounds(out, target, wording.unit_of_target(target))
        if target.has_several_authors:
            shares = ", ".join(f"{s.author or 'unnamed'} {chance(s.share)}" for s in target.shares)
            out.print(plain(f"  Part by part, likely shares: {shares} ({wording.SHARES_MEAN})."))
    out.print()
    terminal.print_footer(out, who, who.targets)


def print_blame(blame: Blame) -> None:
    out = terminal.console()
    out.print(plain(wording.blame(blame), "bold"))
    out.print()
    rows = (
        (
            run.lines,
            run.commit[:8],
            run.git_author,
            terminal.candidate(run.lead),
            wording.ratio(run.lead.likelihood_ratio if run.lead else None),
            terminal.verdict(run),
        )
        for run in blame.runs
    )
    headers = ">lines", "commit", "git says", "style says", "evidence", "verdict"
    out.print(terminal.table(*headers, rows=rows))
    for run in blame.runs:
        if run.explanation and run.lead:
            terminal.heading(out, wording.answer(f"{blame.path}:{run.lines}", run))
            terminal.print_grounds(out, run)
    out.print()
    terminal.print_footer(out, blame, blame.runs)
