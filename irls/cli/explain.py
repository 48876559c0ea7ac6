"""`irls explain`: the hover's explanation of a function or one of its values."""

import click

from irls.cli import files, options, projects, reporters
from irls.cli.lookup import find_function, find_instruction, known_name
from irls.settings import Settings


@click.command()
@options.file_argument
@click.argument("function_name", metavar="@FUNCTION")
@click.argument("value", metavar="[%VALUE]", required=False)
@click.option("--at", type=click.IntRange(1), metavar="LINE", help="Explain the value as it is used on this line.")
@options.section_option
@options.analysis_settings
def explain(
    file: str, function_name: str, value: str | None, at: int | None, section: int | None, settings: Settings
) -> None:
    """Say why a fact holds, or what stands in its way.

    Each step of a chain of causes is shown with its source line.
    """
    from irls import api
    from irls.cli import documents
    from irls.explain import chains, report
    from irls.text import Problem

    if at and not value:
        raise click.UsageError("--at needs a value to explain.")
    document = documents.read(file, settings)
    entity = find_function(document, function_name, section)
    analysis = projects.analysis(file, document, settings)
    if (function := analysis.function(entity)) is None:
        errors = api.errors_in(document) + api.diagnose(document, analysis.faults)
        reporters.fail(file, errors, f"{entity.name} cannot be analysed while it has errors.")
    names = [*entity.body.parameter_index, *entity.body.defs]
    name = known_name("%", value, names, f"{entity.name} has no value") if value else None
    owner, index = find_instruction(document, at) if at else (entity, None)
    if owner is not entity:
        raise click.UsageError(f"Line {at} is not in {reporters.printable(entity.name)}.")
    blocks = []
    for paragraph in chains.without_repeats(report.explain(function, name, index)):
        [placed] = document.place(entity, [Problem(0, 0, "", "", notes=tuple(paragraph.notes))])
        text = "".join(f"{reporters.printable(line)}\n" for line in paragraph.text.split("\n"))
        blocks.append(text + reporters.notes_as_text(file, api.locate_notes(document, placed.notes)))
    files.write("\n".join(blocks) or f"There is nothing to explain about {name or entity.name}.\n")
