"""What every feature writes with: a program, one function of it, and tables of features to pick from."""

import random
import re
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

OBJECT_SIZE, ARGUMENT_ROOM = 32, 8
PARAMETERS = "ptr %p, ptr %q, i32 %n"
LINKAGES = ["internal ", "internal ", "internal ", "", "", "linkonce_odr ", "weak "]
FEATURES = set()
"""The names of all that a program may do without."""


class Choices:
    """Ways to do one thing. Each is a feature named after its function, unless it is `basic` and so always there."""

    def __init__(self):
        self.ways = []

    def add(self, weight=1, *, basic=False, nests=False):
        """One that `nests` writes further choices, and is left out once the writer is deep enough."""

        def register(way):
            self.ways.append((way, weight, basic, nests))
            if not basic:
                assert way.__name__ not in FEATURES, way.__name__
                FEATURES.add(way.__name__)
            return way

        return register

    def __call__(self, w, *arguments):
        has_room = w.depth < w.deepest and w.program.lines < w.program.most_lines
        ways = {
            way: weight if basic else weight * w.program.emphasis
            for way, weight, basic, nests in self.ways
            if (basic or way.__name__ in w.program.features) and (has_room or not nests)
        }
        [way] = w.chance.choices(list(ways), list(ways.values()))
        w.program.used.add(way.__name__)
        return way(w, *arguments)


STATEMENT = Choices()


class Pointer(NamedTuple):
    """It points to at least `room` initialised bytes, none of which is part of an address."""

    name: str
    room: int
    align: int
    heap: bool = False


class Program:
    def __init__(self, chance, features, most_lines):
        self.chance, self.features, self.most_lines = chance, features, most_lines
        self.emphasis = 6 if len(features) <= 3 else 1
        """A few features would be lost among the basic ones."""
        self.entities, self.used, self.lines, self.serial = [], set(), 0, count()

    def name(self, stem):
        return f"@{stem}{next(self.serial)}"

    def variable(self, stem, definition):
        self.entities.append(f"{(name := self.name(stem))} = {self.chance.choice(['internal ', ''])}{definition}")
        return name


