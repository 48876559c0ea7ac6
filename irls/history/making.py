"""Makes a dump with the user's `opt`: `-print-changed`, with as much around each change as is affordable."""

import re
from collections.abc import Callable, Sequence

from irls import llvm_tools
from irls.grammar.lexer import NAME
from irls.ir.values import canonical

SECONDS = 120
_MOST_FOR_WHOLE_MODULES = 1_000_000
"""Of the size of a module times its number of functions, each of which some twenty passes change."""
_LEVEL = re.compile(r"-?(O[0-3sz])")


def is_small(text: str) -> bool:
    """Whether the whole module can be printed after each change."""
    return len(text) * text.count("\ndefine ") <= _MOST_FOR_WHOLE_MODULES


def line_of(dump: str, function: str) -> int:
    """Of its first print, or 0."""
    headers = re.finditer(rf"(?m)^define .*? (@{NAME})\(", dump) if function else ()
    found = next((each for each in headers if canonical(each[1]) == function), None)
    return dump.count("\n", 0, found.start()) if found else 0


def make_dump(
    text: str,
    pipeline: str,
    functions: Sequence[str] = (),
    llvm_bin: str = "",
    checkpoint: Callable[[], object] = lambda: None,
) -> tuple[str, str]:
    """The dump, and what to tell the user if `opt` failed on the way. Raises `ToolError` where there is no dump."""
    opt, pipeline = llvm_tools.find("opt", llvm_bin), pipeline.strip()
    pipeline = re.sub(r"\A--?(?:passes|p)[= ]", "", pipeline).strip("'\"")
    if not pipeline:
        raise llvm_tools.ToolError("Give a pipeline, such as sroa,dse or O2.")
    if level := _LEVEL.fullmatch(pipeline):
        pipeline = f"default<{level[1]}>"
    command = [opt, f"-passes={pipeline}", "-disable-output", "-print-changed"]
    if functions:
        command.append(f"-filter-print-funcs={','.join(functions)}")
    if not functions and is_small(text):
        command.append("-print-module-scope")
    elif (
        b"print-loop-func-scope"
        in llvm_tools.run([opt, "--help-hidden"], seconds=SECONDS, checkpoint=checkpoint).stdout
    ):
        command.append("-print-loop-func-scope")
    source = text.removeprefix("\ufeff").encode("utf-8", "surrogateescape")
    ran = llvm_tools.run(command, source, seconds=SECONDS, checkpoint=checkpoint)
    dump = ran.stderr.decode("utf-8", "surrogateescape")
    if "*** IR Dump" not in dump:
        said = "\n".join(dump.strip().splitlines()[:3]) or "The pipeline ran no pass."
        raise llvm_tools.ToolError(f"{said}\nThis was {opt}. To use another, set irls.llvmBin or pass --llvm-bin.")
    if not ran.returncode:
        return dump, ""
    error = re.search(r"(?m)^(?:LLVM ERROR|error|\S*opt\S*): .*", dump)
    return dump, f"opt failed, so the dump ends early. {error[0] if error else f'Its status was {ran.returncode}.'}"
