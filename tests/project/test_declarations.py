"""What is written on a declaration must hold beside the words of that declaration, and of its calls."""

import re

import pytest

import irls

NUMBER = "define i32 @g() {\n  ret i32 100\n}\n"
LOADS = "define i32 @g(ptr %p) ATTRIBUTE {\n  %v = load i32, ptr %p\n  ret i32 %v\n}\n"
COPIES = "define void @g(ptr %p) {\n  %v = load i32, ptr %p\n  store i32 %v, ptr %p\n  ret void\n}\n"
REVEALS = "define i64 @g(ptr %p) {\n  %i = ptrtoint ptr %p to i64\n  ret i64 %i\n}\n"
CALLS = "\ndefine void @f() {\n  %r = call ATTRIBUTE i32 @g()\n  ret void\n}"
THROUGH = "\ndefine void @f(ptr %h) {\n  %r = call range(i32 0, 9) i32 %h()\n  ret void\n}"
TABLE = "\n@table = global ptr @g"
NULL_IS_VALID = LOADS.replace("ATTRIBUTE", "null_pointer_is_valid")
CASES = {
    "plain call": ("declare i32 @g()" + CALLS.replace("ATTRIBUTE", ""), NUMBER, "noundef", True),
    "range of a call": ("declare i32 @g()" + CALLS.replace("ATTRIBUTE", "range(i32 0, 9)"), NUMBER, "noundef", False),
    "range through a pointer": ("declare i32 @g()" + THROUGH + TABLE, NUMBER, "noundef", False),
    "address not taken": ("declare i32 @g()" + THROUGH, NUMBER, "noundef", True),
    "range of its own": ("declare range(i32 0, 9) i32 @g()", NUMBER, "noundef", False),
    "null is no address": ("declare i32 @g(ptr)", LOADS.replace("ATTRIBUTE", ""), "dereferenceable(4)", True),
    "null is one there": ("declare i32 @g(ptr)", NULL_IS_VALID, "dereferenceable", False),
    "null is one in both": ("declare i32 @g(ptr) null_pointer_is_valid", NULL_IS_VALID, "dereferenceable", False),
    "contradicted access": ("declare void @g(ptr readonly)", COPIES, "readonly", True),
    "contradicted captures": ("declare i64 @g(ptr captures(none))", REVEALS, "captures(none)", True),
}


@pytest.mark.parametrize(("text", "definition", "word", "stands"), CASES.values(), ids=CASES)
def test_declaration(write, text, definition, word, stands):
    folder = write(a=text, b=definition)
    settings = irls.Settings(project_files=(str(folder),))
    written = irls.fix(text, settings, only=["declarations"], path=str(folder / "a.ll")).split("\n")[0]
    assert "nounwind" in written and (word in written) == stands, written


STATE = "@state = internal global i32 0\ndefine void @set() {\n  store i32 7, ptr @state\n  ret void\n}\n"
SETTERS = """@own = global i32 0
declare void @set()
define void @direct() {
  call void @set()
  ret void
}
define void @outer() {
  call void @direct()
  ret void
}
define void @local() {
  store i32 7, ptr @own
  ret void
}
"""


def test_another_files_state_is_inaccessible_to_this_one(write):
    folder = write(a=SETTERS, b=STATE)
    settings = irls.Settings(project_files=(str(folder),))
    written = irls.fix(SETTERS, settings, only=["attributes", "declarations"], path=str(folder / "a.ll"))
    effects = dict(re.findall(r"@(\w+)\(\).* memory\((.*)\)", written))
    assert effects == {"set": "write", "direct": "write", "outer": "write", "local": "write, inaccessiblemem: none"}
    remarks = [each.message for each in irls.check(SETTERS, settings, path=str(folder / "a.ll"))]
    assert re.findall(r"memory\((.*?)\)", " ".join(remarks)) == ["write", "write", "write, inaccessiblemem: none"]
