"""Coverage-guided fuzzing of the lexer, the parser, the verifier, the analyses and the edits. See README.md here.

A finding is any exception, any `internal-error`, a hang, or an edit that irls makes and then rejects itself.
"""

import logging
import pkgutil
import random
import re
import sys
import traceback
import zlib
from importlib import import_module
from pathlib import Path

import atheris

LAYERS = ("ir", "grammar", "verify", "analysis", "explain", "refactor")

with atheris.instrument_imports(include=["irls"]):
    # Everything is imported here, since what irls imports lazily would otherwise go without coverage.
    for layer in LAYERS:
        for found in pkgutil.iter_modules(import_module(f"irls.{layer}").__path__):
            import_module(f"irls.{layer}.{found.name}")
    from irls import api, verify
    from irls.document import Document
    from irls.engine import analyse
    from irls.explain.hints import hints
    from irls.explain.remarks import remarks
    from irls.explain.report import explain
    from irls.explain.summary import summarise
    from irls.grammar import lexer
    from irls.ir import words
    from irls.refactor.fix import KINDS, fix_all
    from irls.refactor.move import destinations, move
    from irls.refactor.result import Refusal
    from irls.settings import Settings

PROJECT = Path(__file__).resolve().parents[1]
SETTINGS = Settings()
MOST_BYTES = 4096
ODD_NUMBERS = ["0", "1", "-1", "3", "64", "4294967296", "-9223372036854775808", "18446744073709551616", "9" * 30]
ODD_TYPES = [
    "i1",
    "i8",
    "i64",
    "i4096",
    "ptr",
    "i8*",
    "ptr addrspace(1)",
    "<2 x ptr>",
    "<vscale x 2 x i8>",
    "{}",
    "void",
]
VOCABULARY = [words.OPCODES, words.PARAMETER_ATTRIBUTES, words.FUNCTION_ATTRIBUTES, words.LINKAGES, ODD_TYPES]


def exercise(data: bytes) -> None:
    text = data.decode("utf-8", "surrogateescape")
    assert all(text[token.start : token.end] == token.text for token in lexer.scan(text, comments=True))
    document = Document.parse(text)
    assert document.text == text
    problems, analysis = verify.check(document), analyse(document, SETTINGS)
    valid = all(problem.severity != "error" for problem in problems)
    problems = [*problems, *analysis.faults]
    summarise(analysis)
    for function in analysis.functions():
        entity, body = function.entity, function.body
        problems += document.place(entity, remarks(function, SETTINGS))
        hints(function, SETTINGS)
        for name in [None, *body.parameter_index, *body.defs][:8]:
            explain(function, name)
        run = range(first := len(data) % len(body.instructions), first + 1)
        for target in destinations(analysis, entity, run).legal[:1] if valid else []:
            assert not isinstance(moved := move(analysis, entity, run, target), Refusal), moved
    for problem in problems:
        assert problem.code != "internal-error", problem.message
        assert 0 <= problem.start <= problem.end <= len(text), problem
    api.diagnose(document, problems)
    if valid:
        assert not isinstance(fixed := fix_all(document, SETTINGS, KINDS), Refusal), fixed


def keep_going(data: bytes) -> None:
    """libFuzzer would stop at the first finding. This keeps the smallest input for each kind, and goes on."""
    try:
        exercise(data)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        words = re.sub(r"`[^`]*`|[%@][-\w.]+|\d+", "", str(error))[:80]
        file = Path(f"finding-{zlib.crc32(f'{frame.name} {words}'.encode(errors='replace')):08x}.ll")
        if not file.exists():
            print(f"{file}: {frame.name}: {error!r:.300}", flush=True)
        if not file.exists() or len(data) < file.stat().st_size:
            file.write_bytes(data)


def mutate(data: bytes, most: int, seed: int) -> bytes:
    """Changes to bytes seldom get past the parser, so most changes are to whole tokens and lines."""
    chance, text = random.Random(seed), data.decode("utf-8", "surrogateescape")
    tokens, lines, way = list(lexer.scan(text)), text.split("\n"), chance.randrange(8)
    if way < 2 or not tokens:
        return atheris.Mutate(data, most)
    if way == 2:
        lines.insert(chance.randrange(len(lines)), lines.pop(chance.randrange(len(lines))))
    elif way == 3:
        at = chance.randrange(len(lines))
        lines[at : at + 1] = [lines[at]] * chance.choice([0, 2])
    else:
        token = chance.choice(tokens)
        choices = [other.text for other in tokens if other.kind == token.kind]
        if way == 4:
            choices = [f"{word} {token.text}" for word in sorted(chance.choice(VOCABULARY))]
        elif way == 5 and token.kind == "integer":
            choices = ODD_NUMBERS
        elif way == 5:
            choices = sorted(next((kin for kin in VOCABULARY if token.text in kin), [""]))
        lines = [text[: token.start] + chance.choice(choices) + text[token.end :]]
    return "\n".join(lines).encode("utf-8", "surrogateescape")[:most]


def write_seeds(corpus: Path) -> None:
    """Each function of the project's own files, with the other lines that it names: small inputs run fastest."""
    corpus.mkdir(parents=True, exist_ok=True)
    files = sorted(file for folder in ("examples", "tests") for file in (PROJECT / folder).rglob("*.ll"))
    seeds = set()
    for file in files:
        text = re.sub(r"(?m)^\s*;.*\n|\s+; .*", "", file.read_bytes().decode("utf-8", "surrogateescape"))
        seeds.add(text)
        for module in Document.parse(text).modules:
            for function in module.functions:
                needed = [function]
                for entity in needed:
                    named = (module.find(token.text) for token in lexer.scan(entity.text))
                    needed += [other for other in dict.fromkeys(named) if other and other not in needed]
                seeds.add("".join(entity.text for entity in needed))
    for number, seed in enumerate(sorted(seed for seed in seeds if len(seed) < MOST_BYTES)):
        (corpus / f"seed-{number}.ll").write_bytes(seed.encode("utf-8", "surrogateescape"))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit("usage: harness.py CORPUS_FOLDER|FINDING [libFuzzer options]")
    target, test = Path(sys.argv[1]), exercise
    if not target.is_file():
        test = keep_going
        logging.disable()
        if not any(target.glob("*")):
            write_seeds(target)
    defaults = [f"-max_len={MOST_BYTES}", "-timeout=20"]
    atheris.Setup([sys.argv[0], *defaults, *sys.argv[1:]], test, custom_mutator=mutate)
    atheris.Fuzz()
