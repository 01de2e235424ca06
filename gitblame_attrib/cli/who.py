from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.output.text import print_json, print_notes

_EXAMPLES = """\b
Examples:
  blame-attrib who src/parser.c src/lexer.c:120-180
  blame-attrib who HEAD~3 main..topic
  blame-attrib who - --model team.model < pasted.py
"""


@click.command("who", epilog=_EXAMPLES)
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@click.option("--language", metavar="NAME", help="Of stdin, prose and files with no extension.")
@click.option("--known", metavar="SOURCE", multiple=True, help="Take candidates from here too.")
@shared.model
@shared.prior()
@shared.threshold
@click.option("--explain", is_flag=True, help="Show the habits behind each answer.")
@shared.as_json
@shared.channels
@shared.history
@shared.reads_sources
def command(
    targets: tuple[str, ...],
    known: tuple[str, ...],
    model: Path | None,
    prior: float | None,
    threshold: float | None,
    explain: bool,
    as_json: bool,
    options: Options,
) -> None:
    """Tell who wrote a file, FILE:FROM-TO, a folder, commits, or - for stdin.

    Without --model, it learns the current repository with the targets' commits held out.
    """
    from gitblame_attrib.attribution.authorship import who

    result = who(
        *targets,
        known=known,
        model=model,
        prior=prior,
        threshold=threshold,
        explain=explain,
        options=options,
    )
    if as_json:
        print_json(result)
    else:
        from gitblame_attrib.output.authorship import print_who

        print_who(result)
    print_notes(result.notes)
