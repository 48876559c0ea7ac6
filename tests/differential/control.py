"""Control that a function's graph does not show: exceptions, longjmp, recursion and guaranteed tail calls."""

from differential.calls import Call
from differential.heap import free, with_object
from differential.routes import TRAVEL
from differential.writer import STATEMENT

DEPTH = 12
"""More than the copies of one slot that the monitor allows."""


def catching(w, call, handle):
    """The result of `call`, or of `handle`, which gets the thrown pointer."""
    after, caught = w.fresh(), []

    def land(exception):
        thrown = w.value(f"call ptr @__cxa_begin_catch(ptr {w.value(f'extractvalue {{ ptr, i32 }} {exception}, 0')})")
        result = handle(thrown)
        w.do("call void @__cxa_end_catch()")
        w.do(f"br label {after}")
        caught.append(f"[ {result}, {w.block} ]")

    result = w.invoke(str(call), "catch ptr @_ZTIPv catch ptr null", land)
    returned = f"[ {result}, {w.block} ]"
    w.do(f"br label {after}")
    w.start(after)
    return w.value(f"phi {call.type} {returned}, {caught[0]}")


def throw_if(w, condition, pointer, clean_up=None):
    call = f"void @throw_if(i1 {condition}, ptr {pointer})"
    if clean_up is None:
        w.do(f"call {call}")
        return

    def land(exception):
        clean_up()
        w.do(f"resume {{ ptr, i32 }} {exception}")

    w.invoke(call, "cleanup", land)


@STATEMENT.add(3, basic=True)
def throw(w):
    if w.may_throw:
        throw_if(w, w.condition(), "null", w.chance.choice([None, lambda: [free(w, block) for block in w.owned]]))


@STATEMENT.add(3, nests=True)
def exceptions(w):
    inner = w.helper().with_arguments()
    inner.may_throw = True

    def write():
        result = inner.statements(3)
        throw(inner)
        return result

    callee = inner.define(w.program.name("risky"), "i32", with_object(inner, write) if w.maybe() else write())
    call = Call("i32", callee, w.pointer().name, w.pointer().name, w.number())
    w.numbers.append(catching(w, call, lambda _: w.statements(2)))


def on_second_return(w, write):
    """Runs `write` after a longjmp. Only a slot tells the two returns of setjmp apart."""
    # The optimiser may keep a slot in a register, which longjmp would reset.
    w.attributes = " noinline optnone"
    buffer = w.alloca("[32 x i64], align 16") if w.maybe() else w.program.variable("jump", "global [32 x i64] undef")
    again, marked = w.alloca("i32"), w.maybe()
    if marked:
        w.do(f"call void @llvm.lifetime.start.p0(ptr {again})")
    w.do(f"store i32 0, ptr {again}")
    w.value(f"call i32 @_setjmp(ptr {buffer})")
    second = w.value(f"icmp ne i32 {w.value(f'load i32, ptr {again}')}, 0")
    w.do(f"store i32 1, ptr {again}")

    def leave(result):
        if marked:
            w.do(f"call void @llvm.lifetime.end.p0(ptr {again})")
        return result

    def jump():
        w.do(f"call void @longjmp(ptr {buffer}, i32 1)")
        return leave("0")

    return w.either(second, lambda: leave(write()), jump)


@STATEMENT.add(2, nests=True)
def setjmp(w):
    inner = w.helper().with_arguments()
    callee = inner.define(w.program.name("retry"), "i32", on_second_return(inner, lambda: inner.statements(3)))
    w.numbers.append(w.call(str(Call("i32", callee, w.pointer().name, w.pointer().name, w.number()))))


def _own_address(w, name):
    return name if w.maybe() else w.value(f"load ptr, ptr {w.program.variable('self', f'global ptr {name}')}")


def _descend(w, type_, name, write):
    """Defines and calls a function that returns at once where `%n` is 0. `write` gets `%n - 1`."""
    inner, stop, go = w.helper().with_arguments(), "%stop", "%go"
    inner.deepest = min(inner.deepest, 1)
    inner.do(f"br i1 {inner.value('icmp eq i32 %n, 0')}, label {stop}, label {go}")
    inner.start(stop)
    inner.do("ret i32 1")
    inner.start(go)
    inner.define(name, type_, write(inner, inner.value("sub i32 %n, 1")))
    w.numbers.append(w.value(f"call {Call(type_, name, w.pointer().name, w.pointer().name, str(DEPTH))}"))


@STATEMENT.add(2, nests=True)
def recursion(w):
    """Each level has an object, and may hand it down."""
    name = target = w.program.name("descend")
    if w.maybe(0.3):
        between = w.helper()
        target = between.define(w.program.name("between"), "i32", between.call(str(Call("i32", name))))

    def level(inner, less):
        def deeper():
            p = TRAVEL(inner, inner.pointer().name)
            return inner.call(str(Call("i32", _own_address(inner, target), p, "%p", less)))

        return with_object(inner, deeper)

    _descend(w, "i32", name, level)


@STATEMENT.add(2, nests=True)
def guaranteed_tail(w):
    name = w.program.name("bounce")
    marker, type_ = w.chance.choice([("tail", "tailcc i32"), ("tail", "tailcc i32"), ("musttail", "i32")])

    def level(inner, less):
        def write():
            if w.maybe():
                inner.do(f"store ptr {inner.pointers[-1].name}, ptr @seen")
            return inner.statements(1)

        inner.do(f"store i32 {with_object(inner, write)}, ptr %p, align 1")
        return inner.value(f"{marker} call {Call(type_, _own_address(inner, name), '%q', '%p', less)}")

    _descend(w, type_, name, level)
