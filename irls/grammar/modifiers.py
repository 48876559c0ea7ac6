"""Which attributes and flags fit where, and what their arguments look like."""

import re
from typing import NamedTuple

from irls.ir import words


class ModifierPlace(NamedTuple):
    """`fits` has `"` for string attributes, `#` for groups and `cc` for numbered conventions. An unknown word is only a
    warning in an `open` place, since a newer LLVM may have added it."""

    name: str
    fits: frozenset[str]
    open: bool = True


_CONVENTIONS = words.CALLING_CONVENTIONS | {"cc"}
_RESULT = words.RETURN_ATTRIBUTES | _CONVENTIONS | {'"'}
_FUNCTION = words.FUNCTION_ATTRIBUTES | {'"', "#"}

PARAMETER = ModifierPlace("a parameter", words.PARAMETER_ATTRIBUTES | {'"'})
BEFORE_FUNCTION = ModifierPlace("a function's result", _RESULT | words.GLOBAL_WORDS)
AFTER_FUNCTION = ModifierPlace(
    "a function",
    _FUNCTION
    | {"unnamed_addr", "local_unnamed_addr", "addrspace", "section", "partition", "comdat", "prefalign", "gc"},
)
BEFORE_CALL = ModifierPlace("a call's result", _RESULT | words.FAST_MATH | {"addrspace", "elementtype"})
AFTER_CALL = ModifierPlace("a call", _FUNCTION)
GROUP = ModifierPlace("an attribute group", words.FUNCTION_ATTRIBUTES | {'"'})
BEFORE_VARIABLE = ModifierPlace(
    "a global", words.GLOBAL_WORDS | {"thread_local", "externally_initialized", "addrspace"}
)
VARIABLE_OPTION = ModifierPlace(
    "a global after a comma", words.VARIABLE_WORDS | {"section", "partition", "comdat", "align", "code_model"}
)
AFTER_VARIABLE = ModifierPlace("the end of a global", _FUNCTION, open=False)
ORDERING = ModifierPlace("an ordering", words.ORDERINGS | {"syncscope"}, open=False)
AFTER_OPCODE = {
    op: ModifierPlace(f"`{op}`", words.FLAGS.get(op, frozenset()) | words.PREDICATES.get(op, frozenset()))
    for op in words.OPCODES
}
AFTER_OPCODE["fence"] = ORDERING
TRAILING = {op: ModifierPlace(f"`{op}`", frozenset({"align"}), open=False) for op in words.ACCESSES}
TRAILING["alloca"] = ModifierPlace("`alloca`", frozenset({"align", "addrspace"}), open=False)
NOWHERE = ModifierPlace("this instruction", frozenset(), open=False)


class ArgumentSyntax(NamedTuple):
    """`known` lists the words that may appear, where a newer LLVM may add more."""

    pattern: re.Pattern[str]
    example: str
    optional: bool = False
    known: frozenset[str] = frozenset()


def _argument(pattern: str, example: str, optional: bool = False, known: str = "") -> ArgumentSyntax:
    return ArgumentSyntax(re.compile(pattern), example, optional, frozenset(known.split()))


_NUMBER = r"\d{1,20}"
_BOUND = r"(?:-?\d+|[us]0x\w+)"
_PAIR = r"\(-?\d+, -?\d+\)"
_DENORMAL = r"\w+(?: \| \w+)?"
_ALLOCATION = "(?:alloc|realloc|free|uninitialized|zeroed|aligned)"
ARGUMENTS = {
    "alignstack": _argument(_NUMBER, "16"),
    "allockind": _argument(rf'"{_ALLOCATION}(?:,{_ALLOCATION})*"', '"alloc,zeroed"'),
    "allocsize": _argument(r"\d{1,10}(?:, \d{1,10})?", "0"),
    "captures": _argument(
        r"(?:ret: )?\w+(?:, (?:ret: )?\w+)*",
        "address, ret: provenance",
        known="none address address_is_null provenance read_provenance ret",
    ),
    "dead_on_return": _argument(_NUMBER, "8", optional=True),
    "denormal_fpenv": _argument(
        rf"(?:float: )?{_DENORMAL}|{_DENORMAL}, float: {_DENORMAL}",
        "ieee, float: preservesign",
        known="ieee preservesign positivezero dynamic float",
    ),
    "dereferenceable": _argument(_NUMBER, "8"),
    "dereferenceable_or_null": _argument(_NUMBER, "8"),
    "initializes": _argument(rf"{_PAIR}(?:, {_PAIR})*", "(0, 4)"),
    "inrange": _argument(r"-?\d+, -?\d+", "-16, 8"),
    "memory": _argument(
        r"(?:\w+: )?(?:none|read|write|readwrite)(?:, \w+: (?:none|read|write|readwrite))*",
        "read, argmem: readwrite",
        known="none read write readwrite argmem inaccessiblemem errnomem target_mem target_mem0 target_mem1",
    ),
    "nofpclass": _argument(
        r"[1-9]\d{0,3}|[a-z]+(?: [a-z]+)*",
        "nan inf",
        known="all nan snan qnan inf ninf pinf norm nnorm pnorm sub nsub psub zero nzero pzero",
    ),
    "prefalign": _argument(_NUMBER, "16"),
    "range": _argument(rf'(?:i\d{{1,7}}|%(?:"[^"]*"|\S+)) {_BOUND}, {_BOUND}', "i32 0, 10"),
    "riscv_vls_cc": _argument(_NUMBER, "128", optional=True),
    "syncscope": _argument(r'"[^"]*"', '"singlethread"'),
    "thread_local": _argument("localdynamic|initialexec|localexec", "initialexec", optional=True),
    "uwtable": _argument("sync|async", "sync", optional=True),
    "vscale_range": _argument(r"\d{1,10}(?:, \d{1,10})?", "1, 16"),
}
NUMERIC = frozenset({"alignstack", "dereferenceable", "dereferenceable_or_null", "prefalign"})
"""Their argument is kept as an int."""
