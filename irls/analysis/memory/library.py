"""What library functions do with the pointers stored in their arguments, which no attribute can say.

Each model stands in for the attributes of every pointer argument. `solve/libcalls.py` has the signature that a
declaration must fit, and the effects.
"""

from collections.abc import Callable
from dataclasses import replace

from irls.analysis.memory.calls import Call, Calls
from irls.analysis.memory.events import ESCAPES, Event
from irls.analysis.memory.graph import Graph
from irls.analysis.memory.objects import Kind, Object, Pointer
from irls.analysis.memory.spans import ANYWHERE, FROM_THERE_ON, UPWARD, ZERO, Span, shifted
from irls.analysis.memory.transfer import Signature
from irls.analysis.solve import facts, libcalls
from irls.analysis.solve.facts import READ, READ_WRITE, WRITE, Behaviour, Fate
from irls.analysis.solve.rules import Rule
from irls.ir import types
from irls.ir.types import Type

FORKS = ("@__kmpc_fork_call", "@__kmpc_fork_teams")
_PAGE = 4096


class LibraryCall:
    """`number` gives an argument that is a constant."""

    def __init__(
        self, graph: Graph, calls: Calls, call: Call, passed: tuple[Type, ...], number: Callable[[int], int | None]
    ) -> None:
        self.graph, self.calls, self.call, self.types, self.number = graph, calls, call, passed, number

    def pointer(self, position: int) -> Pointer:
        return self.call.arguments[position] or self.graph.anything

    def access(
        self, position: int, access: int, size: int | None = None, plain: frozenset[Span] | None = None
    ) -> Pointer:
        fate = self.call.behaviour.arguments[position]
        fate = Fate(0, access & fate.access, False, fate.hazards, fate.stated_align)
        self.graph.use(Event(self.call.at, Rule.ARGUMENT, fate, *self.pointer(position), position, size, plain))
        return self.pointer(position)

    def reach(self, pointer: Pointer, fate: Fate, plain: frozenset[Span] | None = None) -> None:
        """An event on what the function loads from its arguments."""
        self.graph.record(Event(self.call.at, Rule.ARGUMENT, fate, *pointer, plain=plain), escapes=False)

    def returns(self, pointer: Pointer) -> None:
        if self.call.result:
            self.graph.flow(pointer, self.call.result)

    def call_back(self, position: int, signature: Type, arguments: list[Pointer | None], slot: int | None) -> None:
        """As with a callee operand, the call may read its code there."""
        self.graph.events.append(Event(self.call.at, Rule.CALLEE, ESCAPES, *self.pointer(position), position))
        unknown = Behaviour(arguments=(Fate(hazards=facts.UNSEEN),) * len(arguments))
        inner = replace(self.call, arguments=arguments, result=None, behaviour=unknown, first_slot=slot, own=False)
        self.calls.indirect(inner, Signature(signature, "ccc", unknown), self.pointer(position))

    def word(self, number: int) -> Span:
        return number * self.graph.word, 0, False, self.graph.word


def _copy(call: LibraryCall) -> None:
    size = call.number(2)
    to, source = call.access(0, WRITE, size), call.access(1, READ, size)
    call.graph.copy(source, to, size, call.call.at, 1)
    call.returns(to)


def _fill(call: LibraryCall) -> None:
    size, zeroes = call.number(2), call.number(1) == 0
    span = frozenset({(0, 0, False, size)}) if size and size < 2**30 else FROM_THERE_ON
    whole = zeroes and (size is None or size >= call.graph.word)
    to = call.access(0, WRITE, size, None if whole else span)
    if whole:
        call.graph.fill(to, span, call.graph.null)
    call.returns(to)


def _parse_number(call: LibraryCall) -> None:
    text, end = call.access(0, READ, plain=FROM_THERE_ON), call.access(1, WRITE, call.graph.word)
    call.graph.store((text[0], shifted(text[1], UPWARD)), end, call.word(0), call.call.at, 0)


