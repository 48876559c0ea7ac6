"""`irls cfg`: a function's control-flow graph."""

import click

from irls.cli import files, options, reporters
from irls.cli.lookup import find_function
from irls.settings import Settings


@click.command()
@options.file_argument
@click.argument("function_name", metavar="@FUNCTION")
@options.section_option
@options.fragment_option
@options.llvm_bin_option
def cfg(file: str, function_name: str, section: int | None, fragment: str, llvm_bin: str) -> None:
    """Print a function's control-flow graph as DOT.

    To draw it: irls cfg a.ll @main | dot -Tsvg > main.svg
    """
    from irls import api, verify
    from irls.document import Document
    from irls.explain.graph import control_flow_graph

    document = Document.parse(files.read(file, llvm_bin), Settings(fragment=fragment))
    entity = find_function(document, function_name, section)
    first_line = document.position(document.start_of(entity))[0] + 1
    files.write(control_flow_graph(entity, first_line=first_line).dot)
    problems = document.place(entity, verify.check_entity(document.module_of(entity), entity))
    if errors := [problem for problem in problems if problem.severity == "error"]:
        reporters.fail(file, api.diagnose(document, errors), f"{entity.name} has errors, so the graph may lack edges.")
