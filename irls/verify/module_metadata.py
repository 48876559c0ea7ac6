"""The named metadata that LLVM itself reads: module flags, `!llvm.ident` and `!llvm.commandline`."""

from collections.abc import Iterator

from irls.ir.definitions import MetadataDefinition
from irls.ir.scope import Lookup
from irls.ir.values import Node, Typed, Value
from irls.verify.attachments import is_node, is_string, number_in
from irls.verify.faults import Fault, Faults, describe, quote

_REQUIRE, _APPENDS, _EXTREMES, _LAST_BEHAVIOUR = 3, (5, 6), (7, 8), 8
_INTEGER_FLAGS = ('!"wchar_size"', '!"SemanticInterposition"')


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
    elif name in seen:
        yield f"{quote(name)} is already set"
    seen.add(name)


def _is_one_string(node: Node | None) -> bool:
    """A missing node is reported elsewhere."""
    return node is None or (len(node.values) == 1 and is_string(node.values[0]))


def named_metadata_faults(scope: Lookup, definition: MetadataDefinition) -> Faults:
    seen: set[Value] = set()
    for value in definition.node.values:
        name = value if isinstance(value, str) else ""
        if not is_node(value):
            yield Fault("invalid-metadata", f"Named metadata lists nodes such as `!0`, found {describe(value)}", name)
        elif definition.name == "!llvm.module.flags" and (node := scope.node(value)):
            for message in _flag_messages(scope, node, seen):
                yield Fault("module-flag", f"A module flag {message}", name, see=name)
        elif definition.name in ("!llvm.ident", "!llvm.commandline") and not _is_one_string(scope.node(value)):
            yield Fault("invalid-metadata", f"An entry of `{definition.name}` holds one string", name, see=name)
