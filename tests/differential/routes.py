"""Routes on which a pointer travels and comes out the same: through memory, integers, aggregates, callees and libc.

A record is four pointers. Its other fields hold other live pointers, so an analysis that confuses fields is wrong.
"""

from contextlib import contextmanager

from differential.addresses import OFFSET
from differential.calls import PAIRS, REACH, directly, outlined
from differential.writer import STATEMENT, Choices

RECORD_SIZE = 32
TRAVEL = Choices()
"""Takes a pointer to data with room for an argument, whose first bytes it may overwrite, and returns a copy."""
PUT = Choices()
"""Takes a pointer, a record and an offset. Changes that field alone."""
GET = Choices()
"""Takes a record and an offset, and returns the pointer there."""
COPY = Choices()
"""Takes a target, a source that lies apart from it, and a size of one, two or four pointers."""
HOLDER = Choices()
"""Yields the memory for a record."""


@HOLDER.add(3, basic=True)
def stack_record(w):
    yield w.alloca(w.chance.choice(["[4 x ptr]", "{ ptr, { ptr, ptr }, ptr }", "[32 x i8]"]) + ", align 8")


@HOLDER.add(2)
def heap_record(w):
    yield (name := w.value(f"call ptr @malloc(i64 {RECORD_SIZE})"))
    w.do(f"call void @free(ptr {name})")


@HOLDER.add()
def global_record(w):
    yield w.program.variable("record", "global [4 x ptr] zeroinitializer, align 8")


@contextmanager
def record(w):
    """A record and the offset of one of its fields."""
    with w.scope(), contextmanager(HOLDER)(w) as name:
        offset, neighbour = w.chance.sample(range(0, RECORD_SIZE, 8), 2)
        if w.maybe():
            w.do(f"store [4 x ptr] zeroinitializer, ptr {name}")
        else:
            w.do(f"call void @llvm.memset.p0.i64(ptr {name}, i8 0, i64 {RECORD_SIZE}, i1 false)")
        for each in w.chance.choice([[], [neighbour], [offset], [neighbour, offset]]):
            store_pointer(w, w.pointer().name, name, each)
        yield name, offset


@COPY.add(2, basic=True)
def by_memcpy(w, target, source, size):
    length = w.value(f"zext i32 {w.hidden(size)} to i64") if w.maybe(0.2) else size
    intrinsic = w.chance.choice(["memcpy", "memmove"])
    w.do(f"call void @llvm.{intrinsic}.p0.p0.i64(ptr {target}, ptr {source}, i64 {length}, i1 false)")


def _in_pieces(w, target, source, size, type_, step):
    for offset in range(0, size, step):
        piece = w.value(f"load {type_}, ptr {OFFSET(w, source, offset)}, align {min(step, 8)}")
        w.do(f"store {type_} {piece}, ptr {OFFSET(w, target, offset)}, align {min(step, 8)}")


@COPY.add()
def by_integers(w, target, source, size):
    step = w.chance.choice([4, 8] if size == 8 else [8, 16])
    _in_pieces(w, target, source, size, f"i{8 * step}", step)


@COPY.add()
def by_vector(w, target, source, size):
    types = [f"<{size // 8} x ptr>", f"<{size // 8} x i64>", f"<{size} x i8>", f"[{size // 8} x ptr]"]
    _in_pieces(w, target, source, size, w.chance.choice(types), size)


@COPY.add()
def byte_by_byte(w, target, source, size):
    def turn(index):
        byte = w.value(f"load i8, ptr {w.value(f'getelementptr i8, ptr {source}, i32 {index}')}")
        w.do(f"store i8 {byte}, ptr {w.value(f'getelementptr i8, ptr {target}, i32 {index}')}")
        return []

    w.repeat([], turn, size - 1)


@COPY.add(nests=True)
def copy_in_callee(w, target, source, size):
    outlined(w, "i32", target, source, lambda inner: COPY(inner, "%p", "%q", size) or "0")


@PUT.add(3, basic=True)
def store_pointer(w, pointer, base, offset):
    w.do(f"store ptr {pointer}, ptr {OFFSET(w, base, offset)}")


