"""Puts for each type in a definition or a body the one that it stands for. What does not change stays the same object.

`Scope` says what a type stands for; this only knows the places where one can be written.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from irls.ir import types
from irls.ir.body import Body, assemble
from irls.ir.definitions import (
    Definition,
    Directive,
    GlobalValue,
    Group,
    Header,
    MetadataDefinition,
    Parameter,
    TypeDefinition,
    Variable,
)
from irls.ir.instructions import Attributes, Form, Instruction, split_range
from irls.ir.results import result_of
from irls.ir.types import Type
from irls.ir.values import Const, Node, Typed, Value

D = TypeVar("D", bound=Definition)


class Substitution:
    def __init__(self, built: Callable[[Type], Type]) -> None:
        self._built = built
        self._made: dict[Type, Type] = {}

    def _type(self, written: Type) -> Type:
        if (built := self._built(written)) is not written:
            self._made[written] = built
        return built

    def _space(self, space: int) -> int:
        return self._type(types.pointer(space)).size

    def _attributes(self, written: Attributes) -> Attributes:
        changed: dict[str, Any] = {name: self._type(each) for name, each in written.items() if type(each) is Type}
        if written.get("range", "")[:1] == "%":
            name, *bounds = split_range(written["range"])
            changed["range"] = " ".join((self._type(types.named(name)).text, *bounds))
        if "addrspace" in written:
            changed["addrspace"] = self._space(written["addrspace"])
        return {**written, **changed} if changed else written

    def _typed(self, written: Typed) -> Typed:
        return Typed(self._type(written.type), self._value(written.value))

    def _value(self, written: Value) -> Value:
        if isinstance(written, Typed):
            return self._typed(written)
        if isinstance(written, Const):
            operands = tuple(map(self._typed, written.operands))
            return replace(written, operands=operands, type=written.type and self._type(written.type))
        return replace(written, values=self._values(written.values)) if isinstance(written, Node) else written

    def _values(self, written: tuple[Value, ...]) -> tuple[Value, ...]:
        return tuple(map(self._value, written))

    def _parameters(self, written: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
        return tuple([p._replace(type=self._type(p.type), attributes=self._attributes(p.attributes)) for p in written])

    def definition(self, written: D) -> D:
        fields: dict[str, Any] = {}
        if isinstance(written, GlobalValue | TypeDefinition):
            fields["type"] = self._type(written.type)
        if isinstance(written, GlobalValue | Group):
            fields["attributes"] = self._attributes(written.attributes)
        if isinstance(written, GlobalValue):
            fields["words"] = self._attributes(written.words)
            fields["attachments"] = tuple([(kind, self._value(node)) for kind, node in written.attachments])
        if isinstance(written, Header):
            fields["result"] = self._attributes(written.result)
            fields["parameters"] = self._parameters(written.parameters)
            fields["data"] = {word: self._typed(each) for word, each in written.data.items()}
        elif isinstance(written, Variable):
            fields["initializer"] = written.initializer and self._value(written.initializer)
            fields["initializer_type"] = written.initializer_type and self._type(written.initializer_type)
        elif isinstance(written, MetadataDefinition):
            fields["node"] = self._value(written.node)
        elif isinstance(written, Directive):
            fields["operands"] = self._values(written.operands)
        return replace(written, taken=tuple(self._made.items()), **fields) if self._made else written

    def form(self, written: Form, resolve: Callable[[Type], Type], code_space: int) -> Form:
        """`resolve` gives a name's body. `code_space` is where a callee lies if the call does not say."""
        operands, own, call = list(map(self._type, written.types)), written.type, written.call
        if call and own and (named := resolve(own.parts[0])).kind == "function":
            # In `call %F @f()` the name stands for the whole signature, and not for the result.
            self._made[own] = own = named
        own = own and self._type(own)
        if call:
            space = None if call.space is None else self._space(call.space)
            operands[len(call.parameters)] = types.pointer(code_space if space is None else space)
            attributes, result = self._attributes(call.attributes), self._attributes(call.result)
            parameters = tuple(map(self._attributes, call.parameters))
            call = replace(call, attributes=attributes, result=result, parameters=parameters, space=space)
        slot_space = self._space(written.result.size) if written.op == "alloca" and written.result else 0
        if not self._made and tuple(operands) == written.types:
            return written
        gives = result_of(written.op, operands, own, slot_space)
        return replace(written, types=tuple(operands), type=own, result=gives, call=call)

    def body(self, written: Body, form: Callable[[Form], Form]) -> Body:
        """Assembled anew, since a call that turns out to give nothing takes no number."""

        def statement(old: Instruction) -> Instruction:
            return Instruction(old.op, old.name, form(old.form), self._values(old.args), self._values(old.metadata))

        items: list[tuple[Instruction | str, int, int]] = []
        items += zip(map(statement, written.instructions), written.starts, written.ends, strict=True)
        items += [(statement(record.statement), record.start, record.end) for record in written.records]
        items += [(block.name, *block.label) for block in written.blocks if block.label]
        parameters = self._parameters(written.parameters)
        body = Body(parameters, opening=written.opening, closing=written.closing, broken=written.broken)
        assemble(body, sorted(items, key=lambda item: item[1]))
        return body
