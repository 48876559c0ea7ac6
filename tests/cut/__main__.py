"""Cuts real functions and asks llvm-as about each result: `python -m tests.cut FILE...`. It is not part of CI.

Each function is first extracted, and then gets one cut of every other kind. A file is judged by the older of LLVM 14
and 22 that accepts it as it is. One that neither accepts, or that is not one module, is passed over.
"""

import gc
import sys
from collections import Counter
from pathlib import Path
from random import Random

import click

from irls.document import Document
from irls.refactor.cut.extract import extract_function

from .trial import attempt, complaint, trials

VERDICTS = ("valid", "idle", "refused", "caught", "invalid")


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--functions", default=20, show_default=True, help="How many to take from each file.")
@click.option("--seed", default=0, show_default=True)
@click.option("--keep", type=click.Path(file_okay=False, exists=True, path_type=Path), help="For inputs that fail.")
def main(files, functions, seed, keep):
    gc.set_threshold(1_000_000)
    counts = Counter()
    for file in files:
        document, random = Document.parse(file.read_text("utf-8", "replace")), Random(f"{seed} {file.name}")
        program = next((each for each in ("llvm-as-14", "llvm-as-22") if not complaint(each, document.text)), None)
        defined = document.modules[0].functions if program and len(document.modules) == 1 else []
        for function in random.sample(defined, min(functions, len(defined))):
            verdict, reason, extracted = attempt(program, document, extract_function, [function])
            results = [(extract_function, verdict, reason, document, ())]
            results += trials(program, extracted, function.name, random) if verdict in ("valid", "idle") else ()
            for cut, verdict, reason, before, arguments in results:
                counts[cut.__name__, verdict] += 1
                if verdict in ("caught", "invalid"):
                    print(
                        f"{counts.total()}: {file.name} {function.name} {cut.__name__}{arguments}: {reason}", flush=True
                    )
                    if keep:
                        (keep / f"{counts.total()}.ll").write_text(before.text, "utf-8")
    print(f"{'':20}", *(f"{verdict:>8}" for verdict in VERDICTS))
    for name in sorted({name for name, _ in counts}):
        print(f"{name:20}", *(f"{counts[name, verdict]:8}" for verdict in VERDICTS))
    sys.exit(any(verdict == "invalid" for _, verdict in counts))


main()
