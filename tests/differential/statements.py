"""Everyday statements: accesses that may overlap, guarded divisions and loads, branches, loops and calls."""

from differential.addresses import OFFSET
from differential.writer import ARGUMENT_ROOM, OBJECT_SIZE, STATEMENT, Pointer


def _access(w):
    """A type and an address operand."""
    size = w.chance.choice([1, 2, 4, 4, 8])
    pointer = w.pointer(size)
    name = OFFSET(w, pointer.name, 0) if w.maybe(0.3) else pointer.name
    return f"i{size * 8}", f"ptr {name}, align {w.chance.choice([1, min(pointer.align, size)])}"


def _convert(w, value, source, target):
    if source == target:
        return value
    return w.value(f"{'sext' if int(source[1:]) < int(target[1:]) else 'trunc'} {source} {value} to {target}")


@STATEMENT.add(3, basic=True)
def arithmetic(w):
    operation = w.chance.choice(["add", "sub", "xor", "mul", "or"])
    w.numbers.append(w.value(f"{operation} i32 {w.number()}, {w.number()}"))


@STATEMENT.add(7, basic=True)
def load(w):
    type_, address = _access(w)
    w.numbers.append(_convert(w, w.value(f"load {'volatile ' * w.maybe(0.1)}{type_}, {address}"), type_, "i32"))


@STATEMENT.add(8, basic=True)
def store(w):
    type_, address = _access(w)
    w.do(f"store {type_} {_convert(w, w.number(), 'i32', type_)}, {address}")


@STATEMENT.add(4, basic=True)
def derive(w):
    base, step = w.pointer(), w.chance.choice([1, 2, 4, 8])
    if base.room > 2 * step and w.maybe(0.4):
        name = w.value(f"getelementptr i{step * 8}, ptr {base.name}, i32 {w.value(f'and i32 {w.number()}, 1')}")
    elif base.room > step:
        name = OFFSET(w, base.name, step)
    else:
        return
    w.pointers.append(Pointer(name, base.room - step, min(base.align, step), base.heap))


@STATEMENT.add(2, basic=True)
def choose(w):
    one, other, condition = w.pointer(), w.pointer(), w.condition()
    if w.maybe():
        name = w.value(f"select i1 {condition}, ptr {one.name}, ptr {other.name}")
    else:
        name = w.value(f"call ptr @pick(ptr {one.name}, ptr {other.name}, i1 {condition})")
    w.pointers.append(Pointer(name, min(one.room, other.room), min(one.align, other.align)))


@STATEMENT.add(1, basic=True)
def show(w):
    w.do(f"call void @print(i32 {w.number()})")


@STATEMENT.add(4, basic=True)
def call(w):
    """The two pointers are often the same, or overlap."""
    one, other = w.pointer(), w.pointer()
    calls = [f"{'tail ' * one.heap}call i32 @peek(ptr {one.name})", f"call i32 @poke(i32 {w.number()})"]
    calls += [f"call i32 {callee}(ptr {one.name}, ptr {other.name}, i32 {w.number()})" for callee in w.callees]
    w.numbers.append(w.value(w.chance.choice(calls)))


@STATEMENT.add(2)
def promised_call(w):
    """All that is known of the callee is what its attributes say."""
    w.call(f"void @touch(ptr {w.pointer().name}, i32 {w.number()})")


@STATEMENT.add(2)
def bulk(w):
    one, other, size = w.pointer(), w.pointer(), w.chance.randint(0, ARGUMENT_ROOM)
    if w.maybe():
        w.fill(one.name, size)
    else:
        w.do(f"call void @llvm.memmove.p0.p0.i64(ptr {one.name}, ptr {other.name}, i64 {size}, i1 false)")


@STATEMENT.add()
def atomic(w):
    pointer = w.recent([each for each in w.pointers if min(each.room, each.align) >= 4])
    ordering = w.chance.choice(["monotonic", "seq_cst"])
    w.numbers.append(w.value(f"atomicrmw add ptr {pointer.name}, i32 {w.number()} {ordering}"))


@STATEMENT.add()
def compare(w):
    same = w.value(f"icmp eq ptr {w.pointer().name}, {w.pointer().name}")
    w.numbers.append(w.value(f"zext i1 {same} to i32"))


