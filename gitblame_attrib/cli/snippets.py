from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.cli import run_options
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.output.text import count, print_notes, printable
from gitblame_attrib.storage import outputs


@click.command("snippets", epilog="Example: blame-attrib snippets . -o snippets.csv")
@click.argument("source", required=False)
@shared.repo_as_source
@shared.output_file(
    "-o", "--output", kind=outputs.TABLE, required=True, help="A .csv, .jsonl or .parquet file."
)
@click.option("--history", "past", is_flag=True, help="Add overwritten lines and the messages.")
@click.option("--features", is_flag=True, help="Add named measures of style as columns.")
@run_options.run
@run_options.run_input
@shared.author_folders
@shared.reads_sources
def command(
    source: str | None,
    repo: str | None,
    output: Path,
    past: bool,
    features: bool,
    run: bool,
    run_input: Path | None,
    options: Options,
) -> None:
    """Export the blame snippets, or the files of author folders, as a table."""
    from gitblame_attrib.evaluation.table import snippets
    from gitblame_attrib.output.tables import require_format, write_table
    from gitblame_attrib.output.terminal import left_out_lines

    require_format(output)
    result = snippets(
        shared.one_source(repo, source),
        history=past,
        features=features,
        run=run,
        run_input=run_input,
        options=options,
    )
    write_table(result, output, options.workers)
    print(printable(f"Wrote {count(len(result.rows), 'snippet')}: {output}"))
    print_notes([*left_out_lines(result.left_out), *result.notes])
