"""Renaming and formatting keep what compilers write valid, and the same program by LLVM's own judgement."""

import random
import re
import subprocess

import pytest

from irls.document import Document
from irls.features.actions.formatting import format_span
from irls.grammar.lexer import scan
from irls.names import Symbol, written_names
from irls.refactor.rename import fixed_name, rename_symbol
from irls.refactor.result import Change, Refusal
from irls.text import apply_edits

SOURCE = """
struct Guard { int *count; long limit; virtual ~Guard() { ++*count; } };
int risky(int), shared;
template <class T> inline T clamp(T value, T most) { static T last; return last = value < most ? value : most; }
int interpret(const char *code, int *count) {
  static void *labels[] = {&&add, &&stop};
  int total = 0;
add:
  total += risky(*count);
  goto *labels[*code++];
stop:
  return total;
}
double run(int n, const float *values) {
  int count = 0;
  double sum = 0.1;
  try {
    Guard guard;
    guard.count = &count;
    for (int i = 0; i < n; i++)
      switch (risky(i)) {
        case 1: sum += values[i]; break;
        case 7: sum *= clamp(i, shared); break;
        case 9: __atomic_fetch_add(&shared, interpret("a ; %1", &count), __ATOMIC_SEQ_CST);
      }
  } catch (int code) { return code; }
  return sum + count;
}
"""
BUILDS = {
    "unoptimised": ("22", "-O0"),
    "debug": ("22", "-O2", "-g"),
    "named": ("22", "-O1", "-fno-discard-value-names"),
    "windows": ("22", "-O1", "--target=x86_64-pc-windows-msvc"),
    "typed pointers": ("14", "-O1", "-g"),
}
NAMES = ["n{}", "with space {}", "{}digit", "é😀{}", 'q"\\{}', "$-._{}", '"{}"', "; {}"]


def run(*command, text=None, statuses=(0,)):
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
    assert done.returncode in statuses, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module", params=BUILDS)
def build(request, tool):
    """The IR, and a way to run its LLVM's tools."""
    version, *flags = BUILDS[request.param]
    text = run(tool(f"clang-{version}"), "-w", "-xc++", "-S", "-emit-llvm", *flags, "-o-", "-", text=SOURCE)
    return text, lambda name, *arguments, **options: run(tool(f"{name}-{version}"), *arguments, **options)


def symbols_of(document):
    [module] = document.modules
    found = (each.symbol for entity in module.entities for each in written_names(module, entity))
    return [symbol for symbol in dict.fromkeys(found) if not fixed_name(document, module, symbol)]


def renamed(document, symbol, name):
    change = rename_symbol(document, document.modules[0], symbol, name)
    if isinstance(change, Refusal) and "blockaddress" in change.reason:
        return document
    assert isinstance(change, Change), (symbol, name, change)
    return document.edit(*change.edits)


def anonymous(llvm, text):
    """LLVM's own print of the module, without the names of values, labels and types."""
    printed = llvm("opt", "-S", "-passes=strip-nondebug", text=text)
    return re.sub(r"(?m)^; ModuleID.*|^source_filename.*", "", printed)


def assert_same_program(llvm, folder, original, changed):
    """llvm-diff finds some phis and funclets unlike themselves, so it may say only what it says of an exact copy."""

    def differences(text):
        paths = [folder / "one.ll", folder / "other.ll"]
        for path, content in zip(paths, (original, text), strict=True):
            path.write_text(content, "utf-8")
        report = llvm("llvm-diff", *paths, statuses=(0, 1))
        assert "error" not in report
        return re.findall(r"(?m)^ *<.*|^.*only in.*", report)

    assert differences(changed) == differences(original)
    assert anonymous(llvm, changed) == anonymous(llvm, original)


def test_renaming_locals_types_groups_and_nodes_keeps_the_program(build, tmp_path):
    text, llvm = build
    document, chance = Document.parse(text), random.Random(1)
    for step in range(60):
        sigils = "%" if step % 4 else "#!"
        symbol = chance.choice([each for each in symbols_of(document) if each.name[0] in sigils])
        document = renamed(document, symbol, chance.choice(NAMES).format(step) if step % 4 else str(9000 + step))
    assert document.text != text
    assert_same_program(llvm, tmp_path, text, document.text)


def test_renaming_globals_and_comdats_is_valid_and_can_be_undone(build):
    text, llvm = build
    document, chance = Document.parse(text), random.Random(2)
    old = [symbol.name for symbol in symbols_of(document) if re.match(r"@\D", symbol.name)]
    new = [f'@"{chance.choice(["a b", "é", "1"])}{number}"' for number in range(len(old))]
    for before, after in zip(old, new, strict=True):
        document = renamed(document, Symbol(before), after)
    assert set(new) <= set(document.modules[0].symbols)
    llvm("opt", "-passes=verify", "-disable-output", text=document.text)
    for before, after in zip(old, new, strict=True):
        document = renamed(document, Symbol(after), before)
    assert document.text == text


def formatted(text):
    return apply_edits(text, format_span(Document.parse(text), (0, len(text))))


def test_formatting_leaves_llvms_output_as_it_is(build):
    text, _ = build
    assert format_span(Document.parse(text), (0, len(text))) == []


def respaced(text, chance, blanks):
    """Each gap that is not empty, outside comments and their indentation, becomes one of `blanks`."""
    pieces, at = [], 0
    for token in scan(text, comments=True):
        gap = text[at : token.start]
        if gap and token.kind != "comment":
            gap = gap.rstrip(" ") + chance.choice(blanks)
        pieces += [gap, token.text]
        at = token.end
    return "".join(pieces) + text[at:]


def test_formatting_restores_llvms_layout(build):
    text, _ = build
    assert formatted(respaced(text, random.Random(3), [" ", "\t", "   "])) == text


def test_formatting_any_layout_changes_only_whitespace(build, tmp_path):
    text, llvm = build
    untidy = respaced(text, random.Random(4), [" ", " ", "\t ", "  \n   ", " ; a  note \n", "\r\n"])
    tidy = formatted(untidy)
    assert tidy != untidy
    assert [token.text for token in scan(tidy, comments=True)] == [token.text for token in scan(untidy, comments=True)]
    assert formatted(tidy) == tidy
    assert_same_program(llvm, tmp_path, text, tidy)
