"""Seeded random programs that are free of undefined behaviour, end, and print all that they compute.

They are dense in what an unsound edit would break: pointers that may overlap, guarded divisions and loads, calls that
end the program, pointers that escape through a global, and allocations that outlive their turn of a loop.
"""

import random
import re
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

RUNTIME = """\
@format = private constant [4 x i8] c"%d\\0A\\00"
@first = internal global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8], align 16
@second = global [8 x i32] zeroinitializer, align 4
@stash = internal global ptr @second
@kept = internal global ptr null

declare i32 @printf(ptr, ...)
declare void @exit(i32)
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare i32 @__gxx_personality_v0(...)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define void @print(i32 %n) noinline {
  %r = call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret void
}

define internal i32 @peek(ptr %p) noinline {
  %v = load i32, ptr %p, align 1
  ret i32 %v
}

define internal i32 @poke(i32 %n) noinline {
  %p = load ptr, ptr @stash
  %v = load i32, ptr %p, align 1
  store i32 %n, ptr %p, align 1
  ret i32 %v
}

define internal ptr @pick(ptr %p, ptr %q, i1 %c) noinline {
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}

define internal void @release(ptr %p) noinline {
  call void @free(ptr %p)
  ret void
}

define internal void @exit_if_zero(i32 %n) noinline {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %stop, label %go
stop:
  call void @exit(i32 3)
  unreachable
go:
  ret void
}
"""
OBJECT_SIZE, ARGUMENT_ROOM = 32, 8
STATEMENTS = {
    "arithmetic": 5, "load": 7, "store": 8, "derive": 5, "choose": 2, "show": 2, "call": 4, "bulk": 2, "atomic": 1,
    "compare": 1, "park": 1, "local": 1, "divide": 2, "nullable": 1, "keep": 1,
}  # fmt: skip
NESTED = {"branch": 3, "loop": 3, "heap": 4, "escape": 2, "chain": 1}


class Pointer(NamedTuple):
    """It points to at least `room` initialised bytes."""

    name: str
    room: int
    align: int
    heap: bool = False