def _next_token(call: LibraryCall) -> None:
    """`strtok_r` goes on in the text that it is given, or else in the one that it saved."""
    graph, at, saved = call.graph, call.call.at, call.access(2, READ_WRITE, call.graph.word)
    call.access(1, READ, plain=FROM_THERE_ON)
    given = call.access(0, READ_WRITE, plain=FROM_THERE_ON)
    call.graph.use(Event(at, Rule.NULL_TEST, Fate(facts.IS_NULL, 0, False), *given, 0))
    text = graph.union([given, graph.load(saved, call.word(0), at, at)])
    further = text[0], shifted(text[1], UPWARD)
    call.reach(further, Fate(0, READ_WRITE, False), FROM_THERE_ON)
    graph.store(further, saved, call.word(0), at, None)
    call.returns(graph.union([further, graph.nothing]))


def _allocate_aligned(call: LibraryCall) -> None:
    made = call.graph.pointer_to(call.graph.make(Kind.HEAP, call.call.at))
    call.graph.store(made, call.access(0, WRITE, call.graph.word), call.word(0), call.call.at, None)


def _element(call: LibraryCall, base: Pointer, size: int | None) -> Pointer:
    return base[0], shifted(base[1], (0, size & -size if size and size < 2**30 else 1, False))


_COMPARISON = types.function(types.I32, (types.PTR, types.PTR))


def _sort(call: LibraryCall) -> None:
    size = call.number(2)
    in_words = size is not None and size % call.graph.word == 0
    base = call.access(0, READ_WRITE, plain=None if in_words else FROM_THERE_ON)
    if in_words:
        call.graph.copy(base, base, None, call.call.at, 0)
    call.call_back(3, _COMPARISON, [_element(call, base, size)] * 2, None)


def _search(call: LibraryCall) -> None:
    element = _element(call, call.access(1, 0), call.number(3))
    call.call_back(4, _COMPARISON, [call.access(0, 0), element], 0)
    call.returns(element)
    call.returns(call.graph.nothing)


def _fork(call: LibraryCall) -> None:
    """The threads get their numbers, and then the variadic arguments. All have ended when the call does."""
    call.access(0, READ, plain=FROM_THERE_ON)
    passed = [argument and call.access(3 + position, 0) for position, argument in enumerate(call.call.arguments[3:])]
    signature = types.function(types.VOID, (types.PTR, types.PTR, *call.types[3 : len(call.call.arguments)]))
    call.call_back(2, signature, [call.graph.anything, call.graph.anything, *passed], None)


def _links(*words: int, writes: bool) -> Callable[[LibraryCall], None]:
    """A routine of a C++ list or tree, which walks and rewrites only these words of each node, and a tree's colour."""

    def model(call: LibraryCall) -> None:
        graph, at, access = call.graph, call.call.at, READ_WRITE if writes else READ
        nodes: Pointer = graph.variable(), ZERO
        for position, argument in enumerate(call.call.arguments):
            if argument:
                graph.flow(call.access(position, access), nodes[0])
        for number in words:
            graph.flow(graph.load(nodes, call.word(number), at, at), nodes[0])
            if writes:
                graph.store(nodes, nodes, call.word(number), at, None)
        if writes:
            graph.fill(nodes, frozenset(map(call.word, words)), graph.null)
        call.reach(nodes, Fate(facts.ADDRESS, access, False), None if 0 in words else frozenset({call.word(0)}))
        call.returns(nodes)

    return model


def _characters(call: LibraryCall, position: int, fate: Fate) -> Pointer:
    """A `std::string` starts with a pointer to its characters, which may lie further on in itself."""
    string = call.access(position, fate.access, plain=frozenset({(call.graph.word, 1, False, 1)}))
    characters = call.graph.load(string, call.word(0), call.call.at, (call.call.at, position))
    call.reach(characters, fate, FROM_THERE_ON)
    return string


def _allocate(call: LibraryCall) -> Object:
    """By `new`, which a program may replace."""
    made = call.graph.make(Kind.HEAP, call.call.at)
    made.kept = True
    call.reach(call.graph.pointer_to(made), Fate(0, WRITE, False), FROM_THERE_ON)
    return made


