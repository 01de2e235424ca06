"""The entry point: finds the command, and turns every failure into a message and a status."""

import gc
import importlib
import os
import signal
import sys
import traceback
from typing import NoReturn

import click

from gitblame_attrib import __version__
from gitblame_attrib.errors import InputError, describe_os_error
from gitblame_attrib.output.text import printable

# Each is a module here with a `command`. Only the one that runs is imported.
GROUPS = {
    "For a maintainer or a teacher: is this by the person whose name is on it?": ("audit",),
    "For an investigator: who is behind an account, or wrote some code?": (
        "report",
        "who",
        "blame",
        "verify",
        "link",
    ),
    "For a pseudonymous contributor: would this give me away?": (
        "enroll",
        "hook",
        "check",
        "advise",
        "scrub",
        "accept",
        "lsp",
    ),
    "For a researcher: how well does attribution work?": ("evaluate", "snippets"),
    "For everyone: keep work for later": ("train", "cache"),
}
COMMANDS = tuple(name for group in GROUPS.values() for name in group)
BAD_INPUT, BUG, INTERRUPTED, CLOSED_PIPE = 2, 3, 130, 141

_EXAMPLES = """\b
Examples:
  blame-attrib                           compare all accounts of this clone
  blame-attrib report --account 'ghost*' who is behind these accounts?
  blame-attrib who src/parser.c:120-180  who wrote these lines?
  blame-attrib evaluate .                how well does it work here?

A result is a lead with an error rate, never proof.
"""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__package__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for users, names in GROUPS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            formatter.write(f"\n{users}\n")
            with formatter.indentation():
                formatter.write_dl([(f"{c.name:<8}", c.get_short_help_str(80)) for c in commands])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*COMMANDS, "--help", "-h", "--version"):
            if args and args[0].isalpha() and not os.path.exists(args[0]):
                from difflib import get_close_matches

                near = "".join(
                    f" Did you mean `{c}`?" for c in get_close_matches(args[0], COMMANDS, 1)
                )
                ctx.fail(f"{args[0]!r} is neither a command nor a folder.{near}")
            args = ["report", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=_Commands,
    epilog=_EXAMPLES,
    subcommand_metavar="[REPO | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="blame-attrib", message="%(prog)s %(version)s")
def cli() -> None:
    """Tell who wrote code from its style. With no command, run `report`."""


def main() -> NoReturn:
    for each in signal.Signals:  # a kill or a closed terminal cleans up too
        if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) != signal.SIG_IGN:  # nohup
            signal.signal(each, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(500_000)  # imports and histories make many objects and no garbage
    sys.setswitchinterval(0.001)  # or git waits at a full pipe while another thread parses
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # or its idle threads spin on a core
    status = run(sys.argv[1:])
    gc.freeze()  # nor is a last collection worth a hook's time
    sys.exit(status)


def run(args: list[str]) -> int:
    """Run a command line, and return its exit status."""
    try:
        try:
            with cli.make_context("blame-attrib", args) as context:
                cli.invoke(context)
        finally:
            sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except InputError as error:
        return _fail(str(error), BAD_INPUT)
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
    except OSError as error:
        return _fail(describe_os_error(error), BAD_INPUT)
    except Exception:
        traceback.print_exc()
        return _fail("This is a bug; please report it with the lines above.", BUG)
    return 0


def _fail(message: str, status: int) -> int:
    click.echo(f"blame-attrib: {printable(message)}", err=True)
    return status
