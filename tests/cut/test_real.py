"""Seeded cuts of what clang makes of a small program, each judged by llvm-as. `python -m tests.cut` is the wide run."""

import subprocess
from random import Random

import pytest
from cut.trial import attempt, trials

from irls.document import Document
from irls.refactor.cut.extract import extract_function

SOURCE = """
struct Guard { Guard(int); ~Guard(); int depth; };
int weigh(const char *, ...);
template <int Step> int total(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; i += Step) sum += values[i] < 0 ? weigh("negative", i) : values[i];
  return sum;
}
extern "C" int classify(const int *values, int count, int mode) {
  Guard guard(mode);
  try {
    switch (mode) {
      case 0: case 3: return total<1>(values, count);
      case 1: return total<2>(values, count) + guard.depth;
      default: return weigh("other", mode);
    }
  } catch (int code) { return code; }
}
"""
BUILDS = ["-O0", "-O2", "-O2 -g", "-O1 -g -target x86_64-pc-windows-msvc"]


@pytest.mark.parametrize("flags", BUILDS)
def test_every_kind_of_cut_leaves_valid_ir(flags, tool):
    command = [tool("clang-22"), "-x", "c++", "-S", "-emit-llvm", *flags.split(), "-o", "-", "-"]
    document = Document.parse(subprocess.run(command, input=SOURCE, capture_output=True, text=True, check=True).stdout)
    program, random = tool("llvm-as-22"), Random(flags)
    verdict, reason, _ = attempt(program, document, extract_function, [document.modules[0].find("@classify")])
    assert verdict == "valid", reason
    results = [each[:3] for _ in range(2) for each in trials(program, document, "@classify", random)]
    assert [each for each in results if each[1] in ("caught", "invalid")] == []
    assert len({cut for cut, verdict, _ in results if verdict == "valid"}) >= 9
