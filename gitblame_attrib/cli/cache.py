import click

from gitblame_attrib.output.text import printable
from gitblame_attrib.storage import cache


@click.group("cache")
def command() -> None:
    """Find or clear the cache."""


@command.command()
def clear() -> None:
    """Delete everything cached. Models and profiles stay."""
    print(printable(f"Cleared {cache.clear() / 1e6:,.1f} MB from {cache.folder()}"))


@command.command("dir")
def show_folder() -> None:
    """Print the cache's folder."""
    print(cache.folder())
