"""Tells the kinds of a metadata node's operands apart."""

from irls.ir.types import Type
from irls.ir.values import Node, Typed, Value, integer_value


def number_in(value: Value, type_: Type | None = None) -> int | None:
    """The integer of `i32 1`, where it has that type or none is asked for."""
    if isinstance(value, Typed) and value.type.kind == "int" and type_ in (None, value.type):
        return integer_value(value.value, value.type.size)
    return None


def is_string(value: Value) -> bool:
    return type(value) is str and value.startswith('!"')


def is_node(value: Value) -> bool:
    return isinstance(value, Node) or (type(value) is str and value[0] == "!" and not is_string(value))
