from pathlib import Path

import click

from gitblame_attrib.cli import options as shared
from gitblame_attrib.cli import run_options
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.evaluation.classifiers import CLASSIFIERS

_EXAMPLES = """\b
Examples:
  blame-attrib evaluate .
  blame-attrib evaluate . --split random --channels code
  blame-attrib evaluate one-project another-project --split repo
  blame-attrib evaluate author-folders --classifier forest --explain
  blame-attrib evaluate author-folders --classifier lstm --authors 25
  blame-attrib evaluate train --test dev --language cpp
"""


@click.command("evaluate", epilog=_EXAMPLES)
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@shared.repo_as_source
@shared.known
@click.option(
    "--split",
    type=click.Choice(["time", "commit", "random", "repo", "file"], case_sensitive=False),
    help="What separates training from test; `random` flatters. [default: time; folders: file]",
)
@click.option("--test", metavar="SOURCE", help="Test on this source, and split nothing.")
@click.option(
    "--classifier",
    type=click.Choice(CLASSIFIERS, case_sensitive=False),
    help="A model to compare with; `forest` and `lstm` are the published ones.",
)
@click.option("--explain", is_flag=True, help="Rank a tree model's measures by SHAP value.")
@run_options.run
@run_options.run_input
@shared.html
@shared.as_json
@shared.channels
@shared.history
@shared.author_folders
@shared.reads_sources
def command(
    sources: tuple[str, ...],
    repo: str | None,
    known: tuple[str, ...],
    split: str | None,
    test: str | None,
    classifier: str | None,
    explain: bool,
    run: bool,
    run_input: Path | None,
    html: Path | None,
    as_json: bool,
    options: Options,
) -> None:
    """Measure how well attribution works on the sources."""
    from gitblame_attrib.evaluation.evaluating import evaluate
    from gitblame_attrib.output.evaluation import print_evaluation

    result = evaluate(
        *shared.sources_of(repo, sources, known),
        split=split,
        test=test,
        classifier=classifier,
        explain=explain,
        run=run,
        run_input=run_input,
        options=options,
    )
    shared.answer(result, print_evaluation, as_json, html)
