"""Faults that irls once had, each put back by taking its fix out, to show that the generator finds them.

A fault changes irls for good, caches included, so it needs a process of its own.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from unittest.mock import patch

from irls.analysis import meanings
from irls.document import Module
from irls.refactor import heap_to_stack


class Fault(NamedTuple):
    put_back: Callable[[], None]
    features: str
    """Those that it takes to show the fault."""


def _replace(name, new):
    return lambda: patch(name, new).start()


def _harmless(kind, word, *columns):
    def put_back():
        row = meanings.ROWS[kind, word]
        assert all(getattr(row, column) for column in columns), f"{word} is harmless as it is"
        meanings.ROWS[kind, word] = row._replace(**dict.fromkeys(columns, ()))

    return put_back


def _first_definition_counts(kind):
    build = Module.__init__

    def build_wrongly(module, *arguments):
        build(module, *arguments)
        module.symbols.update((each.name, each) for each in reversed(module.entities) if each.kind == kind)

    patch.object(Module, "__init__", build_wrongly).start()


def _any_heading_splits():
    for name in ("_is_split", "_clash"):
        patch(f"irls.grammar.sections.{name}", lambda _: True).start()


def _slots_follow_an_invoke():
    def top(body, moving):
        return next(at for at, each in enumerate(body.instructions) if each.op != "alloca" and at not in moving)

    patch.object(heap_to_stack, "_top", top).start()


FAULTS = {
    "alias-type": Fault(_replace("irls.ir.scope._built_type", lambda _, type_: type_), "named_types"),
    "comment-heading": Fault(_any_heading_splits, "comment_headings"),
    "group-twice": Fault(partial(_first_definition_counts, "group"), "groups_defined_twice"),
    "layout-twice": Fault(partial(_first_definition_counts, "directive"), "target struct_field store_integer"),
    "offset-wraps": Fault(_replace("irls.ir.datalayout.DataLayout.wrap", lambda _, n, __=0: n), "wrapping_offset"),
    "vararg-forward": Fault(
        _replace("irls.ir.instructions.Call.forwards_varargs", property(lambda _: False, lambda *_: None)),
        "variadic_access variadic_arguments",
    ),
    "entry-invoke": Fault(_slots_follow_an_invoke, "allocation_first idle_invoke"),
    "guaranteed-tail": Fault(_harmless("convention", "tailcc", "heap"), "guaranteed_tail"),
    "hidden-setjmp": Fault(_harmless("call", "returns_twice", "facts", "heap"), "setjmp after_longjmp"),
    "second-return": Fault(_harmless("call", "returns_twice", "facts", "move"), "setjmp"),
    "invariant-group": Fault(_harmless("metadata", "!invariant.group", "heap"), "invariant_object"),
    "invariant-load": Fault(_harmless("metadata", "!invariant.load", "heap"), "invariant_object"),
    "stated-align": Fault(_harmless("assumption", "align", "heap"), "promised_alignment"),
    "cast-promise": Fault(_harmless("metadata", "!dereferenceable", "move"), "dereferenceable_cast"),
    "weak-callee": Fault(_harmless("global", "extern_weak", "move"), "absent_function"),
}
