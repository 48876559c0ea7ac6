"""What a call may lead to, for the questions that any body in view bears on, even one that can be replaced.

An indirect call may lead to each function of its type whose address is taken, and to such a library function of any
type. Code out of view is taken to call back only the functions that its caller names: with more, nearly every function
would count as recursive.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from irls.analysis import meanings
from irls.analysis.memory.placement import stated_align
from irls.analysis.solve.facts import CALLS_BACK
from irls.analysis.solve.libcalls import HEAP_ONLY, JUMPING, RESIZING
from irls.analysis.solve.summary import Summary
from irls.ir.cfg import components_from
from irls.ir.values import Const, Value, bare, is_global, is_local


class Promises(NamedTuple):
    """What some code says of any memory: a word by which it does not change, and the most alignment."""

    unchanging: str = ""
    align: int = 1
    heap_only: str = ""
    """A function that it calls or may get the address of, which asks the allocator about a block."""
    measures: bool = False
    """Whether it asks `llvm.objectsize`."""
    marks: bool = False
    """Whether it has a lifetime marker on a pointer whose object the text does not show, as before LLVM 22."""
    jumps: bool = False
    """Whether it calls `longjmp` or its kin, or may get the address of one."""
    constant_tag: str = ""
    """As `unchanging`, but no event shows which objects it is said of."""
    resizer: str = ""
    """`realloc` or its kin, where it calls one or may get the address of one."""
    calls_any: bool = False
    """Whether it calls through a pointer that is not plainly one of the functions that it names."""


def together(promises: Iterable[Promises]) -> Promises:
    return Promises._make(map(max, zip(Promises(), Promises(), *promises, strict=True)))


class Outgoing(NamedTuple):
    """All that is read here of one function, as plain data. Types are given by their text."""

    type: str = ""
    promises: Promises = Promises()
    targets: tuple[str, ...] = ()
    mentions: tuple[str, ...] = ()
    sealed: tuple[str, ...] = ()
    """The targets whose calls say that they do not call back."""
    indirect: tuple[str, ...] = ()
    """The types of its calls through pointers."""


def either(bodies: Sequence[Outgoing]) -> Outgoing:
    """Of a name that may get any of these bodies."""
    if len(bodies) == 1:
        return bodies[0]
    calling_back = {target for each in bodies for target in each.targets if target not in each.sealed}
    targets = tuple(dict.fromkeys(target for each in bodies for target in each.targets))
    return Outgoing(
        bodies[0].type,
        together(each.promises for each in bodies),
        targets,
        tuple(dict.fromkeys(name for each in bodies for name in each.mentions)),
        tuple([target for target in targets if target not in calling_back]),
        tuple(dict.fromkeys(type_ for each in bodies for type_ in each.indirect)),
    )


def outgoing(summary: Summary) -> Outgoing:
    open_calls = [(index, site.target) for index, site in summary.sites.items() if site.written.effects & CALLS_BACK]
    calling_back = {target for _, target in open_calls}
    called = (summary.body.instructions[index].form.type for index, target in open_calls if target is None)
    return Outgoing(
        summary.header.type.text,
        _promises(summary),
        summary.targets,
        tuple(sorted(filter(is_global, summary.mentions))),
        tuple([target for target in summary.targets if target not in calling_back]),
        tuple(dict.fromkeys(map(str, called))),
    )


class Reach:
    """`calls` is None for a function out of view. `taken` gives those of a type whose address is taken.

    `addressed` gives every global whose address is taken, declared ones too.
    """

    def __init__(
        self,
        calls: Callable[[str], Outgoing | None],
        taken: Callable[[str], Sequence[str]],
        addressed: Callable[[], Iterable[str]],
    ) -> None:
        self._calls, self._taken = cache(calls), taken
        self._through_pointers = cache(lambda: _by_name(addressed()))
        self._found: dict[str, tuple[bool, Promises]] = {}

    def _callees(self, name: str) -> Sequence[str]:
        """One node, named by the type, stands for all functions of that type, which keeps the graph linear."""
        if (calls := self._calls(name) if is_global(name) else None) is None:
            return self._taken(name)
        unseen = {target for target in calls.targets if not self._calls(target)}
        named = calls.mentions if calls.indirect or unseen.difference(calls.sealed) else ()
        return [*(each for each in calls.targets if each not in unseen), *filter(self._calls, named), *calls.indirect]

    def of(self, name: str) -> tuple[bool, Promises]:
        """Whether it may recurse, and the promises of it and all below it. Only what it leads to is visited."""
        for members, edges in components_from([name], self._callees, self._found):
            own = [each.promises for each in map(self._calls, members) if each]
            own += [self._through_pointers()] if any(each.calls_any for each in own) else []
            below = together([*own, *(self._found[each][1] for each in edges)])
            recurses = len(members) > 1 or members[0] in self._callees(members[0])
            self._found.update(dict.fromkeys(members, (recurses, below)))
        return self._found[name]


def _promises(summary: Summary) -> Promises:
    forms = [form for form in summary.body.forms if form.attachments]
    found = *(site.meaning for site in summary.sites.values()), *map(meanings.of_form, forms)
    aligns = [1, *summary.accesses.values(), *(align for name, align in summary.aligned.items() if is_local(name))]
    aligns += [parameter.attributes.get("align", 1) for parameter in summary.header.parameters]
    for at, site in summary.sites.items():
        if "stated-align" in site.meaning.heap:
            aligns += [stated_align(summary, at, slot) for slot in range(len(summary.body.instructions[at].args))]
    own = (site for site in summary.sites.values() if "realloc" in site.attributes.get("allockind", ""))
    stated = Promises(
        unchanging=max((meaning.heap.get("unchanging", "") for meaning in found), default=""),
        align=max(aligns),
        measures=any("measures" in meaning.heap for meaning in found),
        marks=any(is_local(root) and not _is_made_here(summary, root) for root in summary.markers),
        constant_tag=summary.constant_tag,
        resizer=max((bare(site.target or "@realloc") for site in own), default=""),
        calls_any=not all(_names_its_callees(summary, at) for at in summary.untargeted),
    )
    # `named` lacks a function that is not followed through a pointer, or that is called with another type.
    return together([stated, _by_name([*summary.named, *summary.mentions])])


def _names_its_callees(summary: Summary, call: int) -> bool:
    callee = summary.body.instructions[call].args[len(summary.sites[call].parameters)]
    found = summary.places.defining(callee)
    choices = found[1].args[1:] if found and found[1].op == "select" else [callee]
    return all(each == "null" or each in summary.statics or _is_assembly(each) for each in choices)


def _is_assembly(value: Value) -> bool:
    return isinstance(value, Const) and value.op == "asm"


def _by_name(names: Iterable[str]) -> Promises:
    """What the C library's functions among these do. An assembler name may have Mach-O's underscore, or a version."""
    symbols = set(map(bare, filter(is_global, names)))
    spelled = [symbol.removeprefix("\1").partition("@")[0] for symbol in symbols if "\1" in symbol or "@" in symbol]
    symbols.update(spelled, [symbol.removeprefix("_") for symbol in spelled])
    heap_only, resizer = (max(each & symbols, default="") for each in (HEAP_ONLY, RESIZING))
    return Promises(heap_only=heap_only, jumps=not JUMPING.isdisjoint(symbols), resizer=resizer)


def _is_made_here(summary: Summary, root: Value) -> bool:
    site = summary.sites.get(summary.body.defs.get(str(root), -1))
    return summary.places.is_alloca(root) or bool(site and site.allocator)