class Writer:
    """Writes one function. `numbers` and `pointers` hold the values that dominate the current place and are alive."""

    def __init__(self, program, callees=(), deepest=3):
        self.program, self.chance, self.callees, self.serial = program, program.chance, callees, count()
        self.allocas, self.lines, self.block, self.depth, self.deepest = [], [], "%entry", 0, deepest
        self.numbers = ["%n"]
        self.pointers = [Pointer("@first", OBJECT_SIZE, 16), Pointer("@second", OBJECT_SIZE, 4)]
        self.may_throw, self.owned, self.attributes = False, [], self.chance.choice(["", " noinline"])

    def helper(self):
        """The writer of a function that this one calls, which counts as one level of nesting."""
        return Writer(self.program, deepest=self.deepest - self.depth - 1)

    def with_arguments(self):
        self.pointers += [Pointer("%p", ARGUMENT_ROOM, 1), Pointer("%q", ARGUMENT_ROOM, 1)]
        return self

    def fresh(self):
        return f"%v{next(self.serial)}"

    def do(self, text):
        self.lines.append(f"  {text}")
        self.program.lines += 1

    def value(self, text):
        self.do(f"{(name := self.fresh())} = {text}")
        return name

    def start(self, label):
        self.lines.append(f"{label[1:]}:")
        self.block = label

    def maybe(self, probability=0.5):
        return self.chance.random() < probability

    def recent(self, values):
        return self.chance.choice(values[-3:] if self.maybe(0.6) else values)

    def number(self):
        return self.recent(self.numbers) if self.maybe(0.8) else str(self.chance.randrange(100))

    def pointer(self, room=ARGUMENT_ROOM):
        return self.recent([pointer for pointer in self.pointers if pointer.room >= room])

    def condition(self):
        if self.maybe(0.15):
            truncated = self.maybe() and self.value(f"trunc i8 {self.chance.randrange(4)} to i1")
            return truncated or self.chance.choice(["true", "true", "false"])
        bit = self.value(f"and i32 {self.number()}, {self.chance.choice([1, 2, 4])}")
        return self.value(f"icmp eq i32 {bit}, 0")

    def hidden(self, number):
        """An i32 that is always `number`, though no analysis can tell: n * (n + 1) is even."""
        even = self.value(f"mul i32 %n, {self.value('add i32 %n, 1')}")
        return self.value(f"add i32 {self.value(f'and i32 {even}, 1')}, {number}")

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
        known = len(self.numbers)
        for _ in range(self.chance.randint(most // 2, most)):
            STATEMENT(self)
        digest = self.numbers[known - 1]
        for number in self.numbers[known:]:
            digest = self.value(f"add i32 {self.value(f'mul i32 {digest}, 31')}, {number}")
        return digest

    def either(self, condition, one, other, type_="i32"):
        """Each of `one` and `other` writes an arm and returns its value. Without `type_` they have none."""
        arms, after, results = {self.fresh(): one, self.fresh(): other}, self.fresh(), []
        self.do(f"br i1 {condition}, label {', label '.join(arms)}")
        for arm, write in arms.items():
            self.start(arm)
            with self.scope():
                results.append(f"[ {write()}, {self.block} ]")
            self.do(f"br label {after}")
        self.start(after)
        return type_ and self.value(f"phi {type_} {', '.join(results)}")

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

    def repeat(self, carried, write, last=None):
        """Turns 0 to `last`, or one to four. `carried` lists (type, first value); `write` maps the phis to the next."""
        last = last or self.value(f"and i32 {self.number()}, 3")
        origin, head, after = self.block, self.fresh(), self.fresh()
        self.do(f"br label {head}")
        self.start(head)
        carried, at = [("i32", "0"), *carried], len(self.lines)
        phis = [self.fresh() for _ in carried]
        with self.scope():
            self.numbers.append(phis[0])
            following = write(*phis)
            following = [self.value(f"add i32 {phis[0]}, 1"), *following]
        self.lines[at:at] = [
            f"  {phi} = phi {type_} [ {first}, {origin} ], [ {later}, {self.block} ]"
            for phi, (type_, first), later in zip(phis, carried, following, strict=True)
        ]
        self.do(f"br i1 {self.value(f'icmp ult i32 {phis[0]}, {last}')}, label {head}, label {after}")
        self.start(after)
        return following[1:]

    def invoke(self, call, clause, land):
        """`land` gets the exception and must end its block. The pad stands before the normal block in the text."""
        origin, normal, pad = self.block, self.fresh(), self.fresh()
        text = f"invoke {call} to label {normal} unwind label {pad}"
        result = self.do(text) if call.startswith("void") else self.value(text)
        self.start(pad)
        with self.scope():
            if self.maybe():
                self.numbers.append(self.value(f"phi i32 [ 1, {origin} ]"))
            land(self.value(f"landingpad {{ ptr, i32 }} {clause}"))
        self.start(normal)
        return result

    def call(self, call):
        """Of a function that does not throw, though the text may allow for it."""
        return CALL(self, call)

    def define(self, name, type_, result, parameters=PARAMETERS, linkage=None):
        """Ends the function with a return of `result`, and adds it to the program."""
        self.do(f"ret {type_.split(' ', 1)[-1] if type_.startswith('tailcc') else type_} {result or ''}".rstrip())
        body = "\n".join(["entry:", *self.allocas, *self.lines])
        personality = " personality ptr @__gxx_personality_v0" * ("landingpad" in body)
        linkage = self.chance.choice(LINKAGES) if linkage is None else linkage
        header = f"define {linkage}{type_} {name}({parameters}){self.attributes}{personality}"
        self.program.entities.append(f"{header} {{\n{_numbered(body) if self.maybe() else body}\n}}\n")
        return name


def _numbered(body):
    numbers = {name: str(number) for number, name in enumerate(re.findall(r"(?m)^(?:  %)?(v\d+)(?: =|:)", body))}
    return re.sub(r"\bv\d+\b", lambda name: numbers[name[0]], body)


CALL = Choices()


@CALL.add(2, basic=True)
def plain_call(w, call):
    return w.do(f"call {call}") if call.startswith("void") else w.value(f"call {call}")


@CALL.add()
def idle_invoke(w, call):
    def land(_):
        w.do(f"call void @exit(i32 {w.numbers[-1]})")
        w.do("unreachable")

    return w.invoke(call, "cleanup", land)


def sample(seed):
    """A part of the features, so that each program is dense in a few (Groce et al., "Swarm Testing", ISSTA 2012)."""
    share = random.Random(seed).choice([0.2, 0.35, 0.6])
    return {name for name in FEATURES if random.Random(f"{seed} {name}").random() < share}
