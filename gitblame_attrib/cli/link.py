import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.output.text import print_json, print_notes


@click.command("link", epilog="Example: blame-attrib link path/to/clone path/to/other-clone")
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option(
    "--prior",
    type=float,
    metavar="P",
    help="The chance that an account's author has another here. [default: estimated]",
)
@shared.threshold
@shared.as_json
@shared.channels
@shared.history
@shared.author_folders
@shared.reads_sources
def command(
    sources: tuple[str, ...],
    prior: float | None,
    threshold: float | None,
    as_json: bool,
    options: Options,
) -> None:
    """Group the accounts that look like one person."""
    from gitblame_attrib.attribution.linking import link

    result = link(*sources, prior=prior, threshold=threshold, options=options)
    if as_json:
        print_json(result)
    else:
        from gitblame_attrib.output.linking import print_linking

        print_linking(result)
    print_notes(result.notes)
