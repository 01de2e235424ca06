from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.output.text import count, print_notes, printable
from gitblame_attrib.storage import outputs


@click.command("train", epilog="Example: blame-attrib train . ../other-project -o team.model")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@shared.output_file(
    "-o", "--output", kind=outputs.MODEL, required=True, help="Where to save the model."
)
@shared.channels
@shared.history
@shared.author_folders
@shared.reads_sources
def command(sources: tuple[str, ...], output: Path, options: Options) -> None:
    """Learn the authors of the sources, and save the model."""
    from gitblame_attrib.attribution.training import train

    model = train(*sources, options=options)
    model.save(output)
    samples = count(int(model.classifier.counts.sum()), "sample")
    print(printable(f"Learned {count(len(model.authors), 'author')} from {samples}: {output}"))
    print_notes(model.notes)
