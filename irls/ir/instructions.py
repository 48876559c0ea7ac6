"""Instructions. One is its `Form`, shared by all that differ only in operands, plus its own operands.

Neither knows where it stands, so equal lines share one object, across versions of a document too. Whatever follows
from a form alone can be worked out once, keyed by the form's identity.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from irls.ir.types import Type
from irls.ir.values import Value

Attributes = Mapping[str, Any]
"""Name to argument: None, an int (`align`), a Type (`byval`), or the text in the parentheses (`argmem: read`).

A string attribute keeps its quotes in the key (`'"alloc-family"'`) and has its unquoted value. The key `#` lists the
groups, until `Lookup.attributes` merges them in. The key `?` lists the words that irls does not know.
"""


class Bundle(NamedTuple):
    tag: str
    slots: range


@dataclass(frozen=True, slots=True)
class Call:
    """`parameters` has one entry for each argument. `space` is the `addrspace(n)` written on the call."""

    attributes: Attributes
    result: Attributes
    parameters: tuple[Attributes, ...]
    convention: str = "ccc"
    bundles: tuple[Bundle, ...] = ()
    space: int | None = None
    forwards_varargs: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Form:
    """Operands stand in the order of the text, labels included, with their types in `types`. The exception is a call:
    its arguments, then the callee, then bundle operands, then labels.
    """

    op: str
    """The opcode, a debug record's name, `uselistorder`, or `?` for a statement that did not parse."""
    result: Type | None
    """None where it takes the module to tell (see `Lookup.result_type`), or the statement is broken."""
    types: tuple[Type, ...] = ()
    type: Type | None = None
    """The type that is written on its own: allocated, loaded, indexed, cast to, or a call's function type."""
    flags: frozenset[str] = frozenset()
    """Also `tail` and its kin, a landingpad's `cleanup`, `?` for an unknown word, and `unwind` for a catchswitch whose
    last label is where it unwinds to."""
    predicate: str = ""
    """Of a comparison, or an atomicrmw's operation."""
    align: int | None = None
    orderings: tuple[str, ...] = ()
    syncscope: str = ""
    indices: tuple[int, ...] = ()
    """Of extractvalue, insertvalue and uselistorder."""
    clauses: tuple[str, ...] = ()
    """`catch` or `filter`, for each operand of a landingpad."""
    call: Call | None = None
    labels: tuple[int, ...] = ()
    """The slots that hold a label."""
    attachments: tuple[str, ...] = ()
    """Such as `!dbg`, one for each of `Instruction.metadata`."""
    tokens: tuple[int, ...] = ()
    """For each operand, the index of its first token in the statement, after any type."""
    type_tokens: frozenset[int] = field(default_factory=frozenset)
    """The tokens that look like `%value` but name a type."""
    floats: tuple[str, ...] = ()
    """Each floating-point literal in the statement, as it is written."""


class Incoming(NamedTuple):
    """One `[ value, %source ]` of a phi. `slot` is the value's, and the label has the next."""

    value: Value
    source: str
    slot: int


_incoming = partial(tuple.__new__, Incoming)
"""A third of the cost of `Incoming(...)`, whose constructor is written in Python."""


class Case(NamedTuple):
    """One case of a switch. `slot` is the value's, and the label has the next."""

    value: Value
    target: str
    slot: int


class Instruction(NamedTuple):
    """An operand that this opcode does not have reads as None, or as empty."""

    op: str
    name: str | None
    """The result's name as written. `Body.names` also has the numbers that are left unwritten."""
    form: Form
    args: tuple[Value, ...]
    metadata: tuple[Value, ...] = ()

    def attachment(self, kind: str) -> Value | None:
        kinds = self.form.attachments
        return self.metadata[kinds.index(kind)] if kind in kinds else None

    @property
    def callee(self) -> Value | None:
        call = self.form.call
        return self.args[len(call.parameters)] if call else None

    @property
    def arguments(self) -> tuple[Value, ...]:
        """Of a call, without the operands of its bundles."""
        call = self.form.call
        return self.args[: len(call.parameters)] if call else ()

    @property
    def address(self) -> Value | None:
        """Of a load, store, cmpxchg or atomicrmw."""
        return self._operand(ADDRESS_SLOT)

    @property
    def stored(self) -> Value | None:
        """What a store writes, a cmpxchg may write, or an atomicrmw combines with the old value."""
        return self._operand(STORED_SLOT)

    @property
    def condition(self) -> Value | None:
        """Of a select, a switch or a conditional branch."""
        return self.args[0] if self.op in ("select", "switch") or (self.op == "br" and self.args[1:]) else None

    @property
    def returned(self) -> Value | None:
        return self.args[0] if self.op == "ret" and self.args else None

    @property
    def variable(self) -> Value | None:
        """What a debug record describes, or the `llvm.dbg` call that stood for one. Ask nothing else for it."""
        return self.args[1] if self.args[1:] else None

    @property
    def pad(self) -> Value | None:
        """The token after `within` or `from`."""
        return self._operand(_PAD_SLOT)

    @property
    def targets(self) -> tuple[str, ...]:
        """A terminator's labels, in the order of the text and one for each edge."""
        return () if self.op == "phi" else tuple([str(self.args[slot]) for slot in self.form.labels])

    @property
    def normal_target(self) -> str | None:
        """Where an invoke or callbr goes on when the callee returns."""
        return self.targets[0] if self.op in ("invoke", "callbr") else None

    @property
    def unwind_target(self) -> str | None:
        """Of an invoke, or of a catchswitch or cleanupret that does not unwind to the caller."""
        unwinds = self.op in ("invoke", "cleanupret") or (self.op == "catchswitch" and "unwind" in self.form.flags)
        return self.targets[-1] if unwinds and self.form.labels else None

    @property
    def cases(self) -> list[Case]:
        """Of a switch, without its default."""
        slots = self.form.labels[1:] if self.op == "switch" else ()
        return [Case(self.args[slot - 1], str(self.args[slot]), slot - 1) for slot in slots]

    @property
    def entries(self) -> list[Incoming]:
        """Of a phi, one for each edge."""
        args = self.args if self.op == "phi" else ()
        return list(map(_incoming, zip(args[::2], args[1::2], range(0, len(args), 2), strict=True)))

    @property
    def sources(self) -> list[str]:
        """The labels of a phi's entries."""
        return list(map(str, self.args[1::2])) if self.op == "phi" else []

    def source_of(self, slot: int) -> str | None:
        """The block at whose end a phi uses the value in `slot`."""
        return str(self.args[slot + 1]) if self.op == "phi" else None

    def incoming(self, source: str) -> Value | None:
        """What a phi gives when control comes from the block `source`."""
        sources = self.sources
        return self.args[2 * sources.index(source)] if source in sources else None

    def _operand(self, slots: Mapping[str, int]) -> Value | None:
        return self.args[slots[self.op]] if self.op in slots else None


BROKEN = Form("?", None)
ADDRESS_SLOT = {"load": 0, "store": 1, "cmpxchg": 0, "atomicrmw": 0}
STORED_SLOT = {"store": 0, "cmpxchg": 2, "atomicrmw": 1}
_PAD_SLOT = dict.fromkeys(("catchswitch", "catchpad", "cleanuppad", "catchret", "cleanupret"), 0)


def accessed_type(form: Form) -> Type:
    """The type that a load, store, cmpxchg or atomicrmw reads or writes."""
    return form.type or form.types[0 if form.op == "store" else 1]


def split_range(argument: str) -> list[str]:
    """The type and the two bounds of a `range` attribute, the first with its comma. A type's name may hold blanks."""
    return argument.rsplit(" ", 2)
