import runpy
from importlib.resources import files
from pathlib import Path

import pytest

from irls.ir.intrinsics import family, intrinsic


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("@llvm.memcpy.p0.p0.i64", "memcpy"),
        ("@llvm.memcpy.p0i8.p0i8.i64", "memcpy"),
        ('@"llvm.ssa.copy.p0s_struct.a b.i1s"', "ssa.copy"),
        ("@llvm.memcpy.element.unordered.atomic.p0.p0.i32", "memcpy.element.unordered.atomic"),
        ("@llvm.vector.reduce.add.nxv4i32", "vector.reduce.add"),
        ("@llvm.nvvm.fma.rn.f16", "nvvm.fma.rn.f16"),
        ("@llvm.eh.return.i64", "eh.return.i64"),
        ("@llvm.assume.i1", "assume.i1"),
        ("@llvm.memcpy.novel.p0", "memcpy.novel"),
    ],
)
def test_family(name, expected):
    assert family(name) == expected


def test_attributes():
    assert "convergent" in intrinsic("amdgcn.ballot").attributes
    assert intrinsic("memcpy").positions[2] == {"captures": "none", "readonly": None}
    assert intrinsic("flt.rounds") == intrinsic("get.rounding")
    assert intrinsic("memcpy.novel") is None


def test_the_table_has_what_either_release_has_and_only_what_both_promise():
    assert intrinsic("pdep")
    assert intrinsic("convert.to.fp16")
    assert "nosync" not in intrinsic("memcpy").attributes
    assert "convergent" in intrinsic("dx.resource.getpointer").attributes
    assert intrinsic("ppc.lwarx").attributes["memory"] == "none, argmem: readwrite, inaccessiblemem: readwrite"


def test_the_table_is_llvms(tool):
    printer = runpy.run_path(str(Path(__file__).with_name("intrinsic_table.py")))
    for compiler in printer["COMPILERS"]:
        tool(compiler)
    assert printer["table"]().split("\n") == files("irls.ir").joinpath("intrinsics.txt").read_text().split("\n")
