import re
import subprocess

import pytest

from irls.document import Document
from irls.ir import types

TYPES = [
    "i1", "i24", "i64", "i128", "i200", "half", "double", "x86_fp80", "ptr", "ptr addrspace(1)", "<3 x i32>",
    "<9 x i1>", "[3 x i24]", "{}", "{ i8, i64, i8 }", "<{ i8, i64 }>", "{ i8, <{ i8, i32 }>, [2 x { i16, ptr }] }",
]  # fmt: skip
MEASURED = [*TYPES, "i16", "i32", "i256", "float", "fp128", *(f"<{lanes} x i8>" for lanes in range(1, 33))]
MEASURED += [f"<{2**shift} x i64>" for shift in range(3, 9)]


@pytest.mark.parametrize(
    "target",
    [
        "",
        'target triple = "x86_64-unknown-linux-gnu"',
        'target datalayout = "e-m:e-p:32:32-p1:64:64-i64:32:64-f64:32:64-f80:32-a:32-n8:16:32-S128"',
    ],
)
def test_sizes_agree_with_llvm(tool, target):
    text = target + "\n"
    for number, type_ in enumerate(TYPES):
        text += f"""%T{number} = type {{ i8, {type_} }}
define ptr @f{number}(ptr %p) {{
  %q = getelementptr %T{number}, ptr %p, i32 1, i32 1
  ret ptr %q
}}\n"""
    command = [tool("opt-22"), "-S", "-passes=instcombine"]
    folded = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    module = Document.parse(text).modules[0]
    geps = [entity.body.instructions[0] for entity in module.functions]
    ours = [module.scope.gep_offset(gep.form.type, gep.form.types[1:], gep.args[1:]).constant for gep in geps]
    assert ours == [int(offset) for offset in re.findall(r"getelementptr i8, ptr %p, i\d+ (\d+)", folded)]


ARCHITECTURES = """
    i386 i686 x86_64 amd64 powerpc ppcle ppc64 powerpc64le aarch64 aarch64_be arm64_32 arm64e arm armeb thumb armv7a
    armv7k thumbv7em thumbv8m.main avr bpfeb m68k msp430 mips mipsel mips64 mipsisa64r6el mipsn32 r600 amdgcn riscv32
    riscv64 hexagon s390x sparc sparcv9 xcore nvptx nvptx64 spirv spirv32 spirv64 lanai ve wasm32 wasm64 loongarch32
    loongarch64 xtensa
""".split()
SYSTEMS = """
    x86_64-pc-linux-gnux32 i686-pc-windows-msvc i686-w64-windows-gnu i686-windows i386-apple-darwin i386-pc-elfiamcu
    arm64_32-apple-watchos aarch64-unknown-linux-gnu_ilp32 armv7-apple-ios armv7k-apple-watchos thumbv7m-apple-darwin
    armv7-none-unknown-macho armv6-unknown-netbsd armv6-unknown-netbsd-eabihf ppc64-ibm-aix powerpc-ibm-aix
    ppc64-sie-lv2
    ppc64-unknown-linux ppc64-unknown-linux-musl ppc64-unknown-freebsd12 ppc64-unknown-freebsd13 ppc64le-unknown-linux
    mips64-unknown-linux-gnuabin32 s390x-ibm-zos wasm32-unknown-emscripten spirv64-amd-amdhsa spirv64-intel-unknown
""".split()


def meaning(layout):
    scope = Document.parse(f"{layout}\n%All = type {{ {', '.join(MEASURED)} }}").modules[0].scope
    found = scope.layout
    extents = [scope.extent(type_) for type_ in scope.resolve(types.named("%All")).parts]
    pointers = [found.pointer(space) for space in (*range(21), 270, 271, 272)]
    return extents, pointers, found.spaces, found.function_pointer, found.function_pointer_follows_align


@pytest.mark.parametrize("triple", ARCHITECTURES + SYSTEMS)
def test_a_triple_implies_the_layout_that_opt_takes(tool, triple):
    text = f'target triple = "{triple}"'
    printed = subprocess.run([tool("opt-22"), "-S"], input=text, capture_output=True, text=True, check=True).stdout
    assert meaning(text) == meaning(re.search("target datalayout.*", printed)[0])


@pytest.mark.parametrize(
    ("target", "size"),
    [
        ("", 8),
        ('target triple = "z80"', None),
        ('target triple = "z80"\ntarget datalayout = "p:16:8"', 2),
        ('target triple = "z80"\ntarget triple = "i686"', 4),
        ('target triple = "i686"\ntarget datalayout = "p:16:8"\ntarget datalayout = ""', 4),
        ('target datalayout = "e-m:e-n8:16-S64-ni:1-p:32:32-p:16:16"', 2),
        ('target datalayout = "e-q:16"', None),
    ],
)
def test_the_size_of_a_pointer(target, size):
    extent = Document.parse(target).modules[0].scope.extent(types.PTR)
    assert (extent and extent.size) == size
