"""A language server for LLVM IR. The names in `__all__` are its Python API; docs/cli.md describes them.

Each is imported on first use, so that importing one part of irls does not load the rest.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irls.api import Diagnostic, Refused, check, facts, fix
    from irls.settings import Settings

__all__ = ["Diagnostic", "Refused", "Settings", "check", "facts", "fix"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'irls' has no attribute {name!r}")
    return getattr(import_module("irls.api"), name)
