"""The named metadata that LLVM itself reads: module flags, `!llvm.ident` and `!llvm.commandline`."""

from collections.abc import Iterator

from irls.ir.definitions import MetadataDefinition
from irls.ir.scope import Lookup
from irls.ir.values import Node, Typed, Value
from irls.verify.faults import Fault, Faults, describe, quote
from irls.verify.metadata.operands import is_node, is_string, number_in

_REQUIRE, _APPENDS, _EXTREMES, _LAST_BEHAVIOUR = 3, (5, 6), (7, 8), 8
_INTEGER_FLAGS = ('!"wchar_size"', '!"SemanticInterposition"')


def _is_edge(scope: Lookup, value: Value) -> bool:
    if (node := scope.node(value)) is None:
        return is_node(value)
    ends_fit = all(end == "null" or isinstance(end, Typed) for end in node.values[:2])
    return len(node.values) == 3 and ends_fit and number_in(node.values[2]) is not None


def _unmet(scope: Lookup, flags: list[Node | None], flag: Node) -> Iterator[str]:
    """Of a flag that requires another. Two references to nodes may mean one node, and are not compared."""
    pair = scope.node(flag.values[2]) if len(flag.values) == 3 and number_in(flag.values[0]) == _REQUIRE else None
    if pair and len(pair.values) == 2 and is_string(name := pair.values[0]) and all(flags):
        set_to = [each.values[2:] for each in flags if each and each.values[1:2] == (name,) and each is not flag]
        wanted = pair.values[1]
        if not set_to:
            yield f"requires {quote(name)}, which is not set"
        elif (number := number_in(wanted)) is not None and not any(number in map(number_in, each) for each in set_to):
            yield f"requires {quote(name)} to be {number}"


def _flag_messages(scope: Lookup, flag: Node, seen: set[Value]) -> Iterator[str]:
    if len(flag.values) != 3:
        yield f"has a behaviour, a name and a value, found {len(flag.values)} operands"
        return
    behaviour, (_, name, value) = number_in(flag.values[0]), flag.values
    if not 1 <= (behaviour or 0) <= _LAST_BEHAVIOUR:
        yield f"starts with a behaviour from `i32 1` to `i32 {_LAST_BEHAVIOUR}`"
    elif not is_string(name):
        yield f"is named by a string, found {describe(name)}"
    elif behaviour == _REQUIRE:
        pair = scope.node(value)
        if not is_node(value) or (pair and (len(pair.values) != 2 or not is_string(pair.values[0]))):
            yield "that requires another holds a node with its name and value"
        return
    elif behaviour in _APPENDS and not is_node(value):
        yield "that appends holds a node"
    elif (behaviour in _EXTREMES or name in _INTEGER_FLAGS) and not (
        isinstance(value, Typed) and value.type.kind == "int"
    ):
        yield f"{quote(name)} holds an integer, found {describe(value)}"
    elif name == '!"CG Profile"' and (edges := scope.node(value)) and not all(_is_edge(scope, e) for e in edges.values):
        yield f"{quote(name)} lists nodes that each hold a caller, a callee and a count"
    elif name in seen:
        yield f"{quote(name)} is already set"
    seen.add(name)


def _is_one_string(node: Node | None) -> bool:
    """A missing node is reported elsewhere."""
    return node is None or (len(node.values) == 1 and is_string(node.values[0]))


def named_metadata_faults(scope: Lookup, definition: MetadataDefinition) -> Faults:
    seen: set[Value] = set()
    flags = list(map(scope.node, definition.node.values)) if definition.name == "!llvm.module.flags" else []
    for value in definition.node.values:
        name = value if isinstance(value, str) else ""
        if not is_node(value):
            yield Fault("invalid-metadata", f"Named metadata lists nodes such as `!0`, found {describe(value)}", name)
        elif definition.name == "!llvm.module.flags" and (node := scope.node(value)):
            for message in [*_flag_messages(scope, node, seen)] or _unmet(scope, flags, node):
                yield Fault("module-flag", f"A module flag {message}", name, see=name)
        elif definition.name in ("!llvm.ident", "!llvm.commandline") and not _is_one_string(scope.node(value)):
            yield Fault("invalid-metadata", f"An entry of `{definition.name}` holds one string", name, see=name)
