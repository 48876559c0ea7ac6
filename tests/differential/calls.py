"""Puts any piece of code into a function of its own, and reaches that function in one of many ways.

Each such function takes `ptr %p, ptr %q, i32 %n`, and runs exactly once for each time that it is reached.
"""

from typing import NamedTuple

from differential.addresses import OFFSET
from differential.writer import PARAMETERS, STATEMENT, Choices

REACH = Choices()
"""Takes a `Call`, and returns its result."""


class Call(NamedTuple):
    type: str
    callee: str
    p: str = "%p"
    q: str = "%q"
    n: str = "%n"

    def __str__(self):
        return f"{self.type} {self.callee}(ptr {self.p}, ptr {self.q}, i32 {self.n})"

    def forwarded(self, **changes):
        """The same call in a function that was handed its arguments."""
        return Call(self.type, self.callee)._replace(**changes)


def outlined(w, type_, p, q, write, n=None):
    """`write` gets the new function's writer, and returns the result."""
    inner = w.helper()
    callee = inner.define(w.program.name("step"), type_, write(inner))
    with w.scope():
        return REACH(w, Call(type_, callee, p, q, n or w.number()))


def _decoy(w, call):
    """A harmless function that could be called instead, but never is."""
    return w.helper().define(w.program.name("decoy"), call.type, "zeroinitializer")


def _stored(w, record, *fields):
    for position, field in enumerate(fields):
        w.do(f"store {field}, ptr {OFFSET(w, record, 8 * position)}")
    return record


def _loaded(w, record, *types):
    return [w.value(f"load {type_}, ptr {OFFSET(w, record, 8 * at)}") for at, type_ in enumerate(types)]


@REACH.add(3, basic=True)
def directly(w, call):
    return w.call(str(call))


@REACH.add()
def selected_callee(w, call):
    true, decoy = w.value(f"icmp eq i32 {w.hidden(0)}, 0"), _decoy(w, call)
    if w.maybe():
        callee = w.value(f"select i1 {true}, ptr {call.callee}, ptr {decoy}")
    else:
        callee = w.either(true, lambda: call.callee, lambda: decoy, "ptr")
    return directly(w, call._replace(callee=callee))


def _table(w, call, callee, kind="constant"):
    """A table with `callee` among decoys, and the offset of its entry."""
    entries = [_decoy(w, call)] * 3
    entries[at := w.chance.randrange(3)] = callee
    return w.program.variable("table", f"{kind} [3 x ptr] [ptr {', ptr '.join(entries)}]"), 8 * at


@REACH.add()
def constant_table(w, call):
    return directly(w, call._replace(callee=w.value(f"load ptr, ptr {OFFSET(w, *_table(w, call, call.callee))}")))


@REACH.add()
def patched_table(w, call):
    table, offset = _table(w, call, "null", "global")
    w.do(f"store ptr {call.callee}, ptr {OFFSET(w, table, offset)}")
    return directly(w, call._replace(callee=w.value(f"load ptr, ptr {OFFSET(w, table, offset)}")))


@REACH.add()
def vtable(w, call):
    """As in a constructor, the object first has the table of its base class."""
    method = w.helper()
    result = directly(method, call.forwarded(p=method.value(f"load ptr, ptr {OFFSET(method, '%p', 8)}")))
    table, offset = _table(w, call, method.define(w.program.name("method"), call.type, result))
    this = w.alloca("{ ptr, ptr }") if (on_stack := w.maybe()) else w.value("call ptr @_Znwm(i64 16)")
    if w.maybe():
        _stored(w, this, f"ptr {_table(w, call, _decoy(w, call))[0]}")
    _stored(w, this, f"ptr {table}", f"ptr {call.p}")

    def dispatch(at, virtual):
        entry = OFFSET(at, at.value(f"load ptr, ptr {virtual.p}"), offset)
        return directly(at, virtual._replace(callee=at.value(f"load ptr, ptr {entry}")))

    if w.maybe():
        result = dispatch(w, call._replace(p=this))
    else:
        result = outlined(w, call.type, this, call.q, lambda inner: dispatch(inner, call.forwarded()), call.n)
    if not on_stack:
        w.do(f"call void @_ZdlPv(ptr {this})")
    return result


