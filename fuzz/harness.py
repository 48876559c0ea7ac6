"""Runs mutated modules through irls, and keeps the smallest input for each kind of finding. See README.md here.

Without atheris, an input is kept for further mutation when irls says something about it that it has not said before.
"""

import gc
import logging
import pkgutil
import re
import signal
import sys
import time
import traceback
import zlib
from collections import Counter
from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import Path
from random import Random
from typing import NamedTuple

import click

PATIENCE = 10
"""CPU seconds after which an input counts as a hang."""


class _Hang(BaseException):
    """Not an `Exception`, so that no guard against faults swallows it."""


def _give_up(*_: object) -> None:
    raise _Hang


class Mode(NamedTuple):
    exercise: Callable[[str], Collection[str]]
    """Gives what irls said and did."""
    mutate: Callable[[str, str, Random], str]
    """Of an input, and another to borrow from."""
    seeds: Callable[[], list[str]]


def _mode(name: str) -> Mode:
    """It imports irls only now, so that atheris can instrument it."""
    from fuzz import mutations, reading

    if name == "quick":
        return Mode(lambda text: [each.message for each in reading.read(text)[1]], mutations.roughly, mutations.seeds)
    from fuzz import using, valid

    return Mode(using.use, *((valid.gently, valid.seeds) if name == "valid" else (mutations.roughly, mutations.seeds)))


def _gist(sentence: str) -> str:
    return re.sub(r"`[^`]*`|[%@][-\w.]+|\d+", "", sentence)[:80]


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _decoded(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def _attempt(mode: Mode, text: str) -> Collection[str]:
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    try:
        return mode.exercise(text)
    except (Exception, _Hang) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        file = Path(f"finding-{zlib.crc32(f'{frame.name} {_gist(str(error))}'.encode(errors='replace')):08x}.ll")
        if not file.exists():
            print(f"{file}: {frame.name}: {error!r:.300}", flush=True)
        if not file.exists() or len(_encoded(text)) < file.stat().st_size:
            file.write_bytes(_encoded(text))
        return ()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _run(mode: Mode, runs: int, chance: Random) -> None:
    corpus, said, tried = mode.seeds(), Counter[str](), set[int]()
    gc.freeze()
    while len(tried) < runs:
        text = min(chance.choices(corpus, k=3), key=len)
        for _ in range(chance.choice([1, 1, 2, 4])):
            text = mode.mutate(text, chance.choice(corpus), chance)
        if hash(text) in tried:
            continue
        tried.add(hash(text))
        gists = {_gist(each) for each in _attempt(mode, text)}
        if any(gist not in said for gist in gists):
            corpus.append(text)
        said.update(gists)
        if len(tried) % 1000 == 0 or len(tried) == runs:
            stages = "".join(f", {count:,} {gist[1:]}" for gist, count in sorted(said.items()) if gist[:1] == "+")
            print(f"{len(tried):,} inputs, {time.process_time():.0f} s, {len(said):,} kinds{stages}", flush=True)


def _run_guided(name: str, corpus: Path, runs: int, seed: int) -> None:
    import atheris

    with atheris.instrument_imports(include=["irls"]):
        # What irls imports lazily would otherwise go without coverage.
        for layer in ("ir", "grammar", "filecheck", "verify", "analysis", "explain", "refactor"):
            for found in pkgutil.walk_packages(import_module(f"irls.{layer}").__path__, f"irls.{layer}."):
                import_module(found.name)
        mode = _mode(name)
    seeds = mode.seeds()
    corpus.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate([] if any(corpus.iterdir()) else seeds):
        (corpus / f"seed-{number}.ll").write_bytes(_encoded(text))

    def mutate(data: bytes, most: int, seed: int) -> bytes:
        chance = Random(seed)
        return _encoded(mode.mutate(_decoded(data), chance.choice(seeds), chance))[:most]

    options = [str(corpus), "-max_len=8192", f"-atheris_runs={runs}", f"-seed={seed}"]
    atheris.Setup([sys.argv[0], *options], lambda data: _attempt(mode, _decoded(data)), custom_mutator=mutate)
    atheris.Fuzz()


@click.command()
@click.argument("mode", type=click.Choice(["quick", "valid", "whole"]))
@click.argument("findings", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--runs", default=300_000, show_default=True, help="How many inputs to try.")
@click.option("--seed", default=1, show_default=True)
@click.option(
    "--guided", type=click.Path(file_okay=False, path_type=Path), help="Use atheris, with this corpus folder."
)
def main(mode: str, findings: tuple[Path, ...], runs: int, seed: int, guided: Path | None) -> None:
    """Fuzz irls, or replay FINDINGS with their tracebacks."""
    for file in findings:
        _mode(mode).exercise(_decoded(file.read_bytes()))
    if not findings:
        logging.disable()
        signal.signal(signal.SIGPROF, _give_up)
        if guided:
            _run_guided(mode, guided, runs, seed)
        else:
            _run(_mode(mode), runs, Random(seed))
        sys.exit(any(Path().glob("finding-*.ll")))


if __name__ == "__main__":
    main()
