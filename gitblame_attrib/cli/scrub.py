"""`blame-attrib scrub`"""

from pathlib import Path

import click

from gitblame_attrib.cli import guard_options
from gitblame_attrib.cli import options as shared
from gitblame_attrib.output.guard import print_lines
from gitblame_attrib.output.scrub import drop_lines, scrub_lines, undo_lines
from gitblame_attrib.output.text import print_json, print_notes


@click.command("scrub")
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--undo", is_flag=True, help="Take the last scrub back.")
@click.option("--drop", is_flag=True, help="Delete the state that --undo needs.")
@shared.clone
@guard_options.profile
@shared.as_json
def command(
    dry_run: bool, undo: bool, drop: bool, repo: Path | None, profile: Path | None, as_json: bool
) -> None:
    """Mend the unpushed commits and tags of this clone.

    Rewrites author, committer, tagger, trailers, signatures and dates, and no file. Exits with 1
    where a giveaway is left that only you can mend.
    """
    from gitblame_attrib.guard.scrub.scrubbing import scrub

    result = scrub(repo, profile=profile, dry_run=dry_run, undo=undo, drop=drop)
    if as_json:
        print_json(result)
    elif undo or drop:
        print_lines((undo_lines if undo else drop_lines)(result))
    else:
        print_lines(scrub_lines(result, dry_run))
    print_notes(result.notes)
    if result.remaining:
        raise click.exceptions.Exit(guard_options.STOPPED)
