"""Reads a function once, and keeps all that does not depend on what is deduced for other functions.

This is the only step that looks anything up in the module, so a summary stands for as long as its text and those
lookups do. Later steps are pure functions of a summary and their inputs, and are remembered on it.
"""

import itertools
from collections.abc import Callable, Hashable
from copy import copy
from typing import Any, NamedTuple, TypeVar

from irls.analysis import meanings
from irls.analysis.control.loops import counted_loops
from irls.analysis.meanings import REFUSE
from irls.analysis.memory import statics
from irls.analysis.memory.metadata import may_say_constant
from irls.analysis.memory.places import Places
from irls.analysis.memory.statics import Shape, Static
from irls.analysis.solve import facts, formats, libcalls, sites
from irls.analysis.solve.linkage import EXACT_LINKAGES, is_final
from irls.analysis.solve.sites import Site
from irls.grammar.entity import Entity
from irls.ir.definitions import GlobalValue, Header, Variable
from irls.ir.instructions import ADDRESS_SLOT, Attributes, Form, Instruction, accessed_type
from irls.ir.scope import Lookup, Scope
from irls.ir.types import Type
from irls.ir.values import FILE_MARK, Const, Value, bare, integer_value, is_global, leaves, unquote, written_name
from irls.lazy import cached_property

T = TypeVar("T")
_MOST_REMEMBERED = 28
_clock = itertools.count()
_CALLS = meanings.words("facts", "calls")
_ON_A_LOAD = ("!align", "!nonnull", "!noundef", "!dereferenceable", "!dereferenceable_or_null")
_POINTEES = ("byval", "byref", "sret")
_POISONING, _DEFINED = (meanings.words("facts", rule, "parameter") for rule in ("poisoning", "defined"))
_TELLING = frozenset({"!captures", "!llvm.loop", *_ON_A_LOAD})
_TYPE_TAGS = meanings.words("heap", "may-say-constant")
_FORMAT_SLOT = formats.FORMAT_SLOT | formats.SCAN_SLOT
_GPUS = ("nvptx", "amdgcn", "r600", "spir")


def _has_prefix(scope: Scope, header: Header) -> bool:
    """Then it is the bytes before the function's address that are aligned."""
    words = {*header.data, *scope.attributes(header.attributes), *(kind for kind, _ in header.attachments)}
    return not words.isdisjoint(("prefix", '"patchable-function-prefix"', "!kcfi_type", "!func_sanitize"))


def _global(scope: Scope, name: str) -> tuple[int, bool, Static | None]:
    """A query: the alignment of a global's address, whether it is laid out here with that, and what it holds."""
    found, layout, static = scope.definition(name), scope.layout, scope.ask(statics.static, name)
    if isinstance(found, Header):
        own = found.words.get("align", 1) * layout.function_pointer_follows_align
        return 1 if _has_prefix(scope, found) else max(layout.function_pointer, own), False, static
    if isinstance(found, Variable) and found.kind in ("global", "constant"):
        laid_out = "align" in found.words and found.initializer is not None and "section" not in found.words
        return found.words.get("align", 1), laid_out and found.linkage in EXACT_LINKAGES, static
    return 1, False, static


def _extent(scope: Scope, name: str) -> tuple[int | None, int]:
    """A query: how many bytes a global surely has, or None where it may not be there at all, and its address space.

    The definition that the linker picks may not be smaller than a declaration.
    """
    found = scope.definition(name)
    if not isinstance(found, GlobalValue):
        return None, 0
    space, is_data = scope.address_type(found).size, isinstance(found, Variable)
    if found.linkage == "extern_weak" or any(kind == "!absolute_symbol" for kind, _ in found.attachments):
        return None, space
    if isinstance(found, Variable) and found.kind not in ("global", "constant"):
        return None, space
    # A thread's own copy ends with the thread.
    extent = scope.extent(found.type) if is_data and "thread_local" not in found.words else None
    return (extent.size if extent and not extent.scalable else 0), space


