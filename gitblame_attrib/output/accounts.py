"""The report on accounts, for the terminal."""

from collections.abc import Sequence

from rich.console import Console

from gitblame_attrib.attribution.results import Account, Report, unit_of
from gitblame_attrib.output import terminal, wording
from gitblame_attrib.output.terminal import heading, plain, table
from gitblame_attrib.output.text import chance, count, percent
from gitblame_attrib.text import source_in_words

_MERGED = 2


def print_report(report: Report, *, everything: bool = False) -> None:
    out, source = terminal.console(), report.sources[0]
    name = source_in_words(source.source)
    out.print(plain(wording.report(report, name), "bold"))
    if report.screening:
        _print_screening(out, report, everything)
    else:
        _print_selected(out, report)
    if everything and report.calibration:
        terminal.print_calibration(out, report.calibration)
    out.print()
    if report.merged:
        merged = count(len(report.merged), "identity", "identities")
        out.print(f"Merged, by .mailmap, address or full name: {merged}")
        ordered = sorted(report.merged, key=lambda each: len(each.addresses) < 2)
        for each in ordered[: None if everything else _MERGED]:
            aliases = [address for address in each.addresses if address != each.identity]
            out.print(plain(f"  {each.identity} = {', '.join(aliases or each.names)}"))
    revision = f" at {source.revision[:10]}" if source.revision else ""
    read = (
        f"Read {name}{revision}: {count(report.candidates, 'candidate')}, compared by"
        f" {', '.join(map(wording.channel_name, report.channels))}."
    )
    terminal.print_dim(out, read, *terminal.left_out_lines(report.left_out))
    terminal.print_footer(out, report, report.accounts)


def _print_screening(out: Console, report: Report, everything: bool) -> None:
    more = "--all and --json show them"
    terminal.print_pairs(out, report.leads, report.threshold, None if everything else more)
    for account in report.accounts:
        if account.explanation:
            out.print()
            out.print(plain(wording.answer(account.account, account), "bold"))
            terminal.print_grounds(out, account, unit_of(report.sources), whole=False)
    counts = wording.tally(report.accounts).items()
    heading(out, "Accounts: " + ", ".join(f"{n:,} {wording.LABELS[k]}" for k, n in counts if n))
    if everything:
        _print_table(out, report.accounts, unit_of(report.sources))
    else:
        terminal.print_dim(out, "--all lists them; --account GLOB gives the grounds for one.")


def _print_table(out: Console, accounts: Sequence[Account], unit: str) -> None:
    rows = (
        (
            each.account,
            f"{each.evidence.commits:,}",
            f"{each.evidence.lines:,}",
            terminal.verdict(each),
            terminal.candidate(each.lead),
            percent(each.recognizable),
        )
        for each in accounts
    )
    headers = "account", f">{unit}s", ">lines", "verdict", "best lead", ">recognizable"
    out.print(table(*headers, rows=rows))
    terminal.print_dim(out, "Recognizable: how often tests traced an author's own work to them.")


def _print_selected(out: Console, report: Report) -> None:
    for account in report.accounts:
        if len(report.accounts) > 1:
            out.print()
            out.print(plain(wording.answer(account.account, account), "bold"))
        terminal.print_grounds(out, account, unit_of(report.sources))
        for place in account.telling if account.lead else ():
            then = "" if place.current or not place.commit else f" (in {place.commit[:10]})"
            lines = f"{place.path}:{place.first_line}-{place.last_line}{then}"
            out.print(plain(f"  Top evidence: {lines}"))
    if report.links:
        heading(out, "Selected accounts that probably have one author")
        for link in report.links:
            out.print(plain(f"  {' ~ '.join(link.accounts)}  {chance(link.probability)}"))
