"""Words the obstacle to a move, naming the instruction in the way."""

from collections.abc import Callable

from irls.analysis.motion.obstacles import Kind, MoveObstacle
from irls.ir.body import Body
from irls.prose import code, say, sentence

# `first` and `second` are the moved instruction and the other one, in the order in which they run now.
_REASONS: dict[Kind, str] = {
    "phi": "{moved} is a phi, which belongs at the top of its block",
    "pad": "{moved} is an exception pad, which must stay first in its block",
    "terminator": "{moved} is a terminator, which must end its block",
    "tail-call": "{moved} must stay directly before its `ret`",
    "token": "{moved} makes or takes a token, which ties it to its place",
    "pinned": "{moved} has a meaning that depends on its exact place",
    "unreachable": "{moved} is in a block that is never reached",
    "two-blocks": "the instructions are not all in one block: {moved} is a terminator",
    "inside": "{moved} is there already",
    "before-phi": "only a phi may come before {other}, which is a phi",
    "before-pad": "only a phi may come before {other}, which is an exception pad",
    "after-tail-call": "nothing may come between {other} and its `ret`",
    "before-first": "{other} must come first in its block",
    "after-last": "nothing may come between {other} and the end of its block",
    "suspended": "after {other} the coroutine may be suspended, and its frame may be gone",
    "word": "irls has no rule for `{word}`, so {other} stays where it is and nothing passes it",
    "function-word": "the function has `{word}`, and irls has no rule for moving code under that",
    "to-unreachable": "{other} is in a block that is never reached",
    "static-alloca": "{moved} is a static alloca, which must stay in the entry block",
    "operand": "{moved} uses {other}, which would not be defined yet",
    "user": "{moved} is used by {other}, and would not come before it on every path",
    "other-path": "{moved} and {other} are not control-flow equivalent: either can run without the other",
    "more-paths": "{moved} is not safe to speculate, and would also run where {other} turns away from it",
    "fewer-paths": "{moved} has an effect, and would no longer run on every path from {other}",
    "more-often": "{moved} would run on every turn of the loop around {other}",
    "less-often": "{moved} runs on every turn of its loop, and would run less often past {other}",
    "endless": "the loop closed by {other} may never end, so passing it could change whether {moved} runs",
    "guards": "{first} may throw or never return, and {second} is not safe to run in that case",
    "skipped": "{second} may throw or never return, and {first} would then not have run",
    "memory": "{first} and {second} may touch the same memory, and one of them may write it",
    "ordering": "{first} and {second} must stay in order, since another thread can tell",
    "hidden": "{first} and {second} may both use state outside memory: a device, an allocator or the FP environment",
    "lifetime": "{first} and {second} must stay in order, since one may start or end the life of an object",
    "stack": "{first} and {second} must stay in order, since that decides where the stack ends and what it holds",
    "scope": "{first} and {second} must stay in order: an alias scope holds only from its declaration on",
    "convergence": "a convergent call could run with other threads if {moved} passed {other}",
    "thread": "{moved} may depend on its thread, or on its funclet, and that can change at {other}",
    "funclet": "{moved} cannot enter or leave a funclet, as it would at {other}",
    "frame": "{first} and {second} must stay in order, since a coroutine may lose its frame, or a value at a suspend",
    "safepoint": "{first} and {second} must stay in order, since a collector could then miss a pointer that it moves",
    "second-return": "{moved} is used after {other} returns again, and could be overwritten before the jump there",
    "jump": "{first} and {second} must stay in order: one may jump to a `setjmp` after which the other's value is used",
    "wall": "nothing may pass {other}, where control, the frame or the registers change in ways that the IR hides",
}
_UNSEEN_GROUP = "the attributes of `{word}` are not in this text, and may forbid the move"


def name_of(body: Body, index: int) -> str:
    """Such as "`%x`", "the call to `@free`" or "the store to `%p`"."""
    instruction = body.instructions[index]
    op, callee = instruction.op, instruction.callee
    if isinstance(callee, str):
        return say("the {} {} `{}`", op, "to" if op == "call" else "of", callee)
    if name := body.names[index]:
        return code(name)
    if isinstance(instruction.address, str):
        return say("the {} to `{}`", op, instruction.address)
    return say("the `{}`", op)


def reason(body: Body, obstacle: MoveObstacle, line_of: Callable[[int], int]) -> str:
    """One sentence. `line_of` gives the line to print for an instruction."""
    moved = name_of(body, obstacle.moved)
    other = "" if obstacle.other is None else name_of(body, obstacle.other) + f" (line {line_of(obstacle.other)})"
    first, second = (other, moved) if obstacle.upward else (moved, other)
    wording = _UNSEEN_GROUP if obstacle.word.startswith("#") else _REASONS[obstacle.kind]
    return sentence(say(wording, moved=moved, other=other, first=first, second=second, word=obstacle.word))
