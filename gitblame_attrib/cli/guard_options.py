"""Options that the guard's commands share."""

from pathlib import Path

import click

STOPPED = 1

profile = click.option(
    "--profile",
    type=Path,
    metavar="FILE",
    help="Your profile. [default: $BLAME_ATTRIB_PROFILE, or one in your data folder]",
)
