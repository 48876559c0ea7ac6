"""Verifies one entity. The result is cached on it, and stands until something that it looked at changes."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter

from irls.document import Module
from irls.grammar.entity import Entity
from irls.ir.scope import Lookup
from irls.text import Problem
from irls.verify.body.bodies import check_body
from irls.verify.faults import Report, first_line
from irls.verify.metadata.nodes import check_references, check_run
from irls.verify.module.globals import definition_faults
from irls.verify.releases.forms import disputed_floats
from irls.verify.releases.verdicts import settle

_log = logging.getLogger(__name__)


def _check(view: Lookup, entity: Entity) -> list[Problem]:
    if entity.kind == "metadata":
        return check_run(view, entity) + disputed_floats(entity)
    problems, report = entity.problems, Report(entity.text)
    for definition, start, end in entity.statements:
        report.add_all(definition_faults(view, view.built(definition)), (start, end))
    if entity.kind == "function" and entity.header:
        header, body = entity.built(view)
        check_body(view, report, body, header)
    return problems + report.problems + disputed_floats(entity)


def internal_error(entity: Entity, fault: Exception) -> Problem:
    _log.error("Could not verify %s", entity, exc_info=fault)
    span = first_line(entity.text, (0, len(entity.text)))
    return Problem(*span, "internal-error", f"irls could not check this: {fault!r}")


def check_entity(module: Module, entity: Entity) -> Sequence[Problem]:
    """Syntax errors and broken rules, relative to the entity. A fault in irls is a problem too, not an exception."""
    if not module.checked or (entity.sound_in is not None and entity.sound_in == module.scope.serial):
        return ()
    try:
        problems = settle(module, entity, own := entity.cached(module.scope, _check))
        has_references = "!" in entity.text and not module.partial
        missing = entity.cached(module.scope, check_references) if has_references else None
    except Exception as fault:
        return [internal_error(entity, fault)]
    if not (own or problems or missing):
        entity.sound_in = module.scope.serial
    if module.partial:
        return [problem for problem in problems if problem.code != "undefined-symbol"]
    return [*problems, *missing] if missing else problems


def check_entities(module: Module, entities: Sequence[Entity], checkpoint: Callable[[], None]) -> None:
    """Fills their caches. One step for all of them, and then the next, is a little faster than one after another."""
    for step in (attrgetter("statements"), attrgetter("body"), partial(check_entity, module)):
        for entity in entities:
            checkpoint()
            if entity.sound_in is None and entity.kind != "metadata":
                step(entity)


def is_sound(module: Module, entity: Entity) -> bool:
    """Whether it has no problem, and could get none by an edit to another function's body, as evidence can."""
    return not check_entity(module, entity) and entity.sound_in == module.scope.serial
