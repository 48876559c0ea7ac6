"""A file's scope in a project: each global that another file defines has that definition, as it would once linked."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from irls.analysis.solve.linkage import MOST_ALIASES
from irls.document import Module
from irls.ir import types
from irls.ir.definitions import Definition, Directive, GlobalValue, Header, Variable, is_declaration
from irls.ir.scope import LINKED_LAYOUTS, Scope
from irls.ir.values import FILE_MARK, Const, Typed, Value, is_global, is_numbered, written_name
from irls.project.demands import with_demands
from irls.project.index import stated_layout
from irls.project.interfaces import Interface, agree, definition_of, is_firm, signature
from irls.project.link import Link, Verdict

_LARGE = 10_000
_EMITTED = ("external", "weak", "weak_odr", "common")
_NO_CALL_FITS = types.function(types.OPAQUE, (), variadic=True)
"""Variadic, so that it passes for a function without a prototype, whose calls get no further warning."""


class Target(NamedTuple):
    """What the linker makes of a name."""

    tag: str
    verdict: Verdict
    interface: Interface


def targets_of(link: Link, names: Iterable[str]) -> dict[str, Target]:
    """Any name may need `LINKED_LAYOUTS` too, so that comes along, with its text for a signature."""
    bindings = ((name, link.binding(name)) for name in names)
    targets = {name: Target(found.tag, found.verdict, found.symbol.interface) for name, found in bindings if found}
    if link.layouts:
        targets[LINKED_LAYOUTS] = Target("", Verdict.UNDECIDED, Interface(link.layouts, "", ""))
    return targets


class Naming(NamedTuple):
    """Turns link names into those of one solve, in which the functions of the file `home` keep their own.

    `shadowed` are the names that mean something else there than to the linker. The linker's get a mark.
    """

    home: str = ""
    shadowed: frozenset[str] = frozenset()

    def shown(self, name: str) -> str:
        written, _, tag = name.partition(FILE_MARK)
        if tag:
            return written if tag == self.home else name
        return written + FILE_MARK if written in self.shadowed else written


def keeps_copy(verdict: Verdict, is_whole: bool) -> bool:
    """Whether a file's calls go to its own copy of a function, which is as good as any unless one is relied on."""
    return verdict is Verdict.EQUIVALENT and not is_whole


def _defines(value: GlobalValue) -> bool:
    return not is_declaration(value)


