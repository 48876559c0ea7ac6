"""Numbered metadata, which is half of a `-g` file, checked without parsing most of it.

Lines that differ only in ids, strings and small numbers have one shape, and a shape is checked once. A run with any
doubtful shape is parsed in full, so the short cut can miss a fault in a small number but never invents one.
"""

import re
from sys import intern

from irls.grammar.entity import Entity
from irls.grammar.lexer import GAP_START, scan
from irls.grammar.toplevel import parse_entity
from irls.ir.definitions import MetadataDefinition
from irls.ir.scope import Lookup, Scope
from irls.ir.values import canonical
from irls.text import Note, Problem
from irls.verify.constants import metadata_faults
from irls.verify.faults import Fault, Report, first_line, quote, undefined

_REFERENCE = re.compile(rf"!([0-9]{{1,18}}|{GAP_START})")
_STRING = re.compile(r'"(?<=[ !]")(?<!checksum: ")[^"\n]++"(?=[,)}])')
_SHAPING = (
    (re.compile(r"![0-9]++"), "!0"),
    (re.compile(r": (?<!Flags: )(?<!tag: )[1-9][0-9]{0,3}+(?=[,)])"), ": 1"),
    (re.compile(r"(?:, !0){2,}+(?=[,}])"), ", !0"),
)
_LONGEST_SHAPE = 2000
NO_SCOPE = Scope(lambda _: None, tuple, lambda _: False, False)
"""For a result that follows from an entity's text alone."""


def _is_sound(scope: Scope, shape: str) -> bool:
    statements, _, problems = parse_entity(shape, "")
    nodes = [each.definition.node for each in statements if isinstance(each.definition, MetadataDefinition)]
    if problems or len(nodes) != len(statements) or len(nodes) != shape.startswith("!0 = "):
        return False
    return not any(any(metadata_faults(scope, node)) for node in nodes)


def without_strings(text: str) -> str:
    """An empty string and a checksum stay, since rules look at those."""
    return _STRING.sub('"s"', text)


def shapes_of(_: Lookup, run: Entity) -> list[str]:
    """One for each line; none unless each node starts a line, and no shape is long."""
    shaped = without_strings(run.text)
    for pattern, replacement in _SHAPING:
        shaped = pattern.sub(replacement, shaped)
    if shaped.count("\n!0 = ") + shaped.startswith("!0 = ") != len(run.nodes):
        return []
    shapes = list(map(intern, shaped.split("\n")))
    return shapes if max(map(len, shapes)) < _LONGEST_SHAPE else []


def _is_plainly_sound(view: Lookup, run: Entity) -> bool:
    shapes = run.cached(NO_SCOPE, shapes_of)
    return bool(shapes) and all(view.ask(_is_sound, shape) for shape in set(shapes))


def check_run(view: Lookup, run: Entity) -> list[Problem]:
    if _is_plainly_sound(view, run):
        return []
    report = Report(run.text)
    seen: dict[str, Note] = {}
    for definition, *bounds in run.statements:
        name, span = definition.name, (bounds[0], bounds[1])
        if isinstance(definition, MetadataDefinition):
            report.add_all(metadata_faults(view, view.built(definition).node), span)
        if name in seen:
            report.add(Fault("redefinition", f"{quote(name)} is already defined", name), span, notes=(seen[name],))
        elif name:
            seen[name] = Note("The first definition", *first_line(run.text, span))
    return run.problems + report.problems


def _first_gap(scope: Scope) -> int:
    defined = scope.nodes()
    return next(number for number in range(len(defined) + 1) if f"!{number}" not in defined)


def _all_defined_up_to(scope: Scope, highest: int) -> bool:
    return highest < scope.ask(_first_gap)


def _is_defined(scope: Scope, name: str) -> bool:
    return name in scope.nodes()


def _numbers(text: str) -> set[int]:
    """Those of all references, and perhaps more. Only the lexer can tell what follows a gap after a `!`."""
    found = set(_REFERENCE.findall(text))
    if not all(map(str.isdigit, found)):
        found = {canonical(token.text)[1:19] for token in scan(text, runs=True) if token.kind == "metadata"}
    return set(map(int, found))


def check_references(view: Lookup, entity: Entity) -> list[Problem]:
    """LLVM numbers its nodes without gaps, so in a file that it printed only the highest reference matters."""
    numbers = _numbers(entity.text)
    if not numbers or view.ask(_all_defined_up_to, max(numbers)):
        return []
    missing = {name for number in numbers if not view.ask(_is_defined, name := f"!{number}")}
    problems = []
    # What looks like a reference may stand in a comment or a string.
    for token in scan(entity.text) if missing else ():
        if token.kind == "metadata" and (name := canonical(token.text)) in missing:
            missing.remove(name)
            problems.append(Problem(token.start, token.end, *undefined(name)[:2]))
    return problems