@PUT.add()
def store_integer(w, pointer, base, offset):
    w.do(f"store i64 {w.value(f'ptrtoint ptr {pointer} to i64')}, ptr {OFFSET(w, base, offset)}")


@PUT.add()
def exchange(w, pointer, base, offset):
    w.value(f"atomicrmw xchg ptr {OFFSET(w, base, offset)}, ptr {pointer} monotonic")


@PUT.add()
def compare_and_swap(w, pointer, base, offset):
    store_pointer(w, "null", base, offset)
    w.value(f"cmpxchg ptr {OFFSET(w, base, offset)}, ptr null, ptr {pointer} monotonic monotonic")


@PUT.add(2, nests=True)
def put_in_callee(w, pointer, base, offset):
    outlined(w, "i32", pointer, base, lambda inner: PUT(inner, "%p", "%q", offset) or "0")


@PUT.add(nests=True)
def put_by_copy(w, pointer, base, offset):
    with record(w) as field:
        PUT(w, pointer, *field)
        COPY(w, OFFSET(w, base, offset), OFFSET(w, *field), 8)


@PUT.add(nests=True)
def put_through_holder(w, pointer, base, offset):
    """The record is itself reached through a record."""
    with record(w) as field:
        PUT(w, base, *field)
        PUT(w, pointer, GET(w, *field), offset)


@GET.add(3, basic=True)
def load_pointer(w, base, offset):
    return w.value(f"load ptr, ptr {OFFSET(w, base, offset)}")


@GET.add()
def load_integer(w, base, offset):
    return w.value(f"inttoptr i64 {w.value(f'load i64, ptr {OFFSET(w, base, offset)}')} to ptr")


