"""Checks a module's debug info: its nodes, what refers to them, and the module flag that makes LLVM read them.

A breach is a warning, since LLVM accepts the file. It is an error in a node that named metadata of the user's own
holds on to: LLVM cannot drop that, and rejects the file.
"""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from weakref import WeakKeyDictionary

from irls.document import Module
from irls.grammar.entity import Entity
from irls.grammar.lexer import NODE_NUMBER
from irls.ir.definitions import GlobalValue, Header, MetadataDefinition
from irls.ir.scope import Scope
from irls.ir.values import Value, canonical, leaves
from irls.lazy import cached_property
from irls.text import Problem, Span
from irls.verify.entities import check_entity, internal_error
from irls.verify.faults import Fault, Report
from irls.verify.metadata.debug.functions import Placed, Uses, attached, function_breaches, uses_of
from irls.verify.metadata.debug.index import Digest, Index, digest_of
from irls.verify.metadata.debug.rules import Breach, is_reference, wanted
from irls.verify.metadata.nodes import NO_SCOPE
from irls.verify.metadata.operands import number_in

MOST_BREACHES = 100
"""In nodes. To place one, its run has to be parsed."""
_UNITS, _VERSION = "!llvm.dbg.cu", 3
_MENTION = re.compile(rf'({NODE_NUMBER})|"[^"]*+"|;[^\r\n]*+')
_Found = Iterator[tuple[Entity, Breach, Span]]


class _Results(Index):
    """An index, with what is known to follow from it. It holds no entity, so that it lives only as long as they do."""

    def __init__(self, digests: list[Digest]) -> None:
        super().__init__(digests)
        self.functions: WeakKeyDictionary[Entity, tuple[Uses, list[Placed]]] = WeakKeyDictionary()
        self.nodes: list[tuple[str, Breach, Span]] | None = None

    @cached_property
    def units(self) -> list[str]:
        return [str(name) for name, sort in self.sorts.items() if sort == "DICompileUnit"]


_results: WeakKeyDictionary[Entity, _Results] = WeakKeyDictionary()
"""By a module's first run. They outlast an edit to anything but its numbered metadata."""


def _node_breaches(
    index: Index, runs: list[Entity], checkpoint: Callable[[], None]
) -> Iterator[tuple[str, Breach, Span]]:
    """A node that many others wrongly refer to is reported at the first."""
    blamed: set[str] = set()
    for run, digest in zip(runs, index.digests, strict=True):
        checkpoint()
        wrong = set[str]().union(*[index.misfits(names, expected) for expected, names in digest.demands.items()])
        for definition, start, end in run.statements if digest.is_suspect or wrong - blamed else ():
            if isinstance(definition, MetadataDefinition):
                for breach in index.breaches(definition.node):
                    if not breach.see or breach.see not in blamed:
                        blamed.add(breach.see)
                        yield definition.name, breach, (start, end)
                        break
        blamed |= wrong


def _kept(scope: Scope, *roots: str) -> frozenset[str]:
    """The nodes that LLVM still has when it has dropped the debug info, as far as named metadata leads to them."""
    seen, stack = set(roots), list(roots)
    while stack:
        node = scope.node(stack.pop())
        fresh = [name for name in leaves(node or "null") if is_reference(name) and name not in seen]
        seen.update(fresh)
        stack += fresh
    return frozenset(seen)


def _in_use(module: Module) -> set[str]:
    """The nodes that something other than a numbered node leads to. LLVM never looks at the rest."""
    texts = [entity.text for entity in module.entities if entity.kind != "metadata"]
    seen = set[str]()
    while texts:
        for name in map(canonical, _MENTION.findall(texts.pop())):
            if name not in seen and (run := module.nodes.get(name)):
                seen.add(name)
                texts.append(run.text[slice(*run.nodes[name])])
    return seen


def _whole(entity: Entity) -> Span:
    return entity.statements[0][1:]


def _unit_breaches(index: _Results, named: list[Entity]) -> Iterator[tuple[str, Breach]]:
    lists = [entity.definition for entity in named if entity.name == _UNITS]
    if all(isinstance(each, MetadataDefinition) for each in lists):
        listed = {value for each in lists if isinstance(each, MetadataDefinition) for value in each.node.values}
        for name in index.units:
            if name not in listed:
                yield name, Breach(f"This compile unit is not listed in `{_UNITS}`", "!DICompileUnit")


def _version(module: Module, named: list[Entity]) -> int | None:
    """0 where there is no flag, and None where some flag cannot be read."""
    for entity in named:
        if entity.name == "!llvm.module.flags":
            if not isinstance(entity.definition, MetadataDefinition):
                return None
            for flag in map(module.scope.node, entity.definition.node.values):
                if flag is None:
                    return None
                if len(flag.values) == 3 and flag.values[1] == '!"Debug Info Version"':
                    return number_in(flag.values[2])
    return 0


