"""Options that the guard's commands share."""

import click

from gitblame_attrib.cli.options import file_name

STOPPED = 1

profile = click.option(
    "--profile",
    type=file_name,
    metavar="FILE",
    help="Your profile. [default: $BLAME_ATTRIB_PROFILE, or one in your data folder]",
)
