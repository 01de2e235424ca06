from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.output.text import print_notes
from gitblame_attrib.storage import outputs


@click.command("train", epilog="Example: blame-attrib train . ../other-project -o team.model")
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@shared.repo_as_source
@shared.known
@shared.output_file(
    "-o", "--output", kind=outputs.MODEL, required=True, help="Where to save the model."
)
@shared.channels
@shared.history
@shared.author_folders
@shared.reads_sources
def command(
    sources: tuple[str, ...],
    repo: str | None,
    known: tuple[str, ...],
    output: Path,
    options: Options,
) -> None:
    """Learn the authors of the sources, and save the model."""
    from gitblame_attrib.attribution.learning import train
    from gitblame_attrib.attribution.reporting import summary_of
    from gitblame_attrib.output.training import print_training

    model = train(*shared.sources_of(repo, sources, known), options=options)
    model.save(output)
    print_training(summary_of(model), output)
    print_notes(model.notes)
