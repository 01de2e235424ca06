"""`blame-attrib lsp`"""

from functools import partial
from importlib.util import find_spec
from pathlib import Path

import click

from gitblame_attrib.cli import guard_options
from gitblame_attrib.cli import options as shared
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="The default; editors pass it.")
@guard_options.profile
@shared.reads_sources
def command(profile: Path | None, options: Options) -> None:
    """Show advice in an editor: a language server on standard input and output."""
    if not find_spec("pygls"):
        raise InputError("The language server needs pygls; run pip install 'pygls>=2'.")
    from gitblame_attrib.editor.buffers import advise_buffer
    from gitblame_attrib.editor.server import serve

    serve(partial(advise_buffer, profile=profile, options=options))