def _use_string(call: LibraryCall, fate: Fate, source: int | None = None) -> Pointer:
    """The argument `source` is another string, and any further pointer is to characters that it reads."""
    string = _characters(call, 0, fate)
    for position, argument in enumerate(call.call.arguments):
        if position == source:
            _characters(call, position, Fate(facts.ADDRESS, READ, False))
        elif position and argument:
            call.reach(call.access(position, READ, plain=FROM_THERE_ON), Fate(facts.ADDRESS, 0, False))
    return string


def _search_string(call: LibraryCall, source: int | None = None) -> None:
    _use_string(call, Fate(facts.ADDRESS, READ, False), source)


def _shorten_string(call: LibraryCall) -> None:
    _use_string(call, Fate(0, READ_WRITE, False))


def _grow_string(call: LibraryCall, source: int | None = None) -> None:
    string = _use_string(call, Fate(facts.ADDRESS, READ_WRITE, True), source)
    for buffer in (call.graph.pointer_to(_allocate(call)), (string[0], shifted(string[1], call.word(2)[:3]))):
        call.graph.store(buffer, string, call.word(0), call.call.at, None)
    call.reach(string, Fate(facts.ADDRESS, 0, False))
    call.returns(string)


def _create_string(call: LibraryCall) -> None:
    call.access(0, 0)
    call.access(1, READ_WRITE, plain=frozenset({call.word(0)}))
    call.returns(call.graph.pointer_to(_allocate(call)))


def _same_object(call: LibraryCall) -> None:
    call.returns(call.access(0, 0))


def _masked(call: LibraryCall) -> None:
    """Only a few low bits keep it near its object. The difference from what else is left may be the whole address."""
    call.returns((call.access(0, 0)[0], ANYWHERE))
    if (mask := call.number(1)) is None or mask + _PAGE < 1 << call.types[1].size:
        call.returns(call.graph.nothing)


OWN_WORK = {
    "@qsort": (facts.SYNCS | facts.HANGS, facts.read_memory("inaccessiblemem: readwrite, errnomem: write")),
    "@bsearch": (facts.HANGS, 0),
}
"""The effects and the memory of these without their callbacks. `qsort` may allocate."""
COPIES = ("@memcpy", "@memmove", "memcpy", "memcpy.inline", "memmove")
MODELS: dict[str, Callable[[LibraryCall], None]] = {
    **dict.fromkeys(COPIES, _copy),
    **dict.fromkeys(("@memset", "memset", "memset.inline"), _fill),
    **dict.fromkeys((f"@{name}" for name in libcalls.NUMBER_PARSERS), _parse_number),
    **dict.fromkeys(FORKS, _fork),
    **dict.fromkeys((f"@{name}" for name in libcalls.LIST_ROUTINES), _links(0, 1, writes=True)),
    **dict.fromkeys((f"@{name}" for name in libcalls.TREE_WALKS), _links(1, 2, 3, writes=False)),
    **dict.fromkeys((f"@{name}" for name in libcalls.TREE_CHANGES), _links(1, 2, 3, writes=True)),
    **dict.fromkeys((f"@{name}" for name in libcalls.STRING_CHANGES), _grow_string),
    **dict.fromkeys((f"@{name}" for name in libcalls.STRING_SEARCHES), _search_string),
    f"@{libcalls.STRING_COMPARE}": lambda call: _search_string(call, 1),
    f"@{libcalls.STRING_ERASE}": _shorten_string,
    f"@{libcalls.STRING_ASSIGN}": lambda call: _grow_string(call, 1),
    f"@{libcalls.STRING_CREATE}": _create_string,
    "@strtok_r": _next_token,
    "@posix_memalign": _allocate_aligned,
    "@qsort": _sort,
    "@bsearch": _search,
    "threadlocal.address": _same_object,
    "ptrmask": _masked,
}
"""By the callee's name, or an intrinsic's family."""
