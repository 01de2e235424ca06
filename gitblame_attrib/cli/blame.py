from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.output.text import print_json, print_notes


@click.command("blame", epilog="Example: blame-attrib blame src/parser.c")
@click.argument("file")
@shared.model
@shared.prior()
@shared.threshold
@shared.as_json
@shared.reads_sources
def command(
    file: str,
    model: Path | None,
    prior: float | None,
    threshold: float | None,
    as_json: bool,
    options: Options,
) -> None:
    """Show git's author beside the stylistic one, run by run."""
    from gitblame_attrib.attribution.authorship import blame
    from gitblame_attrib.output.authorship import print_blame

    result = blame(file, model=model, prior=prior, threshold=threshold, options=options)
    (print_json if as_json else print_blame)(result)
    print_notes(result.notes)
