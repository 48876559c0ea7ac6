"""`irls history` and `irls dump` on what `opt` prints, in each of its ways. `-print-changed` is the witness."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from irls.analysis.solve.summary import Summary
from irls.cli import main
from irls.document import Document
from irls.engine import analyse
from irls.settings import Settings

FUNCTION_PASSES = "function(sroa,early-cse,adce,instcombine,simplifycfg,dse,adce)"
ALL_KINDS = "function(sroa),ipsccp,cgscc(inline,function-attrs),function(loop(loop-rotate),dse),deadargelim,globaldce"


def irls(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


@pytest.fixture(scope="module")
def module(tool):
    flags = "-O2 -Xclang -disable-llvm-passes -S -emit-llvm -o -".split()
    return subprocess.check_output([tool("clang-22"), *flags, Path(__file__).with_name("program.c")], text=True)


@pytest.fixture(scope="module")
def dump(tool, module):
    def run(passes, *flags):
        command = [tool("opt-22"), f"-passes={passes}", "-disable-output", *flags]
        return subprocess.run(command, input=module, capture_output=True, text=True, check=True).stderr

    return run


def changes(text, *arguments):
    found = json.loads(irls("history", "-", *arguments, "--format", "json", stdin=text).stdout)
    return [(each["pass"], each["function"]) for each in found]


def events(text, *arguments):
    found = json.loads(irls("history", "-", *arguments, "--format", "json", stdin=text).stdout)
    return [[(each["title"], each["detail"]) for each in listing["events"]] for listing in found]


@pytest.mark.parametrize(
    "flags",
    [
        "-print-after-all",
        "-print-before-all",
        "-print-before-all -print-after-all",
        "-print-after-all -print-module-scope",
        "-print-changed",
        "-print-changed=quiet",
        "-print-changed=diff",
    ],
)
def test_every_way_of_printing_gives_the_changes_that_llvm_reports(dump, flags):
    passes = f"function(no-op-function),{FUNCTION_PASSES},function(no-op-function)"
    reported = re.findall(r"IR Dump After (\w+) on (\S+) \*\*\*", dump(passes, "-print-changed=quiet"))
    assert len(reported) > 15
    assert changes(dump(passes, *flags.split())) == reported


@pytest.mark.parametrize("flags", ["-print-before-all -print-after-all", "-print-changed -print-module-scope"])
def test_a_module_or_scc_pass_counts_only_for_the_functions_that_it_changed(dump, flags):
    found = changes(dump(ALL_KINDS, *flags.split()))
    assert [name for by, name in found if by == "IPSCCPPass"] == ["weigh", "even", "odd"]
    assert {name for by, name in found if by == "DeadArgumentEliminationPass"} == {"weigh", "sum"}
    assert {("InlinerPass", "sum"), ("InlinerPass", "square"), ("LoopRotatePass", "clear")} <= set(found)
    assert [by for by, name in found if name == "overwrite"] == ["SROAPass", "PostOrderFunctionAttrsPass", "DSEPass"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_instruction_is_followed_through_renumbering(dump, end):
    text = dump(FUNCTION_PASSES, "-print-before-all", "-print-after-all").replace("\n", end)
    [dead], [kept] = (events(text, "overwrite", "--find", f"store i32 {value}") for value in (41, 42))
    assert [title for title, _ in dead[1:]] == ["Changed by SROAPass", "Removed by DSEPass"]
    assert [title for title, _ in kept[1:]] == ["Changed by SROAPass", "Never removed in this dump"]
    assert events(text, "--line", text[: text.rindex("store i32 41")].count("\n") + 1) == [dead]
    [brought] = events(text, "clear", "--find", "= shl ")
    assert brought[0][0] == "Brought in by InstCombinePass"


def test_a_diff_has_only_what_the_pass_did(dump):
    text = dump("function(sroa,dse)", "-print-changed")
    _, removal = json.loads(irls("history", "-", "overwrite", "--diff", "--format", "json", stdin=text).stdout)
    [line] = re.findall(r"(?m)^[-+] .*", removal["diff"])
    assert line.startswith("-  store i32 41")
    assert "DSEPass on overwrite" in text.splitlines()[removal["line"] - 1]


def test_a_fact_appears_with_the_pass_that_allows_it(dump):
    text = dump("function(sroa),ipsccp", "-print-changed", "-print-module-scope")
    for name, by in {"weigh": "IPSCCPPass", "sum": "IPSCCPPass, in another function"}.items():
        [[*_, (title, effect)]] = events(text, name, "--facts")
        assert title == by and "memory(argmem: read)" in effect


def test_a_dump_is_made_with_the_users_opt(tool, module):
    tools = "--llvm-bin", Path(tool("opt-22")).resolve().parent
    made = irls("dump", "-", "overwrite", "-p", "O2", *tools, stdin=module)
    assert ("DSEPass", "overwrite") in changes(made.stdout)
    assert irls("history", "-", "sum", stdin=made.stdout).stdout == "@sum: no change shown\n"
    wrong = irls("dump", "-", "-p", "nonsense", *tools, stdin=module)
    assert wrong.exit_code == 2 and "unknown pass name" in wrong.stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["absent"], "prints no function"),
        (["--line", "1"], "holds no instruction"),
        (["--diff", "--facts"], "only one"),
    ],
)
def test_a_wrong_question_is_named(dump, arguments, said):
    result = irls("history", "-", *arguments, stdin=dump("sroa", "-print-changed"))
    assert result.exit_code == 2 and said in result.stderr


def test_a_module_is_no_dump(module):
    result = irls("history", "-", stdin=module)
    assert result.exit_code == 2 and "not a pass dump" in result.stderr


def test_a_fact_that_a_stronger_one_replaces_is_not_lost():
    body = "; *** IR Dump After {}Pass on f ***\ndefine void @f(ptr {} %p) {{\n  call void @g(ptr %p)\n  ret void\n}}\n"
    [[_, changed]] = events(body.format("A", "nofree align 4") + body.format("B", "align 8"), "--facts")
    assert changed == ("BPass", "loses %p nofree; %p align 4 becomes %p align 8")


def test_the_pass_that_removes_a_store_is_found_and_becomes_a_passing_test(module, llvm_bin, tmp_path):
    tools, test = ("--llvm-bin", llvm_bin), tmp_path / "test.ll"
    text = irls("dump", "-", "-p", "O2", *tools, stdin=module).stdout
    [life] = json.loads(irls("history", "-", "--find", "store i32 41", "--format", "json", stdin=text).stdout)
    removal = life["events"][-1]
    assert removal["title"] == "Removed by DSEPass"
    assert irls("cut", "extract", "-", "overwrite", "--before", 1, stdin=text).exit_code == 2
    for cut in (["extract", "-", "overwrite", "--before", removal["line"]], ["strip", "-", "metadata"]):
        text = irls("cut", *cut, stdin=text).stdout
    checks = "; CHECK-LABEL: @overwrite(\n; CHECK-NOT: store i32 41\n; CHECK: store i32 42\n"
    for passes, status in {"dse": 0, "adce": 1}.items():
        test.write_text(f"; RUN: opt -S -passes={passes} < %s | FileCheck %s\n{checks}{text}")
        assert irls("test", test, *tools).exit_code == status


def test_equal_bodies_are_parsed_and_summarised_once(dump, monkeypatch):
    document = Document.parse(dump(FUNCTION_PASSES, "-print-after-all", "-print-module-scope"))
    functions, made, build = [each for section in document.modules for each in section.functions], [], Summary.__init__
    monkeypatch.setattr(Summary, "__init__", lambda *arguments, **named: made.append(build(*arguments, **named)))
    analyse(document, Settings())
    texts = {each.text for each in functions}
    assert len({id(each.body) for each in functions}) == len(texts) <= len(made) < len(functions) / 5


@pytest.mark.parametrize("flag", ["-print-after-all", "-print-before-all", "-print-changed", "-print-changed=quiet"])
def test_a_function_without_a_name_has_the_same_history(tool, module, flag):
    passes = "function(no-op-function,sroa,loop(loop-rotate),instcombine<no-verify-fixpoint>),cgscc(function-attrs)"

    def history(name):
        command = [tool("opt-22"), f"-passes={passes}", "-disable-output", flag]
        text = module.replace("@clear(", f"@{name}(")
        return changes(subprocess.run(command, input=text, capture_output=True, text=True, check=True).stderr, name)

    assert len(named := history("clear")) >= 3
    assert history("0") == [(by, "0") for by, _ in named]


@pytest.mark.parametrize(
    "mark", ["target triple", "\ndefine", "  ret ", "attributes #0", " nounwind", "!llvm.", "!5 ="]
)
def test_a_print_that_is_cut_off_deletes_and_changes_nothing(dump, mark):
    text = dump("no-op-module,no-op-module", "-print-after-all")
    result = irls("history", "-", "--format", "json", stdin=text[: text.rindex(mark) + 1])
    assert json.loads(result.stdout) == [] and "ends in the middle" in result.stderr


@pytest.mark.parametrize("end", ["", "\n", "\nStack dump:\n0.\tProgram arguments: opt @flags\n #0 0x1 main\n"])
def test_the_last_print_of_a_whole_dump_can_delete(dump, end):
    text = dump("no-op-module,internalize,globaldce", "-print-after-all").rstrip() + end
    result = irls("history", "-", "@sum", stdin=text)
    assert "GlobalDCEPass: deleted" in result.stdout and not result.stderr


def test_a_dump_of_machine_code_says_what_is_left_out(tool, module):
    command = [tool("llc-22"), "-print-after=machine-cse", "-o", "-"]
    text = subprocess.run(command, input=module, capture_output=True, text=True, check=True).stderr
    assert "machine code are left out" in irls("history", "-", stdin=text).stderr
