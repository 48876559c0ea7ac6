"""What some intrinsics ask of the function around them, and where the tokens of calls come from.

A rule sees only a call that fits its signature.
"""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from irls.ir.body import Body
from irls.ir.definitions import Header
from irls.ir.instructions import Instruction
from irls.ir.scope import Lookup
from irls.ir.types import VOID, Type
from irls.ir.values import Value, integer_value, is_local
from irls.verify.faults import Fault, Report, lately, quote
from irls.verify.intrinsics import family, is_intrinsic, signature_mismatch
from irls.verify.types import same

_STATEPOINT, _SETUP = "experimental.gc.statepoint", "call.preallocated.setup"
_ENTRY, _ANCHOR, _LOOP = (f"experimental.convergence.{kind}" for kind in ("entry", "anchor", "loop"))
_TOKEN_SOURCES = {
    "funclet": ("catchpad", "cleanuppad"),
    "preallocated": (_SETUP,),
    "convergencectrl": (_ENTRY, _ANCHOR, _LOOP),
}


def _kind(instruction: Instruction) -> str:
    """An intrinsic's family, or else the opcode."""
    return family(str(instruction.callee)) if is_intrinsic(instruction.callee) else instruction.op


class _Site(NamedTuple):
    view: Lookup
    body: Body
    header: Header
    at: int
    call: Instruction

    def origin(self, value: Value) -> Instruction | None:
        """The instruction that gives `value`."""
        return (
            self.body.instructions[self.body.defs[value]]
            if isinstance(value, str) and value in self.body.defs
            else None
        )

    def is_not_from(self, value: Value, *kinds: str) -> bool:
        """False where the origin is missing or broken, which is reported there."""
        if origin := self.origin(value):
            return _kind(origin) not in (*kinds, "?")
        return not is_local(value) or value in self.body.parameter_index

    def bundles(self, tag: str) -> list[range]:
        assert self.call.form.call
        return [slots for own, slots in self.call.form.call.bundles if own == tag]


_Rule = Callable[[_Site], Iterator[str]]
"""Gives the rest of a sentence that starts with the intrinsic's name."""


def _collected(site: _Site) -> Iterator[str]:
    if "gc" not in site.header.words:
        yield "needs a function with a `gc`"


def _takes_alloca(slot: int) -> _Rule:
    def rule(site: _Site) -> Iterator[str]:
        if site.is_not_from(site.call.args[slot], "alloca", "bitcast", "addrspacecast", "getelementptr"):
            yield f"takes an `alloca` as argument {slot + 1}"

    return rule


def _takes_token(*kinds: str) -> _Rule:
    def rule(site: _Site) -> Iterator[str]:
        if site.is_not_from(site.call.args[0], *kinds):
            yield f"takes the token of a `{kinds[0]}`"

    return rule


def _root(site: _Site) -> Iterator[str]:
    slot, data = site.origin(site.call.args[0]), site.call.args[1]
    if is_local(data):
        yield "takes a constant as argument 2"
    elif slot and slot.op == "alloca" and slot.form.type and slot.form.type.kind != "ptr" and data == "null":
        yield "takes an `alloca` of a pointer, unless argument 2 describes what it holds"


def _escape(site: _Site) -> Iterator[str]:
    if site.body.block_of[site.at]:
        yield "belongs in the entry block"
    elif any(each.callee == site.call.callee for each in site.body.instructions[: site.at]):
        yield "can be called only once in a function"
    for slot, value in enumerate(site.call.arguments):
        if value != "null":
            yield from _takes_alloca(slot)(site)


def _names_function(slot: int, needs_body: bool) -> _Rule:
    def rule(site: _Site) -> Iterator[str]:
        value = site.call.args[slot]
        header = site.view.header(value)
        is_wrong = (
            site.is_not_from(value, "bitcast", "addrspacecast", "getelementptr") if is_local(value) else value == "null"
        )
        if is_wrong or (needs_body and header and not header.is_definition):
            yield f"takes a function{' of this module' * needs_body} as argument {slot + 1}"

    return rule


def _deopt_state(site: _Site) -> Iterator[str]:
    if len(site.bundles("deopt")) != 1:
        yield 'needs exactly one `"deopt"` bundle'


def _leaves(site: _Site) -> Iterator[str]:
    result, following = site.call.form.result or VOID, site.body.instructions[site.at + 1 : site.at + 2]
    if not same(site.view, result, site.header.type.parts[0]):
        yield f"must return what the function does, {quote(site.header.type.parts[0])}"
    elif following and following[0].op not in ("ret", "?"):
        yield "must come just before `ret`"
    elif following and following[0].returned not in (None, site.body.names[site.at]):
        yield "must have its result returned"


def _statepoint_result(site: _Site) -> Iterator[str]:
    token, result = site.call.args[0], site.call.form.result or VOID
    if token not in ("undef", "poison"):
        yield from _takes_token(_STATEPOINT)(site)
    if (origin := site.origin(token)) and origin.form.call and origin.form.call.parameters[2:]:
        callee = origin.form.call.parameters[2].get("elementtype")
        if isinstance(callee, Type) and callee.kind == "function" and not same(site.view, callee.parts[0], result):
            yield f"returns what the statepoint's callee does, {quote(callee.parts[0])}"


def _relocation(site: _Site) -> Iterator[str]:
    token, result = site.call.args[0], site.call.form.result or VOID
    if token not in ("undef", "poison"):
        yield from _takes_token(_STATEPOINT, "landingpad")(site)
    if (origin := site.origin(token)) and origin.form.call:
        live = next(iter(site._replace(call=origin).bundles("gc-live")), range(len(origin.arguments)))
        base, derived = (integer_value(value) or 0 for value in site.call.args[1:3])
        if not all(0 <= index < len(live) for index in (base, derived)):
            yield f"takes indices below {len(live)}, the number of the statepoint's live values"
        elif (held := origin.form.types[live[derived]]).scalar is not result.scalar or held.kind != result.kind:
            yield f"returns the type of the value that it relocates, {quote(held)}"


