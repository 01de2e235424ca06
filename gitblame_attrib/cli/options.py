"""Options that several commands share."""

import functools
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from gitblame_attrib.corpus.options import Options
from gitblame_attrib.output.text import print_json, print_notes
from gitblame_attrib.storage.outputs import PAGE, OutputKind, require_output
from gitblame_attrib.workers import Progress

Command = Callable[..., None]

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
channels = click.option(
    "--channels",
    metavar="LIST",
    default="code,message,activity",
    show_default=True,
    callback=lambda _context, _option, value: [each.strip() for each in value.lower().split(",")],
    help="The evidence to use.",
)
explain = click.option("--explain", is_flag=True, help="List the habits behind each answer.")
known = click.option(
    "--known",
    metavar="SOURCE",
    multiple=True,
    help="Other people's work to compare with too: a repository or author folders.",
)
_repo = functools.partial(
    click.option,
    "--repo",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="PATH",
    help="The repository. [default: the current one]",
)
repo = _repo(default=".")
clone = _repo()
"""For the guard. Left out, it is None: the repository and index that git's variables point to."""
repo_as_source = click.option(
    "--repo", metavar="PATH", help="The repository, as a path or a URL. [default: the current one]"
)
"""For commands that also take it as an argument; see `sources_of`."""
history = click.option(
    "--history/--no-history",
    default=True,
    help="Use all lines that a commit wrote (the default), or only those that blame still shows.",
)
model = click.option(
    "--model", type=Path, metavar="FILE", help="Use a model saved by `train`, and train none."
)
threshold = click.option(
    "--threshold",
    type=float,
    metavar="P",
    help="The probability that a match needs. [default: 0.9]",
)
_READING = (
    click.option("--scheduler", metavar="ADDRESS", help="Share the work with this Dask cluster."),
    click.option("--rev", metavar="REV", help="Read this revision. [default: HEAD]"),
    click.option("--include", metavar="GLOB", multiple=True, help="Read only these paths."),
    click.option("--exclude", metavar="GLOB", multiple=True, help="Leave out these paths."),
    click.option("--jobs", type=int, metavar="N", help="How many cores to use. [default: all]"),
    click.option(
        "--cache/--no-cache", default=True, help="Keep work for later runs, or keep none."
    ),
)
_FOLDERS = (
    click.option(
        "--folders/--no-folders",
        default=None,
        help="Read each source as author folders, or as a repository. [default: by its look]",
    ),
    click.option("--language", metavar="NAME", help="Of authors' files with no extension."),
    click.option("--authors", type=int, metavar="N", help="Draw this many author folders."),
    click.option("--files", type=int, metavar="N", help="Draw this many files of each author."),
    click.option("--seed", type=int, default=0, metavar="N", help="For both draws. [default: 0]"),
)


def author_folders(command: Command) -> Command:
    """Add the options for sources that are author folders. Goes above `reads_sources`."""
    for option in reversed(_FOLDERS):
        command = option(command)
    return command


def prior(default: str = "0.5") -> Callable[[Command], Command]:
    help_ = f"The chance that the author is among the candidates at all. [default: {default}]"
    return click.option("--prior", type=float, metavar="P", help=help_)


def file_name(text: str) -> Path:
    """The value of an option that names a file to write. Click would take the next option."""
    if text.startswith("-"):
        raise click.BadParameter(f"it needs a file's name; for a file named {text}, write ./{text}")
    return Path(text)


def output_file(*names: str, kind: OutputKind, **settings: Any) -> Callable[[Command], Command]:
    """An option for a file to write, refused before the work where it can't or mustn't be."""

    def check(context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
        if path:
            require_output(path, kind)
            taken = context.meta.setdefault("outputs", set())
            if path.resolve() in taken:
                raise click.BadParameter(f"another output goes to {path}; name two files.")
            taken.add(path.resolve())
        return path

    return click.option(*names, type=file_name, metavar="FILE", callback=check, **settings)


html = output_file("--html", kind=PAGE, help="Also write the answer as a page.")


def sources_of(repo: str | None, given: Sequence[str], known: Sequence[str] = ()) -> list[str]:
    """The current repository stands in where no other is named."""
    return [*([repo, *given] if repo else given or ["."]), *known]


def one_source(repo: str | None, given: str | None) -> str:
    if repo and given:
        raise click.UsageError(f"Both {given} and --repo name the repository; leave out one.")
    return repo or given or "."


def locate(target: str, repo: Path) -> str:
    """A target is taken from the repository, unless it starts with a dot or is only here."""
    from gitblame_attrib.corpus.targets import split_span

    path = split_span(target)[0]
    only_here = path.partition("/")[0] in (".", "..") or not os.path.exists(repo / path)
    if repo != Path() and only_here and os.path.exists(path):
        return os.path.abspath(target)
    return target


def answer(
    result: Any, print_text: Callable[[Any], None], as_json: bool, html: Path | None
) -> None:
    """Give a result in the forms that were asked for."""
    if html:
        from gitblame_attrib.output.page import write_html

        write_html(result, html)
    (print_json if as_json else print_text)(result)
    print_notes(result.notes)


def reads_sources(command: Command) -> Command:
    """Add the options for reading sources. The command gets all that `Options` has as `options`."""

    @functools.wraps(command)
    def with_options(**given: Any) -> None:
        own = {
            field.name: given.pop(field.name) for field in fields(Options) if field.name in given
        }
        with _progress_bars() as progress:
            command(options=Options(progress=progress, **own), **given)

    decorated: Command = with_options
    for option in reversed(_READING):
        decorated = option(decorated)
    return decorated


@contextmanager
def _progress_bars() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from gitblame_attrib.output.progress import ProgressBar

    bar = ProgressBar()
    try:
        yield bar.update
    finally:
        bar.clear()
