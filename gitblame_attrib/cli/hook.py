"""`blame-attrib hook`"""

import os
import sys

import click

from gitblame_attrib.cli import guard_options
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.guard.hooks.installation import HOOKS, Hooks
from gitblame_attrib.output.guard import check_lines, print_lines
from gitblame_attrib.output.text import print_notes


@click.group("hook")
def command() -> None:
    """Have git run the guard at each commit and push."""


@command.command()
def install() -> None:
    """Guard this clone. Hooks that are there go on running."""
    from gitblame_attrib.guard.context import RepositoryContext
    from gitblame_attrib.guard.hooks.running import prepare

    context = RepositoryContext.open()
    notes = prepare(context)
    earlier = Hooks.of(context.clone).install()
    kept = f" Your earlier {', '.join(earlier)} will still run." if earlier else ""
    print_lines([f"Installed {', '.join(HOOKS)}.{kept}"])
    print_notes(notes)


@command.command()
def uninstall() -> None:
    """Take the guard away, and put earlier hooks back."""
    removed = Hooks.of(Clone.open()).uninstall()
    print("The guard is uninstalled." if removed else "The guard was not installed here.")


@command.command()
@click.argument("stage", type=click.Choice(HOOKS))
@click.argument("arguments", nargs=-1)
def run(stage: str, arguments: tuple[str, ...]) -> None:
    """What the hooks call, with the arguments that git gave them."""
    from gitblame_attrib.guard.hooks.running import run_hook

    result, stopped = run_hook(stage, arguments, lambda: os.fsdecode(sys.stdin.buffer.read()))
    print_lines(check_lines(result, stage, stopped))
    if result.style_stops and (stage == "commit-msg" or (stage == "pre-push" and stopped)):
        _advise(result.commits, arguments[0] if stage == "commit-msg" else None)
    if stopped:
        raise click.exceptions.Exit(guard_options.STOPPED)


def _advise(commits: list[str], message: str | None) -> None:
    from gitblame_attrib.guard.advice.warning import top_suggestions
    from gitblame_attrib.output.advice import brief_lines

    sys.stdout.flush()
    try:
        print_lines(brief_lines(top_suggestions(commits, message)))
    except Exception as error:  # the check has run, and its verdict must stand
        print_notes([f"There is no advice ({error}); `blame-attrib advise` tells more."])
