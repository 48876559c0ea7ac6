"""Heap objects: where they come from, what is promised of them, how they are freed, and how they span turns."""

from typing import NamedTuple

from differential.calls import outlined
from differential.routes import GET, PUT, TRAVEL, record
from differential.statements import read_unless_null
from differential.writer import OBJECT_SIZE, STATEMENT, Choices, Pointer

ALLOCATE = Choices()
"""Returns a `Block`."""
RELEASE = Choices()
"""Takes a `Block`."""


class Block(NamedTuple):
    name: str
    free: str = "@free"
    filled: bool = False
    align: int = 16

    @property
    def pointer(self):
        return Pointer(self.name, OBJECT_SIZE, self.align, heap=True)


def allocate(w):
    """A block whose bytes are all set."""
    block = ALLOCATE(w)
    if not block.filled:
        w.fill(block.name)
    return block


@ALLOCATE.add(4, basic=True)
def malloc(w):
    call = f"ptr @malloc(i64 {OBJECT_SIZE})"
    return Block(w.value(f"tail call {call}") if w.maybe(0.3) else w.call(call))


@ALLOCATE.add(2, basic=True)
def calloc(w):
    return Block(w.call(f"ptr @calloc(i64 4, i64 {OBJECT_SIZE // 4})"), filled=True)


@ALLOCATE.add(2)
def operator_new(w):
    return Block(w.call(f"ptr @_Znwm(i64 {OBJECT_SIZE})"), "@_ZdlPv")


@ALLOCATE.add()
def over_aligned(w):
    align = w.chance.choice([32, 1 << 16])
    return Block(w.call(f"ptr @aligned_alloc(i64 {align}, i64 {OBJECT_SIZE})"), align=32)


@ALLOCATE.add(2)
def promised_alignment(w):
    """The allocator gives more alignment than it states, and the program knows."""
    name, align = w.call(f"ptr @page_get(i64 {OBJECT_SIZE})"), w.chance.choice([64, 256])
    if w.maybe(0.7):
        w.do(f'call void @llvm.assume(i1 true) [ "align"(ptr {name}, i64 {align}) ]')
    else:
        w.do(f"store ptr {name}, ptr {(slot := w.alloca('ptr'))}")
        reloaded = w.value(f"load ptr, ptr {slot}, !align !{{i64 {align}}}, !noundef !{{}}")
        w.do(f"store i8 0, ptr {reloaded}")
    return Block(name, "@page_put")


@ALLOCATE.add(2)
def bounded_size(w):
    """The last byte is written, so a slot that is too small shows."""
    number, way = w.number(), w.chance.choice(["mask", "remainder", "select", "branch"])
    if way in ("mask", "remainder"):
        extra = w.value(f"and i32 {number}, 7" if way == "mask" else f"urem i32 {number}, 5")
    else:
        number = w.value(f"and i32 {number}, {w.chance.choice([3, 255])}")
        small = w.value(f"icmp {w.chance.choice(['ult', 'ule', 'slt'])} i32 {number}, 3")
        if way == "select":
            extra = w.value(f"select i1 {small}, i32 {number}, i32 {w.chance.choice([0, 9])}")
        else:
            extra = w.either(small, lambda: number, lambda: "1")
    size = w.value(f"add i64 {w.value(f'zext i32 {extra} to i64')}, {OBJECT_SIZE}")
    name = w.call(f"ptr @malloc(i64 {size})")
    last = w.value(f"sub i64 {size}, 1")
    w.do(f"store i8 1, ptr {w.value(f'getelementptr i8, ptr {name}, i64 {last}')}")
    return Block(name)


@ALLOCATE.add()
def strdup(w):
    return Block(w.call("ptr @strdup(ptr @sentence)"), filled=True)


@ALLOCATE.add()
def realloc(w):
    old = w.chance.choice([malloc, calloc, strdup, lambda _: Block("null")])(w)
    return old._replace(name=w.call(f"ptr @realloc(ptr {old.name}, i64 {OBJECT_SIZE + w.chance.choice([0, 16])})"))


@ALLOCATE.add(2, nests=True)
def allocation_wrapper(w):
    blocks = []

    def wrap(inner):
        blocks.append(allocate(inner))
        return TRAVEL(inner, blocks[0].name)

    name = outlined(w, "ptr", "@first", "@second", wrap)
    return blocks[0]._replace(name=name, filled=True)


@RELEASE.add(5, basic=True)
def free(w, block):
    w.do(f"call void {block.free}(ptr {block.name})")


@RELEASE.add(basic=True)
def leak(w, block):
    pass


@RELEASE.add(2)
def free_a_copy(w, block):
    free(w, block._replace(name=TRAVEL(w, block.name)))


@RELEASE.add(2, nests=True)
def free_wrapper(w, block):
    outlined(w, "i32", block.name, "@first", lambda inner: RELEASE(inner, block._replace(name="%p")) or "0")


@RELEASE.add(nests=True)
def free_by_holder(w, block):
    with record(w) as (base, offset):

        def destroy(inner):
            free(inner, block._replace(name=GET(inner, "%p", offset)))
            return "0"

        PUT(w, block.name, base, offset)
        outlined(w, "i32", base, "@first", destroy)


