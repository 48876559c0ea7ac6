"""Calls and values that are only allowed in some functions, or before some instructions."""

import re
from collections.abc import Collection, Iterator

from irls.ir.body import Body
from irls.ir.definitions import Header
from irls.ir.instructions import Form
from irls.ir.scope import Lookup
from irls.verify.faults import Fault, Report, lately, quote
from irls.verify.intrinsics import family, is_intrinsic
from irls.verify.types import same

_PLACED = re.compile(r"@llvm\.(?:va_start|gc|localescape|experimental\.(?:gc\.statepoint|deoptimize|guard))")
_NEED_COLLECTOR = ("gcroot", "gcread", "gcwrite", "experimental.gc.statepoint")
_ABI = ("sret", "byval", "inalloca", "inreg", "swiftself", "swiftasync", "swifterror", "preallocated", "byref")
_NOT_IN_TAIL_CONVENTIONS = ("inalloca", "inreg", "swifterror", "preallocated", "byref")


def _signature_messages(view: Lookup, header: Header, form: Form) -> Iterator[str]:
    call, signature = form.call, form.type
    assert call and signature
    own = [parameter.attributes for parameter in header.parameters]
    if call.convention[2:].isdigit() or header.convention[2:].isdigit():
        return
    if call.convention != header.convention:
        yield f"needs the function's convention, `{header.convention}`, found `{call.convention}`"
    elif call.convention in ("tailcc", "swifttailcc"):
        used = set[str]().union(*own, *call.parameters)
        yield from (f"in `{call.convention}` cannot pass `{word}`" for word in _NOT_IN_TAIL_CONVENTIONS if word in used)
    elif not same(view, signature, header.type):
        yield f"needs the function's own type, {quote(header.type)}, found {quote(signature)}"
    else:
        for ours, theirs in zip(own, call.parameters, strict=False):
            yield from (f"needs `{w}` where the function has it" for w in _ABI if (w in ours) != (w in theirs))


def _must_tail(view: Lookup, body: Body, header: Header, index: int) -> Iterator[str]:
    instruction, name = body.instructions[index], body.names[index]
    assert instruction.form.call
    if instruction.form.call.forwards_varargs != header.type.flag:
        yield "ends its arguments with `...` exactly where the function is variadic"
    if not is_intrinsic(instruction.callee):
        yield from _signature_messages(view, header, instruction.form)
    following = body.instructions[index + 1 : index + 3]
    if following and following[0].op == "bitcast":
        name, following = body.names[index + 1], following[1:]
    if following and following[0].op not in ("ret", "?"):
        yield f"must come just before `ret`, but `{following[0].op}` follows"
    elif following and following[0].returned not in (None, name, "undef", "poison"):
        yield "must have its result returned"


def _intrinsic_messages(body: Body, header: Header, index: int, name: str) -> Iterator[str]:
    call = body.instructions[index].form.call
    assert call
    if name in _NEED_COLLECTOR and "gc" not in header.words:
        yield "needs a function with a `gc`"
    elif name == "localescape" and body.block_of[index]:
        yield "belongs in the entry block"
    elif name in ("experimental.deoptimize", "experimental.guard"):
        if sum(bundle.tag == "deopt" for bundle in call.bundles) != 1:
            yield 'needs exactly one `"deopt"` bundle'
        elif name.endswith("deoptimize") and body.instructions[index + 1].op not in ("ret", "?"):
            yield "must come just before `ret`"


def _check_swift_errors(report: Report, body: Body, names: list[str]) -> None:
    for name in names:
        for index, slot in body.users.get(name, ()):
            op, _, form, _, _ = body.instructions[index]
            passed = form.call and (slot >= len(form.call.parameters) or "swifterror" in form.call.parameters[slot])
            if not passed and (op, slot) not in (("load", 0), ("store", 1)):
                message = f"{quote(name)} is `swifterror`: it can only be loaded, stored to or passed as `swifterror`"
                report.add(Fault("invalid-attribute", message, slot=slot), body.span(index), form)


def check_placement(view: Lookup, report: Report, body: Body, header: Header, forms: Collection[Form]) -> None:
    errors = [parameter.name for parameter in body.parameters if "swifterror" in parameter.attributes]
    is_special = any(not form.flags.isdisjoint(("musttail", "swifterror")) for form in forms)
    if is_special or _PLACED.search(report.text):
        for index, instruction in enumerate(body.instructions[:-1]):
            if "swifterror" in instruction.form.flags:
                errors.append(body.names[index] or "")
            if "musttail" in instruction.form.flags and (message := next(_must_tail(view, body, header, index), "")):
                report.add(Fault("call", f"A `musttail` call {message}", "musttail"), body.span(index))
            if is_intrinsic(name := str(instruction.callee)):
                for message in _intrinsic_messages(body, header, index, family(name)):
                    report.add(Fault("intrinsic", f"{quote(name)} {message}", name), body.span(index))
                if family(name) == "va_start" and not header.type.flag:
                    fault = Fault("intrinsic", f"{quote(name)} needs a variadic function", name)
                    report.add(lately(fault), body.span(index))
    _check_swift_errors(report, body, errors)
