from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options


@click.command("link", epilog="Example: blame-attrib link path/to/clone path/to/other-clone")
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@shared.repo_as_source
@shared.known
@click.option(
    "--prior",
    type=float,
    metavar="P",
    help="The chance that an account's author has another here. [default: estimated]",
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
    sources: tuple[str, ...],
    repo: str | None,
    known: tuple[str, ...],
    prior: float | None,
    threshold: float | None,
    explain: bool,
    as_json: bool,
    html: Path | None,
    options: Options,
) -> None:
    """Group the accounts that look like one person."""
    from gitblame_attrib.attribution.linking import link
    from gitblame_attrib.output.linking import print_linking

    named = shared.sources_of(repo, sources, known)
    result = link(*named, prior=prior, threshold=threshold, explain=explain, options=options)
    shared.answer(result, print_linking, as_json, html)
