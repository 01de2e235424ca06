"""`blame-attrib enroll`"""

from pathlib import Path

import click

from gitblame_attrib.cli import guard_options
from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.output.guard import enrolment_lines, print_lines
from gitblame_attrib.output.text import print_json, print_notes


@click.command("enroll")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option(
    "--me",
    metavar="EMAIL",
    multiple=True,
    required=True,
    help="Your commits' address, or folder name.",
)
@click.option("--fresh", is_flag=True, help="Forget what was enrolled before.")
@guard_options.profile
@shared.as_json
@shared.author_folders
@shared.reads_sources
def command(
    sources: tuple[str, ...],
    me: tuple[str, ...],
    fresh: bool,
    profile: Path | None,
    as_json: bool,
    options: Options,
) -> None:
    """Build the guard's profile from your public work, or add to it."""
    from gitblame_attrib.guard.enrolment import enroll

    result = enroll(me, sources, profile, options, fresh=fresh)
    print_notes(result.notes)
    if as_json:
        print_json(result)
    else:
        print_lines(enrolment_lines(result))