def _form(scope: Scope, form: Form) -> tuple[str, frozenset[int], dict[Type, Shape]]:
    """A query: the word for which the facts refuse it, its address spaces, and the shapes of what it moves."""
    moved = [accessed_type(form)] if form.op in ADDRESS_SLOT else []
    moved += [each["byval"] for each in form.call.parameters if each.get("byval")] if form.call else []
    spaces = frozenset(each.scalar.size for each in (*form.types, form.result) if each and each.scalar.kind == "ptr")
    refused = "" if form.call else meanings.of_form(form).facts.get(REFUSE, "")
    return refused, spaces, {type_: scope.ask(statics.shape, type_) for type_ in moved}


def _default_align(scope: Lookup, form: Form) -> int:
    """Of an access that states none. For `cmpxchg` and `atomicrmw` it is the size, whatever the layout says."""
    if (extent := scope.extent(accessed_type(form))) is None:
        return 1
    return extent.align if form.op in ("load", "store") else max(extent.size & -extent.size, 1)


def _strings(scope: Lookup, reference: Value | None) -> list[str]:
    node = scope.node(reference)
    return [unquote(v[1:]) for v in node.values if type(v) is str and v[:2] == '!"'] if node else []


def _must_progress(scope: Lookup, loop: Value) -> bool:
    """A loop's node names itself first. LLVM reads an operand of the option as a switch, so one with any is ignored."""
    node = scope.node(loop)
    options = filter(None, map(scope.node, node.values[1:])) if node and node.values[:1] == (loop,) else ()
    named = [each for each in options if each.values[:1] == ('!"llvm.loop.mustprogress"',)]
    return bool(named) and all(len(each.values) == 1 for each in named)


class Withdrawal(NamedTuple):
    """What a function is seen to do, whatever its attributes say. `shares_result` is against `noalias`."""

    behaviour: facts.Behaviour
    shares_result: bool


class _Kept:
    """A step's result. It has its own age, since inputs are too slow to hash for their order in a table to tell it."""

    __slots__ = ("result", "used")

    def __init__(self, result: Any) -> None:
        self.result, self.used = result, next(_clock)


