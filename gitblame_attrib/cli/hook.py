"""`blame-attrib hook`"""

import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gitblame_attrib.cli import guard_options
from gitblame_attrib.cli import options as shared
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.outgoing import read_outgoing
from gitblame_attrib.guard.hooks.arguments import message_file, pushed
from gitblame_attrib.guard.hooks.folder import CHECKING_HOOKS, HOOKS
from gitblame_attrib.guard.hooks.installation import Hooks, hook_status
from gitblame_attrib.guard.hooks.upkeep import is_run_twice, keep_hooks_alive
from gitblame_attrib.guard.results import Check
from gitblame_attrib.guard.scrub.dates import PRECISIONS, TIME_SETTING, redate_head, redate_tags
from gitblame_attrib.output.guard import check_lines, print_lines
from gitblame_attrib.output.hooks import status_lines
from gitblame_attrib.output.text import print_json, print_notes
from gitblame_attrib.workers import Workers

if TYPE_CHECKING:
    from gitblame_attrib.guard.context import RepositoryContext


@click.group("hook")
def command() -> None:
    """Have git run the guard at each commit and push."""


@command.command()
@click.option(
    "--time",
    "precision",
    type=click.Choice(list(PRECISIONS), case_sensitive=False),
    help="Round the dates of your commits and tags down to this. [default: as before, or exact]",
)
@shared.clone
def install(precision: str | None, repo: Path | None) -> None:
    """Guard this clone, or repair its hooks. Hooks that are there go on running."""
    try:
        _install(precision, repo)
    except KeyboardInterrupt:
        print_notes(["Interrupted, so this clone may not be guarded; run `hook install` again."])
        raise
    try:
        from gitblame_attrib.guard.context import RepositoryContext
        from gitblame_attrib.guard.hooks.running import prepare

        print_notes(prepare(RepositoryContext.open(repo)))
    except KeyboardInterrupt:
        print_notes(["The hooks are installed. The first commit will read this project's authors."])
        raise


def _install(precision: str | None, repo: Path | None) -> None:
    from gitblame_attrib.guard.places import profile_path
    from gitblame_attrib.guard.profile import Profile

    clone = Clone.open(repo)
    Profile.load(profile_path())  # without one, the hooks would stop everything
    earlier = Hooks(clone).install()
    if precision:
        clone.git.run("config", "--local", TIME_SETTING, precision)
    kept = f" Your earlier {', '.join(earlier)} will still run." if earlier else ""
    print_lines([f"Installed {', '.join(CHECKING_HOOKS)}, and hooks that put dates in UTC.{kept}"])
    sys.stdout.flush()


@command.command()
@shared.clone
def uninstall(repo: Path | None) -> None:
    """Take the guard away, and put earlier hooks back."""
    removed = Hooks(Clone.open(repo)).uninstall()
    print("The guard is uninstalled." if removed else "The guard was not installed here.")


@command.command()
@shared.clone
@shared.as_json
def status(repo: Path | None, as_json: bool) -> None:
    """Tell whether each hook will really run. Exits with 1 where one will not."""
    result = hook_status(repo)
    if as_json:
        print_json(result)
    else:
        print_lines(status_lines(result))
    if not result.will_run:
        raise click.exceptions.Exit(guard_options.STOPPED)


@command.command()
@click.argument("stage", type=click.Choice(HOOKS))
@click.argument("arguments", nargs=-1)
def run(stage: str, arguments: tuple[str, ...]) -> None:
    """What the hooks call, with the arguments that git gave them."""
    clone = Clone.open()
    try:
        print_notes(keep_hooks_alive(clone))
    except (InputError, OSError) as error:  # this hook does run, and must do its own work
        print_notes([f"Some hooks of the guard will not run, and could not be repaired: {error}"])
    if stage == "reference-transaction":
        redate_tags(clone, _read_stdin())
    elif stage not in CHECKING_HOOKS:
        redate_head(clone, after_merge=stage == "post-merge")
    elif not is_run_twice(stage):
        _check(clone, stage, arguments)


def _open_context() -> "RepositoryContext":
    from gitblame_attrib.guard.context import RepositoryContext

    return RepositoryContext.open()


def _check(clone: Clone, stage: str, arguments: tuple[str, ...]) -> None:
    if stage == "pre-push":  # the remote answers while the profile is loaded
        asking = partial(read_outgoing, clone, pushed(clone, arguments, _read_stdin))
        context, outgoing = Workers().together(_open_context, asking)
    else:
        context, outgoing = _open_context(), None
    from gitblame_attrib.guard.hooks.running import before_commit, before_push

    message = message_file(arguments) if stage == "commit-msg" else None
    result, stopped = (
        before_push(context, outgoing) if outgoing else before_commit(context, message)
    )
    print_lines(check_lines(result, stage, stopped))
    if result.style_stops and (message or (outgoing and stopped)):
        _advise(context, result, message)
    if stopped:
        raise click.exceptions.Exit(guard_options.STOPPED)


def _read_stdin() -> str:
    return os.fsdecode(sys.stdin.buffer.read())


def _advise(context: "RepositoryContext", result: Check, message: Path | None) -> None:
    from gitblame_attrib.guard.advice.warning import top_suggestions
    from gitblame_attrib.output.advice import brief_lines

    sys.stdout.flush()
    try:
        print_lines(brief_lines(top_suggestions(context, result, message)))
    except Exception as error:  # the check has run, and its verdict must stand
        print_notes([f"There is no advice ({error}); `blame-attrib advise` tells more."])
