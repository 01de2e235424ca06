from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.output.text import print_json, print_notes
from gitblame_attrib.storage import outputs

_EXAMPLES = """\b
Examples:
  blame-attrib report
  blame-attrib report path/to/clone --account 'ghost@*'
  blame-attrib report --account ghost --known ../other-project --json
  blame-attrib report --account ghost --html report.html
"""


@click.command("report", epilog=_EXAMPLES)
@click.argument("repo", default=".")
@click.option("--account", metavar="GLOB", multiple=True, help="Judge these names or addresses.")
@click.option("--known", metavar="SOURCE", multiple=True, help="Take candidates from here too.")
@shared.model
@shared.prior("0.5 with --account, else estimated")
@shared.threshold
@click.option("--all", "everything", is_flag=True, help="Show every account, link and merge.")
@click.option("--explain", is_flag=True, help="List the habits behind each answer.")
@shared.as_json
@shared.output_file(
    "--html", kind=outputs.PAGE, help="Also write a page with the evidence and plots."
)
@shared.channels
@shared.history
@shared.author_folders
@shared.reads_sources
def command(
    repo: str,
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
    from gitblame_attrib.attribution.reporting import report

    result = report(
        repo,
        account,
        known=known,
        model=model,
        prior=prior,
        threshold=threshold,
        explain=explain,
        details=bool(html),
        options=options,
    )
    if html:
        from gitblame_attrib.output.page import write_html

        write_html(result, html)
    if as_json:
        print_json(result)
    else:
        from gitblame_attrib.output.accounts import print_report

        print_report(result, everything=everything)
    print_notes(result.notes)