def _list_breaches(module: Module, index: Index, named: list[Entity]) -> _Found:
    for entity in named:
        if entity.name == _UNITS and isinstance(definition := entity.definition, MetadataDefinition):
            if breach := index.breach(f"`{_UNITS}`", definition.node, wanted("[DICompileUnit]"), _UNITS):
                yield entity, breach, _whole(entity)
            elif definition.node.values and _version(module, named) not in (None, _VERSION):
                message = f'`!llvm.module.flags` needs `!{{i32 2, !"Debug Info Version", i32 {_VERSION}}}`'
                yield entity, Breach(message, _UNITS), _whole(entity)


def _attachment_breach(module: Module, index: Index, value: GlobalValue, owners: dict[Value, str]) -> Breach | None:
    nodes = attached(value)
    if not isinstance(value, Header):
        expected = wanted("DIGlobalVariableExpression")
        return next(filter(None, [index.breach("A global's `!dbg`", node, expected, "!dbg") for node in nodes]), None)
    if not nodes or not is_reference(node := nodes[0]) or (sort := index.sort(node)) is None:
        return None
    see = str(node)
    if not value.is_definition:
        is_defined = sort == "definition"
        return Breach("A declaration's `!dbg` cannot be `distinct`", "!dbg", see=see) if is_defined else None
    if len(nodes) > 1:
        return Breach("A function has at most one `!dbg`", "!dbg")
    if sort != "definition" and not (sort == "declaration" and (own := module.scope.node(node)) and own.distinct):
        return Breach("A function's `!dbg` takes a `distinct !DISubprogram`", "!dbg", see=see)
    if (other := owners.setdefault(node, value.name)) != value.name:
        return Breach(f"`{node}` already describes `{other}`", see, see=other)
    return None


def _use_breaches(module: Module, index: _Results, checkpoint: Callable[[], None]) -> _Found:
    owners: dict[Value, str] = {}
    for entity in module.containing("dbg"):
        if entity.kind == "metadata" or not isinstance(own := entity.definition, GlobalValue):
            continue
        if breach := _attachment_breach(module, index, own, owners):
            yield entity, breach, _whole(entity)
        elif entity.kind == "function" and isinstance(own, Header):
            checkpoint()
            uses, known = entity.cached(module.scope, uses_of), index.functions.get(entity)
            if known is None or known[0] is not uses:
                known = index.functions[entity] = uses, list(function_breaches(module.scope, index, entity, own, uses))
            yield from ((entity, *placed) for placed in known[1])


def _problem(entity: Entity, breach: Breach, span: Span, is_kept: bool) -> tuple[Entity, Problem]:
    message, word, since, see = breach
    if is_kept and since == 13:
        fault = Fault("invalid-metadata", message, word, see=see)
    else:
        readers = "LLVM drops" if since == 13 else f"LLVM {since} and later drop"
        fault = Fault("debug-info", f"{message}; {readers} all debug info for this", word, severity="warning", see=see)
    report = Report(entity.text)
    report.add(fault, span)
    return entity, report.problems[0]


def _problems(module: Module, runs: list[Entity], checkpoint: Callable[[], None]) -> Iterator[tuple[Entity, Problem]]:
    digests = []
    for run in runs:
        checkpoint()
        digests.append(run.cached(NO_SCOPE, digest_of))
    index = _results.get(runs[0])
    if index is None or index.digests != digests:
        index = _results[runs[0]] = _Results(digests)
    if index.nodes is None:
        index.nodes = list(islice(_node_breaches(index, runs, checkpoint), MOST_BREACHES))
    named = [entity for entity in module.entities if entity.kind == "named_metadata"]
    in_nodes = [*index.nodes]
    in_nodes += [(name, breach, module.nodes[name].nodes[name]) for name, breach in _unit_breaches(index, named)]
    in_use = _in_use(module) if in_nodes else set()
    in_nodes = [each for each in in_nodes if each[0] in in_use]
    roots = [each.name for each in named if not each.name.startswith("!llvm.dbg.") and each.name != "!llvm.gcov"]
    kept = module.scope.ask(_kept, *roots) if in_nodes else frozenset()
    for name, breach, span in in_nodes:
        yield _problem(module.nodes[name], breach, span, name in kept)
    for found in (*_list_breaches(module, index, named), *_use_breaches(module, index, checkpoint)):
        yield _problem(*found, False)


def check_debug_info(module: Module, checkpoint: Callable[[], None]) -> list[tuple[Entity, Problem]]:
    """Each problem is relative to its entity. There are none while some node has an error, which may be their cause."""
    runs = [entity for entity in module.entities if entity.kind == "metadata"]
    if module.partial or module.has_sound_debug_info or not any("!DI" in run.text for run in runs):
        return []
    if any(problem.severity == "error" for run in runs for problem in check_entity(module, run)):
        return []
    try:
        return list(_problems(module, runs, checkpoint))
    except Exception as fault:
        return [(runs[0], internal_error(runs[0], fault))]


def has_sound_debug_info(module: Module) -> bool:
    return not check_debug_info(module, lambda: None)
