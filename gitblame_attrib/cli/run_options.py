"""The options that let `evaluate` and `snippets` run programs."""

from pathlib import Path

import click

run = click.option(
    "--run",
    is_flag=True,
    help="Build and run authors' C and C++ programs in a sandbox, and measure what they do.",
)
run_input = click.option(
    "--run-input", type=Path, metavar="FILE", help="Each program's input. [default: empty]"
)
