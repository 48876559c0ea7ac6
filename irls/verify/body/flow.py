"""A function's blocks: terminators, phis against predecessors, and definitions that dominate their uses.

As in LLVM, a use in a block that cannot be reached is dominated by everything.
"""

from collections import Counter

from irls.ir import types
from irls.ir.body import Body
from irls.ir.instructions import Instruction
from irls.ir.types import Type
from irls.ir.values import Value, integer_value, is_global, is_local
from irls.ir.words import TERMINATORS
from irls.text import LINE_END, Edit, Fix, Note
from irls.verify.body.locals import block_span
from irls.verify.faults import Fault, Report, counted, first_line, quote


def _add_line(text: str, after: int, statement: str) -> Fix:
    line_end = LINE_END.search(text, after)
    rest = text[after : line_end.start()].strip() if line_end else "}"
    if line_end and rest[:1] in ("", ";"):
        return Fix(f"Add `{statement}`", (Edit(line_end.start(), line_end.start(), f"{line_end[0]}  {statement}"),))
    return Fix(f"Add `{statement}`", (Edit(after, after, f" {statement}"),))


def check_terminators(report: Report, body: Body, result: Type) -> bool:
    """Whether the graph of blocks can be relied on."""
    whole = True
    for number, (name, first, stop, label) in enumerate(body.blocks):
        last = body.instructions[stop - 1].op if stop > first else ""
        if label is None and number:
            message = "This follows a terminator, so it starts a new block that has no label"
            if last in TERMINATORS and not body.cfg.predecessors[number]:
                report.add(Fault("after-terminator", message, severity="warning"), body.span(first))
        if last in TERMINATORS:
            continue
        whole = False
        if last == "?" or (body.closing == len(report.text) and number == len(body.blocks) - 1):
            continue
        span = body.span(stop - 1) if last else block_span(report.text, body, number)
        endings = [f"br label {following.name}" for following in body.blocks[number + 1 : number + 2]]
        endings += ["ret void" if result is types.VOID else f"ret {result} poison", "unreachable"]
        fixes = tuple(_add_line(report.text, span[1], ending) for ending in endings)
        block = f"Block {quote(name)}" if label or not number else "The block that starts after the last terminator"
        message = f"{block} must end in a terminator such as `br` or `ret`, found {f'`{last}`' if last else 'nothing'}"
        report.add(Fault("missing-terminator", message), span, fixes=fixes)
    return whole


def _differ(one: Value, other: Value, type_: Type) -> bool:
    """One constant has many spellings, so only names and integers are told apart."""
    if is_local(one) or is_local(other) or (is_global(one) and is_global(other)):
        return one != other
    numbers = {integer_value(value, type_.size or None) for value in (one, other)}
    return None not in numbers and len(numbers) > 1


def _add_entries(report: Report, body: Body, phis: list[int], missing: list[str]) -> tuple[Fix, ...]:
    edits = []
    for index in phis:
        phi = body.instructions[index]
        if not phi.args:
            return ()
        values = {entry.source: entry.value for entry in phi.entries}
        entries = [(values.get(name, "poison"), name) for name in missing]
        if not all(isinstance(value, str) for value, _ in entries):
            return ()
        at = report.text.index("]", report.locate(body.span(index), phi.form, len(phi.args) - 1)[1]) + 1
        edits.append(Edit(at, at, "".join(f", [ {value}, {name} ]" for value, name in entries)))
    return (Fix(f"Add an entry for {', '.join(map(quote, dict.fromkeys(missing)))}", tuple(edits)),)


def _report_entries(report: Report, body: Body, block: int, phis: list[int], edges: list[str]) -> None:
    """`phis` all list the same blocks, so they have one mistake between them."""
    phi, span, here = body.instructions[phis[0]], body.span(phis[0]), quote(body.blocks[block].name)
    listed, wanted = Counter(phi.sources), Counter(edges)
    missing, extra = list((wanted - listed).elements()), list((listed - wanted).elements())
    name = (extra or missing)[0]
    source = body.blocks[body.labels[name]]
    branch = first_line(report.text, body.span(source.stop - 1))
    notes = (Note(f"{quote(name)} ends here", *branch),)
    if not wanted[name]:
        message = f"{quote(name)} does not branch to {here}"
        message += f"; expected an entry for {quote(missing[0])}" if missing else ", but this `phi` has an entry for it"
    elif listed[name]:
        message = f"{quote(name)} has {counted(wanted[name], 'edge')} to {here}, but this `phi` lists {listed[name]}"
    elif source.label is None and source.first:
        message = f"This follows a terminator, so it is a new block, for which the `phi` in {here} has no entry"
        report.add(Fault("phi", message), branch, notes=(Note("The `phi`", *first_line(report.text, span)),))
        return
    else:
        message = f"This `phi` has no entry for {quote(name)}, which branches to {here}"
    fixes = () if extra else _add_entries(report, body, phis, missing)
    report.add(Fault("phi", message, name if extra else ""), span, notes=notes, fixes=fixes)


