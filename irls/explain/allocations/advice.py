"""What the author could try, in their own language. It is a lead to follow, and not an edit that irls has checked."""

import re

from irls.explain.allocations.calls import Call, Size, library_names
from irls.explain.allocations.library import Owner, grows, owner_among
from irls.explain.allocations.reasons import Cause, Reason
from irls.explain.heap import Verdict
from irls.ir import debug
from irls.prose import marked

C, CPP, RUST, OTHER = "C", "C++", "Rust", ""
_UNITS = {CPP: r"DW_L\w+?_(\w*C_plus_plus|HIP|CUDA)", RUST: r"DW_L\w+_Rust", C: r"DW_L[A-Z]+_(C\d*|ObjC|OpenCL\w*)$"}
_SYMBOLS = {RUST: r'@"?_(R|ZN.*17h[0-9a-f]{16}E)', CPP: r'@"?(_Z|\?)'}

# Each table has the most particular entry first. None is any language, or any owner.
_Table = dict[tuple[str | None, Owner | None], str]
_ON_THE_STACK: _Table = {
    (CPP, Owner.VECTOR): "a `std::array`",
    (CPP, Owner.STRING): "a `char` array or a `std::string_view`",
    (CPP, Owner.BOX): "a plain variable, without `unique_ptr`",
    (CPP, Owner.SHARED): "a plain variable, without `shared_ptr`",
    (CPP, Owner.CLOSURE): "`auto` in place of `std::function`",
    (CPP, Owner.NODES): "a `std::array`",
    (RUST, Owner.VECTOR): "an array `[T; N]`",
    (RUST, Owner.STRING): "a `&str` or a byte array",
    (RUST, Owner.BOX): "a plain value, without `Box`",
    (RUST, Owner.SHARED): "a plain value, and lend it with `&`",
    (None, None): "a local variable or array",
}
_VARYING: _Table = {
    (CPP, Owner.VECTOR): "a small-buffer vector, or a `std::pmr::vector` on a local buffer",
    (CPP, Owner.STRING): "a `std::string_view`, or a string that is reused",
    (CPP, Owner.NODES): "a `std::pmr` container on a local buffer",
    (CPP, Owner.CLOSURE): _ON_THE_STACK[CPP, Owner.CLOSURE],
    (RUST, Owner.VECTOR): "a `SmallVec`, or a buffer that is reused",
    (RUST, Owner.STRING): "a `&str`, or a `String` that is reused",
    (None, Owner.NODES): "a container that is cleared and reused",
    (None, None): "a local buffer for small sizes",
}
_RESERVED: _Table = {(RUST, None): "`with_capacity`, to allocate once", (None, None): "`reserve`, to allocate once"}
_BY_VALUE: _Table = {(None, None): "returning it by value"}
_LARGER: _Table = {(None, None): "allocating the final size at once"}
_PASSED_IN: _Table = {(None, None): "a local variable or array that the callee fills"}
_REUSED: _Table = {(None, None): "a buffer that is reused, or a local one if the stack has room"}
_HOISTED: _Table = {
    (None, Owner.VECTOR): "one made before the loop, with `clear()` on each turn",
    (CPP, Owner.STRING): "one made before the loop, with `clear()` on each turn",
    (RUST, Owner.STRING): "one made before the loop, with `clear()` on each turn",
    (None, None): "one allocation before the loop, reused on each turn",
}
_RETURNED: _Table = {
    (CPP, Owner.VECTOR): "filling one that the caller passes in and reuses",
    (CPP, Owner.STRING): "filling one that the caller passes in and reuses",
    (RUST, Owner.VECTOR): "filling a `&mut Vec` that the caller reuses",
    (RUST, Owner.STRING): "filling a `&mut String` that the caller reuses",
    (None, Owner.BOX): "returning it by value",
    (None, Owner.RAW): "storage that the caller passes in",
}
_UNSEEN: _Table = {
    (RUST, None): "`--project` with the callee's IR, or `#[inline]` on the callee",
    (C, None): "`--project` with the callee's IR, or `__attribute__((noescape))` if it keeps no copy",
    (CPP, Owner.RAW): "`--project` with the callee's IR, or `[[clang::noescape]]` if it keeps no copy",
    (None, None): "`--project` with the callee's IR",
}


def _language(call: Call) -> str:
    """Without debug info, by how names are mangled."""
    if call.frames and (unit := debug.compile_unit(call.function.scope, call.frames[-1])):
        written = str(unit.get("language") or unit.get("sourceLanguageName"))
        return next((name for name, pattern in _UNITS.items() if re.match(pattern, written)), OTHER)
    symbols = call.function.entity.name, call.callee
    return next((name for name, pattern in _SYMBOLS.items() if any(re.match(pattern, each) for each in symbols)), C)


def _table(reason: Reason, size: Size, owner: Owner, growing: bool, in_loop: bool, limit: int | None) -> _Table:
    if reason.verdict is Verdict.STACK:
        return _ON_THE_STACK
    if growing and in_loop and owner in (Owner.VECTOR, Owner.STRING):
        return _RESERVED
    if reason.cause is Cause.RETURNED and owner is Owner.RAW and size.bytes is not None and not in_loop:
        return _BY_VALUE
    if reason.verdict is not Verdict.LOCAL:
        return {Cause.RETURNED: _RETURNED, Cause.UNSEEN: _UNSEEN}.get(reason.cause, {})
    if reason.cause is Cause.NONE:
        return {}
    if reason.cause is Cause.GROWS or (growing and owner is Owner.RAW and size.bytes is None):
        return _LARGER
    if owner is Owner.NODES:
        return _VARYING
    fixed = None if size.is_bound or growing else size.bytes
    if fixed is not None and (limit is None or fixed <= limit):
        return _PASSED_IN if reason.cause is Cause.FILLED and owner is Owner.RAW else _ON_THE_STACK
    if in_loop:
        return _HOISTED
    if fixed is not None:
        return _REUSED
    return _VARYING if owner is not Owner.RAW or reason.cause is Cause.VARIES else {}


def advice(call: Call, reason: Reason, size: Size, in_loop: bool) -> str:
    """One sentence, or "" where irls has nothing to offer."""
    names, language = library_names(call.function, call.at), _language(call)
    owner = owner_among(names)
    table = _table(reason, size, owner, grows(names), in_loop, call.function.settings.heap_limit)
    fitting = (text for (tongue, kind), text in table.items() if tongue in (None, language) and kind in (None, owner))
    return next((marked(f"Try {text}.") for text in fitting), "")
