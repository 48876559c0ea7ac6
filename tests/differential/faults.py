"""Faults that irls once had, each put back by taking its fix out, to show that the generator finds them.

From tests/: `python -m differential.faults`. Each is named after its case in `tests/traps`. A fault changes irls for
good, caches included, so it gets a process of its own.
"""

import logging
import multiprocessing
import sys
import tempfile
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import NamedTuple
from unittest.mock import patch

import click
from differential.programs import generate
from differential.trial import Tools, trial

from irls.analysis import meanings
from irls.analysis.findings import heap
from irls.analysis.findings.turns import Turns
from irls.analysis.memory import placement
from irls.analysis.solve import reach, sites
from irls.analysis.solve.sites import Traits
from irls.analysis.solve.summary import Summary
from irls.document import Module
from irls.grammar.entity import Entity
from irls.refactor import heap_to_stack

LINES, ATTEMPTS = 30, 30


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


def _analyses_see_the_spelling():
    read = Summary.__init__

    def read_as_written(summary, scope, entity):
        with patch.object(Entity, "built", lambda entity, _: (entity.header, entity.body)):
            read(summary, scope, entity)

    patch.object(Summary, "__init__", read_as_written).start()


def _any_heading_splits():
    for name in ("_is_split", "_clash"):
        patch(f"irls.grammar.sections.{name}", lambda _: True).start()


def _slots_follow_an_invoke():
    def top(body, moving):
        return next(at for at, each in enumerate(body.instructions) if each.op != "alloca" and at not in moving)

    patch.object(heap_to_stack, "_top", top).start()


def _only_phis_carry():
    find = Turns.carrier

    def carrier(turns, made):
        at = find(turns, made)
        return at if at is not None and turns._body.instructions[at].op == "phi" else None

    patch.object(Turns, "carrier", carrier).start()


def _only_direct_calls_recurse():
    def callees(graph, name):
        return [target for target in graph._calls(name).targets if graph._calls(target)]

    patch.object(reach.Reach, "_callees", callees).start()


def _tail_is_only_a_hint():
    """Here, as in the trap, the calls form a cycle, which keeps the object on the heap by itself."""
    _only_direct_calls_recurse()
    _harmless("convention", "tailcc", "heap")()


def _setjmp_returns_once():
    find = sites._callee_attributes

    def attributes(*arguments):
        own, *rest = find(*arguments)
        return [{name: value for name, value in own.items() if name != "returns_twice"}, *rest]

    patch.object(sites, "_callee_attributes", attributes).start()


def _only_accesses_state_alignment():
    patch.object(heap._Candidate, "hides_alignment", False).start()
    patch.object(placement, "stated_align", lambda *_: 1).start()
    patch.object(reach, "stated_align", lambda *_: 1).start()


FAULTS = {
    "alias-type-fold": Fault(_analyses_see_the_spelling, "named_types decided_branch"),
    "comment-heading": Fault(_any_heading_splits, "comment_headings two_callers"),
    "group-twice": Fault(partial(_first_definition_counts, "group"), "groups_defined_twice"),
    "layout-twice": Fault(partial(_first_definition_counts, "directive"), "target struct_field store_integer"),
    "offset-wraps": Fault(_replace("irls.ir.datalayout.DataLayout.wrap", lambda _, n, __=0: n), "wrapping_offset"),
    "vararg-forward": Fault(
        _replace("irls.analysis.solve.sites.Traits", lambda *fields: Traits(*fields)._replace(forwards=False)),
        "variadic_access variadic_arguments",
    ),
    "entry-invoke": Fault(_slots_follow_an_invoke, "allocation_first idle_invoke"),
    "slot-carries-object": Fault(_only_phis_carry, "across_turns"),
    "hidden-recursion-routes": Fault(_only_direct_calls_recurse, "recursion"),
    "guaranteed-tail": Fault(_tail_is_only_a_hint, "guaranteed_tail"),
    "hidden-setjmp": Fault(_setjmp_returns_once, "setjmp after_longjmp"),
    "invariant-reuse": Fault(_harmless("metadata", "!invariant.group", "heap"), "invariant_object"),
    "invariant-reuse-2": Fault(_harmless("metadata", "!invariant.load", "heap"), "invariant_object"),
    "stated-align": Fault(_only_accesses_state_alignment, "promised_alignment"),
    "cast-promise": Fault(_harmless("metadata", "!dereferenceable", "move"), "dereferenceable_cast"),
    "weak-callee": Fault(_harmless("global", "extern_weak", "move"), "absent_function"),
}


def put_back(fault):
    FAULTS[fault].put_back()
    logging.disable()  # An analysis that crashes on it gives up on that function alone.


def _first_failure(tools, seeds, features, fault):
    if fault:
        put_back(fault)
    for seed in seeds:
        # A fault counts as found only by a wrong fact or edit, and not by a false error or a crash.
        with suppress(Exception) if fault else nullcontext():
            if failure := trial(tools, generate(seed, features, LINES).text, seed, ATTEMPTS, false_errors=False)[1]:
                return seed, str(failure).splitlines()[0]
    return None


def find(tools, fault, seeds, features):
    """The first seed whose trial fails with the fault and passes without it, with the symptom. Or None."""
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        found = pool.apply(_first_failure, (tools, seeds, features, fault))
        if found and (anyway := pool.apply(_first_failure, (tools, found[:1], features, None))):
            raise click.ClickException(f"{fault}: seed {anyway[0]} fails without the fault: {anyway[1]}")
    return found


@click.command()
@click.argument("faults", nargs=-1, type=click.Choice(sorted(FAULTS)))
@click.option("--programs", default=60, show_default=True, help="Give a fault up after so many.")
@click.option("--unaided", is_flag=True, help="Let each seed pick its features, as the long run does.")
def main(faults, programs, unaided):
    """Put each fault back, and run programs with the features that it takes until one fails."""
    scratch = click.get_current_context().with_resource(tempfile.TemporaryDirectory())
    tools, missed = Tools.build("lli-22", "opt-22", "clang-22", scratch), 0
    for fault in faults or FAULTS:
        found = find(tools, fault, range(programs), None if unaided else set(FAULTS[fault].features.split()))
        missed += not found
        print(f"{fault}: program {found[0] + 1}: {found[1]}" if found else f"{fault}: not found", flush=True)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
