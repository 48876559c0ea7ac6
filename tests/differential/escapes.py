"""Pointers that leave a function on some of its paths, and that its caller then uses.

The function has a parameter `%p`, a record `%q` and two new objects. One of the three pointers leaves; the others
share its records on the way, and stay.
"""

from differential.calls import Call, outlined
from differential.control import catching, on_second_return, throw_if
from differential.heap import RELEASE, allocate
from differential.routes import GET, PUT, TRAVEL, record, store_pointer
from differential.statements import read_unless_null
from differential.writer import STATEMENT, Choices

EXIT = Choices()
"""Takes the caller's record and a field of it that holds null. Returns how the callee sends a pointer out, with a
result for it to return, and how the caller finds the pointer, or null, from that result."""
WHEN = Choices()
"""Takes what to do in order to send, and what to do instead. Returns the result of the one that ran."""


@EXIT.add(2, basic=True)
def by_result(w, base, offset):
    return lambda inner, pointer: pointer, lambda result: result


@EXIT.add(3, basic=True)
def by_callers_record(w, base, offset):
    return lambda inner, pointer: PUT(inner, pointer, "%q", offset) or "null", lambda _: GET(w, base, offset)


@EXIT.add(2, basic=True)
def by_global(w, base, offset):
    box = w.program.variable("box", "global [4 x ptr] zeroinitializer, align 8")
    store_pointer(w, "null", box, offset)
    return lambda inner, pointer: PUT(inner, pointer, box, offset) or "null", lambda _: GET(w, box, offset)


@EXIT.add(2, nests=True)
def in_new_holder(w, base, offset):
    """What leaves is a new record that holds the pointer."""
    with w.scope():
        send, find = EXIT(w, base, offset)

    def send_holder(inner, pointer):
        holder = inner.value("call ptr @calloc(i64 4, i64 8)")
        if w.maybe():
            PUT(inner, pointer, holder, offset)
            return send(inner, holder)
        result = send(inner, holder)
        PUT(inner, pointer, holder, offset)
        return result

    def open_holder(result):
        holder = find(result)
        return w.either(w.value(f"icmp eq ptr {holder}, null"), lambda: "null", lambda: GET(w, holder, offset), "ptr")

    return send_holder, open_holder


@EXIT.add()
def by_record_behind_record(w, base, offset):
    w.do(f"store [4 x ptr] zeroinitializer, ptr {(far := w.alloca('[4 x ptr]'))}")
    store_pointer(w, far, base, offset)
    return lambda inner, pointer: PUT(inner, pointer, GET(inner, "%q", offset), 8) or "null", lambda _: GET(w, far, 8)


@WHEN.add(2, basic=True)
def always(w, send, _):
    return send()


@WHEN.add(3, basic=True)
def on_one_branch(w, send, stay):
    return w.either(w.condition(), send, stay, "ptr")


@WHEN.add()
def on_last_turn(w, send, _):
    def turn(index, __):
        return [w.either(w.value(f"icmp eq i32 {index}, 2"), send, lambda: "null", "ptr")]

    return w.repeat([("ptr", "null")], turn, 2)[0]


@WHEN.add()
def in_handler(w, send, _):
    thrower = w.helper()
    throw_if(thrower, thrower.condition(), "null")
    return catching(w, Call("ptr", thrower.define(w.program.name("risky"), "ptr", "null")), lambda _: send())


@WHEN.add()
def after_longjmp(w, send, _):
    w.do(f"store ptr null, ptr {(result := w.alloca('ptr'))}")
    on_second_return(w, lambda: w.do(f"store ptr {send()}, ptr {result}") or "0")
    return w.value(f"load ptr, ptr {result}")


def _with_candidates(w, write):
    """`write` gets the pointer that may leave, and a function that disposes of it where it stays."""
    blocks = [allocate(w) for _ in range(w.chance.randrange(3))]
    leaving = blocks.pop() if blocks and w.maybe(0.7) else None
    w.pointers += [w.pointers[0]._replace(name="%p", room=8, align=1), *(block.pointer for block in blocks)]
    result = write(leaving.name if leaving else "%p", lambda: (leaving and RELEASE(w, leaving)) or "null")
    del w.pointers[3:]
    for block in blocks:
        RELEASE(w, block)
    return result


def _use(w, pointer):
    read_unless_null(w, pointer)
    return w.numbers[-1]


@STATEMENT.add(6, basic=True, nests=True)
def outlive(w):
    with record(w) as (base, offset):
        w.depth -= 1
        store_pointer(w, "null", base, offset)
        send, find = EXIT(w, base, offset)

        def produce(inner):
            def write(pointer, stay):
                return WHEN(inner, lambda: send(inner, TRAVEL(inner, pointer)), stay)

            inner.deepest += 1
            return _with_candidates(inner, write)

        result = _use(w, find(outlined(w, "ptr", w.pointer().name, base, produce)))
        w.depth += 1
    w.numbers.append(result)


@STATEMENT.add(2, nests=True)
def outlive_by_unwinding(w):
    """The pointer is thrown, or a cleanup stores it while the exception passes."""
    inner, thrown = w.helper(), w.maybe()

    def write(pointer, stay):
        if thrown:
            throw_if(inner, inner.condition(), TRAVEL(inner, pointer))
        else:
            throw_if(inner, inner.condition(), "null", lambda: PUT(inner, TRAVEL(inner, pointer), "%q", 0))
        return stay()

    callee = inner.define(w.program.name("risky"), "ptr", _with_candidates(inner, write))
    w.do(f"store [4 x ptr] zeroinitializer, ptr {(base := w.alloca('[4 x ptr]'))}")
    call = Call("ptr", callee, w.pointer().name, base, w.number())
    _use(w, catching(w, call, lambda pointer: pointer if thrown else GET(w, base, 0)))


@STATEMENT.add(2, nests=True)
def returned_and_sent(w):
    """The caller gets one new object in two ways, so the result is not `noalias`."""
    with record(w) as (base, offset):
        store_pointer(w, "null", base, offset)
        send, find = w.chance.choice([by_callers_record, by_global, by_record_behind_record])(w, base, offset)

        def produce(inner):
            send(inner, TRAVEL(inner, name := allocate(inner).name))
            return name

        result = outlined(w, "ptr", w.pointer().name, base, produce)
        other = find(result)
    w.do(f"store i32 -1, ptr {result}")
    w.do(f"store i32 {w.number()}, ptr {other}")
    w.numbers.append(w.value(f"load i32, ptr {result}"))