@GET.add()
def load_pair(w, base, offset):
    pair = w.chance.choice(PAIRS)
    both = w.value(f"load {pair.type}, ptr {OFFSET(w, base, offset // 16 * 16)}, align 8")
    return pair.take(w, both, offset // 8 % 2)


@GET.add(2, nests=True)
def get_in_callee(w, base, offset):
    return outlined(w, "ptr", base, w.pointer().name, lambda inner: GET(inner, "%p", offset))


@GET.add(2, nests=True)
def get_from_copy(w, base, offset):
    """All of the record is copied, or its half goes to either half of another."""
    with record(w) as (copy, _):
        if w.maybe():
            COPY(w, copy, base, RECORD_SIZE)
            return GET(w, copy, offset)
        half = w.chance.choice([0, 16])
        COPY(w, OFFSET(w, copy, half), OFFSET(w, base, offset // 16 * 16), 16)
        return GET(w, copy, half + offset % 16)


@GET.add(nests=True)
def get_through_holder(w, base, offset):
    with record(w) as field:
        PUT(w, base, *field)
        return GET(w, GET(w, *field), offset)


@GET.add()
def get_by_swap(w, base, offset):
    """The field is emptied, and then set again."""
    pointer = w.value(f"atomicrmw xchg ptr {OFFSET(w, base, offset)}, ptr null monotonic")
    store_pointer(w, pointer, base, offset)
    return pointer


@GET.add()
def get_after_realloc(w, base, offset):
    COPY(w, small := w.value(f"call ptr @malloc(i64 {RECORD_SIZE})"), base, RECORD_SIZE)
    pointer = load_pointer(w, grown := w.value(f"call ptr @realloc(ptr {small}, i64 {2 * RECORD_SIZE})"), offset)
    w.do(f"call void @free(ptr {grown})")
    return pointer


@TRAVEL.add(2, basic=True)
def unchanged(w, pointer):
    return pointer


@TRAVEL.add(2, basic=True)
def through_slot(w, pointer):
    w.do(f"store ptr {pointer}, ptr {(slot := w.alloca('ptr'))}")
    return w.value(f"load ptr, ptr {slot}")


@TRAVEL.add(2, basic=True)
def through_pair_of_slots(w, pointer):
    store_pointer(w, pointer, slots := w.alloca("[2 x ptr]"), offset := w.chance.choice([0, 8]))
    return load_pointer(w, slots, offset)


@TRAVEL.add(6, basic=True, nests=True)
def through_record(w, pointer):
    with record(w) as (base, offset):
        PUT(w, pointer, base, offset)
        if w.maybe(0.3):
            PUT(w, w.pointer().name, base, (offset + 8) % RECORD_SIZE)
        return GET(w, base, offset)


@TRAVEL.add(nests=True)
def through_aliased_arguments(w, pointer):
    """The callee writes through one parameter and reads through the other."""
    with record(w) as (base, offset):
        store_pointer(w, pointer, base, source := (offset + 8) % RECORD_SIZE)

        def shift(inner):
            PUT(inner, GET(inner, "%p", source), "%p", offset)
            return GET(inner, "%q", offset)

        return outlined(w, "ptr", base, base, shift)


@TRAVEL.add(nests=True)
def through_shifted_record(w, pointer):
    """One copy within the record runs up to three times, and takes the pointer a field further each time."""

    def shift(at, base):
        at.do(f"call void @llvm.memmove.p0.p0.i64(ptr {OFFSET(at, base, 8)}, ptr {base}, i64 24, i1 false)")
        return "0"

    def turn(_):
        shift(w, base) if w.maybe() else outlined(w, "i32", base, "@first", lambda inner: shift(inner, "%p"))
        return []

    with record(w) as (base, _):
        PUT(w, pointer, base, 0)
        w.repeat([], turn, str(last := w.chance.randrange(3)))
        return GET(w, base, 8 * (last + 1))


@TRAVEL.add(nests=True)
def through_cyclic_record(w, pointer):
    """The record points to itself, and the link is followed several times."""
    with record(w) as (base, offset):
        PUT(w, pointer, base, offset)
        PUT(w, base, base, link := (offset + 8) % RECORD_SIZE)

        def follow(at, start):
            [last] = at.repeat([("ptr", start)], lambda _, current: [GET(at, current, link)])
            return GET(at, last, offset)

        return follow(w, base) if w.maybe() else outlined(w, "ptr", base, base, lambda inner: follow(inner, "%p"))


@TRAVEL.add(nests=True)
def through_recursive_records(w, pointer):
    """Each level puts the pointer in another field of a record of its own, and hands that down."""
    inner, name, levels = w.helper(), w.program.name("pass"), w.chance.randint(1, 5)
    offset = inner.value(f"mul i32 {inner.value('and i32 %n, 3')}, 8")
    held = inner.value(f"load ptr, ptr {inner.value(f'getelementptr i8, ptr %p, i32 {offset}')}")

    def deeper():
        own, less = inner.alloca("[4 x ptr]"), inner.value("sub i32 %n, 1")
        field = inner.value(f"getelementptr ptr, ptr {own}, i32 {inner.value(f'and i32 {less}, 3')}")
        inner.do(f"store ptr {TRAVEL(inner, held)}, ptr {field}")
        return inner.call(f"ptr {name}(ptr {own}, ptr %p, i32 {less})")

    inner.define(name, "ptr", inner.either(inner.value("icmp eq i32 %n, 0"), lambda: held, deeper, "ptr"))
    with record(w) as (base, _):
        PUT(w, pointer, base, levels % 4 * 8)
        return w.call(f"ptr {name}(ptr {base}, ptr {base}, i32 {levels})")


@TRAVEL.add(2, nests=True)
def through_callee(w, pointer):
    return outlined(w, "ptr", pointer, w.pointer().name, lambda inner: TRAVEL(inner.with_arguments(), "%p"))


@TRAVEL.add(nests=True)
def through_two_routes(w, pointer):
    if w.maybe():
        return w.either(w.condition(), lambda: TRAVEL(w, pointer), lambda: TRAVEL(w, pointer), "ptr")
    with w.scope():
        return TRAVEL(w, TRAVEL(w, pointer))


@TRAVEL.add()
def through_integer(w, pointer):
    address = w.value(f"ptrtoint ptr {pointer} to i64")
    for op in w.chance.choice([[], ["xor", "xor"], ["add", "sub"]]):
        address = w.value(f"{op} i64 {address}, 85")
    return w.value(f"inttoptr i64 {address} to ptr")


@TRAVEL.add()
def through_difference(w, pointer):
    """A distance between two objects carries all of an address."""
    origin = w.value(f"ptrtoint ptr {w.pointer().name} to i64")
    distance = w.value(f"sub i64 {w.value(f'ptrtoint ptr {pointer} to i64')}, {origin}")
    return w.value(f"inttoptr i64 {w.value(f'add i64 {origin}, {distance}')} to ptr")


@TRAVEL.add()
def through_copying_opcode(w, pointer):
    ways = ["freeze ptr {}", "call ptr @llvm.ptrmask.p0.i64(ptr {}, i64 -1)", "bitcast ptr {} to ptr"]
    return w.value(w.chance.choice(ways).format(pointer))


@TRAVEL.add()
def through_pair(w, pointer):
    pair = w.chance.choice(PAIRS)
    both = pair.pack(w, w.pointer().name, pointer)
    if pair.type[0] == "<" and w.maybe():
        swapped = w.value(f"shufflevector <2 x ptr> {both}, <2 x ptr> poison, <2 x i32> <i32 1, i32 0>")
        return pair.take(w, w.value(f"getelementptr i8, <2 x ptr> {swapped}, i64 0"), 0)
    return pair.take(w, both, 1)


@TRAVEL.add(2)
def through_libc(w, pointer):
    w.do(f"store i16 {ord('7')}, ptr {pointer}, align 1")
    way = w.chance.choice(["strtol", "strtol", "strchr", "memcpy"])
    if way == "memcpy":
        return w.value(f"call ptr @memcpy(ptr {pointer}, ptr @sentence, i64 2)")
    if way == "strchr":
        return w.value(f"call ptr @strchr(ptr {pointer}, i32 {ord('7')})")
    w.value(f"call i64 @strtol(ptr {pointer}, ptr {(end := w.alloca('ptr'))}, i32 10)")
    return w.value(f"getelementptr i8, ptr {w.value(f'load ptr, ptr {end}')}, i64 -1")


@TRAVEL.add()
def through_text(w, pointer):
    text = w.alloca("[24 x i8]")
    w.value(f"call i32 (ptr, i64, ptr, ...) @snprintf(ptr {text}, i64 24, ptr @format.pointer, ptr {pointer})")
    return w.value(f"inttoptr i64 {w.value(f'call i64 @strtoul(ptr {text}, ptr null, i32 16)')} to ptr")


@TRAVEL.add(2, nests=True)
def through_list(w, pointer):
    """The pointer lies in the last of up to six nodes, deeper than an analysis follows."""
    link, item = w.chance.sample([0, 8], 2)
    length, frees = w.chance.randint(1, 5), w.maybe(0.7)

    def node(following, payload):
        store_pointer(w, following, new := w.value("call ptr @malloc(i64 16)"), link)
        store_pointer(w, payload, new, item)
        return new

    def leave(at, current):
        fields = load_pointer(at, current, link), load_pointer(at, current, item)
        if frees:
            at.do(f"call void @free(ptr {current})")
        return fields

    [head] = w.repeat([("ptr", node("null", pointer))], lambda _, rest: [node(rest, w.pointer().name)], str(length - 1))
    if w.maybe():
        return w.repeat([("ptr", head), ("ptr", "null")], lambda _, current, __: leave(w, current), length)[1]
    inner, name = w.helper(), w.program.name("walk")
    following, payload = leave(inner, "%p")
    last = inner.value(f"icmp eq ptr {following}, null")
    result = inner.either(last, lambda: payload, lambda: inner.call(f"ptr {name}(ptr {following}, i32 %n)"), "ptr")
    return w.call(f"ptr {inner.define(name, 'ptr', result, 'ptr %p, i32 %n')}(ptr {head}, i32 %n)")


@REACH.add(3, nests=True)
def callee_in_record(w, call):
    """The function's address takes any of the routes through a record, among pointers to data."""
    with record(w) as field:
        PUT(w, call.callee, *field)
        callee = GET(w, *field)
    return directly(w, call._replace(callee=callee))


@STATEMENT.add(5, basic=True)
def relay(w):
    pointer = w.pointer()
    w.pointers.append(pointer._replace(name=(copy := TRAVEL(w, pointer.name))))
    if w.maybe():
        w.numbers.append(w.value(f"load i32, ptr {copy}, align 1"))
    else:
        w.do(f"store i32 {w.number()}, ptr {copy}, align 1")
