"""`irls fix`: apply every safe edit."""

from collections.abc import Callable

import click

from irls.cli import files, options, projects, reporters
from irls.settings import Settings


def _kinds(typed: str) -> list[str]:
    from irls.refactor.fix import KINDS

    return [click.Choice(KINDS).convert(kind.strip(), None, None) for kind in typed.split(",")]


@click.command()
@options.file_argument
@click.option(
    "--only",
    type=_kinds,
    metavar="KIND,...",
    help="Any of attributes, alignment and heap-to-stack (the default), and of declarations, renumber and names.",
)
@options.edit_output
@options.analysis_settings
def fix(file: str, only: list[str] | None, deliver: Callable[[str, str], None], settings: Settings) -> None:
    """Apply every safe edit, until none is left.

    Prints the edited module. Comments, layout and line ends are kept. A file with errors is refused.
    """
    from irls import api

    text = files.read(file, settings.llvm_bin)
    try:
        deliver(text, api.fix_linked(text, settings, only, reporters.warn, projects.linker(file, settings)))
    except api.Refused as refused:
        reporters.fail(file, refused.diagnostics, str(refused))
