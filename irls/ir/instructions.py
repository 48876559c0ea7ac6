"""Instructions. One is its `Form`, shared by all that differ only in operands, plus its own operands.

Neither knows where it stands, so equal lines share one object, across versions of a document too. Whatever follows
from a form alone can be worked out once, keyed by the form's identity.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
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


class Instruction(NamedTuple):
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


BROKEN = Form("?", None)
ADDRESS_SLOT = {"load": 0, "store": 1, "cmpxchg": 0, "atomicrmw": 0}


def accessed_type(form: Form) -> Type:
    """The type that a load, store, cmpxchg or atomicrmw reads or writes."""
    return form.type or form.types[0 if form.op == "store" else 1]