class _Definitions:
    def __init__(self, module: Module, tag: str, targets: Mapping[str, Target], naming: Naming, is_whole: bool) -> None:
        self._module, self._own, self._tag = module, module.scope, tag
        self._targets, self._naming, self._is_whole = targets, naming, is_whole

    def find(self, name: str) -> Definition | None:
        """A name with a mark comes from another file's table, and is never one of this file's by chance."""
        if name == LINKED_LAYOUTS:
            listed = None if stated_layout(self._own) else self._targets.get(name)
            return listed and Directive(name=name, text=listed.interface.signature, value=listed.interface.signature)
        if name.endswith(FILE_MARK + self._tag):
            name = written_name(name)
        if FILE_MARK in name:
            target = self._targets.get(name.removesuffix(FILE_MARK))
            return self._foreign(written_name(name), target) if target else None
        if large := self._large(name):
            return self._foreign(name, self._targets[large])
        own, target = self._own.definition(name) if name[0] == "@" else None, self._targets.get(name)
        if target and name not in self._module.symbols:
            # Another file's table leads to it.
            return self._foreign(name, target)
        if not isinstance(own, GlobalValue) or target is None or self._stands(own, target):
            if isinstance(own, Variable) and own.kind == "alias" and not is_firm(self._own, own):
                return replace(own, text=f"{own.text} weak", linkage="weak")
            return self._own.find(name)
        if not target.verdict.prevails:
            return _declared(own)
        foreign = self._foreign(name, target) if agree(signature(self._own, own), target.interface.signature) else None
        if isinstance(own, Header) and isinstance(foreign, Header):
            foreign = with_demands(foreign, own)
        if isinstance(own, Header) and (foreign is None or self._returns_twice(own) > self._returns_twice(foreign)):
            return replace(own, text=f"{own.text} disagrees", type=_NO_CALL_FITS, parameters=(), result={})
        if foreign and own.linkage == "extern_weak" and foreign.linkage not in _EMITTED:
            # A definition that its file need not emit leaves the address null.
            foreign = replace(foreign, text=f"{foreign.text} or null", linkage=own.linkage)
        if isinstance(foreign, Header) and isinstance(own, Header):
            return replace(foreign, text=foreign.text + own.type.text, type=own.type)
        if isinstance(own, Header) and (behind := self._behind(foreign)) and with_demands(behind, own) is not behind:
            # An alias has no attributes to which they could be added.
            return own
        return foreign or Definition(name=name, text=own.text)

    def _behind(self, value: Definition | None) -> Header | None:
        """The function that another file's alias stands for."""
        for _ in range(MOST_ALIASES):
            if not isinstance(value, Variable) or not isinstance(name := value.initializer, str):
                break
            target = self._targets.get(name.removesuffix(FILE_MARK))
            value = self._foreign(written_name(name), target) if target else None
        return value if isinstance(value, Header) else None

    def _returns_twice(self, value: GlobalValue) -> bool:
        """A declaration that alone says so must not give way: its callers are compiled by it."""
        return "returns_twice" in self._own.attributes(value.attributes)

    def _large(self, name: str) -> str | None:
        """The link name of a table of this file that is quicker to take from the index than to parse for each batch."""
        entity = self._module.symbols.get(name) if self._tag != self._naming.home else None
        if entity is None or entity.kind != "variable" or len(entity.text) < _LARGE:
            return None
        linked = local if (local := name + FILE_MARK + self._tag) in self._targets else name
        target = self._targets.get(linked)
        return linked if target and target.tag == self._tag and target.verdict.prevails else None

    def _stands(self, own: GlobalValue, target: Target) -> bool:
        """Whether the file's own words for the name are those that count."""
        if own.is_local or is_numbered(own.name):
            return True
        if not target.verdict.prevails:
            is_chosen = target.verdict is Verdict.BROKEN and target.tag == self._tag
            return is_chosen or isinstance(own, Header) or not _defines(own)
        is_copy = isinstance(own, Header) and own.is_definition and keeps_copy(target.verdict, self._is_whole)
        return is_copy or target.tag == self._tag

    def _foreign(self, name: str, target: Target) -> GlobalValue | None:
        if not target.interface.definition:
            return None
        text = " ".join([name, target.tag, target.verdict.name, *target.interface])
        found = replace(definition_of(target.interface), name=name, text=text)
        if not target.verdict.prevails:
            return _declared(found) if isinstance(found, Variable) or not _defines(found) else None
        if isinstance(found, Variable) and found.initializer is not None:
            return replace(found, initializer=self._marked(found.initializer, target.tag))
        return found

    def _marked(self, value: Value, tag: str) -> Value:
        if isinstance(value, Const):
            operands = tuple([Typed(type_, self._marked(each, tag)) for type_, each in value.operands])
            return replace(value, operands=operands)
        if isinstance(value, str) and is_global(value):
            return local if (local := value + FILE_MARK + tag) in self._targets else value + FILE_MARK
        return value

    def is_written_elsewhere(self, name: str | None) -> bool:
        is_home = self._tag == self._naming.home
        if name is None:
            return not is_home
        own = None if FILE_MARK in name else self._own.definition(name)
        target = self._targets.get(name.removesuffix(FILE_MARK))
        if isinstance(own, GlobalValue) and (is_home or _defines(own)) and (not target or self._stands(own, target)):
            return not is_home
        # Code outside the project is taken at its word. A broken file's may be anything.
        return target is not None and (not target.interface.definition or _defines(definition_of(target.interface)))

    def link_name(self, name: str) -> str:
        if large := self._large(name):
            return self._naming.shown(large)
        own = None if FILE_MARK in name else self._own.definition(name)
        if isinstance(own, GlobalValue) and (own.is_local or is_numbered(name)):
            return self._naming.shown(name + FILE_MARK + self._tag)
        target = self._targets.get(name)
        is_own = isinstance(own, GlobalValue) and _defines(own) and (target is None or self._stands(own, target))
        return name if is_own and self._tag == self._naming.home else self._naming.shown(name)


def _declared(value: GlobalValue) -> GlobalValue:
    """Of a variable whose definition is in doubt: it is there, and what it holds is not known."""
    if not isinstance(value, Variable) or value.initializer is None:
        return value
    words = {word: each for word, each in value.words.items() if word != "align"}
    kind = "global" if value.kind == "constant" else value.kind
    return replace(value, text=f"{value.text} in doubt", kind=kind, type=types.OPAQUE, words=words, initializer=None)


def linked_scope(module: Module, tag: str, targets: Mapping[str, Target], naming: Naming, is_whole: bool) -> Scope:
    own = module.scope
    definitions = _Definitions(module, tag, targets, naming, is_whole)
    scope = Scope(definitions.find, own.nodes, own.may_lack, own.has_aliases)
    scope.link_name, scope.is_written_elsewhere = definitions.link_name, definitions.is_written_elsewhere
    return scope