@REACH.add(nests=True)
def closure(w, call):
    def run(inner):
        p, callee = _loaded(inner, "%p", "ptr", "ptr")
        return directly(inner, call.forwarded(callee=callee, p=p))

    record = _stored(w, w.alloca("{ ptr, ptr }"), f"ptr {call.p}", f"ptr {call.callee}")
    return outlined(w, call.type, record, call.q, run, call.n)


@REACH.add()
def callback(w, call):
    inner, name = w.helper(), w.program.name("apply")
    inner.define(name, call.type, directly(inner, call.forwarded(callee="%f")), f"ptr %f, {PARAMETERS}")
    if w.maybe():
        w.call(f"{call.type} {name}(ptr {_decoy(w, call)}, ptr {call.q}, ptr {call.p}, i32 0)")
    return w.call(f"{call.type} {name}(ptr {call.callee}, ptr {call.p}, ptr {call.q}, i32 {call.n})")


@REACH.add()
def qsort_comparator(w, call):
    """Sorting two elements takes one comparison. Both point to the arguments."""
    inner, name = w.helper(), w.program.name("order")
    record = inner.value(f"load ptr, ptr {w.chance.choice(['%a', '%b'])}")
    inner.do(f"%n = load i32, ptr {inner.value(f'getelementptr i8, ptr {record}, i64 16')}")
    p, q = _loaded(inner, record, "ptr", "ptr")
    _stored(inner, record, f"{call.type} {directly(inner, call.forwarded(p=p, q=q))}")
    inner.define(name, "i32", str(w.chance.choice([-1, 1])), "ptr %a, ptr %b")
    record = _stored(w, w.alloca("{ ptr, ptr, i32 }"), f"ptr {call.p}", f"ptr {call.q}", f"i32 {call.n}")
    elements = _stored(w, w.alloca("[2 x ptr]"), f"ptr {record}", f"ptr {record}")
    w.call(f"void @qsort(ptr {elements}, i64 2, i64 8, ptr {name})")
    return _loaded(w, record, call.type)[0]


def _variadic(w, type_, write, promises=""):
    """A function of `i32 %n, ...` that hands two pointers to `write`, and that may lie behind a forwarding thunk."""
    inner = w.helper()
    inner.do(f"call void @llvm.va_start.p0(ptr {(rest := inner.alloca('[24 x i8], align 16'))})")
    result = write(inner, inner.value(f"va_arg ptr {rest}, ptr"), inner.value(f"va_arg ptr {rest}, ptr"))
    inner.do(f"call void @llvm.va_end.p0(ptr {rest})")
    inner.attributes += promises
    name = inner.define(w.program.name("variadic"), type_, result, "i32 %n, ...", "weak " if promises else None)
    if w.maybe(0.6):
        thunk = w.helper()
        thunk.attributes = " noinline optnone"  # LLVM 22 itself loses the forwarded pointers.
        result = thunk.value(f"musttail call {type_} (i32, ...) {name}(i32 %n, ...)")
        name = thunk.define(w.program.name("thunk"), type_, result, "i32 %n, ...")
    return f"{type_} (i32, ...) {name}"


@REACH.add()
def variadic_arguments(w, call):
    callee = _variadic(w, call.type, lambda inner, p, q: directly(inner, call.forwarded(p=p, q=q)))
    return w.call(f"{callee}(i32 {call.n}, ptr {call.p}, ptr {call.q})")


@STATEMENT.add(2)
def variadic_access(w):
    def exchange(inner, p, q):
        inner.do(f"store i32 %n, ptr {p}, align 1")
        return inner.value(f"load i32, ptr {q}, align 1")

    callee = _variadic(w, "i32", exchange, " nounwind willreturn memory(argmem: readwrite)")
    w.numbers.append(w.call(f"{callee}(i32 {w.number()}, ptr {w.pointer().name}, ptr {w.pointer().name})"))


@REACH.add()
def swapping_recursion(w, call):
    """The pointers change places on each level, an even number of times."""
    inner, name = w.helper(), w.program.name("swap")

    def deeper():
        return inner.call(f"{call.type} {name}(ptr %q, ptr %p, i32 %n, i32 {inner.value('sub i32 %left, 1')})")

    done = inner.value("icmp eq i32 %left, 0")
    result = inner.either(done, lambda: directly(inner, call.forwarded()), deeper, call.type)
    inner.define(name, call.type, result, f"{PARAMETERS}, i32 %left")
    first, second, levels = w.chance.choice([(call.p, call.q, 2), (call.q, call.p, 1), (call.q, call.p, 3)])
    return w.call(f"{call.type} {name}(ptr {first}, ptr {second}, i32 {call.n}, i32 {levels})")