class Writer:
    """Writes one function. `numbers` and `pointers` hold the values that dominate the current place and are alive."""

    def __init__(self, chance, callees):
        self.chance, self.callees, self.serial = chance, callees, count()
        self.allocas, self.lines, self.block, self.depth = [], [], "%entry", 0
        self.numbers = ["%n"]
        self.pointers = [Pointer("@first", OBJECT_SIZE, 16), Pointer("@second", OBJECT_SIZE, 4)]
        self.pointers += [Pointer("%p", ARGUMENT_ROOM, 1), Pointer("%q", ARGUMENT_ROOM, 1)]

    def fresh(self):
        return f"%v{next(self.serial)}"

    def do(self, text):
        self.lines.append(f"  {text}")

    def value(self, text):
        self.do(f"{(name := self.fresh())} = {text}")
        return name

    def start(self, label):
        self.lines.append(f"{label[1:]}:")
        self.block = label

    def recent(self, values):
        return self.chance.choice(values[-3:] if self.chance.random() < 0.6 else values)

    def number(self):
        return self.recent(self.numbers) if self.chance.random() < 0.8 else str(self.chance.randrange(100))

    def pointer(self, room=ARGUMENT_ROOM):
        return self.recent([pointer for pointer in self.pointers if pointer.room >= room])

    def condition(self):
        bit = self.value(f"and i32 {self.number()}, {self.chance.choice([1, 2, 4])}")
        return self.value(f"icmp eq i32 {bit}, 0")

    def alloca(self, text):
        self.allocas.append(f"  {(name := self.fresh())} = alloca {text}")
        return name

    def fill(self, name, size=OBJECT_SIZE):
        self.do(f"call void @llvm.memset.p0.i64(ptr {name}, i8 {self.chance.randrange(99)}, i64 {size}, i1 false)")

    @contextmanager
    def scope(self):
        numbers, pointers = len(self.numbers), len(self.pointers)
        self.depth += 1
        yield
        del self.numbers[numbers:], self.pointers[pointers:]
        self.depth -= 1

    def statements(self, most):
        """Returns a number that depends on all that they define, so that a wrong value shows."""
        kinds, known = STATEMENTS | (NESTED if self.depth < 2 else {}), len(self.numbers)
        for kind in self.chance.choices(list(kinds), list(kinds.values()), k=self.chance.randint(most // 2, most)):
            getattr(self, kind)()
        digest = self.numbers[known - 1]
        for number in self.numbers[known:]:
            digest = self.value(f"add i32 {self.value(f'mul i32 {digest}, 31')}, {number}")
        return digest

    def access(self):
        """A type and an address operand."""
        size = self.chance.choice([1, 2, 4, 4, 8])
        pointer = self.pointer(size)
        return f"i{size * 8}", f"ptr {pointer.name}, align {self.chance.choice([1, min(pointer.align, size)])}"

    def convert(self, value, source, target):
        if source == target:
            return value
        return self.value(f"{'sext' if int(source[1:]) < int(target[1:]) else 'trunc'} {source} {value} to {target}")

    def arithmetic(self):
        operation = self.chance.choice(["add", "sub", "xor", "mul", "or"])
        self.numbers.append(self.value(f"{operation} i32 {self.number()}, {self.number()}"))

    def load(self):
        type_, address = self.access()
        loaded = self.value(f"load {'volatile ' * (self.chance.random() < 0.1)}{type_}, {address}")
        self.numbers.append(self.convert(loaded, type_, "i32"))

    def store(self):
        type_, address = self.access()
        self.do(f"store {type_} {self.convert(self.number(), 'i32', type_)}, {address}")

    def derive(self):
        base, step = self.pointer(), self.chance.choice([1, 2, 4, 8])
        if base.room > 2 * step and self.chance.random() < 0.4:
            name = self.value(
                f"getelementptr i{step * 8}, ptr {base.name}, i32 {self.value(f'and i32 {self.number()}, 1')}"
            )
        elif base.room > step:
            name = self.value(f"getelementptr inbounds i8, ptr {base.name}, i64 {step}")
        else:
            return
        self.pointers.append(Pointer(name, base.room - step, min(base.align, step), base.heap))

    def choose(self):
        one, other, condition = self.pointer(), self.pointer(), self.condition()
        if self.chance.random() < 0.5:
            name = self.value(f"select i1 {condition}, ptr {one.name}, ptr {other.name}")
        else:
            name = self.value(f"call ptr @pick(ptr {one.name}, ptr {other.name}, i1 {condition})")
        self.pointers.append(Pointer(name, min(one.room, other.room), min(one.align, other.align)))

    def show(self):
        self.do(f"call void @print(i32 {self.number()})")

    def call(self):
        one, other = self.pointer(), self.pointer()
        calls = [f"{'tail ' * one.heap}call i32 @peek(ptr {one.name})", f"call i32 @poke(i32 {self.number()})"]
        calls += [
            f"call i32 {callee}(ptr {one.name}, ptr {other.name}, i32 {self.number()})" for callee in self.callees
        ]
        self.numbers.append(self.value(self.chance.choice(calls)))

    def bulk(self):
        one, other, size = self.pointer(), self.pointer(), self.chance.randint(0, ARGUMENT_ROOM)
        if self.chance.random() < 0.5:
            self.fill(one.name, size)
        else:
            self.do(f"call void @llvm.memmove.p0.p0.i64(ptr {one.name}, ptr {other.name}, i64 {size}, i1 false)")

    def atomic(self):
        pointer = self.recent([each for each in self.pointers if min(each.room, each.align) >= 4])
        ordering = self.chance.choice(["monotonic", "seq_cst"])
        self.numbers.append(self.value(f"atomicrmw add ptr {pointer.name}, i32 {self.number()} {ordering}"))

    def compare(self):
        same = self.value(f"icmp eq ptr {self.pointer().name}, {self.pointer().name}")
        self.numbers.append(self.value(f"zext i1 {same} to i32"))

    def park(self):
        slot, pointer = self.alloca("ptr"), self.pointer()
        self.do(f"store ptr {pointer.name}, ptr {slot}")
        self.pointers.append(pointer._replace(name=self.value(f"load ptr, ptr {slot}")))

    def local(self):
        align = self.chance.choice([1, 4, 16])
        self.fill(name := self.alloca(f"[{OBJECT_SIZE} x i8], align {align}"))
        self.pointers.append(Pointer(name, OBJECT_SIZE, align))

    def guarded(self, skip, write):
        """Runs `write`, which returns a number, only where `skip` is false."""
        origin, inside, after = self.block, self.fresh(), self.fresh()
        self.do(f"br i1 {skip}, label {after}, label {inside}")
        self.start(inside)
        with self.scope():
            result = write()
        self.do(f"br label {after}")
        last = self.block
        self.start(after)
        self.numbers.append(self.value(f"phi i32 [ 7, {origin} ], [ {result}, {last} ]"))

    def divide(self):
        by_exit = self.chance.random() < 0.2
        divisor = self.value(f"and i32 {self.number()}, {15 if by_exit else 1}")
        division = f"{self.chance.choice(['udiv', 'srem'])} i32 {self.number()}, {divisor}"
        if by_exit:
            self.do(f"call void @exit_if_zero(i32 {divisor})")
            self.numbers.append(self.value(division))
        else:
            self.guarded(self.value(f"icmp eq i32 {divisor}, 0"), lambda: self.value(division))

    def nullable(self):
        name = self.value(f"select i1 {self.condition()}, ptr {self.pointer().name}, ptr null")
        self.guarded(self.value(f"icmp eq ptr {name}, null"), lambda: self.value(f"load i32, ptr {name}, align 1"))

    def keep(self):
        """An allocation that outlives the call, in place of the one that an earlier call left."""
        old = self.value("load ptr, ptr @kept")
        self.guarded(self.value(f"icmp eq ptr {old}, null"), lambda: self.value(f"load i32, ptr {old}"))
        self.do(f"call void @free(ptr {old})")
        new = self.value("call ptr @malloc(i64 4)")
        self.do(f"store i32 {self.number()}, ptr {new}")
        self.do(f"store ptr {new}, ptr @kept")

    def branch(self):
        arms, after, results = [self.fresh(), self.fresh()], self.fresh(), []
        self.do(f"br i1 {self.condition()}, label {arms[0]}, label {arms[1]}")
        for arm in arms:
            self.start(arm)
            with self.scope():
                results.append(f"[ {self.statements(3)}, {self.block} ]")
            self.do(f"br label {after}")
        self.start(after)
        self.numbers.append(self.value(f"phi i32 {', '.join(results)}"))

    def repeat(self, carried, write):
        """One to four turns. `carried` lists (type, first value), and `write` maps the phis to their next values."""
        turns, origin, head, after = self.value(f"and i32 {self.number()}, 3"), self.block, self.fresh(), self.fresh()
        self.do(f"br label {head}")
        self.start(head)
        carried, at = [("i32", "0"), *carried], len(self.lines)
        phis = [self.fresh() for _ in carried]
        with self.scope():
            self.numbers.append(phis[0])
            following = write(*phis[1:])
            following = [self.value(f"add i32 {phis[0]}, 1"), *following]
        self.lines[at:at] = [
            f"  {phi} = phi {type_} [ {first}, {origin} ], [ {later}, {self.block} ]"
            for phi, (type_, first), later in zip(phis, carried, following, strict=True)
        ]
        self.do(f"br i1 {self.value(f'icmp ult i32 {phis[0]}, {turns}')}, label {head}, label {after}")
        self.start(after)
        return following[1:]

    def loop(self):
        self.numbers += self.repeat([("i32", "1")], lambda sum_: [self.value(f"add i32 {sum_}, {self.statements(4)}")])

    def chain(self):
        """Each turn reads the object of the turn before, so the two cannot share a stack slot."""

        def turn(earlier):
            new = self.value("call ptr @malloc(i64 4)")
            self.do(f"store i32 {self.numbers[-1]}, ptr {new}")
            self.do(f"call void @print(i32 {self.value(f'load i32, ptr {earlier}')})")
            return [new]

        self.repeat([("ptr", "@second")], turn)

    def heap(self):
        zeroed = self.chance.random() < 0.3
        callee = f"ptr @calloc(i64 4, i64 {OBJECT_SIZE // 4})" if zeroed else f"ptr @malloc(i64 {OBJECT_SIZE})"
        if self.chance.random() < 0.2:
            origin, normal, pad = self.block, self.fresh(), self.fresh()
            name = self.value(f"invoke {callee} to label {normal} unwind label {pad}")
            self.start(pad)
            phi = self.value(f"phi i32 [ 1, {origin} ]")
            self.value("landingpad { ptr, i32 } cleanup")
            self.do(f"call void @exit(i32 {phi})")
            self.do("unreachable")
            self.start(normal)
        else:
            name = self.value(f"{self.chance.choice(['', 'tail '])}call {callee}")

        def use():
            if not zeroed:
                self.fill(name)
            self.pointers.append(Pointer(name, OBJECT_SIZE, 16, heap=True))
            result = self.statements(5)
            if release := self.chance.choice(["@free", "@free", "@free", "@release", None]):
                self.do(f"call void {release}(ptr {name})")
            return result

        if self.chance.random() < 0.4:
            self.guarded(self.value(f"icmp eq ptr {name}, null"), use)
        else:
            with self.scope():
                result = use()
            self.numbers.append(result)

    def escape(self):
        earlier = self.value("load ptr, ptr @stash")
        self.do(f"store ptr {self.pointer().name}, ptr @stash")
        self.depth += 1
        self.statements(3)
        self.numbers.append(self.value(f"call i32 @poke(i32 {self.number()})"))
        self.depth -= 1
        self.do(f"store ptr {earlier}, ptr @stash")

    def function(self, name):
        self.do(f"ret i32 {self.statements(9)}")
        body = "\n".join(["entry:", *self.allocas, *self.lines])
        linkage = self.chance.choice(["internal ", "internal ", "", "linkonce_odr "])
        inline = self.chance.choice(["", "noinline "])
        header = f"define {linkage}i32 {name}(ptr %p, ptr %q, i32 %n) {inline}personality ptr @__gxx_personality_v0"
        return f"{header} {{\n{numbered(body) if self.chance.random() < 0.5 else body}\n}}\n"


def numbered(body):
    numbers = {name: str(number) for number, name in enumerate(re.findall(r"(?m)^(?:  %)?(v\d+)(?: =|:)", body))}
    return re.sub(r"\bv\d+\b", lambda name: numbers[name[0]], body)


def generate(seed):
    chance = random.Random(seed)
    names = [f"@f{number}" for number in range(chance.randint(2, 4))]
    functions = [Writer(chance, names[:number][-2:]).function(name) for number, name in enumerate(names)]
    main = Writer(chance, [])
    for name in names * 3:
        one, other = chance.choices(["@first", "@second", "getelementptr (i8, ptr @first, i64 3)"], k=2)
        result = main.value(f"call i32 {name}(ptr {one}, ptr {other}, i32 {chance.randrange(1000)})")
        main.do(f"call void @print(i32 {result})")
    for name in ("@first", "@second"):
        for index in range(OBJECT_SIZE // 4):
            word = main.value(f"load i32, ptr getelementptr (i32, ptr {name}, i64 {index})")
            main.do(f"call void @print(i32 {word})")
    return "\n".join([RUNTIME, *functions, "define i32 @main() {", *main.lines, "  ret i32 0", "}", ""])
