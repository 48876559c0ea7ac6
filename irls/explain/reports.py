"""The warnings and remarks of a document's functions, in words, for a list of problems.

Those of a loose function rest only on the functions that it leads to by names. So they are kept until one of those is
edited, and another process can make them: the function itself is then solved here only once it is looked at.
"""

import sys
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from irls import engine, verify
from irls.analysis.solve.function import Function
from irls.analysis.solve.parts import parts_of
from irls.analysis.solve.reach import Outgoing, outgoing
from irls.document import Document, Module
from irls.engine import Analysis, Share
from irls.explain import remarks
from irls.explain.twins import Twins
from irls.grammar.entity import Entity
from irls.ir.dialect import Dialect
from irls.lazy import cached_property
from irls.settings import Settings
from irls.text import Problem

_KINDS = remarks.warnings, *remarks.KINDS
Checkpoint = Callable[[], None]
Found = list[tuple[Entity, Problem]]


class Report(NamedTuple):
    """Of a loose function that has no problem in its text, and breaks no promise."""

    allocates: bool
    """Then it also rests on what the functions that a pointer may lead to call."""
    by_kind: dict[int, tuple[Problem, ...]]
    """A kind is missing where the limit on remarks cut it short."""


def _outgoing(module: Module, entity: Entity) -> Outgoing | None:
    summary = engine.summarise(module, module.scope, lambda: None, among=[entity]).get(entity)
    return summary.remember(outgoing) if summary else None


def _may_reach_otherwise(old: Module, new: Module) -> bool:
    """Whether a call through a pointer may lead to other calls than before. The two differ only inside bodies.

    A function that is not known to be sound counts as edited: any body can decide whether its problem is an error.
    """
    parts, serial = parts_of(new), new.scope.serial
    pairs = zip(old.functions, new.functions, strict=True)
    edited = [(one, other) for one, other in pairs if one is not other or one.sound_in != serial]
    if any(one.globals.taken != other.globals.taken for one, other in edited):
        functions = {entity.name for entity in new.functions}
        if not functions.isdisjoint(parts.taken ^ parts_of(old).taken):
            return True
    if parts.taken.isdisjoint(parts.above(one.name for one, _ in edited)):
        return False
    changed = (one.name for one, other in edited if _outgoing(old, one) != _outgoing(new, other))
    return not parts.taken.isdisjoint(parts.above(changed))


def unlimited(settings: Settings) -> Settings:
    """The limit on remarks is an editor's."""
    return replace(settings, remark_limit=sys.maxsize)