@RELEASE.add()
def free_sometimes(w, block):
    """The same call may get null, or another object."""
    other = w.value("call ptr @malloc(i64 8)") if block.free == "@free" and w.maybe() else "null"
    free(w, block._replace(name=w.value(f"select i1 {w.condition()}, ptr {block.name}, ptr {other}")))


def with_object(w, write):
    """Runs `write`, which returns a number, while a new object lives."""
    block = ALLOCATE(w)

    def use():
        w.pointers.append(block.pointer)
        w.owned.append(block)
        if w.maybe(0.2):
            w.numbers.append(_scratch_loop(w))
        if not block.filled:
            w.fill(block.name)
        result = w.value(f"add i32 {write()}, {w.value(f'load i32, ptr {block.name}')}")
        w.owned.pop()
        w.pointers[:] = w.pointers[: w.pointers.index(block.pointer)]
        RELEASE(w, block)
        return result

    if w.maybe(0.3):
        w.guarded(w.value(f"icmp eq ptr {block.name}, null"), use)
        return w.numbers[-1]
    with w.scope():
        return use()


def _scratch_loop(w):
    """Up to 16 turns, each with an object of its own. The head has no phi, and may be the target of an invoke."""
    counter, after = w.program.variable("turns", "global i32 0"), w.fresh()
    if not w.lines[-1].endswith(":"):
        w.do(f"br label {(head := w.fresh())}")
        w.start(head)
    head, block = w.block, malloc(w)
    turn = w.value(f"add i32 {w.value(f'load i32, ptr {counter}')}, 1")
    w.do(f"store i32 {turn}, ptr {counter}")
    w.do(f"call void @touch(ptr {block.name}, i32 {turn})")
    free(w, block)
    left = w.value(f"and i32 {turn}, 15")
    w.do(f"br i1 {w.value(f'icmp eq i32 {left}, 0')}, label {after}, label {head}")
    w.start(after)
    return turn


@STATEMENT.add(6, basic=True, nests=True)
def heap(w):
    w.numbers.append(with_object(w, lambda: w.statements(3)))


@STATEMENT.add(2, nests=True)
def allocation_first(w):
    """An allocation, and with an invoke nothing else, is the entry block."""
    one, other = w.pointer().name, w.pointer().name

    def write(inner):
        inner.deepest += 1
        return with_object(inner.with_arguments(), lambda: with_object(inner, lambda: inner.statements(2)))

    w.numbers.append(outlined(w, "i32", one, other, write))


@STATEMENT.add(2)
def invariant_object(w):
    """An object that does not change once it is set, perhaps a new one on each turn."""

    def once(number):
        way = w.chance.choice(["load", "group", "start"])
        block = calloc(w) if way == "load" else malloc(w)
        if way != "load":
            w.do(f"call void @touch(ptr {block.name}, i32 {number})")
        if way == "start":
            w.value(f"call ptr @llvm.invariant.start.p0(i64 4, ptr {block.name})")
        result = w.value(f"load i32, ptr {block.name}" + f", !invariant.{way} !{{}}" * (way != "start"))
        if way != "start":
            free(w, block)
        return result

    if w.maybe(0.3):
        w.numbers.append(once(w.number()))
    else:
        w.numbers += w.repeat([("i32", "0")], lambda turn, sum_: [w.value(f"add i32 {sum_}, {once(turn)}")], 2)


@STATEMENT.add(3, nests=True)
def across_turns(w):
    """Each turn reads the object of the turn before, so the two cannot share a stack slot."""
    way, frees = w.chance.choice(["phi", "slot", "slot", "record"]), w.maybe(0.3)

    def turn(index, earlier, sum_):
        if way == "record":
            with record(w) as field:
                PUT(w, earlier, *field)
                new, earlier = malloc(w).name, GET(w, *field)
        elif way == "slot":
            w.do(f"store ptr {earlier}, ptr {(slot := w.alloca('ptr'))}")
            new, earlier = malloc(w).name, w.value(f"load ptr, ptr {slot}")
        else:
            new = malloc(w).name
        w.do(f"store i32 {w.value(f'add i32 {index}, 11')}, ptr {new}")
        sum_ = w.value(f"add i32 {sum_}, {w.value(f'load i32, ptr {earlier}')}")
        if frees:
            free(w, Block(earlier))
        return [new, sum_]

    first = calloc(w).name if frees else "@second"
    w.numbers.append(w.repeat([("ptr", first), ("i32", "0")], turn, w.chance.choice([2, None]))[1])


@STATEMENT.add()
def keep(w):
    """An allocation that outlives the call, in place of the one that an earlier call left."""
    read_unless_null(w, old := w.value("load ptr, ptr @kept"))
    w.do(f"call void @free(ptr {old})")
    new = w.value("call ptr @malloc(i64 4)")
    w.do(f"store i32 {w.number()}, ptr {new}")
    w.do(f"store ptr {new}, ptr @kept")
