"""`uselistorder`: its indices are a permutation, with one for each use of the value."""

from collections import Counter
from collections.abc import Iterator

from irls.document import Module
from irls.grammar.entity import Entity
from irls.ir.definitions import Directive, Header, Variable
from irls.ir.values import Const, Typed, Value, is_global, is_numbered, leaves
from irls.text import Problem
from irls.verify.faults import Fault, Faults, Report, counted, quote
from irls.verify.intrinsics import is_intrinsic


def order_faults(indices: tuple[int, ...]) -> Faults:
    if sorted(indices) != list(range(len(indices))):
        yield Fault("use-list-order", f"Expected each index from 0 to {len(indices) - 1} once", "{")
    elif sorted(indices) == list(indices):
        yield Fault("use-list-order", "Expected indices that change the order", "{")


def count_faults(name: str, uses: int, indices: tuple[int, ...]) -> Faults:
    if uses != len(indices) and not any(order_faults(indices)):
        message = f"Expected an index for each use, but {quote(name)} has {counted(uses, 'use')}"
        yield Fault("use-list-order", message, "{")


def _operands(entity: Entity) -> Iterator[Value]:
    if isinstance(found := entity.definition, Variable) and found.initializer:
        yield found.initializer
    elif isinstance(found, Header):
        yield from (value for _, value in found.data.values())
        for instruction in entity.body.instructions if found.is_definition else ():
            yield from instruction.args


def _label_faults(module: Module, function: Value, label: Value) -> Faults:
    owner = module.symbols.get(str(function))
    if owner is None or owner.kind != "function" or owner.body.broken or str(label)[0] != "%":
        return
    if is_numbered(str(label)) or label not in owner.body.labels:
        yield Fault("use-list-order", f"{quote(function)} has no block named {quote(label)}", str(label))


def _directive_faults(module: Module, directive: Directive, uses: Counter[Value], uncounted: set[str]) -> Faults:
    first = directive.operands[0]
    if not isinstance(first, Typed):
        yield from _label_faults(module, *directive.operands)
    elif is_global(first.value) and (name := str(first.value)) in module.symbols:
        yield from () if name in uncounted or is_intrinsic(name) else count_faults(name, uses[name], directive.indices)


def check_use_lists(module: Module) -> Iterator[tuple[Entity, Problem]]:
    """Uses are counted up to the directive, and only for a global that is in no constant, which LLVM may fold."""
    holders = set(module.containing("uselistorder"))
    uses, uncounted = Counter[Value](), set[str]()
    for entity in module.entities if holders and not module.partial else ():
        if entity.kind == "metadata" and entity not in holders:
            continue
        if entity.problems:
            return
        for value in _operands(entity):
            uncounted.update(leaves(value) if isinstance(value, Const) else ())
            uses[value] += 1
        report = Report(entity.text)
        for found, start, end in entity.statements:
            if isinstance(found, Directive) and found.operands:
                report.add_all(_directive_faults(module, found, uses, uncounted), (start, end))
        yield from ((entity, problem) for problem in report.problems)
