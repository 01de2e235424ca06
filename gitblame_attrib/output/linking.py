"""The answers of `verify` and `link`, for the terminal."""

from gitblame_attrib.attribution.linking import Linking
from gitblame_attrib.attribution.verification import Verification
from gitblame_attrib.output import terminal, wording
from gitblame_attrib.output.explanation import explanation_lines
from gitblame_attrib.output.terminal import heading, plain, print_indented
from gitblame_attrib.output.text import chance, count
from gitblame_attrib.text import source_in_words


def print_verification(result: Verification) -> None:
    out = terminal.console()
    out.print(plain(wording.verification(result), "bold"))
    outsiders = wording.outsiders(result.strangers_as_high)
    print_indented(out, *wording.evidence(result), wording.rank(result), outsiders)
    if result.explanation:
        print_indented(out, *explanation_lines(result.explanation))
    out.print()
    if result.background:
        sources = ", ".join(map(source_in_words, result.background))
        terminal.print_dim(out, f"Other people's work: {sources}.")
    terminal.print_footer(out, result, activity=result.activity_ratio is not None)


def print_linking(result: Linking) -> None:
    out = terminal.console()
    out.print(plain(wording.linking(result), "bold"))
    if result.groups:
        heading(out, f"Groups that look like one person: {len(result.groups):,}")
    for group in result.groups:
        print_indented(out, f"{' ~ '.join(group.accounts)}  {chance(group.probability)}")
    terminal.print_pairs(out, result.pairs, result.threshold, "--json shows them")
    for pair in result.pairs:
        if pair.explanation:
            heading(out, f"{' ~ '.join(pair.accounts)}  {chance(pair.probability)}")
            print_indented(out, *wording.evidence(pair), *explanation_lines(pair.explanation))
    out.print()
    if result.not_compared:
        thin = count(len(result.not_compared), "account")
        terminal.print_dim(out, f"Not judged, for too little text: {thin}; --json names them.")
    terminal.print_footer(out, result, activity=any(p.activity_ratio for p in result.pairs))
