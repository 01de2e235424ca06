from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options

_EXAMPLES = """\b
Examples:
  blame-attrib verify ghost@example.org dev-3@example.org
  blame-attrib verify a.cpp b.cpp --known path/to/author-folders
"""


@click.command("verify", epilog=_EXAMPLES)
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@shared.repo
@shared.known
@click.option(
    "--background",
    metavar="SOURCE",
    multiple=True,
    help="As --known, but in place of the repository.",
)
@click.option(
    "--prior",
    type=float,
    metavar="P",
    help="The chance of one author beforehand."
    " [default: 0.5 among up to 9 authors, and less among more]",
)
@shared.threshold
@shared.explain
@shared.as_json
@shared.html
@shared.channels
@shared.history
@shared.author_folders
@shared.reads_sources
def command(
    first: str,
    second: str,
    repo: Path,
    known: tuple[str, ...],
    background: tuple[str, ...],
    prior: float | None,
    threshold: float | None,
    explain: bool,
    as_json: bool,
    html: Path | None,
    options: Options,
) -> None:
    """Tell whether two files, folders or accounts have one author.

    A side may also be FILE:FROM-TO, commits, or - for stdin.
    """
    from gitblame_attrib.attribution.verification import verify
    from gitblame_attrib.output.linking import print_verification

    result = verify(
        shared.locate(first, repo),
        shared.locate(second, repo),
        background=background,
        known=known,
        repo=repo,
        prior=prior,
        threshold=threshold,
        explain=explain,
        options=options,
    )
    shared.answer(result, print_verification, as_json, html)
