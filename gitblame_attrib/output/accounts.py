"""The report on accounts, for the terminal."""

from collections import Counter
from collections.abc import Sequence

from rich.console import Console

from gitblame_attrib.attribution.results import Account, Report, unit_of
from gitblame_attrib.output import terminal
from gitblame_attrib.output.terminal import heading, plain, table
from gitblame_attrib.output.text import SECOND_ACCOUNTS, count, percent

_LINKS, _ACCOUNTS, _MERGED = 5, 6, 2


def print_report(report: Report, *, everything: bool = False) -> None:
    out = terminal.console()
    source = report.sources[0]
    revision = f" at {source.revision[:10]}" if source.revision else ""
    out.print(
        plain(
            f"{source.source}{revision}: {count(len(report.accounts), 'account')},"
            f" {count(report.candidates, 'candidate')}, by {' and '.join(report.channels)};"
            f" prior {report.prior:g}, match from {report.threshold:g}"
        )
    )
    if report.screening:
        _print_screening(out, report, everything)
    else:
        _print_selected(out, report)
    if report.calibration:
        heading(out, f"Calibration, on held-out work of {report.calibration.people} people")
        out.print(terminal.calibration_table(report.calibration))
        out.print(plain(SECOND_ACCOUNTS, "dim"))
    out.print()
    if report.merged:
        merged = count(len(report.merged), "identity", "identities")
        out.print(f"Merged, by .mailmap, address or full name: {merged}")
        ordered = sorted(report.merged, key=lambda each: len(each.addresses) < 2)
        for each in ordered[: None if everything else _MERGED]:
            aliases = [address for address in each.addresses if address != each.identity]
            out.print(plain(f"  {each.identity} = {', '.join(aliases or each.names)}"))
    for line in (*terminal.left_out_lines(report.left_out), terminal.LEAD_NOT_PROOF):
        out.print(plain(line, "dim"))


def _print_screening(out: Console, report: Report, everything: bool) -> None:
    by_key = {account.account: account for account in report.accounts}
    heading(out, f"Likely links: {len(report.links) or 'none'}")
    for link in report.links[: None if everything else _LINKS]:
        strangers = percent(by_key[link.accounts[0]].strangers_as_high)
        out.print(
            plain(
                f"  {' ~ '.join(link.accounts)}  {percent(link.probability)}"
                f" ({strangers} of strangers score as high)"
            )
        )
    if not everything and len(report.links) > _LINKS:
        out.print(plain(f"  and {len(report.links) - _LINKS:,} more", "dim"))
    for account in report.accounts:
        if account.explanation:
            out.print()
            terminal.print_attribution(out, account.account, account, unit_of(report.sources))
    verdicts = Counter(account.verdict for account in report.accounts)
    heading(out, "Accounts: " + ", ".join(f"{n:,} {verdict}" for verdict, n in verdicts.items()))
    shown = report.accounts[: None if everything else _ACCOUNTS]
    _print_table(out, shown, unit_of(report.sources))
    if hidden := len(report.accounts) - len(shown):
        out.print(plain(f"and {hidden:,} less likely; --all and --json show everything", "dim"))


def _print_table(out: Console, accounts: Sequence[Account], unit: str) -> None:
    rows = (
        (
            each.account,
            f"{each.evidence.commits:,}",
            f"{each.evidence.lines:,}",
            terminal.verdict(each),
            terminal.candidate(each.candidates[0]) if each.candidates else "-",
            percent(each.recognizable),
        )
        for each in accounts
    )
    headers = "account", f">{unit}s", ">lines", "verdict", "best candidate", ">recognizable"
    out.print(table(*headers, rows=rows))


def _print_selected(out: Console, report: Report) -> None:
    for account in report.accounts:
        out.print()
        terminal.print_attribution(out, account.account, account, unit_of(report.sources))
        for place in account.telling:
            then = "" if place.current or not place.commit else f" (in {place.commit[:10]})"
            out.print(plain(f"  telling: {place.path}:{place.first_line}-{place.last_line}{then}"))
    if report.links:
        heading(out, "Alike among themselves")
        for link in report.links:
            out.print(plain(f"  {' ~ '.join(link.accounts)}  {percent(link.probability)}"))
