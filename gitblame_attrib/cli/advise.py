"""`blame-attrib advise`"""

import sys
from pathlib import Path

import click

from gitblame_attrib.cli import guard_options
from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.output.advice import advice_lines, diff_notes, diff_text
from gitblame_attrib.output.guard import print_lines
from gitblame_attrib.output.text import print_json, print_notes
from gitblame_attrib.text import encode


@click.command("advise")
@click.argument("targets", metavar="[REV...|FILE]", nargs=-1)
@click.option("--message", type=Path, metavar="FILE", help="The staged change's commit message.")
@click.option("--like", metavar="AUTHOR", help="Steer toward this author of the project.")
@click.option("--diff", is_flag=True, help="Print the safe edits as a patch, and the message.")
@shared.clone
@guard_options.profile
@shared.as_json
@shared.reads_sources
def command(
    targets: tuple[str, ...],
    message: Path | None,
    like: str | None,
    diff: bool,
    repo: Path | None,
    profile: Path | None,
    as_json: bool,
    options: Options,
) -> None:
    """List the edits that would make a change least like you.

    A REV is a commit or a range A..B. Of a FILE, the lines that differ from HEAD are looked at.
    With neither, the staged change is. No file is changed.
    """
    from gitblame_attrib.guard.advice.advising import advise

    located = [shared.locate(each, repo or Path()) for each in targets]
    advice = advise(located, repo, profile=profile, message=message, like=like, options=options)
    if as_json:
        print_json(advice)
    elif not diff:
        print_lines(advice_lines(advice))
    elif sys.stdout.isatty():
        print_lines(line.expandtabs() for line in diff_text(advice).split("\n")[:-1])
    else:
        sys.stdout.buffer.write(encode(diff_text(advice)))
    print_notes([*advice.notes, *(diff_notes(advice) if diff and not as_json else ())])
