"""`irls cut`: make a test smaller, by edits that leave valid IR and may change what it does."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from irls.cli import files, options, reporters
from irls.cli.lookup import (
    Lines,
    find_function,
    find_function_before,
    find_instruction,
    find_run,
    known_name,
    read_lines,
)

if TYPE_CHECKING:
    from irls.document import Document
    from irls.grammar.entity import Entity
    from irls.refactor.cut.result import Cut

Plan = tuple[Any, ...]
"""A cut, its function, and its further arguments; or a cut alone, for every module of the file."""
_function = click.argument("function", metavar="@FUNCTION")


@click.group()
def cut() -> None:
    """Make a test smaller. These edits change behaviour.

    Each leaves valid IR, keeps the layout and prints the edited module, so cuts can be chained through standard input.
    A refused cut ends with status 1 and the reason.
    """


def _performed(file: str, document: Document, edit: Cut, *subject: Any) -> Document:
    """With no subject, the cut is one of whole modules, and is made in each."""
    from irls import api
    from irls.refactor.cut.result import perform
    from irls.refactor.result import Refusal

    for number in [0] if subject else [number for number, each in enumerate(document.modules) if each.checked]:
        result = perform(edit, document, *(subject or [document.modules[number]]))
        if isinstance(result, Refusal):
            places = api.locate_notes(document, result.notes)
            found = [api.Diagnostic(place, "error", "cut-refused", message) for place, message in places]
            reporters.fail(file, found, result.reason)
        document = document.edit(*result.edits)
    return document


def _command(plan: Callable[..., Plan]) -> click.Command:
    """Makes a subcommand of a function that finds what to cut in the document."""

    @options.edit_output
    @options.llvm_bin_option
    @wraps(plan)
    def run(file: str, deliver: Callable[[str, str], None], llvm_bin: str, **others: Any) -> None:
        from irls.document import Document

        document = Document.parse(text := files.read(file, llvm_bin))
        deliver(text, _performed(file, document, *plan(document, **others)).text)

    return cut.command(plan.__name__.replace("_", "-"))(options.file_argument(run))


def _value(entity: Entity, typed: str) -> str:
    return known_name("%", typed, {*entity.body.defs, *entity.body.parameter_index}, "The function has no value")


@_command
@_function
@options.section_option
@click.option(
    "--before",
    type=click.IntRange(1),
    metavar="LINE",
    help="In a pass dump, take the function as it was before the change that `irls history` lists at this line.",
)
def extract(document: Document, function: str, section: int | None, before: int | None) -> Plan:
    """Keep only a function and what it needs."""
    from irls.refactor.cut.extract import extract_function

    if before and section:
        raise click.UsageError("Give only one of --section and --before.")
    if before:
        return extract_function, find_function_before(document, function, before)
    return extract_function, find_function(document, function, section)


@_command
@_function
@options.section_option
def body(document: Document, function: str, section: int | None) -> Plan:
    """Turn a function into a declaration."""
    from irls.refactor.cut.declarations import delete_body

    return delete_body, find_function(document, function, section)


@_command
@click.argument("lines", metavar="LINE[-LINE]", type=read_lines)
def instruction(document: Document, lines: Lines) -> Plan:
    """Delete instructions. Their uses get poison."""
    from irls.refactor.cut.values import delete_instructions

    entity, run = find_run(document, lines)
    return delete_instructions, entity, run.start, run.stop


@_command
@_function
@click.argument("label", metavar="%LABEL")
@options.section_option
def block(document: Document, function: str, label: str, section: int | None) -> Plan:
    """Delete a block, and those that only it leads to."""
    from irls.refactor.cut.blocks import delete_block

    entity = find_function(document, function, section)
    labels = entity.body.labels
    return delete_block, entity, labels[known_name("%", label, labels, "The function has no block")]


@_command
@_function
@click.argument("name", metavar="%PARAMETER")
@options.section_option
def parameter(document: Document, function: str, name: str, section: int | None) -> Plan:
    """Delete a parameter, and that argument of each call."""
    from irls.refactor.cut.parameters import delete_parameter

    entity = find_function(document, function, section, declared=True)
    names = [each.name for each in entity.header.parameters] if entity.header else []
    return delete_parameter, entity, names.index(known_name("%", name, names, "The function has no parameter"))


@_command
@_function
@click.argument("name", metavar="%VALUE")
@options.section_option
def poison(document: Document, function: str, name: str, section: int | None) -> Plan:
    """Replace a value with poison."""
    from irls.refactor.cut.values import poison_value

    entity = find_function(document, function, section)
    return poison_value, entity, _value(entity, name)


@_command
@_function
@click.argument("name", metavar="%VALUE")
@options.section_option
def to_parameter(document: Document, function: str, name: str, section: int | None) -> Plan:
    """Replace a value with a new parameter."""
    from irls.refactor.cut.values import value_to_parameter

    entity = find_function(document, function, section)
    return value_to_parameter, entity, _value(entity, name)


@_command
@click.argument("line", type=click.IntRange(1))
@click.argument("label", metavar="%LABEL")
def fold(document: Document, line: int, label: str) -> Plan:
    """Make the branch or switch on a line always go to one label."""
    from irls.refactor.cut.blocks import fold_branch

    entity, index = find_instruction(document, line)
    return fold_branch, entity, index, known_name("%", label, entity.body.labels, "The function has no block")


@_command
@click.argument("what", type=click.Choice(["debug-info", "attributes", "metadata"]))
def strip(_: Document, what: str) -> Plan:
    """Strip debug info, attributes, or all metadata."""
    from irls.refactor.cut.strip import strip_attributes, strip_debug_info, strip_metadata

    return ({"debug-info": strip_debug_info, "attributes": strip_attributes, "metadata": strip_metadata}[what],)


@_command
def unused(_: Document) -> Plan:
    """Remove dead code, and what nothing names."""
    from irls.refactor.cut.unused import remove_unused

    return (remove_unused,)
