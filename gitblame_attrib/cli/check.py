"""`blame-attrib check`"""

from pathlib import Path

import click

from gitblame_attrib.cli import guard_options
from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.guard.hooks.installation import hook_status
from gitblame_attrib.output.guard import check_lines, print_lines
from gitblame_attrib.output.hooks import status_notes
from gitblame_attrib.output.text import print_json, print_notes


@click.command("check")
@click.argument("revisions", metavar="[REV]...", nargs=-1)
@click.option("--message", type=Path, metavar="FILE", help="The staged change's commit message.")
@shared.clone
@guard_options.profile
@shared.as_json
@shared.reads_sources
def command(
    revisions: tuple[str, ...],
    message: Path | None,
    repo: Path | None,
    profile: Path | None,
    as_json: bool,
    options: Options,
) -> None:
    """Tell whether a change can be tied to you.

    A REV is a commit or a range A..B. With none, the staged change is checked. Exits with 1 on
    whatever would stop a push.
    """
    from gitblame_attrib.guard.checking import check

    result = check(revisions, repo, profile=profile, message=message, options=options)
    if as_json:
        print_json(result)
    else:
        print_lines(check_lines(result, None, result.stops))
    print_notes(status_notes(hook_status(repo)))
    if result.stops:
        raise click.exceptions.Exit(guard_options.STOPPED)