def _preallocated_argument(site: _Site) -> Iterator[str]:
    assert site.call.form.call
    setup, index = site.origin(site.call.args[0]), integer_value(site.call.args[1])
    count = integer_value(setup.args[0]) if setup and _kind(setup) == _SETUP else None
    if "preallocated" not in site.view.attributes(site.call.form.call.attributes):
        yield "needs the attribute `preallocated(...)` on the call"
    elif count is not None and (index is None or not 0 <= index < count):
        yield f"takes a number below {count} as argument 2"


def _preallocation(site: _Site) -> Iterator[str]:
    users = [site.body.instructions[index] for index, _ in site.body.users.get(site.body.names[site.at] or "", ())]
    calls = [user.form.call for user in users if user.form.call and not is_intrinsic(user.callee)]
    if (count := integer_value(site.call.args[0])) is None:
        yield "takes a number"
    elif len(calls) > 1:
        yield f"prepares one call, found {len(calls)}"
    elif calls and (found := sum("preallocated" in each for each in calls[0].parameters)) != count:
        yield f"prepares {count} arguments, but the call has {found} that are `preallocated`"


def _starts_convergence(site: _Site) -> Iterator[str]:
    kind, attributes = _kind(site.call), site.view.attributes(site.header.attributes)
    if bool(site.bundles("convergencectrl")) != (kind == _LOOP):
        yield f'{"needs a" if kind == _LOOP else "takes no"} `"convergencectrl"` bundle'
    elif kind == _ENTRY and site.body.block_of[site.at]:
        yield "belongs in the entry block"
    elif kind == _ENTRY and attributes.keys().isdisjoint(("convergent", "?")):
        yield "needs a function that is `convergent`"


def _after_callbr(site: _Site) -> Iterator[str]:
    if site.is_not_from(site.call.args[0], "callbr"):
        yield "takes the result of a `callbr`"
    if site.at != site.body.blocks[site.body.block_of[site.at]].first:
        yield "must come first in its block"


_RULES: dict[str, tuple[_Rule, ...]] = {
    "gcroot": (_collected, _takes_alloca(0), _root),
    **dict.fromkeys(("gcread", "gcwrite", _STATEPOINT), (_collected,)),
    "experimental.gc.result": (_collected, _statepoint_result),
    "experimental.gc.relocate": (_relocation,),
    "localescape": (_escape,),
    "localrecover": (_names_function(0, True),),
    "init.trampoline": (_names_function(1, False),),
    "stackprotector": (_takes_alloca(1),),
    "experimental.guard": (_deopt_state,),
    "experimental.deoptimize": (_deopt_state, _leaves),
    **dict.fromkeys(("eh.exceptioncode", "eh.exceptionpointer"), (_takes_token("catchpad"),)),
    _SETUP: (_preallocation,),
    "call.preallocated.arg": (_takes_token(_SETUP), _preallocated_argument),
    "call.preallocated.teardown": (_takes_token(_SETUP),),
    **dict.fromkeys((_ENTRY, _ANCHOR, _LOOP), (_starts_convergence,)),
    "callbr.landingpad": (_after_callbr,),
}
_SIGNS = re.compile(rf"@llvm\.(?:va_start|{'|'.join(map(re.escape, _RULES))})")


def _faults(site: _Site) -> Iterator[Fault]:
    call, name = site.call, str(site.call.callee)
    for tag, sources in _TOKEN_SOURCES.items():
        for slots in site.bundles(tag):
            if len(slots) == 1 and site.is_not_from(call.args[slots[0]], *sources):
                wanted = " or ".join(f"`{source}`" for source in sources)
                yield Fault("operand-bundle", f"A `{tag}` bundle holds the token of {wanted}", slot=slots[0])
    own = _kind(call)
    if (
        call.form.type
        and (own in _RULES or own == "va_start")
        and not signature_mismatch(site.view, name, call.form.type)
    ):
        if own == "va_start" and not site.header.type.flag:
            yield lately(Fault("intrinsic", f"{quote(name)} needs a variadic function", name), 19)
        if len(call.arguments) >= call.form.type.size:
            messages = (message for rule in _RULES.get(own, ()) for message in rule(site))
            yield from (Fault("intrinsic", f"{quote(name)} {message}", name) for message in islice(messages, 1))


def _check_markers(view: Lookup, report: Report, body: Body, header: Header) -> None:
    """A lifetime marker without a size takes only an alloca. Most functions have some, so this is kept apart."""
    for index in body.where("call"):
        if len(args := (call := body.instructions[index]).args) == 2 and str(args[1]).startswith("@llvm.lifetime."):
            site = _Site(view, body, header, index, call)
            is_pointer = call.form.types[0].kind == "ptr" and args[0] != "poison"
            if is_pointer and site.is_not_from(args[0], "alloca", "structured.alloca"):
                message = f"{quote(args[1])} takes an `alloca` itself, or `poison`"
                report.add(Fault("intrinsic", message, slot=0), body.span(index), call.form)


def check_context(view: Lookup, report: Report, body: Body, header: Header) -> None:
    if "@llvm.lifetime." in report.text:
        _check_markers(view, report, body, header)
    if _SIGNS.search(report.text) or any(tag in report.text for tag in _TOKEN_SOURCES):
        for index, instruction in enumerate(body.instructions):
            if instruction.form.call:
                report.add_all(
                    _faults(_Site(view, body, header, index, instruction)), body.span(index), instruction.form
                )
