"""Whether LLVM's passes have been at a module, as the headers of its functions show."""

from weakref import WeakKeyDictionary

from irls.document import Module
from irls.grammar.entity import Entity
from irls.ir.scope import Scope

_known: WeakKeyDictionary[Scope, bool] = WeakKeyDictionary()
"""An edit inside a body keeps the scope."""


def _shows_passes(scope: Scope, function: Entity) -> bool:
    """Whether its header has what LLVM's passes write and front ends do not."""
    if "unnamed_addr" not in function.text or (header := function.header) is None:
        return False
    is_inferred = header.convention == "fastcc" or "nosync" in scope.attributes(header.attributes)
    return "local_unnamed_addr" in header.words or ("unnamed_addr" in header.words and is_inferred)


def is_optimised(module: Module) -> bool:
    """A module that is written by hand has no `source_filename`, and may hold a function that is pasted from such."""
    if (scope := module.scope) not in _known:
        showing = (each for each in module.functions if _shows_passes(scope, each))
        most = 0 if scope.definition("source_filename") else len(module.functions) // 2
        _known[scope] = module.is_dump or any(count >= most for count, _ in enumerate(showing))
    return _known[scope]
