"""Makes cuts, and has llvm-as judge each result."""

import subprocess

from irls.refactor.cut.blocks import can_fold, delete_block, fold_branch
from irls.refactor.cut.declarations import delete_body
from irls.refactor.cut.extract import extract_function
from irls.refactor.cut.parameters import delete_parameter
from irls.refactor.cut.result import perform
from irls.refactor.cut.strip import strip_attributes, strip_debug_info, strip_metadata
from irls.refactor.cut.unused import remove_unused
from irls.refactor.cut.values import delete_instructions, poison_value, value_to_parameter
from irls.refactor.result import Refusal

OF_MODULE = (remove_unused, strip_debug_info, strip_attributes, strip_metadata)


def candidates(module, function):
    """Each cut, with all the arguments that it can be given here."""
    body = function.body
    count, branches = len(body.instructions), enumerate(body.instructions)
    arguments = {
        extract_function: [()],
        delete_body: [()],
        delete_instructions: [(at, at + size) for at in range(count) for size in (1, 3) if at + size <= count],
        delete_block: [(block,) for block in range(1, len(body.blocks))],
        delete_parameter: [(position,) for position in range(len(body.parameters))],
        poison_value: [(name,) for name in body.users if name not in body.labels],
        value_to_parameter: [(name,) for name in body.users if name in body.defs],
        fold_branch: [
            (at, target) for at, each in branches if can_fold(each) for target in dict.fromkeys(each.targets)
        ],
    }
    found = {cut: [(function, *each) for each in choices] for cut, choices in arguments.items() if choices}
    return found | {cut: [(module,)] for cut in OF_MODULE}


def complaint(program, text):
    """A warning counts: llvm-as drops invalid debug info with one, and goes on."""
    done = subprocess.run(
        [program, "-disable-output"], input=text, capture_output=True, encoding="utf-8", errors="replace"
    )
    return done.stderr[:600] or (f"status {done.returncode}" if done.returncode else "")


def attempt(program, document, cut, arguments):
    """`valid`, `idle` (nothing to cut), `refused` or `invalid`, the reason, and the document to go on with.

    A result that only irls's own last check held back counts as `caught`: the cut should have known better.
    """
    result = perform(cut, document, *arguments)
    if isinstance(result, Refusal):
        return "caught" if "would not be valid" in result.reason else "refused", result.reason, document
    if (after := document.edit(*result.edits)).text == document.text:
        return "idle", "", document
    reason = complaint(program, after.text)
    return ("invalid", f"{result.title}: {reason}", document) if reason else ("valid", "", after)


def trials(program, document, name, random):
    """One cut of each kind in a function, in a random order. Half of them build on the result of the one before."""
    [module] = document.modules
    cuts = [cut for cut in candidates(module, module.find(name)) if cut is not extract_function]
    for cut in random.sample(cuts, len(cuts)):
        [module] = document.modules
        if choices := candidates(module, module.find(name)).get(cut):
            arguments = random.choice(choices)
            verdict, reason, after = attempt(program, document, cut, arguments)
            yield cut, verdict, reason, document, arguments[1:]
            left = after.modules[0].find(name)
            keeps_subject = left and left.kind == "function" and cut not in (strip_debug_info, strip_metadata)
            if keeps_subject and random.random() < 0.5:
                document = after
