from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options


@click.command("blame", epilog="Example: blame-attrib blame src/parser.c")
@click.argument("file", metavar="FILE[:FROM-TO]")
@shared.repo
@shared.known
@shared.model
@shared.prior()
@shared.threshold
@shared.explain
@shared.as_json
@shared.html
@shared.channels
@shared.history
@shared.reads_sources
def command(
    file: str,
    repo: Path,
    known: tuple[str, ...],
    model: Path | None,
    prior: float | None,
    threshold: float | None,
    explain: bool,
    as_json: bool,
    html: Path | None,
    options: Options,
) -> None:
    """Show git's author beside the stylistic one, run by run."""
    from gitblame_attrib.attribution.authorship import blame
    from gitblame_attrib.output.authorship import print_blame

    result = blame(
        shared.locate(file, repo),
        repo=repo,
        known=known,
        model=model,
        prior=prior,
        threshold=threshold,
        explain=explain,
        options=options,
    )
    shared.answer(result, print_blame, as_json, html)