class Summary:
    def __init__(self, scope: Lookup, entity: Entity) -> None:
        self.header, self.body = header, body = entity.built(scope)
        self.attributes = scope.attributes(header.attributes)
        self.promised, self.traits = sites.declared(header, self.attributes)
        """What the header says, even where `allockind` or `without` has taken some of it back."""
        written = sites.across_files(scope, header.name, self.promised)
        self.written = sites.freeing(written, self.attributes, [each.attributes for each in header.parameters])
        self.on_gpu, self.stack_space = scope.triple.startswith(_GPUS), scope.layout.spaces["A"]
        self.layout_known = scope.layout.known
        self.meaning = meanings.of_function(header, self.attributes)
        self.opaque = self.meaning.facts.get(REFUSE, "")
        """The word because of which the body is not the whole story."""
        self.final = is_final(scope, header)
        """Whether no other body can take this one's place."""
        self.sites: dict[int, Site] = {}
        self.accesses: dict[int, int] = {}
        """Each load, store and atomic with its alignment."""
        self.store_captures: dict[int, int] = {}
        self.aligned: dict[Value, int] = {}
        """The alignment that the text gives an alloca, a global or a loaded pointer."""
        self.sizes: dict[Value, int] = {}
        """Each alloca, and each global that is sure to exist, with the bytes that it is sure to have."""
        self.stated: dict[Value, Attributes] = {}
        """As attributes, what metadata says of a loaded value, or a pointee type adds to a parameter's own."""
        self.statics: dict[Value, Static] = {}
        self.shapes: dict[Type, Shape] = {}
        """Of the types that it loads, stores and passes by value."""
        self.spaces = {0}
        """The address spaces of its pointers."""
        self._space_of: dict[Value, int] = {}
        self.laid_out: set[Value] = set()
        self.mentions: set[str] = {name for _, value in header.data.values() for name in leaves(value)}
        """The globals that are used in any way but as the callee of a call of their own type."""
        self.progressing: set[int] = set()
        """The blocks whose branch has `llvm.loop.mustprogress`."""
        self.constant_tag = ""
        """`!tbaa` or its kin, where one calls what it accesses constant."""
        self._remembered: dict[Hashable, _Kept] = {}
        self.literals: set[Value] = set()
        """Which of `null`, `undef` and `poison` it has as operands, and `null` within one too."""
        constants = self._read(scope)
        self.returns_twice = next((i for i, site in self.sites.items() if "returns_twice" in site.attributes), None)
        """A call such as `setjmp`, which makes a cycle that the graph does not show."""
        self.places = Places(scope, body, self.sites, constants, self.returns_twice is None)
        for name in sorted(filter(is_global, self.mentions)):
            self.aligned[name], laid_out, static = scope.ask(_global, name)
            size, self._space_of[name] = scope.ask(_extent, name)
            if size is not None:
                self.sizes[name] = size
            if static:
                self.statics[name] = static
            if laid_out:
                self.laid_out.add(name)
        for name, _, own, *_ in header.parameters:
            extent = next((scope.extent(own[word]) for word in _POINTEES if own.get(word)), None)
            if extent and not extent.scalable and extent.size > own.get("dereferenceable", 0):
                self.stated[name] = {**own, "dereferenceable": extent.size}
        self.targets = tuple(dict.fromkeys(site.target for site in self.sites.values() if site.target))
        self.tables = tuple([static for static in self.statics.values() if static.functions])
        self.named = tuple(dict.fromkeys([*self.targets, *(name for each in self.tables for name in each.functions)]))
        """The functions that it calls, or may get the address of by itself."""
        self.word = max(scope.layout.pointer()[0] // 8, 1)
        self.address_bits = scope.layout.pointer()[2] if self.layout_known else 8
        """How many low bits of a plain `ptr` are sure to be its address."""
        self.has_offsets = all(scope.layout.pointer(space)[2] >= 32 for space in self.spaces)
        """Whether offsets that differ lead to different bytes. Narrow ones wrap too soon."""
        self.null_is_address = len(self.spaces) > 1 or "null-is-address" in self.meaning.facts
        self.calls_through_pointers = False
        for index, site in self.sites.items():
            self.null_is_address |= "null-is-address" in site.meaning.facts
            if not site.intrinsic and (not site.target or site.library):
                self.calls_through_pointers |= not site.target or bare(site.target) in libcalls.CALLING_BACK
                if site.target in _FORMAT_SLOT:
                    self.sites[index] = self._formatted(index, site)

    def _read_type_tags(self, scope: Lookup) -> str:
        """The kind of an attachment that says its access is of constant memory, if one does."""
        for kind in sorted(_TYPE_TAGS):
            places = {form: form.attachments.index(kind) for form in self.body.forms if kind in form.attachments}
            tagged = (each.metadata[places[each.form]] for each in self.body.instructions if each.form in places)
            if places and any(scope.ask(may_say_constant, kind, each) for each in dict.fromkeys(tagged)):
                return kind
        return ""

    def is_exact(self, whole_program: bool) -> bool:
        """Whether callers may rely on the body."""
        return (whole_program or self.final) and not self.opaque

    def null_is_address_in(self, type_: Type | None, site: Site | None = None) -> bool:
        """Whether an object may lie at the null of this type, here or in the callee of `site`."""
        if "null-is-address" in self.meaning.facts or (site and "null-is-address" in site.meaning.facts):
            return True
        return type_ is None or (type_.kind == "ptr" and type_.size != 0)

    def null_is_address_at(self, constant: Value) -> bool:
        if isinstance(constant, Const):
            return self.null_is_address_in(constant.type)
        return "null-is-address" in self.meaning.facts or self._space_of.get(constant, 0) != 0

    def may_poison(self, index: int) -> bool:
        """Whether a flag, an attachment or an attribute of an instruction can make its result poison."""
        op, _, form, _, _ = self.body.instructions[index]
        rules, site = meanings.of_form(form).facts, self.sites.get(index)
        # LLVM accepts `!noundef` on any instruction, but gives it a meaning only on a load.
        if (op == "load" and "defined" in rules) or (site and not _DEFINED.isdisjoint(site.result)):
            return False
        positions = (site.result, *site.parameters) if site else ()
        return "poisoning" in rules or any(
            _DEFINED.isdisjoint(each) and not _POISONING.isdisjoint(each) for each in positions
        )

    def surely_aligned(self, root: Value) -> int:
        """As `aligned`, but a frame that is not realigned may give an alloca less than it asks for."""
        falls_short = "unaligned-frame" in self.meaning.facts and self.places.is_alloca(root)
        return 1 if falls_short else self.aligned.get(root, 1)

    def is_static(self, alloca: int) -> bool:
        return self.body.block_of[alloca] == 0 and self.is_fixed(alloca)

    def is_fixed(self, alloca: int) -> bool:
        """Whether it is static when it stands in the entry block."""
        instruction = self.body.instructions[alloca]
        constant = all(integer_value(count) is not None for count in instruction.args)
        return constant and "inalloca" not in instruction.form.flags

    def is_permanent(self, alloca: int) -> bool:
        """Whether no `stackrestore` can release it."""
        return self.is_static(alloca) and alloca < self._first_stacksave

    @cached_property
    def _first_stacksave(self) -> int:
        return next((i for i, site in self.sites.items() if site.intrinsic == "stacksave"), len(self.body.instructions))

    @cached_property
    def restores(self) -> list[int]:
        return [index for index, site in self.sites.items() if site.intrinsic == "stackrestore"]

    @cached_property
    def markers(self) -> dict[Value, list[int]]:
        """For a root, the lifetime markers on it."""
        found: dict[Value, list[int]] = {}
        for index, site in self.sites.items():
            if site.intrinsic.startswith("lifetime."):
                for value in self.body.instructions[index].arguments[-1:]:
                    found.setdefault(self.places.place(value).root, []).append(index)
        return found

    @cached_property
    def untargeted(self) -> list[int]:
        """The calls that may reach any function whose address is taken."""
        return [index for index, site in self.sites.items() if not site.target and not site.intrinsic]

    def known_as(self, written: Value) -> str:
        """The name by which other functions know a global. In a project, two files may spell different ones alike."""
        return static.name if (static := self.statics.get(written)) else str(written)

    def written_as(self, known: str) -> str:
        """The inverse. For a global that the function does not mention, a name that is none of its own."""
        written = written_name(known)
        return written if self.known_as(written) == known else known if known != written else known + FILE_MARK

    def format_of(self, index: int) -> bytes | None:
        """The text of the format of a call of `printf` or its kin, where it is a constant."""
        site = self.sites[index]
        slot = _FORMAT_SLOT.get(site.target or "") if site.library else None
        place = self.places.place(self.body.instructions[index].args[slot] if slot is not None else "null")
        static = self.statics.get(place.root)
        return static.text if static and static.exact and place.is_root else None

    def _formatted(self, index: int, site: Site) -> Site:
        text, fixed = self.format_of(index), _FORMAT_SLOT[site.target or ""] + 1
        passed = self.body.instructions[index].form.types[fixed : len(site.parameters)]
        read = formats.scan_fates if site.target in formats.SCAN_SLOT else formats.fates
        if text is None or (fates := read(text, [each.kind for each in passed])) is None:
            return site
        arguments = (*site.written.arguments[:fixed], *fates)
        return site._replace(written=sites.meet(site.written, facts.Behaviour(arguments=arguments)))

    def _read(self, scope: Lookup) -> list[Const]:
        constants, operands, mentions = [], list[Value](), self.mentions
        no_builtins = frozenset(name for name in self.attributes if name.startswith('"no-builtin'))
        for index, instruction in enumerate(self.body.instructions):
            op, _, form, args, metadata = instruction
            if op in _CALLS:
                site = self.sites[index] = sites.site_of(scope, instruction, no_builtins)
                self.opaque = self.opaque or site.meaning.facts.get("deoptimises", "")
                if site.target:
                    args = args[: len(site.parameters)] + args[len(site.parameters) + 1 :]
            elif op in ADDRESS_SLOT:
                self.accesses[index] = form.align or _default_align(scope, form)
            elif op == "alloca" and form.type:
                name, extent = self.body.names[index] or "", scope.extent(form.type)
                self.aligned[name] = form.align or (extent.align if extent else 1)
                count = (integer_value(args[0], form.types[0].size) or 0) if args else 1
                # The call that takes an `inalloca` also releases it.
                count *= "inalloca" not in form.flags
                self.sizes[name] = extent.size * max(count, 0) if extent and not extent.scalable else 0
            if metadata and not _TELLING.isdisjoint(form.attachments):
                self._read_metadata(scope, index, instruction)
            operands += args
        self.constant_tag = self._read_type_tags(scope)
        for form in self.body.forms:
            refused, spaces, shapes = scope.ask(_form, form)
            self.opaque = self.opaque or refused
            self.spaces.update(spaces)
            self.shapes.update(shapes)
        for value in dict.fromkeys(operands):
            if type(value) is not str:
                mentions.update(filter(is_global, leaves(value)))
                if type(value) is Const:
                    constants.append(value)
                    self.literals.update({"null"}.intersection(leaves(value)))
            elif value[0] == "@":
                mentions.add(value)
            elif value in ("null", "undef", "poison"):
                self.literals.add(value)
        return constants

    def _read_metadata(self, scope: Lookup, index: int, instruction: Instruction) -> None:
        for kind, reference in zip(instruction.form.attachments, instruction.metadata, strict=True):
            if kind == "!captures" and (components := _strings(scope, reference)):
                self.store_captures[index] = facts.read_components(" ".join(components))
            elif kind in _ON_A_LOAD and instruction.op == "load":
                name, node = self.body.names[index] or "", scope.node(reference)
                number = max(integer_value(next(leaves(node), None)) or 0, 0) if node else 0
                if kind == "!align":
                    self.aligned[name] = number = min(number & -number, facts.MAX_ALIGN) or 1
                self.stated[name] = {**self.stated.get(name, {}), kind[1:]: number}
            elif kind == "!llvm.loop" and instruction.targets and _must_progress(scope, reference):
                self.progressing.add(self.body.block_of[index])

    @cached_property
    def counted(self) -> frozenset[int]:
        return counted_loops(self.places)

    def without(self, own: str, *withdrawn: tuple[str, Withdrawal]) -> "Summary":
        """A copy in which these functions, itself (`own`) or its callees, no longer make the promises they break."""
        other, lost = copy(self), dict(withdrawn)
        other._remembered, other.sites = {}, dict(self.sites)
        if own in lost:
            other.written = facts.join(self.written, lost[own].behaviour)
        for index, site in self.sites.items():
            if site.target in lost:
                behaviour, shares_result = lost[site.target]
                joined = facts.join(site.written, behaviour)
                written = joined._replace(arguments=joined.arguments + site.written.arguments[len(joined.arguments) :])
                result = {word: each for word, each in site.result.items() if word != "noalias" or not shares_result}
                other.sites[index] = site._replace(written=written, result=result)
        return other

    def forget(self) -> None:
        """Its steps refer back to it, so its entity calls this when it lets go."""
        remembered, self._remembered = self._remembered, {}
        for kept in list(remembered.values()):
            if isinstance(kept.result, type(self)):
                kept.result.forget()

    def remember(self, step: Callable[..., T], *inputs: Hashable) -> T:
        """`step(self, *inputs)`, computed once for recent inputs."""
        if kept := self._remembered.get(key := (step, *inputs)):
            kept.used = next(_clock)
            result: T = kept.result
            return result
        self._remembered[key] = _Kept(result := step(self, *inputs))
        if len(self._remembered) > _MOST_REMEMBERED:
            oldest, dropped = min(self._remembered.copy().items(), key=lambda item: item[1].used)
            if self._remembered.pop(oldest, None) and isinstance(dropped.result, Summary):
                dropped.result.forget()
        return result
