from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options

_EXAMPLES = """\b
Examples:
  blame-attrib who src/parser.c src/lexer.c:120-180
  blame-attrib who HEAD~3 main..topic
  blame-attrib who - --model team.model < pasted.py
"""


@click.command("who", epilog=_EXAMPLES)
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@click.option("--language", metavar="NAME", help="Of stdin, prose and files with no extension.")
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
    targets: tuple[str, ...],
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
    """Tell who wrote a file, FILE:FROM-TO, a folder, commits, or - for stdin.

    Without --model, it learns the repository with the targets' commits held out.
    """
    from gitblame_attrib.attribution.authorship import who
    from gitblame_attrib.output.authorship import print_who

    result = who(
        *(shared.locate(each, repo) for each in targets),
        repo=repo,
        known=known,
        model=model,
        prior=prior,
        threshold=threshold,
        explain=explain,
        options=options,
    )
    shared.answer(result, print_who, as_json, html)
