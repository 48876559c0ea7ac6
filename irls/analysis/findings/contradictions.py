"""Places where a body contradicts its own text. Only what is certain, should the instruction run, is reported."""

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.attributes.captures import captured
from irls.analysis.memory.places import Place, low_bit
from irls.analysis.solve import facts
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.summary import Summary
from irls.ir.instructions import ADDRESS_SLOT
from irls.ir.values import is_global


class Contradiction(NamedTuple):
    """`subject` is the parameter, alloca or global that it is about."""

    rule: str
    at: int
    subject: str
    align: int = 0


def _stays_stored(evaluation: Evaluation, store: int, target: Place) -> bool:
    """A copy that is overwritten before the return has not escaped."""
    summary, body = evaluation.summary, evaluation.summary.body
    is_later = evaluation.flow.order.after([store])
    for at, _, _, memory, _, _ in evaluation.causes():
        if is_later(at) and at != store and memory & facts.WRITE << facts.OTHER:
            op, _, _, args, _ = body.instructions[at]
            root = summary.places.place(args[1]).root if op == "store" else target.root
            if root == target.root or not is_global(root):
                return False
    return True


def _accesses(summary: Summary, evaluation: Evaluation) -> Iterator[Contradiction]:
    body, place = summary.body, summary.places.place
    for index, stated in summary.accesses.items():
        op, _, form, args, _ = body.instructions[index]
        if not evaluation.flow.live[index]:
            continue
        target = place(args[ADDRESS_SLOT[op]])
        known = summary.aligned.get(target.root, stated)
        if form.align and (known < stated or target.offset % stated) and not target.stride:
            name = str(target.root)
            alloca = summary.places.defining(name) if summary.places.is_alloca(name) else None
            if alloca or is_global(name):
                # An object can happen to be more aligned, which a program that sees its address can test.
                impossible = target.offset % min(known, stated) != 0
                if alloca:
                    untested = (
                        bool(alloca[1].form.align) and not captured(evaluation.model.objects(name)[0]) & facts.ADDRESS
                    )
                else:
                    untested = body.block_of[index] == 0 and name in summary.laid_out
                if impossible or untested:
                    yield Contradiction("over-aligned-access", index, name, min(known, low_bit(target.offset)))
        if op == "store" and is_global(target.root) and form.types[0].kind == "ptr":
            position = body.parameter_index.get(str(place(args[0]).root))
            promised = position is not None and not summary.written.arguments[position].captures & facts.EVERYTHING
            if promised and index not in summary.store_captures and _stays_stored(evaluation, index, target):
                yield Contradiction("captures-contradicted", index, str(place(args[0]).root))


def contradictions(summary: Summary, evaluation: Evaluation) -> list[Contradiction]:
    if summary.opaque:
        return []
    body, places = summary.body, summary.places
    found = list(_accesses(summary, evaluation))
    for index, site in summary.sites.items():
        if site.frees is not None and evaluation.flow.live[index]:
            root = str(places.place(body.instructions[index].args[site.frees]).root)
            position = body.parameter_index.get(root)
            if places.is_alloca(root):
                found.append(Contradiction("free-of-stack", index, root))
            elif position is not None and "nofree" in {*summary.attributes, *body.parameters[position].attributes}:
                found.append(Contradiction("nofree-contradicted", index, root))
    for index, value in evaluation.returns:
        if places.is_alloca(root_ := places.place(value).root):
            found.append(Contradiction("returns-alloca", index, str(root_)))
    return sorted(found, key=lambda each: each.at)
