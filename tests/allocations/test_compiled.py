"""The report on real compiler output. A line of a sample that allocates ends in `// => VARIABLE TRUTH ...`.

| `stack`, `local` | The least that irls must find when optimised. Unoptimised, it must not be said to be kept |
| `kept`           | It may outlive its function, so it is never local |
| `any`            | No verdict is demanded |
| a number, `loop` | Its size, and that it is in a loop |
| `O0`             | The line calls a function of the sample, which an optimiser inlines |
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PROJECT = HERE.parents[1]
COMPILERS = {
    "sample.c": "clang-22 -g -O{} -S -emit-llvm",
    "sample.cpp": "clang++-22 -g -O{} -S -emit-llvm",
    "sample.rs": "rustc -g -Copt-level={} --crate-type=lib --emit=llvm-ir",
}


def run(folder, *command):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize("sample", COMPILERS)
def test_each_allocation_has_its_line_its_variable_and_no_wrong_verdict(tool, tmp_path, sample, level):
    compiler, *flags = COMPILERS[sample].format(level).split()
    run(HERE, tool(compiler), *flags, sample, "-o", tmp_path / "a.ll")
    found = json.loads(run(PROJECT, sys.executable, "-m", "irls", "allocations", "--format", "json", tmp_path / "a.ll"))
    lines = enumerate((HERE / sample).read_text(encoding="utf-8").splitlines(), 1)
    expected = {number: line.partition("// => ")[2].split() for number, line in lines if "// => " in line}
    expected = {number: words for number, words in expected.items() if not (level and "O0" in words)}
    own = [each for each in found if not each["library"]]
    assert {each["source"]["path"] for each in own} == {f"tests/allocations/{sample}"}
    assert {each["source"]["line"] for each in own} == expected.keys()
    for each in own:
        variable, truth, *rest = expected[each["source"]["line"]]
        assert (each["source"]["variable"] or "-") in variable.split("|"), each
        assert each["in_loop"] or "loop" not in rest, each
        assert not re.search(r"[%@]\w|_Z", each["reason"]), each
        assert all(each["size"] == int(word) for word in rest if word.isdigit()), each
        if truth == "kept":
            assert not each["local"], each
        elif truth != "any":
            assert each[truth] if level or sample == "sample.c" else each["verdict"] != "outlives", each


def test_the_readme_shows_what_irls_prints(tool, tmp_path):
    run(PROJECT, tool("clang++-22"), *"-g -O2 -S -emit-llvm examples/allocations.cpp -o".split(), tmp_path / "a.ll")
    report = run(PROJECT, sys.executable, "-m", "irls", "allocations", tmp_path / "a.ll")
    assert report.count("\n") == 3
    assert report in (PROJECT / "README.md").read_text(encoding="utf-8")


def test_the_turns_of_an_unrolled_loop_share_a_line(tool, tmp_path):
    source = "#include <stdlib.h>\nchar *all[3];\nvoid f(void) { for (int i = 0; i < 3; i++) all[i] = malloc(9); }\n"
    (tmp_path / "a.c").write_text(source, encoding="utf-8")
    run(tmp_path, tool("clang-22"), *"-g -O2 -S -emit-llvm a.c".split())
    [line] = run(PROJECT, sys.executable, "-m", "irls", "allocations", tmp_path / "a.ll").splitlines()
    assert "`all[…]` (9 bytes, 3 copies)" in line


def reported(tool, folder, source):
    (folder / "a.c").write_text(source, encoding="utf-8")
    run(folder, tool("clang-22"), *"-g -S -emit-llvm a.c".split())
    found = json.loads(run(PROJECT, sys.executable, "-m", "irls", "allocations", "--format", "json", folder / "a.ll"))
    return {each["function"]: each for each in found if not each["library"]}


LIBRARY = """#include <stdlib.h>
int asprintf(char **, const char *, ...);
char *last;
static char *scratch(void) { return malloc(8); }
static char *scratch_and_cache(void) { last = malloc(8); return malloc(8); }
static char *scratch_and_text(void) { asprintf(&last, "x"); return malloc(8); }
static void cache(void) { last = malloc(8); }
static void apply(void (*step)(void)) { step(); }
static void lib_plain(void) { free(scratch()); }
static void lib_caching(void) { free(scratch_and_cache()); }
static void lib_printing(void) { free(scratch_and_text()); }
static void lib_applying(void) { free(scratch()); apply(cache); }
"""


def test_a_library_call_is_local_only_if_it_keeps_nothing_beside_its_scratch_memory(tool, tmp_path):
    (tmp_path / ".conan2").mkdir()
    (tmp_path / ".conan2/lib.h").write_text(LIBRARY, encoding="utf-8")
    expected = {"plain": "local", "caching": "unknown", "printing": "unknown", "applying": "unknown"}
    source = '#include ".conan2/lib.h"\n' + "".join(f"void {name}(void) {{ lib_{name}(); }}\n" for name in expected)
    assert {name: each["verdict"] for name, each in reported(tool, tmp_path, source).items()} == expected


def test_a_reason_speaks_of_a_call_before_the_free_only_where_there_is_one(tool, tmp_path):
    source = """#include <stdlib.h>
    char *seen; void unseen(void); static void drop(char *p) { free(p); }
    void waits(void) { char *p = malloc(8); seen = p; unseen(); free(p); }
    void drops(void) { drop(malloc(8)); }
    int compares(void) { return (char *)malloc(8) < seen; }
    """
    assert {name: each["reason"] for name, each in reported(tool, tmp_path, source).items()} == {
        "waits": "other code may see it, and a call before its free may never return",
        "drops": "`drop` may free it",
        "compares": "its address may become known, and no free in this function is sure to run",
    }