class Reports:
    """Of one snapshot."""

    def __init__(self, document: Document, settings: Settings) -> None:
        self.document, self.settings = document, settings
        self.kept: dict[Entity, Report] = {}
        self._models: dict[Hashable, Report | None] = {}
        """By likeness, the report that serves all twins, or None where each needs its own."""

    @property
    def loose(self) -> Collection[str]:
        return engine.loose_in(self.document, self.settings)

    def find_loose(self, checkpoint: Checkpoint) -> Collection[str]:
        """The first time, that takes a look at all the text."""
        for entity in self.document.modules[0].entities:
            if entity.globals.named:
                checkpoint()
        return self.loose

    @cached_property
    def _dialect(self) -> Dialect:
        return engine.dialect(self.document.modules[0])

    def after(self, document: Document, settings: Settings) -> "Reports":
        """Of another snapshot, with those that still stand."""
        if document is self.document and settings == self.settings:
            return self
        later, old, new = Reports(document, settings), self.document.modules[0], document.modules[0]
        loose = later.loose if self.kept and settings == self.settings else ()
        if loose and old.scope is new.scope and self._dialect == later._dialect:
            kept, doubts_allocations = self.kept.copy(), _may_reach_otherwise(old, new)
            stale = parts_of(new).above(each.name for each in new.functions if each not in kept and each.name in loose)
            later.kept = {
                entity: report
                for entity, report in kept.items()
                if entity.name in loose and entity.name not in stale and not (report.allocates and doubts_allocations)
            }
        return later

    def _report(self, analysis: Analysis, function: Function) -> Report | None:
        """None unless the function was solved alone: else what is found may rest on any other, or on a project."""
        if (entity := function.entity).name not in analysis.loose:
            return None
        if entity not in self.kept and verify.is_sound(function.module, entity):
            self.kept[entity] = Report(function.allocates, {})
        return self.kept.get(entity)

    def _worded(self, analysis: Analysis, entity: Entity, kind: int) -> Iterator[Problem]:
        if (function := analysis.function(entity)) is None:
            return
        found = []
        try:
            for problem in _KINDS[kind](function, self.settings):
                found.append(problem)
                yield problem
        except Exception as fault:
            message = f"irls failed to explain this function: {fault!r}"
            yield Problem(*entity.name_span, "internal-error", message, "warning")
        else:
            if report := self._report(analysis, function):
                report.by_kind[kind] = tuple(found)

    def of(self, analysis: Analysis, entities: Sequence[Entity], checkpoint: Checkpoint) -> tuple[Found, bool]:
        """And whether the limit left some out. It counts only remarks, and those past it are never worded."""
        found, room = Found(), self.settings.remark_limit
        reports = [self.kept.get(entity) if analysis.loose else None for entity in entities]
        for kind in range(len(_KINDS)):
            for entity, report in zip(entities, reports, strict=True):
                if (known := report.by_kind.get(kind) if report else None) is None:
                    checkpoint()
                for problem in self._worded(analysis, entity, kind) if known is None else known:
                    if (room := room - (kind > 0 and problem.severity == "remark")) < 0:
                        return found, True
                    found.append((entity, problem))
        return found, False

    @cached_property
    def _share(self) -> Share:
        return Share(self.document, self.settings)

    def add(self, loose: Sequence[Entity], checkpoint: Checkpoint) -> None:
        """Verifies these loose functions and makes their reports, with no solve of the whole."""
        likeness: dict[Entity, Hashable] = {}
        for entity in loose:
            checkpoint()
            likeness[entity] = self._twins.likeness(entity)
        firsts = {likeness[entity]: entity for entity in reversed(loose) if likeness[entity] not in self._models}
        self._add(list(reversed(firsts.values())), checkpoint)
        self._models.update((key, self._blank_report(entity)) for key, entity in firsts.items())
        others = [entity for entity in loose if firsts.get(likeness[entity]) is not entity]
        for entity in others:
            if report := self._models[likeness[entity]]:
                entity.vouch(self.document.modules[0].scope, None)
                self.kept[entity] = report
        self._add([entity for entity in others if entity not in self.kept], checkpoint)

    def _add(self, loose: Sequence[Entity], checkpoint: Checkpoint) -> None:
        verify.check_entities(self.document.modules[0], loose, checkpoint)
        if self._share.vouches(loose, checkpoint):
            self.of(self._share, loose, checkpoint)

    def _blank_report(self, entity: Entity) -> Report | None:
        """Its report, if that names nothing and would be the same for a twin."""
        if (report := self.kept.get(entity)) is None or report.by_kind != dict.fromkeys(range(len(_KINDS)), ()):
            return None
        function = self._share.function(entity)
        return report if function and function.stands_alone else None

    @cached_property
    def _twins(self) -> Twins:
        return Twins(self.document.modules[0])

    def prepare_core(self, checkpoint: Checkpoint) -> None:
        """Does for the other functions the steps that the whole analysis will find remembered."""
        loose, functions = self.loose, self.document.modules[0].functions
        vouched = {entity for entity in functions if entity.name in loose}
        analysis = engine.analyse(self.document, self.settings, checkpoint, vouched=vouched)
        self.of(analysis, [entity for entity in functions if entity not in vouched], checkpoint)
