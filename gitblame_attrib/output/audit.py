"""The answer of `audit`, for the terminal."""

from collections import Counter

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from gitblame_attrib.attribution.audit.results import Audit, AuditAnswer, AuditedAuthor
from gitblame_attrib.output import audit_wording as wording
from gitblame_attrib.output import terminal
from gitblame_attrib.output.terminal import plain
from gitblame_attrib.output.text import count

_STYLES = {"unusual": "bold red", "consistent": "green", "too-little": "yellow"}
_FEW_AUTHORS, _SHOWN_CHANGES, _QUOTED = 5, 12, 60


def print_audit(result: Audit, *, everything: bool = False) -> None:
    out = terminal.console()
    out.print(plain(wording.summary(result), "bold"))
    in_full = everything or (len(result.authors) <= _FEW_AUTHORS and not result.scan)
    rest = []
    for author in result.authors:
        if in_full or author.verdict == "unusual" or any(c.copy_of for c in author.commits):
            _print_author(out, author, result.unit, everything=everything)
        else:
            rest.append(author)
    if rest:
        out.print()
    if rest and result.scan:
        verdicts = Counter(wording.VERDICTS[each.verdict] for each in rest)
        counted = ", ".join(f"{number:,} {verdict}" for verdict, number in verdicts.items())
        out.print(plain(f"Other accounts: {counted}. --all lists them."))
    elif rest:
        rows = ((e.author, _verdict(e), wording.rarity(e), _tally(e)) for e in rest)
        out.print(terminal.table("author", "verdict", "as unlike", f"{result.unit}s", rows=rows))
    out.print()
    out.print(plain(wording.CAUTION, "dim"))


def _print_author(out: Console, author: AuditedAuthor, unit: str, *, everything: bool) -> None:
    def say(line: str, indent: int = 2, style: str = "") -> None:
        out.print(Padding(plain(line, style), (0, 0, 0, indent), expand=False))

    amount = f" ({count(len(author.commits), unit)}, against {author.known:,} earlier)"
    out.print()
    out.print(Text.assemble(plain(author.author, "bold"), ": ", _verdict(author), amount))
    for line in filter(None, [*wording.findings(author), wording.style(author)]):
        say(line)
    for habit in author.habits:
        say(wording.habit(habit), 4)
        say(f"{wording.place(habit)}: {_short(habit.place.text)}", 6, "dim")
    if activity := wording.activity(author):
        say(activity)
    shown = author.commits
    if not everything and len(shown) > _SHOWN_CHANGES:
        shown = [each for each in shown if each.verdict != "consistent"]
        shown = sorted(shown, key=lambda each: each.verdict != "unusual")[:_SHOWN_CHANGES]
    for each in shown:
        remarks = "; ".join(filter(None, [wording.rarity(each).strip("-"), wording.remarks(each)]))
        rest = plain(f" ({remarks}) {_short(each.subject)}".rstrip())
        out.print(Text.assemble("  ", plain(each.name), " ", _verdict(each), rest))
    if len(shown) < len(author.commits):
        say(f"In all: {_tally(author)}. --all lists them.", style="dim")


def _verdict(answer: AuditAnswer) -> Text:
    return Text(wording.VERDICTS[answer.verdict], _STYLES[answer.verdict])


def _tally(author: AuditedAuthor) -> str:
    kinds = Counter(
        f"not judged ({each.reason})" if each.verdict == "too-little" else each.verdict
        for each in author.commits
    )
    return ", ".join(f"{number:,} {kind}" for kind, number in kinds.most_common())


def _short(text: str) -> str:
    return text[:_QUOTED] + "..." * (len(text) > _QUOTED)
