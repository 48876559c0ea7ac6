"""The long differential run. From tests/: `python -m differential --minutes 10`."""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path

import click
from differential.programs import generate
from differential.trial import Tools, observe, trial

CSMITH_OPTIONS = ["--no-packed-struct", "--no-argc", "--max-funcs", "4", "--max-block-depth", "3"]
CSMITH_LEVELS = [["-O1", "-Xclang", "-disable-llvm-passes"], ["-O1"], ["-O2", "-g", "-fno-inline"]]


def csmith_program(seed, tools, clang, headers):
    """None where it runs too long, or where LLVM alone already changes what it does."""
    with tempfile.TemporaryDirectory() as folder:  # csmith leaves a file where it runs.
        source = subprocess.check_output(["csmith", "--seed", str(seed), *CSMITH_OPTIONS], cwd=folder, text=True)
    flags = ["-w", "-S", "-emit-llvm", f"-I{headers}", *CSMITH_LEVELS[seed % len(CSMITH_LEVELS)]]
    text = subprocess.check_output([clang, *flags, "-x", "c", "-", "-o", "-"], input=source, text=True)
    plain = observe(tools, text, optimised=False, seconds=2)
    return text if plain[0] == 0 and plain == observe(tools, text, optimised=True) else None


@click.command()
@click.option("--minutes", default=10.0, show_default=True)
@click.option("--seed", "first_seed", default=1000, show_default=True)
@click.option("--csmith-every", default=8, show_default=True, help="One program in so many is csmith's; 0 for none.")
@click.option("--csmith-headers", default="/usr/include/csmith", show_default=True)
@click.option("--llvm", default="-22", show_default=True, help="The suffix of lli, opt and clang.")
def main(minutes, first_seed, csmith_every, csmith_headers, llvm):
    """Apply random offered edits to random programs, and keep each pair whose behaviour differs."""
    tools, deadline = Tools(f"lli{llvm}", f"opt{llvm}"), time.monotonic() + 60 * minutes
    programs, edits, failures = Counter(), Counter(), 0
    for seed in count(first_seed):
        if time.monotonic() > deadline:
            break
        origin = "csmith" if csmith_every and seed % csmith_every == 0 else "generated"
        text = csmith_program(seed, tools, f"clang{llvm}", csmith_headers) if origin == "csmith" else generate(seed)
        if text is None:
            continue
        applied, culprit = trial(tools, text, seed, attempts=100)
        programs[origin] += 1
        edits += applied
        if culprit:
            failures += 1
            folder = Path(tempfile.mkdtemp(prefix=f"irls-{origin}-{seed}-"))
            (folder / "before.ll").write_text(culprit.before)
            (folder / "after.ll").write_text(culprit.after)
            print(f"{folder}: {culprit.title}", flush=True)
    print(f"programs: {dict(programs)}\n{edits.total()} edits: {dict(edits)}\n{failures} changed behaviour")
    sys.exit(bool(failures))


main()
