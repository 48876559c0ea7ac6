import re
import subprocess

import pytest

from irls.document import Document

TYPES = [
    "i1", "i24", "i64", "i128", "i200", "half", "double", "x86_fp80", "ptr", "ptr addrspace(1)", "<3 x i32>",
    "<9 x i1>", "[3 x i24]", "{}", "{ i8, i64, i8 }", "<{ i8, i64 }>", "{ i8, <{ i8, i32 }>, [2 x { i16, ptr }] }",
]  # fmt: skip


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
