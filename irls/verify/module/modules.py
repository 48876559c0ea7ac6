"""Verifies a document: its entities, and the rules that need a whole module or another function's body."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from irls.document import MAX_SIZE, Document, Module
from irls.grammar.entity import Entity
from irls.grammar.lexer import scan
from irls.ir.scope import Lookup
from irls.ir.values import canonical, is_numbered
from irls.text import Note, Problem, Span
from irls.verify.entities import check_entity
from irls.verify.faults import MOST_SUGGESTIONS, first_line, quote, suggest
from irls.verify.metadata.debug.modules import check_debug_info
from irls.verify.module.declarations import declare
from irls.verify.module.order import check_order
from irls.verify.use_lists import check_use_lists

_UNIQUE = frozenset({"function", "declaration", "variable", "type", "comdat"})
_DEBUG_CALLS = ("@llvm.dbg.value", "@llvm.dbg.declare", "@llvm.dbg.assign")
_Placed = Iterator[tuple[Entity, Problem]]


def _redefinitions(module: Module) -> _Placed:
    last = ""
    for entity in module.entities:
        name = entity.name
        if entity.kind not in _UNIQUE or name in ("", '@""'):
            continue
        if (first := module.symbols[name]) is not entity:
            notes = (Note("The first definition", *first.name_span, name),)
            yield entity, Problem(*entity.name_span, "redefinition", f"{quote(name)} is already defined", notes=notes)
        elif name[0] == "@" and is_numbered(name):
            if (len(name), name) < (len(last), last):
                message = f"Expected a number above {quote(last)}, found {quote(name)}"
                yield entity, Problem(*entity.name_span, "global-numbering", message)
            last = name


def _repeated_nodes(module: Module) -> _Placed:
    runs = [entity for entity in module.entities if entity.kind == "metadata"]
    for run in runs if sum(len(run.nodes) for run in runs) != len(module.nodes) else ():
        for name, (start, _) in run.nodes.items():
            if module.nodes[name] is not run:
                notes = (Note("The first definition", 0, len(name), name),)
                yield (
                    run,
                    Problem(start, start + len(name), "redefinition", f"`{name}` is already defined", notes=notes),
                )


def _block_addresses(_: Lookup, entity: Entity) -> list[tuple[str, str, Span]]:
    """The function and the label of each, and where the label stands."""
    tokens = list(scan(entity.text))
    starts = [at for at, token in enumerate(tokens[:-4]) if token.text == "blockaddress"]
    return [(canonical(tokens[at + 2].text), canonical(tokens[at + 4].text), tokens[at + 4][2:]) for at in starts]


def _wrong_addresses(module: Module, entity: Entity) -> _Placed:
    for name, label, span in entity.cached(module.scope, _block_addresses):
        owner = module.symbols.get(name)
        if owner is None or owner.body.broken or label[0] != "%" or owner.body.labels.get(label):
            continue
        if label in owner.body.labels:
            message = f"{quote(label)} is the entry block of {quote(name)}, and has no address"
        else:
            message = f"{quote(name)} has no block {quote(label)}"
        notes = (Note(f"{quote(name)} is defined here", *owner.name_span, name),)
        yield entity, Problem(*span, "block-address", message, notes=notes)


def _debug_forms(_: Lookup, function: Entity) -> tuple[Span | None, Span | None]:
    """Its first debug record, and its first call of a debug intrinsic."""
    body = function.body
    records = (record[2:] for record in body.records if record.statement.op[0] == "#")
    calls = (index for index, each in enumerate(body.instructions) if str(each.callee).startswith(_DEBUG_CALLS))
    return next(records, None), next(map(body.span, calls), None)


def _mixed_debug_forms(module: Module) -> _Placed:
    callers = [each for each in module.containing("@llvm.dbg.") if each.kind == "function"]
    holders = [each for each in module.containing("#dbg_") if each.kind == "function"] if callers else []
    if any(each.cached(module.scope, _debug_forms)[0] for each in holders):
        for caller in callers:
            if span := caller.cached(module.scope, _debug_forms)[1]:
                message = "A module has either debug records such as `#dbg_value` or calls of `@llvm.dbg.*`, not both"
                yield caller, Problem(*first_line(caller.text, span), "intrinsic", message)
                return


def _may_be_one_module(document: Document) -> bool:
    """A comment in an ordinary file can look like the heading of a section."""
    first, *others = document.modules
    if not others or first.heading.startswith("*"):
        return False
    return not any("split-file" in entity.text for entity in first.entities[:1])


def _missing_symbol(document: Document, module: Module, uses: list[Problem], guess: bool) -> Problem:
    """One problem for a name that many entities miss."""
    first = uses[0]
    name = canonical(document.slice(first.start, first.end))
    notes = tuple(Note("Also used here", other.start, other.end) for other in uses[1 : MOST_SUGGESTIONS + 1])
    if _may_be_one_module(document) and any(other.find(name) for other in document.modules):
        return replace(first, message=f"{first.message} in this section", severity="warning", notes=notes)
    if not guess:
        return replace(first, notes=notes)
    hint, fixes = suggest(name, module.symbols, [(use.start, use.end) for use in uses]) if name else ("", ())
    return replace(first, message=first.message + hint, notes=notes, fixes=fixes + declare(document, name, first.start))


def _check_module(document: Document, module: Module, checkpoint: Callable[[], None], metadata: bool) -> list[Problem]:
    found = [*_redefinitions(module), *(_repeated_nodes(module) if metadata else ())]
    found += [*_mixed_debug_forms(module), *check_use_lists(module), *check_order(module)]
    serial = module.scope.serial
    for entity in module.entities:
        if entity.sound_in != serial and (metadata or entity.kind != "metadata"):
            checkpoint()
            found += [(entity, problem) for problem in check_entity(module, entity)]
    for entity in module.address_takers:
        found += _wrong_addresses(module, entity) if entity.kind in ("function", "variable") else ()
    if metadata:
        found += check_debug_info(module, checkpoint)
    placed: list[Problem] = []
    missing: dict[str, list[Problem]] = {}
    for entity, relative in found:
        [problem] = document.place(entity, [relative])
        (missing.setdefault(problem.message, []) if problem.code == "undefined-symbol" else placed).append(problem)
    groups = enumerate(missing.values())
    return placed + [_missing_symbol(document, module, uses, count < MOST_SUGGESTIONS) for count, uses in groups]


def check(document: Document, checkpoint: Callable[[], None] = lambda: None, *, metadata: bool = True) -> list[Problem]:
    """Every problem, with absolute spans, in the order of the text.

    `checkpoint` is called between entities, and may raise to cancel. Without `metadata`, numbered nodes and debug info
    are left out.
    """
    if document.size > MAX_SIZE:
        return [Problem(0, 0, "limit", f"irls reads up to {MAX_SIZE:,} characters, and this has {document.size:,}")]
    problems = []
    for module in document.modules:
        if module.checked:
            problems += _check_module(document, module, checkpoint, metadata)
    return sorted(problems, key=lambda problem: (problem.start, problem.end))