@STATEMENT.add(2)
def pointer_difference(w):
    start = w.pointer().name
    end = w.value(f"getelementptr i8, ptr {start}, i32 {w.value(f'and i32 {w.number()}, 7')}")
    length = w.value(f"sub i64 {w.value(f'ptrtoint ptr {end} to i64')}, {w.value(f'ptrtoint ptr {start} to i64')}")
    w.numbers.append(w.value(f"trunc i64 {length} to i32"))


@STATEMENT.add(1, basic=True)
def local(w):
    align = w.chance.choice([1, 4, 16])
    w.fill(name := w.alloca(f"[{OBJECT_SIZE} x i8], align {align}"))
    w.pointers.append(Pointer(name, OBJECT_SIZE, align))


@STATEMENT.add(nests=True)
def lifetime_markers(w):
    name = w.alloca(f"[{OBJECT_SIZE} x i8], align 4")
    w.do(f"call void @llvm.lifetime.start.p0(ptr {name})")
    w.fill(name)
    with w.scope():
        w.pointers.append(Pointer(name, OBJECT_SIZE, 4))
        result = w.statements(3)
    w.do(f"call void @llvm.lifetime.end.p0(ptr {name})")
    w.numbers.append(result)


@STATEMENT.add(2, basic=True)
def divide(w):
    by_exit = w.maybe(0.1)
    divisor = w.value(f"and i32 {w.value(f'xor i32 {w.number()}, 37')}, {63 if by_exit else 1}")
    division = f"{w.chance.choice(['udiv', 'srem'])} i32 {w.number()}, {divisor}"
    if by_exit:
        w.do(f"call void @exit_if_zero(i32 {divisor})")
        w.numbers.append(w.value(division))
    else:
        w.guarded(w.value(f"icmp eq i32 {divisor}, 0"), lambda: w.value(division))


def read_unless_null(w, name):
    w.guarded(w.value(f"icmp eq ptr {name}, null"), lambda: w.value(f"load i32, ptr {name}, align 1"))


@STATEMENT.add()
def nullable(w):
    read_unless_null(w, w.value(f"select i1 {w.condition()}, ptr {w.pointer().name}, ptr null"))


@STATEMENT.add()
def dereferenceable_cast(w):
    address = w.value(f"ptrtoint ptr {w.pointer().name} to i64")
    handle = w.value(f"select i1 {(absent := w.condition())}, i64 0, i64 {address}")
    cast = f"inttoptr i64 {handle} to ptr, !dereferenceable !{{i64 4}}"
    w.guarded(absent, lambda: w.value(f"load i32, ptr {w.value(cast)}, align 1"))


@STATEMENT.add(2, basic=True, nests=True)
def branch(w):
    w.numbers.append(w.either(w.condition(), lambda: w.statements(3), lambda: w.statements(3)))


@STATEMENT.add(2, basic=True, nests=True)
def loop(w):
    w.numbers += w.repeat([("i32", "1")], lambda _, sum_: [w.value(f"add i32 {sum_}, {w.statements(4)}")])


@STATEMENT.add(2, nests=True)
def lend(w):
    """For a while a global holds the pointer, and a callee uses it from there."""
    earlier = w.value("load ptr, ptr @stash")
    w.do(f"store ptr {w.pointer().name}, ptr @stash")
    may_throw, w.may_throw = w.may_throw, False
    with w.scope():
        result = w.value(f"call i32 @poke(i32 {w.statements(3)})")
    w.may_throw = may_throw
    w.do(f"store ptr {earlier}, ptr @stash")
    w.numbers.append(result)


@STATEMENT.add(2)
def expose(w):
    """The pointer escapes, but nothing uses the copy."""
    w.do(f"store ptr {w.pointer().name}, ptr @seen")


@STATEMENT.add(2)
def formatted(w):
    if w.maybe(0.7):
        w.value(f"call i32 (ptr, ...) @printf(ptr @format.string, ptr {w.pointer().name}, i32 {w.number()})")
    else:
        counter = w.recent([each for each in w.pointers if min(each.room, each.align) >= 4])
        w.value(f"call i32 (ptr, ...) @printf(ptr @format.count, i32 {w.number()}, ptr {counter.name})")
