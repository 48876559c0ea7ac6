"""Values that may be passed and returned but not used, and the guards that keep a program from using them.

A wrong `nonnull`, `dereferenceable` or `noundef` makes such a program undefined.
"""

from differential.calls import REACH, Call, outlined
from differential.control import catching, throw_if
from differential.routes import GET, PUT, record
from differential.writer import STATEMENT, Choices

UNMAPPED_WHEN_FREED = 1 << 20
GARBAGE = 0xA5A5A5A5
"""What the monitor takes for an undefined i32."""

UNUSABLE = Choices()
"""Returns a pointer through which four bytes cannot be read."""
SPARE = Choices()
"""Takes a pointer, and a condition that holds where it is unusable. Reads through it elsewhere, and returns an i32."""


@UNUSABLE.add(2, basic=True)
def null(w):
    return "null"


@UNUSABLE.add()
def stepped_to_null(w):
    """Without `inbounds`, an offset may cancel an address."""
    address = w.value(f"ptrtoint ptr {(start := w.pointer().name)} to i64")
    return w.value(f"getelementptr i8, ptr {start}, i64 {w.value(f'sub i64 0, {address}')}")


@UNUSABLE.add()
def absent_variable(w):
    return "@absent.variable"


@UNUSABLE.add()
def failed_allocation(w):
    """The optimiser may take it to succeed, so no program looks at the result."""
    return w.value(f"call ptr @malloc(i64 {1 << 62})")


@UNUSABLE.add(2)
def short_object(w):
    size = w.chance.randint(1, 3)
    if w.maybe(0.3):
        return w.value(f"getelementptr inbounds i8, ptr @first, i64 {32 - size + w.chance.randrange(2)}")
    return w.alloca(f"[{size} x i8]") if w.maybe() else w.value(f"call ptr @calloc(i64 1, i64 {size})")


@UNUSABLE.add(2)
def end_of_mapping(w):
    return w.value(f"getelementptr i8, ptr {w.value('call ptr @mapping_end()')}, i64 -{w.chance.randrange(4)}")


@UNUSABLE.add(3)
def freed_object(w):
    name = w.value(f"call ptr @malloc(i64 {w.chance.choice([16, UNMAPPED_WHEN_FREED])})")
    w.do(f"store i32 {w.number()}, ptr {name}")
    if w.maybe():
        w.do(f"call void @free(ptr {name})")
    else:
        outlined(w, "i32", name, "@first", lambda inner: inner.do("call void @free(ptr %p)") or "0")
    return name


@UNUSABLE.add()
def slot_of_ended_call(w):
    return outlined(w, "ptr", "@first", "@second", lambda inner: inner.alloca("i64"))


@UNUSABLE.add(2)
def undefined_pointer(w):
    return w.chance.choice(["poison", "undef"]) if w.maybe(0.7) else w.value(f"load ptr, ptr {w.alloca('ptr')}")


def _read(w, pointer):
    return w.value(f"load i32, ptr {pointer}, align 1")


@SPARE.add(3, basic=True)
def behind_branch(w, pointer, unusable):
    return w.either(unusable, lambda: "7", lambda: _read(w, pointer))


@SPARE.add()
def behind_select(w, pointer, unusable):
    return _read(w, w.value(f"select i1 {unusable}, ptr @first, ptr {pointer}"))


@SPARE.add()
def behind_loop_test(w, pointer, unusable):
    def turn(index, sum_):
        skip = w.value(f"or i1 {unusable}, {w.value(f'icmp eq i32 {index}, 0')}")
        return [w.value(f"add i32 {sum_}, {behind_branch(w, pointer, skip)}")]

    return w.repeat([("i32", "0")], turn)[0]


@SPARE.add()
def copy_of_no_bytes(w, pointer, unusable):
    w.do(f"store i32 7, ptr {(copy := w.alloca('i32'))}")
    size = w.value(f"select i1 {unusable}, i64 0, i64 4")
    w.do(f"call void @llvm.memcpy.p0.p0.i64(ptr {copy}, ptr {pointer}, i64 {size}, i1 false)")
    return _read(w, copy)


@SPARE.add()
def promise_without_noundef(w, pointer, unusable):
    """A false one only hands the callee poison."""
    w.do(f"call void @ignore(ptr {w.chance.choice(['nonnull', 'align 64'])} {pointer})")
    return behind_branch(w, pointer, unusable)


@SPARE.add(2)
def behind_throwing_call(w, pointer, unusable):
    inner = w.helper()
    throw_if(inner, _is_set(inner), "null")
    callee = inner.define(w.program.name("risky"), "i32", _read(inner, "%p"))
    return catching(w, Call("i32", callee, pointer, "@first", _flag(w, unusable)), lambda _: "7")


@SPARE.add(2, nests=True)
def spared_in_callee(w, pointer, unusable):
    with w.scope():
        return REACH(w, Call("i32", _sparing_function(w), pointer, "@first", _flag(w, unusable)))


@SPARE.add(nests=True)
def spared_after_record(w, pointer, unusable):
    with record(w) as field:
        PUT(w, pointer, *field)
        return SPARE(w, GET(w, *field), unusable)


