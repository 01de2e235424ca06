import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.output.text import print_json, print_notes

_EXAMPLES = """\b
Examples:
  blame-attrib verify ghost@example.org dev-3@example.org
  blame-attrib verify a.cpp b.cpp --background path/to/author-folders
"""


@click.command("verify", epilog=_EXAMPLES)
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option(
    "--background",
    metavar="SOURCE",
    multiple=True,
    help="Other people's work of the same kind. [default: the current repository]",
)
@click.option(
    "--prior",
    type=float,
    metavar="P",
    help="The chance of one author beforehand."
    " [default: 0.5 among up to 9 authors, and less among more]",
)
@shared.threshold
@shared.as_json
@shared.channels
@shared.history
@shared.author_folders
@shared.reads_sources
def command(
    first: str,
    second: str,
    background: tuple[str, ...],
    prior: float | None,
    threshold: float | None,
    as_json: bool,
    options: Options,
) -> None:
    """Tell whether two files, folders or accounts have one author."""
    from gitblame_attrib.attribution.verification import verify

    result = verify(
        first, second, background=background, prior=prior, threshold=threshold, options=options
    )
    if as_json:
        print_json(result)
    else:
        from gitblame_attrib.output.linking import print_verification

        print_verification(result)
    print_notes(result.notes)
