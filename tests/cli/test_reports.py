"""`facts`, `explain`, `cfg`, and the Python API."""

import json
from pathlib import Path

import pytest

import irls as package

DUMP = """\
; *** IR Dump After One on f ***
define void @f() {
early:
  ret void
}
; *** IR Dump After Two on f ***
define void @f() {
late:
  ret void
}
"""


def facts(result):
    return {function["name"]: function for function in json.loads(result.stdout)["functions"]}


def test_facts_list_every_parameter_and_allocation(irls):
    found = facts(irls("facts", "--format", "json", "sample.ll"))
    pointer, number = found["scratch"]["parameters"]
    assert (pointer["name"], pointer["captures"], pointer["nofree"], pointer["access"]) == ("p", "none", True, "none")
    assert (number["captures"], number["nofree"], number["align"]) == ("address, provenance", False, 1)
    assert [(each["name"], each["line"], each["stack"]) for each in found["scratch"]["allocations"]] == [("m", 8, True)]
    assert found["leak"]["parameters"][0]["captures"] == "address, provenance"
    assert found["leak"]["line"] == 18 and found["leak"]["memory"].startswith("write")


def test_what_holds_only_of_a_replaceable_body_stands_apart(irls):
    found = facts(irls("facts", "--format", "json", "sample.ll"))
    assert (found["inline"]["attributes"], found["inline"]["memory"]) == ([], "readwrite")
    assert found["inline"]["replaceable_body"]["parameters"][0]["captures"] == "none"
    assert "replaceable_body" not in found["leak"]
    whole = facts(irls("facts", "--format", "json", "--whole-program", "sample.ll"))
    assert "nounwind" in whole["inline"]["attributes"]


def test_facts_as_text(irls):
    lines = irls("facts", "sample.ll").stdout.splitlines()
    assert lines[0] == "@scratch (line 6)"
    assert "  %p: captures(none) nofree readnone" in lines
    assert "  of this body only, which can be replaced:" in lines


def test_facts_leave_out_a_function_with_errors_and_say_so(irls):
    result = irls("facts", "--format", "json", "broken.ll")
    assert (result.exit_code, list(facts(result))) == (1, ["fine"])
    assert "broken.ll:2:20: error" in result.stderr


@pytest.mark.parametrize("names", [("@leak", "%p"), ("leak", "p"), ('@"leak"', "%p", "--at", 19)])
def test_explain_points_at_the_cause(irls, names):
    result = irls("explain", "sample.ll", *names)
    assert result.exit_code == 0
    assert "sample.ll:19:3: note" in result.stdout


def test_explain_lists_shared_steps_once(irls):
    Path("shared.ll").write_text(
        "declare void @g(ptr)\ndefine void @f(ptr %p, ptr %q, i1 %c) {\n"
        "  %s = select i1 %c, ptr %p, ptr %q\n  %t = select i1 %c, ptr %s, ptr null\n"
        "  call void @g(ptr %t)\n  ret void\n}\n"
    )
    shown = irls("explain", "shared.ll", "@f", "%p").stdout
    assert (shown.count("shared.ll:3:3: note"), shown.count("shared.ll:4:3: note: The same steps")) == (1, 2)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (("explain", "sample.ll", "@laek"), 2, "Did you mean @leak?"),
        (("explain", "sample.ll", "@leak", "%nothing"), 2, "@leak has no value %nothing"),
        (("explain", "sample.ll", "@leak", "%p", "--at", 9), 2, "not in @leak"),
        (("explain", "broken.ll", "@f"), 1, "while it has errors"),
        (("cfg", "sample.ll", "@malloc"), 2, "defines no function @malloc"),
        (("cfg", "sample.ll", "@leak", "--section", 2), 2, "only 1 definition"),
        (("cfg", "broken.ll", "@f"), 1, "may lack edges"),
        (("facts", "."), 2, "cannot read ."),
        (("facts", "sample.ll", "--heap-limit", "-1"), 2, "neither a number of bytes"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(irls, arguments, status, words):
    result = irls(*arguments)
    assert result.exit_code == status and words in result.stderr


def test_cfg_takes_the_last_section_of_a_dump_unless_told(irls):
    last, first = (irls("cfg", "-", "@f", *more, stdin=DUMP).stdout for more in ([], ["--section", 1]))
    assert last.startswith("digraph") and "late" in last and "early" not in last
    assert "early" in first


def test_the_python_api_agrees_with_the_commands(irls, folder):
    text = (folder / "sample.ll").read_text()
    assert package.facts(text) == list(facts(irls("facts", "--format", "json", "sample.ll")).values())
    assert package.fix(text) == irls("fix", "sample.ll").stdout != text
    assert package.fix(text, package.Settings(heap_limit=0), only=["heap-to-stack"]) == text
    assert [each.place.line for each in package.check(text) if each.code == "heap-to-stack"] == [8]


def test_the_python_api_refuses_with_the_errors(folder):
    with pytest.raises(package.Refused) as refused:
        package.fix((folder / "broken.ll").read_text())
    assert [(type(each), each.place.line) for each in refused.value.diagnostics] == [(package.Diagnostic, 2)]
    with pytest.raises(ValueError, match="'everything' is not one of"):
        package.fix("", only=["everything"])
