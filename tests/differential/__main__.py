"""The long differential run. From tests/: `python -m differential --minutes 10`."""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path
from traceback import format_exc

import click
from differential.programs import generate
from differential.trial import Failure, Step, Tools, observe, trial
from differential.writer import FEATURES

CSMITH_OPTIONS = ["--no-packed-struct", "--no-argc", "--max-funcs", "4", "--max-block-depth", "3"]
CSMITH_LEVELS = [["-O1", "-Xclang", "-disable-llvm-passes"], ["-O1"], ["-O2", "-g", "-fno-inline"]]


def csmith_program(seed, tools, clang, headers):
    """None where it runs too long, or where LLVM alone already changes what it does."""
    with tempfile.TemporaryDirectory() as folder:  # csmith leaves a file where it runs.
        source = subprocess.check_output(["csmith", "--seed", str(seed), *CSMITH_OPTIONS], cwd=folder, text=True)
    flags = ["-w", "-S", "-emit-llvm", f"-I{headers}", *CSMITH_LEVELS[seed % len(CSMITH_LEVELS)]]
    text = subprocess.check_output([clang, *flags, "-x", "c", "-", "-o", "-"], input=source, text=True)
    plain = observe(tools, text, seconds=2)
    return text if plain[0] == 0 and plain == observe(tools, text, optimised=True) else None


@click.command()
@click.option("--minutes", default=10.0, show_default=True)
@click.option("--seed", "first_seed", default=1000, show_default=True)
@click.option("--csmith-every", default=8, show_default=True, help="One program in so many is csmith's; 0 for none.")
@click.option("--csmith-headers", default="/usr/include/csmith", show_default=True)
@click.option("--llvm", default="-22", show_default=True, help="The suffix of lli, opt and clang.")
@click.option("--only", multiple=True, type=click.Choice(sorted(FEATURES)), metavar="FEATURE", help="Use just these.")
@click.option("--attempts", default=40, show_default=True, help="Random edits of a program, before `irls fix`.")
@click.option("--programs", "most", type=int, help="Stop after so many programs.")
def main(minutes, first_seed, csmith_every, csmith_headers, llvm, only, attempts, most):
    """Run random programs against irls's facts and edits, and keep each that shows one to be wrong."""
    scratch = click.get_current_context().with_resource(tempfile.TemporaryDirectory())
    tools, deadline = Tools.build(f"lli{llvm}", f"opt{llvm}", f"clang{llvm}", scratch), time.monotonic() + 60 * minutes
    programs, edits, failures = Counter(), Counter(), 0
    for seed in count(first_seed):
        if time.monotonic() > deadline or programs.total() == most:
            break
        if csmith_every and seed % csmith_every == 0:
            origin, text = "csmith", csmith_program(seed, tools, f"clang{llvm}", csmith_headers)
        else:
            origin, text = "generated", generate(seed, set(only) or None).text
        if text is None:
            continue
        try:
            applied, failure = trial(tools, text, seed, attempts)
        except Exception:
            applied, failure = Counter(), Failure(Step("crash", "The trial crashed", text, text), format_exc(-3))
        programs[origin] += 1
        edits += applied
        if failure:
            failures += 1
            folder = Path(tempfile.mkdtemp(prefix=f"irls-{origin}-{seed}-"))
            (folder / "before.ll").write_text(failure.step.before)
            (folder / "after.ll").write_text(failure.step.after)
            print(f"{folder}: {failure}", flush=True)
    print(f"programs: {dict(programs)}\n{edits.total()} edits: {dict(edits)}\n{failures} failed")
    sys.exit(bool(failures))


main()
