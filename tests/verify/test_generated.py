"""No error on what LLVM itself writes."""

import subprocess
from pathlib import Path

import pytest

import irls
from irls.document import Document
from irls.verify import check

TOUR = Path(__file__).parents[2] / "examples" / "tour.ll"
SOURCES = Path(__file__).with_name("sources")
CUDA = "--cuda-device-only --offload-arch=sm_80 -nogpulib -nogpuinc"
HIP = "-x hip --cuda-device-only --offload-arch=gfx90a -nogpulib -nogpuinc"
COMPILATIONS = [
    "numbers.c -O0 -g",
    "numbers.c -O2 -g -ffast-math",
    "numbers.c -O1 -fsanitize=address,undefined",
    "numbers.c -O2 -flto=thin",
    "numbers.c -O3 --target=aarch64-linux-gnu -march=armv9-a",
    "coroutines.cpp -std=c++20 -O0 -g -Xclang -disable-llvm-passes",
    "coroutines.cpp -std=c++20 -O2 -g -fsanitize=thread",
    "coroutines.cpp -std=c++20 -O1 --target=x86_64-pc-windows-msvc",
    "kernel.cl -O2 -g -cl-std=CL2.0 --target=amdgcn-amd-amdhsa -nogpulib",
    "kernel.cl -O0 -cl-std=CL2.0 --target=spir64",
    f"kernel.cu -O2 -g {CUDA}",
    f"kernel.cu -O1 -ffast-math {HIP}",
]


@pytest.mark.parametrize("seed", range(4))
def test_random_functions(tool, seed):
    text = subprocess.check_output([tool("llvm-stress-22"), f"-seed={seed}", "-size=200"], text=True)
    assert check(Document.parse(text)) == []


@pytest.mark.parametrize("option", ["-print-after-all", "-print-changed", "-print-changed=diff"])
def test_pass_dumps(tool, option):
    command = [tool("opt-22"), "-O1", "-disable-output", option, TOUR]
    document = Document.parse(subprocess.run(command, capture_output=True, text=True, check=True).stderr)
    assert len(document.modules) > 10
    assert check(document) == []


@pytest.mark.parametrize("compilation", COMPILATIONS)
def test_clang_23(tool, compilation):
    source, *flags = compilation.split()
    text = subprocess.check_output(
        [tool("clang-23"), "-w", "-S", "-emit-llvm", "-o-", *flags, SOURCES / source], text=True
    )
    assert "define" in text
    assert [each for each in irls.check(text) if each.severity != "remark"] == []
    assert irls.check(text, irls.Settings(llvm_version=23), remarks=False) == []
    subprocess.run(
        [tool("clang-23"), "-cc1", "-x", "ir", "-emit-llvm-only"], input=irls.fix(text), text=True, check=True
    )
