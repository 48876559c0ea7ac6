"""`irls facts`: what holds for each defined function."""

import json
from collections.abc import Iterator
from typing import Any

import click

from irls.cli import files, options, projects
from irls.cli.reporters import fail, paint, printable
from irls.settings import Settings

_ACCESS_ATTRIBUTES = {"none": "readnone", "read": "readonly", "write": "writeonly", "readwrite": ""}


def _spelled(sigil: str, name: str) -> str:
    from irls.ir.values import spell_name

    return sigil + name if name.isdigit() else spell_name(sigil, name)


def _of_value(facts: dict[str, Any]) -> list[str]:
    from irls.analysis.attributes.known import FACTS, NOTHING

    return [fact.spell(facts[fact.name]) for fact in FACTS if facts[fact.name] > fact.claim(NOTHING, True)]


def _rows(facts: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
    """Each position, with its facts as LLVM spells them. What says nothing is empty."""
    yield "function", [*facts["attributes"], f"memory({facts['memory']})" * (facts["memory"] != "readwrite")]
    yield "return", ["noalias" * facts["return"]["noalias"], *_of_value(facts["return"])]
    for parameter in facts["parameters"]:
        captures = parameter["captures"]
        words = [f"captures({captures})" * (captures != "address, provenance"), "nofree" * parameter["nofree"]]
        yield _spelled("%", parameter["name"]), [*words, _ACCESS_ATTRIBUTES[parameter["access"]], *_of_value(parameter)]


def _lines(facts: dict[str, Any], indent: str) -> list[str]:
    return [f"{indent}{position}: {' '.join(filter(None, words))}" for position, words in _rows(facts) if any(words)]


def _as_text(function: dict[str, Any]) -> str:
    lines = _lines(function, "  ")
    if body := _lines(function["replaceable_body"], "    ") if "replaceable_body" in function else []:
        lines += ["  of this body only, which can be replaced:", *body]
    for allocation in function["allocations"]:
        name = _spelled("%", allocation["name"]) if allocation["name"] else "a call"
        lines.append(f"  {name} (line {allocation['line']}): {allocation['reason']}")
    title = f"{paint(printable(_spelled('@', function['name'])))} (line {function['line']})"
    return "\n".join([title, *map(printable, lines or ["  nothing is known"]), ""])


@click.command()
@options.file_argument
@options.format_option("text", "json")
@options.analysis_settings
def facts(file: str, form: str, settings: Settings) -> None:
    """List what holds for each defined function.

    Written and deduced facts are given together. A function with errors is left out, and the exit status is then 1.
    """
    from irls import api
    from irls.cli import documents
    from irls.explain.summary import summarise

    document = documents.read(file, settings)
    analysis = projects.analysis(file, document, settings)
    functions = summarise(analysis)
    if form == "json":
        files.write('{"functions": [' + ",".join(f"\n {json.dumps(function)}" for function in functions) + "]}\n")
    else:
        files.write("\n".join(map(_as_text, functions)))
    if errors := api.errors_in(document) + api.diagnose(document, analysis.faults):
        fail(file, errors)
