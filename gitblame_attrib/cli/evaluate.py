from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.report.text import print_json, print_notes
from gitblame_attrib.sources.options import Options

_EXAMPLES = """\b
Examples:
  blame-attrib evaluate .
  blame-attrib evaluate . --split random --channels code
  blame-attrib evaluate one-project another-project --split repo
"""


@click.command("evaluate", epilog=_EXAMPLES)
@click.argument("sources", metavar="SOURCE...", nargs=-1)
@click.option(
    "--split",
    type=click.Choice(["time", "commit", "random", "repo", "file"], case_sensitive=False),
    default="time",
    show_default=True,
    help="What separates training from test. `random` flatters.",
)
@shared.output_file("--html", help="Also write a page with plots.")
@shared.as_json
@shared.channels
@shared.history
@shared.author_folders
@shared.reads_sources
def command(
    sources: tuple[str, ...], split: str, html: Path | None, as_json: bool, options: Options
) -> None:
    """Measure how well attribution works on the sources."""
    from gitblame_attrib.analysis.evaluation import evaluate
    from gitblame_attrib.report.evaluation import print_evaluation

    result = evaluate(*sources, split=split, options=options)
    if html:
        from gitblame_attrib.report.page import write_html

        write_html(result, html)
    (print_json if as_json else print_evaluation)(result)
    print_notes(result.notes)
