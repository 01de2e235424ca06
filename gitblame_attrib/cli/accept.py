"""`blame-attrib accept`"""

from pathlib import Path

import click

from gitblame_attrib.cli import guard_options
from gitblame_attrib.guard.leaks.accepted import accept
from gitblame_attrib.guard.places import profile_path
from gitblame_attrib.output.guard import print_lines


@click.command("accept")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@guard_options.profile
def command(ids: tuple[str, ...], profile: Path | None) -> None:
    """Let a finding that is harmless pass. The same in a later commit is a new finding."""
    path = accept(profile_path(profile), ids)
    print_lines([f"Accepted. To take that back, delete its line in {path}."])