def _check_repeats(report: Report, body: Body, index: int) -> None:
    phi = body.instructions[index]
    values: dict[Value, Value] = {}
    for value, label, slot in phi.entries:
        if _differ(values.setdefault(label, value), value, phi.form.types[0]):
            fault = Fault("phi", f"This `phi` has two different values for {quote(label)}", slot=slot)
            report.add(fault, body.span(index), phi.form)
            return


def check_edges(report: Report, body: Body) -> None:
    """Every label that a terminator names is defined."""
    instructions, blocks, predecessors = body.instructions, body.blocks, body.cfg.predecessors
    for source in dict.fromkeys(predecessors[0]):
        fault = Fault("entry-block", f"Nothing may branch to the entry block {quote(blocks[0].name)}", blocks[0].name)
        report.add(fault, body.span(blocks[source].stop - 1))
    by_block: dict[int, list[int]] = {}
    for index in body.where("phi"):
        by_block.setdefault(body.block_of[index], []).append(index)
    for block, phis in by_block.items():
        edges = sorted([blocks[source].name for source in predecessors[block]])
        has_repeats = len(set(edges)) < len(edges)
        wrong: dict[tuple[str, ...], list[int]] = {}
        for index in phis:
            if index > blocks[block].first and instructions[index - 1].op not in ("phi", "?"):
                message = f"A `phi` belongs at the top of its block, but this follows `{instructions[index - 1].op}`"
                report.add(Fault("phi", message), body.span(index))
            if (listed := sorted(instructions[index].sources)) != edges:
                wrong.setdefault(tuple(listed), []).append(index)
            elif has_repeats:
                _check_repeats(report, body, index)
        for names, alike in wrong.items():
            if all(name in body.labels for name in names):
                _report_entries(report, body, block, alike, edges)


def _invoke_reaches(body: Body, invoke: Instruction, home: int, block: int) -> bool:
    """Its result exists only along the edge to its normal destination."""
    normal, dominates = body.labels[str(invoke.normal_target)], body.cfg.dominators.dominates
    if not body.cfg.dominators.reaches(block) or invoke.normal_target == invoke.unwind_target:
        return True
    others = (source for source in body.cfg.predecessors[normal] if source != home)
    return dominates(normal, block) and dominates(home, block) and all(dominates(normal, each) for each in others)


def _reaches_phi(body: Body, definition: int, phi: int, label: Value) -> bool:
    source, home, made = body.labels.get(str(label)), body.block_of[definition], body.instructions[definition]
    if source is None:
        return True
    if made.op != "invoke":
        return body.cfg.dominators.dominates(home, source)
    on_normal_edge = source == home and body.labels[str(made.normal_target)] == body.block_of[phi]
    return on_normal_edge or _invoke_reaches(body, made, home, source)


def check_dominance(report: Report, body: Body, repeated: set[str]) -> None:
    """Every label that a terminator names is defined."""
    instructions, block_of, dominators = body.instructions, body.block_of, body.cfg.dominators
    find = body.defs.get
    enter, leave = dominators.enter, dominators.leave
    late: dict[int, list[tuple[int, Value]]] = {}
    for block, (_, first, stop, _) in enumerate(body.blocks):
        if (here := enter[block]) < 0:
            continue
        for index in range(first, stop):
            args = (instruction := instructions[index]).args
            if instruction.op == "phi":
                for value, label in zip(args[::2], args[1::2], strict=True):
                    made = find(value) if type(value) is str else None
                    if made is not None and not _reaches_phi(body, made, index, label):
                        late.setdefault(made, []).append((index, value))
                continue
            for value in args:
                if type(value) is not str or (made := find(value)) is None or first <= made < index:
                    continue
                home = block_of[made]
                if (
                    home == block
                    or not enter[home] <= here < leave[home]
                    or (
                        instructions[made].op == "invoke" and not _invoke_reaches(body, instructions[made], home, block)
                    )
                ):
                    late.setdefault(made, []).append((index, value))
    for made, ((index, name), *_) in late.items():
        if name not in repeated:
            _report_late(report, body, made, index, str(name))


def _report_late(report: Report, body: Body, made: int, index: int, name: str) -> None:
    is_phi, home = body.instructions[index].op == "phi", body.blocks[body.block_of[made]].name
    if made == index and not is_phi:
        message = f"{quote(name)} is used in its own definition, which only a `phi` may do"
    elif body.block_of[made] == body.block_of[index] and not is_phi:
        message = f"{quote(name)} is used before its definition"
    elif body.instructions[made].op == "invoke":
        message = f"{quote(name)} exists only where its `invoke` has returned normally, and this can be reached without"
    else:
        message = (
            f"{quote(name)} does not dominate this use: a path leads here that does not pass through {quote(home)}"
        )
    instruction = body.instructions[index]
    note = Note(f"{quote(name)} is defined here", *first_line(report.text, body.span(made)))
    fault = Fault("dominance", message, slot=instruction.args.index(name))
    report.add(fault, body.span(index), instruction.form, notes=(note,))
