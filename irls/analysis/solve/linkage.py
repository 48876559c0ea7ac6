"""Which definitions are the ones that the program is sure to get, and so what a call by name is sure to reach."""

from irls.analysis import meanings
from irls.ir.definitions import GlobalValue, Variable
from irls.ir.scope import Lookup, Scope
from irls.ir.values import is_global, leaves

EXACT_LINKAGES = meanings.words("facts", "exact")
ODR_LINKAGES = meanings.words("facts", "equivalent")
"""The linker may pick another definition, but the source language promises that it means the same."""

_NOT_PREEMPTABLE = meanings.words("facts", "not-preemptable")
MOST_ALIASES = 8


def is_final(scope: Lookup, value: GlobalValue) -> bool:
    """Whether no other definition can take this one's place."""
    local = value.is_local or not _NOT_PREEMPTABLE.isdisjoint(value.words)
    return value.linkage in EXACT_LINKAGES and (local or not scope.ask(_interposes))


def _interposes(scope: Scope) -> bool:
    """A query: whether the module asks that the dynamic linker may replace what is not `dso_local`."""
    listed = scope.node("!llvm.module.flags")
    flags = [list(leaves(flag)) for flag in map(scope.node, listed.values if listed else ()) if flag]
    return any(flag[1:2] == ['!"SemanticInterposition"'] and flag[2:] != ["0"] for flag in flags)


def called(scope: Lookup, callee: str) -> str:
    """The function behind an alias, if neither can be replaced. clang calls most constructors so. Else the name."""
    name = callee
    for _ in range(MOST_ALIASES):
        found = scope.definition(name)
        if not isinstance(found, Variable) or found.kind != "alias" or not is_final(scope, found):
            break
        name = str(found.initializer) if found.initializer and is_global(found.initializer) else name
    header = scope.header(name)
    return name if header and header.is_definition and is_final(scope, header) else callee
