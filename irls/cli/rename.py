"""`irls rename`: the editor's rename, by name."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from irls.cli import files, options, reporters
from irls.cli.lookup import find_function, known_name

if TYPE_CHECKING:
    from irls.document import Document
    from irls.refactor.result import Change, Refusal


def _variable(document: Document, line: int, typed: str, new: str) -> Change | Refusal:
    from irls import filecheck
    from irls.refactor.check_lines import rename_variable

    test = filecheck.read(document)
    for name in test.variables.definitions if test else ():
        if test and name.text == typed.strip("[#]") and document.position(name.start)[0] + 1 == line:
            return rename_variable(document, test, name, new)
    raise click.UsageError(reporters.printable(f"Line {line} has no FileCheck variable {typed}."))


def _symbol(document: Document, function: str | None, section: int | None, typed: str, new: str) -> Change | Refusal:
    from irls.filecheck.mentions import locals_of
    from irls.names import Symbol
    from irls.refactor.rename import rename_symbol

    if function is not None:
        entity = find_function(document, function, section)
        name = known_name("%", typed, locals_of(entity), "The function has no value or label")
        return rename_symbol(document, document.module_of(entity), Symbol(name, entity), new)
    sigil = typed[0] if typed.startswith(tuple("%$!#^")) else "@"
    names = {name for module in document.modules for name in (*module.symbols, *module.nodes)}
    missing = "A value needs --in @FUNCTION, and the file has no type" if sigil == "%" else "The file has no"
    name = known_name(sigil, typed, names, missing)
    modules = [module for module in document.modules if name in module.symbols or name in module.nodes]
    if (section or 0) > len(modules):
        raise click.UsageError(f"That name is in only {reporters.counted(len(modules), 'section')}.")
    return rename_symbol(document, modules[(section or 0) - 1], Symbol(name), new)


@click.command()
@options.file_argument
@click.argument("name")
@click.argument("new")
@click.option("--in", "function", metavar="@FUNCTION", help="NAME is a value or label of this function.")
@click.option("--line", type=click.IntRange(1), metavar="N", help="NAME is a FileCheck variable on this line.")
@options.section_option
@options.llvm_bin_option
@options.edit_output
def rename(
    file: str,
    name: str,
    new: str,
    function: str | None,
    line: int | None,
    section: int | None,
    llvm_bin: str,
    deliver: Callable[[str, str], None],
) -> None:
    """Rename, in the IR and in the CHECK lines.

    Prints the edited module. A rename that would change its meaning ends with status 1 and the reason.
    """
    from irls.document import Document
    from irls.refactor.result import Refusal

    if line and function is not None:
        raise click.UsageError("Give only one of --in and --line.")
    document = Document.parse(text := files.read(file, llvm_bin))
    change = _variable(document, line, name, new) if line else _symbol(document, function, section, name, new)
    if isinstance(change, Refusal):
        reporters.fail(file, [], change.reason)
    deliver(text, document.edit(*change.edits).text)
    if change.caveat:
        reporters.warn(change.caveat)