@REACH.add()
def musttail_thunk(w, call):
    inner = w.helper()
    name = inner.define(w.program.name("thunk"), call.type, inner.value(f"musttail call {call.forwarded()}"))
    return directly(w, call._replace(callee=name))


@REACH.add(2)
def out_parameter(w, call):
    inner, record = w.helper(), f"{{ ptr, {call.type} }}"
    out = w.chance.choice(["ptr", f"ptr sret({record})"])
    _stored(inner, "%out", "ptr %q", f"{call.type} {directly(inner, call.forwarded())}")
    name = inner.define(w.program.name("into"), "void", None, f"{out} %out, {PARAMETERS}")
    w.call(f"void {name}({out} {(slot := w.alloca(record))}, ptr {call.p}, ptr {call.q}, i32 {call.n})")
    return w.value(f"load {call.type}, ptr {OFFSET(w, slot, 8)}")


@REACH.add()
def byval_record(w, call):
    inner, record = w.helper(), "ptr byval([2 x ptr]) align 8"
    p, q = _loaded(inner, "%both", "ptr", "ptr")
    result = directly(inner, call.forwarded(p=p, q=q))
    name = inner.define(w.program.name("copied"), call.type, result, f"{record} %both, i32 %n")
    both = _stored(w, w.alloca("[2 x ptr], align 8"), f"ptr {call.p}", f"ptr {call.q}")
    return w.call(f"{call.type} {name}({record} {both}, i32 {call.n})")


class Pair(NamedTuple):
    """Two pointers as one value."""

    type: str

    def pack(self, w, *pointers):
        pair, op, index = "poison", *self._spelling("insert")
        for at, pointer in enumerate(pointers):
            pair = w.value(f"{op} {self.type} {pair}, ptr {pointer}, {index}{at}")
        return pair

    def take(self, w, pair, at):
        op, index = self._spelling("extract")
        return w.value(f"{op} {self.type} {pair}, {index}{at}")

    def _spelling(self, verb):
        return (f"{verb}element", "i32 ") if self.type[0] == "<" else (f"{verb}value", "")


PAIRS = [Pair("{ ptr, ptr }"), Pair("[2 x ptr]"), Pair("<2 x ptr>")]


@REACH.add()
def packed_arguments(w, call):
    inner, pair, returned = w.helper(), w.chance.choice(PAIRS), f"{{ i32, {call.type} }}"
    result = directly(inner, call.forwarded(p=pair.take(inner, "%both", 0), q=pair.take(inner, "%both", 1)))
    result = inner.value(f"insertvalue {returned} zeroinitializer, {call.type} {result}, 1")
    name = inner.define(w.program.name("packed"), returned, result, f"{pair.type} %both, i32 %n")
    result = w.call(f"{returned} {name}({pair.type} {pair.pack(w, call.p, call.q)}, i32 {call.n})")
    return w.value(f"extractvalue {returned} {result}, 1")


@STATEMENT.add(4, basic=True, nests=True)
def apart(w):
    """Small functions have the strongest facts."""
    one, other = w.pointer().name, w.pointer().name
    w.numbers.append(outlined(w, "i32", one, other, lambda inner: inner.with_arguments().statements(3)))


@STATEMENT.add(2)
def two_callers(w):
    """What one caller passes to an internal function says nothing of another, which may stand far below."""
    inner, other = w.helper(), w.helper()
    callee = inner.define(
        w.program.name("shared"), "i32", inner.value("load i32, ptr %p, align 1"), linkage="internal "
    )
    between = other.define(w.program.name("between"), "i32", other.call(str(Call("i32", callee, "@first", n="1"))))
    for name in (between, callee):
        w.numbers.append(w.call(str(Call("i32", name, OFFSET(w, "@first", 1), w.pointer().name, w.number()))))


@STATEMENT.add()
def decided_branch(w):
    """A constant decides whether a small function writes, so folding it wrongly gives a wrong fact."""

    def write(inner):
        condition = inner.value(f"trunc i8 {w.chance.randrange(4)} to i1")
        return inner.either(condition, lambda: inner.do("store i32 %n, ptr %p, align 1") or "1", lambda: "2")

    w.numbers.append(outlined(w, "i32", w.pointer().name, w.pointer().name, write))
