"""Checks every `.ll` file in a checkout's `llvm/test`: `python -m tests.corpus llvm/test`. It is not part of CI.

A file fails where llvm-as accepts it, and irls reports an error, faults, or overruns its time. Starting llvm-as costs
more than checking most files, so it is asked only about those that irls complains of.
"""

import hashlib
import json
import logging
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import click
from platformdirs import user_cache_path

from irls import api

LEFT_OUT = re.compile("fuzz|crash|secur", re.IGNORECASE)
SECONDS_A_FILE, SECONDS_A_MEGABYTE = 20, 20
"""Of CPU time, so that a busy machine does not look like a hang."""


class Hang(BaseException):
    """No `Exception`, which irls would turn into a diagnostic before it went on."""


def interrupt(*_):
    raise Hang


def complaints(data, analyses):
    """Each as its kind, line and message."""
    limit = SECONDS_A_FILE + SECONDS_A_MEGABYTE * len(data) / 2**20
    signal.setitimer(signal.ITIMER_PROF, limit)
    try:
        found = api.check(data.decode("utf-8", "surrogateescape"), remarks=analyses)
    except Hang:
        return [("hang", 1, f"no answer in {limit:.0f} seconds")]
    except Exception as fault:
        return [("internal error", 1, repr(fault))]
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    kinds = {"internal-error": "internal error", "debug-info": "false warning"}
    return [
        (kinds.get(each.code, "false error"), each.place.line, each.message)
        for each in found
        if each.severity == "error" or each.code in kinds
    ]


def verdict(program, data, state):
    """`rejected`, `accepted`, or `stripped` where it accepts the file without its debug info."""
    known = state / "verdicts" / hashlib.sha256(program.encode() + b"\0" + data).hexdigest()
    if not known.exists():
        done = subprocess.run([program, "-disable-output"], input=data, capture_output=True)
        known.write_text("rejected" if done.returncode else "stripped" if b"debug info" in done.stderr else "accepted")
    said = known.read_text()
    # Without this flag LLVM drops the debug info unread, and does not always say so.
    return "stripped" if said == "accepted" and b"Debug Info Version" not in data else said


def judge(path, program, analyses, state):
    """The file's outcome, and for a failure its line and message."""
    data = path.read_bytes()
    found = complaints(data, analyses)
    if found and (said := verdict(program, data, state)) != "accepted":
        if said == "rejected":
            return "rejected by llvm-as too", 0, ""
        found = [each for each in found if each[0] != "false warning"]
    return found[0] if found else ("clean", 0, "")


@click.command()
@click.argument("root", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--llvm-as", "program", default="llvm-as-22", show_default=True, help="The judge.")
@click.option("--no-analyses", is_flag=True, help="Only parse and verify.")
@click.option("--failures", is_flag=True, help="Check again only what failed in the last run.")
@click.option("--resume", is_flag=True, help="Check only what the last run did not reach.")
@click.option("--shard", default=(1, 1), nargs=2, metavar="K N", help="Take every Nth file, from the Kth.")
@click.option(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    default=user_cache_path("irls") / "corpus",
    help="The folder for outcomes and llvm-as's verdicts.",
)
def main(root, program, no_analyses, failures, resume, shard, state):
    """Check the .ll files under ROOT, the llvm/test of a checkout, smallest first. The status is 1 where one fails."""
    names = [name for path in root.rglob("*.ll") if not LEFT_OUT.search(name := str(path.relative_to(root)))]
    names = sorted(names, key=lambda name: ((root / name).stat().st_size, name))[shard[0] - 1 :: shard[1]]
    if not names:
        raise click.UsageError(f"{root} holds no .ll file.")
    (state / "verdicts").mkdir(parents=True, exist_ok=True)
    journal = state / f"{'verifier' if no_analyses else 'analyses'}-{shard[0]}-of-{shard[1]}.jsonl"
    outcomes = {}
    if failures or resume:
        if not journal.exists():
            raise click.UsageError("There is no earlier run with these options.")
        outcomes = {name: rest for name, *rest in map(json.loads, journal.read_text().splitlines())}
        names = [name for name in names if (failures and outcomes[name][1] if name in outcomes else resume)]
    logging.disable()
    signal.signal(signal.SIGPROF, interrupt)
    with journal.open("a" if outcomes else "w", buffering=1) as log:
        for name in names:
            outcomes[name] = kind, line, message = judge(root / name, program, not no_analyses, state)
            print(json.dumps([name, kind, line, message]), file=log)
            if line:
                click.echo(f"{root / name}:{line}: {kind}: {message!a}")
    counts = ", ".join(f"{count} {kind}" for kind, count in Counter(each[0] for each in outcomes.values()).items())
    click.echo(f"{len(outcomes)} files: {counts}. This run took {time.process_time():.0f} seconds of CPU time.")
    sys.exit(any(line for _, line, _ in outcomes.values()))


main()
