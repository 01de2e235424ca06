from functools import partial
from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError

_EXAMPLES = """\b
Examples:
  blame-attrib report
  blame-attrib report path/to/clone --account 'ghost@*'
  blame-attrib report --account ghost --known ../other-project --json
  blame-attrib report --account ghost --html report.html
"""


@click.command("report", epilog=_EXAMPLES)
@click.argument("source", metavar="[REPO]", required=False)
@shared.repo_as_source
@click.option("--account", metavar="GLOB", multiple=True, help="Judge these names or addresses.")
@shared.known
@shared.model
@shared.prior("0.5 with --account, else estimated")
@shared.threshold
@click.option("--all", "everything", is_flag=True, help="Show every account, lead and merge.")
@shared.explain
@shared.as_json
@shared.html
@shared.channels
@shared.history
@shared.author_folders
@shared.reads_sources
def command(
    source: str | None,
    repo: str | None,
    account: tuple[str, ...],
    known: tuple[str, ...],
    model: Path | None,
    prior: float | None,
    threshold: float | None,
    everything: bool,
    explain: bool,
    as_json: bool,
    html: Path | None,
    options: Options,
) -> None:
    """Tell who is behind the accounts of REPO, a path or a git URL."""
    from gitblame_attrib.corpus.targets import split_span
    from gitblame_attrib.evaluation.detailed_report import report
    from gitblame_attrib.features.languages import language_of
    from gitblame_attrib.output.accounts import print_report

    if source and language_of(path := split_span(source)[0]) and Path(path).is_file():
        raise InputError(f"{source} is a file; ask who wrote it with `blame-attrib who {source}`.")
    result = report(
        shared.one_source(repo, source),
        account,
        known=known,
        model=model,
        prior=prior,
        threshold=threshold,
        explain=explain,
        details=bool(html),
        options=options,
    )
    shared.answer(result, partial(print_report, everything=everything), as_json, html)