def _flag(w, condition):
    """The `%n` that tells a callee of the condition."""
    return w.value(f"zext i1 {condition} to i32")


def _is_set(w):
    return w.value("icmp ne i32 %n, 0")


def _sparing_function(w):
    inner = w.helper()
    return inner.define(w.program.name("spare"), "i32", SPARE(inner, "%p", _is_set(inner)))


def _either_pointer(w, unusable, usable):
    if w.maybe():
        return w.either(unusable, lambda: UNUSABLE(w), lambda: usable, "ptr")
    with w.scope():
        return w.value(f"select i1 {unusable}, ptr {UNUSABLE(w)}, ptr {usable}")


@STATEMENT.add(3, nests=True)
def unusable_argument(w):
    """One call gets both kinds of pointer, or each kind has its own call."""
    callee, unusable, usable = _sparing_function(w), w.condition(), w.pointer().name

    def call(pointer, flag):
        with w.scope():
            return REACH(w, Call("i32", callee, pointer, "@first", flag))

    if w.maybe():
        w.numbers.append(call(_either_pointer(w, unusable, usable), _flag(w, unusable)))
    else:
        w.numbers.append(w.either(unusable, lambda: call(UNUSABLE(w), "1"), lambda: call(usable, "0")))


@STATEMENT.add(3, nests=True)
def unusable_result(w):
    inner, unusable = w.helper().with_arguments(), w.condition()
    result = _either_pointer(inner, _is_set(inner), inner.pointer().name)
    call = Call("ptr", inner.define(w.program.name("find"), "ptr", result), w.pointer().name, w.pointer().name)
    with w.scope():
        result = SPARE(w, REACH(w, call._replace(n=_flag(w, unusable))), unusable)
    w.numbers.append(result)


@STATEMENT.add(2, nests=True)
def null_tested_apart(w):
    """The test is in another function than the one that chose null, so a wrong `nonnull` folds it."""
    usable = w.pointer().name

    def choose(at, pointer):
        return at.value(f"select i1 {at.condition()}, ptr null, ptr {pointer}")

    def test(at, pointer):
        return behind_branch(at, pointer, at.value(f"icmp eq ptr {pointer}, null"))

    if w.maybe():
        w.numbers.append(outlined(w, "i32", choose(w, usable), "@first", lambda inner: test(inner, "%p")))
    else:
        w.numbers.append(test(w, outlined(w, "ptr", usable, "@first", lambda inner: choose(inner, "%p"))))


@STATEMENT.add(nests=True)
def freed_between_reads(w):
    """That the first read is safe says nothing of the second."""

    def read_twice(inner):
        before, frees = _read(inner, "%p"), inner.condition()
        inner.either(frees, lambda: inner.do("call void @free(ptr %p)"), lambda: None, None)
        after = SPARE(inner, "%p", frees)
        inner.either(frees, lambda: None, lambda: inner.do("call void @free(ptr %p)"), None)
        return inner.value(f"add i32 {before}, {after}")

    name = w.value(f"call ptr @malloc(i64 {w.chance.choice([16, UNMAPPED_WHEN_FREED])})")
    w.do(f"store i32 {w.number()}, ptr {name}")
    w.numbers.append(outlined(w, "i32", name, "@first", read_twice))


@STATEMENT.add(nests=True)
def before_the_object(w):
    """Without `inbounds`, a read at an offset says nothing of the bytes before it."""
    w.do(f"store i32 {w.number()}, ptr {(slot := w.alloca('i32'))}")
    before = w.value(f"getelementptr i8, ptr {slot}, i64 -8")
    w.numbers.append(
        outlined(w, "i32", before, "@first", lambda inner: _read(inner, inner.value("getelementptr i8, ptr %p, i64 8")))
    )


@STATEMENT.add(2)
def undefined_number(w):
    """It goes into a function and comes out again, and is used only where it is defined."""
    inner, undefined = w.helper(), w.condition()
    largest = 2**31 - 1
    if w.maybe():
        number = w.value(f"select i1 {undefined}, i32 {w.chance.choice(['poison', 'undef'])}, i32 {w.number()}")
        result = "%n"
    else:
        number = w.value(f"select i1 {undefined}, i32 {largest}, i32 1")
        result = inner.value(f"add nsw i32 %n, {GARBAGE - largest}")
    result = w.call(f"i32 {inner.define(w.program.name('pass'), 'i32', result, 'i32 %n')}(i32 {number})")
    w.numbers.append(w.value(f"select i1 {undefined}, i32 7, i32 {result}"))


@STATEMENT.add()
def absent_function(w):
    inner = w.helper()
    inner.attributes = " noinline optnone"  # LLVM 22 itself hoists the call.
    absent = inner.value("icmp eq ptr @absent.function, null")
    inner.guarded(absent, lambda: inner.value("call i32 @absent.function(i32 %n)"))
    callee = inner.define(w.program.name("optional"), "i32", inner.numbers[-1], "i32 %n")
    w.numbers.append(w.call(f"i32 {callee}(i32 {w.number()})"))
