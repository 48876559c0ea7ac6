"""Settles what the releases disagree about: by the setting, or else by the module's own evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from irls.document import Module
from irls.grammar.entity import Entity
from irls.ir.releases import EVERY_RELEASE, NEWEST, OLDEST, Releases
from irls.text import Problem
from irls.verify.releases.evidence import evidence_of
from irls.verify.releases.forms import Use, uses_in


def _name(releases: Releases) -> str:
    first, last = min(releases), max(releases)
    if first == last:
        return f"LLVM {first}"
    return f"LLVM {first} and later" if last == NEWEST else f"LLVM {first} to {last}"


def _unread(use: Use, release: int) -> Problem:
    later = [each for each in use.releases if each > release]
    when = f"came with LLVM {min(later)}" if later else f"went with LLVM {max(use.releases, default=OLDEST - 1) + 1}"
    return Problem(*use.span, "llvm-version", f"LLVM {release} does not read {use.subject}, which {when}")


def settled(module: Module, problem: Problem) -> Iterator[Problem]:
    """`problem` has the severity that it keeps where nothing decides."""
    accepted, message = problem.accepted, problem.message
    if accepted is None:
        is_rejected = module.release and problem.code == "unknown-word"
        yield replace(problem, severity="error") if is_rejected else problem
    elif module.release and module.release not in accepted:
        yield replace(problem, message=f"{message}. Only {_name(accepted)} would accept this", severity="error")
    elif not module.release and not (evidence := evidence_of(module)).releases & accepted:
        why = f"Only {_name(accepted)} would accept this, but this file {evidence.against(accepted)}"
        yield replace(problem, message=f"{message}. {why}", severity="error")
    elif problem.severity != "remark":
        when = f"LLVM {max(accepted) + 1} rejects this, though some earlier releases do not"
        yield replace(problem, message=f"{message}; {when}")
    elif not module.release and not evidence_of(module).releases <= accepted:
        others = _name(EVERY_RELEASE - accepted)
        yield replace(problem, message=f"{message}. This is fine in {_name(accepted)}, and an error in {others}")


def settle(module: Module, entity: Entity, problems: Sequence[Problem]) -> Sequence[Problem]:
    """`problems` are those of the entity that hold whatever the release, or say which releases accept them."""
    if not (problems or module.release):
        return problems
    found = [each for problem in problems for each in settled(module, problem)]
    if module.release and not any(problem.code == "syntax" for problem in problems):
        uses = entity.cached(module.scope, uses_in)
        found += [_unread(use, module.release) for use in uses if module.release not in use.releases]
    return found
