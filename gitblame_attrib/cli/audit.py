from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.storage import outputs

_EXAMPLES = """\b
Examples:
  blame-attrib audit origin/main..HEAD          is this pull request by its authors?
  blame-attrib audit --since 2024-01-01         has any account's style changed?
  blame-attrib audit week-9 --known weeks-1-8   is each submission the student's own?

Exits 1 where an author's work is unusual.
"""


@click.command("audit", epilog=_EXAMPLES)
@click.argument("targets", metavar="[REV... | FOLDER]", nargs=-1)
@click.option("--since", metavar="DATE", help="Look for a change of style from this date on.")
@click.option("--author", metavar="GLOB", multiple=True, help="Audit these names or addresses.")
@click.option("--known", metavar="SOURCE", multiple=True, help="Take earlier work from here too.")
@shared.repo
@shared.model
@click.option(
    "--false-alarms",
    type=float,
    metavar="P",
    help="The share of genuine changes that may be called unusual. [default: 0.02]",
)
@click.option("--all", "everything", is_flag=True, help="Show every author and commit.")
@shared.as_json
@shared.output_file("--sarif", kind=outputs.SARIF, help="Also write the findings as SARIF.")
@shared.html
@shared.channels
@shared.author_folders
@shared.reads_sources
def command(
    targets: tuple[str, ...],
    since: str | None,
    author: tuple[str, ...],
    known: tuple[str, ...],
    repo: Path,
    model: Path | None,
    false_alarms: float | None,
    everything: bool,
    as_json: bool,
    sarif: Path | None,
    html: Path | None,
    options: Options,
) -> None:
    """Tell whether changes look like the people whose names are on them.

    REV is a commit or a range of the current repository. The default is what origin's main branch
    lacks, or else the newest commit. FOLDER has a subfolder for each student.
    """
    from gitblame_attrib.attribution.audit.auditing import audit
    from gitblame_attrib.attribution.audit.results import Audit

    def print_text(result: Audit) -> None:
        from gitblame_attrib.output.audit import print_audit

        print_audit(result, everything=everything)

    result = audit(
        *(shared.locate(each, repo) for each in targets),
        repo=repo,
        since=since,
        authors=author,
        known=known,
        model=model,
        false_alarms=false_alarms,
        options=options,
    )
    if sarif:
        from gitblame_attrib.output.sarif import write_sarif

        write_sarif(result, sarif)
    shared.answer(result, print_text, as_json, html)
    if result.unusual:
        raise click.exceptions.Exit(1)
