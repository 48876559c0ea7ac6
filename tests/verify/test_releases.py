"""What the releases of LLVM disagree about. Three of them witness the table."""

import subprocess

import pytest

import irls

TENTH = "@tenth = global float 0.1\n"
ASSUME = "declare void @llvm.assume(i1)\n"


def function(statement):
    return f"define void @f(i8* %p, i32 %n, double %d) {{\n  {statement}\n  ret void\n}}\n"


def made_by(producer):
    return f'!llvm.ident = !{{!0}}\n!0 = !{{!"{producer}"}}\n'


# The first and the last release that read the text.
FORMS = [
    (13, 23, "@g = global float 0.5"),
    (13, 23, "@g = global double 0.1"),
    (13, 23, "@g = global float 0x3FB99999A0000000"),
    (13, 23, '@flatten = global [4 x i8] c"f0x1" ; noipa'),
    (23, 23, TENTH),
    (23, 23, "@g = global fp128 1.5"),
    (23, 23, "@g = global <2 x half> <half 1.0, half 0.1>"),
    (23, 23, "@g = global float f0x3DCCCCCD"),
    (23, 23, "@g = global double 0x1.8p3"),
    (23, 23, "@g = global float +inf"),
    (23, 23, "@g = global float -nan(0x1)"),
    (23, 23, "@g = global b8 1"),
    (13, 22, "@g = global double 1.0e999"),
    (23, 23, 'module asm(target_cpu: "x86-64")\n  "nop"\n  "nop"'),
    (23, 23, "declare void @f() noipa flatten nooutline"),
    (23, 23, "declare void @f() denormal_fpenv(preservesign)"),
    (23, 23, "declare void @f() memory(target_mem: read)"),
    (23, 23, "define void @f() prefalign(16) {\n  ret void\n}"),
    (23, 23, '!0 = !DIBasicType(name: "int", line: 1)'),
    (23, 23, function("%x = sitofp nsz i32 %n to float")),
    (23, 23, "define float @f() {\n  %x = fadd float 1.0, 0.1\n  ret float %x\n}"),
    (23, 23, function("%x = atomicrmw add ptr %p, <2 x i32> zeroinitializer monotonic")),
    (23, 23, "declare void @f(ptr dead_on_return(4))"),
    (23, 23, "declare void @f() memory(target_mem: none, target_mem0: read)"),
    (23, 23, function("%x = call elementtype(i32) ptr @llvm.structured.alloca.p0()")),
    (13, 22, '!0 = !DISubprogram(name: "f", spFlags: 0)'),
    (13, 22, '!0 = !DISubprogram(name: "f", type: null, spFlags: 0)'),
    (13, 23, '!0 = !DISubprogram(name: "f",\n  type:!1, spFlags: 0)\n!1 = !DISubroutineType(types: null)'),
    (13, 22, ASSUME + function('call void @llvm.assume(i1 true) ["nofree"(i8* %p)]')),
    (13, 23, ASSUME + function('call void @llvm.assume(i1 true) ["nonnull"(i8* %p)]')),
    (13, 22, "define i8* @f() {\n  %x = musttail call i8* @f()\n  %y = bitcast i8* %x to i8*\n  ret i8* %y\n}"),
    (22, 23, function("%x = ptrtoaddr i8* %p to i64")),
    (21, 23, "declare void @f(i8* dead_on_return)"),
    (20, 23, function("%x = icmp samesign ult i32 %n, 1")),
    (20, 23, function("%x = fptrunc nnan double %d to float")),
    (20, 23, "declare void @f(i8* captures(none))"),
    (19, 23, function("%x = trunc nuw i32 %n to i8")),
    (18, 23, function("%x = or disjoint i32 %n, 1")),
    (18, 23, function("%5 = add i32 %n, 1")),
    (16, 23, "declare void @f() memory(none)"),
    (13, 17, "@g = global i64 zext (i32 1 to i64)"),
    (13, 14, "@g = global i32 udiv (i32 4, i32 2)"),
    (13, 19, "declare void @f(x86_mmx)"),
]
MISUSED = [
    "declare void @f(ptr dead_on_return(0))",
    "declare void @f() memory(target_mem0: read, target_mem: none)",
    function("%x = call ptr @llvm.structured.alloca.p0()"),
    function("%x = call i32 @llvm.pdep.i32(i32 %n)"),
]
WITNESSES = {
    14: ["llvm-as-14", "-disable-output"],
    22: ["llvm-as-22", "-disable-output"],
    23: ["clang-23", "-cc1", "-x", "ir", "-emit-llvm-only"],
}


def reported(text, release=None):
    return [each for each in irls.check(text, irls.Settings(llvm_version=release)) if each.code != "deduced-attributes"]


def is_read(text, release=None):
    return not any(each.severity == "error" for each in reported(text, release))


@pytest.mark.parametrize(("first", "last", "text"), FORMS)
def test_a_form_is_an_error_in_the_releases_that_do_not_read_it(first, last, text):
    assert [release for release in range(13, 24) if is_read(text, release)] == [*range(first, last + 1)]
    assert is_read(text)


@pytest.mark.parametrize("release", WITNESSES)
def test_llvm_agrees_with_the_table(release, tool):
    program, *flags = WITNESSES[release]
    for first, last, text in FORMS:
        done = subprocess.run([tool(program), *flags], input=text.encode(), capture_output=True)
        assert (done.returncode == 0) == (first <= release <= last), text


@pytest.mark.parametrize("text", MISUSED)
def test_a_new_form_has_its_rules(text, tool):
    program, *flags = WITNESSES[23]
    assert subprocess.run([tool(program), *flags], input=text.encode(), capture_output=True).returncode
    assert not is_read(text)


def test_without_evidence_a_remark_names_the_releases():
    [found] = reported(TENTH)
    assert found.severity == "remark"
    assert found.message.endswith("This is fine in LLVM 23, and an error in LLVM 13 to 22")


@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        (made_by("Debian clang version 22.1.8"), "comes from a compiler of LLVM 22"),
        ("declare void @f(i8*)", "has typed pointers"),
        ("declare void @f(ptr nocapture)", "has `nocapture`"),
        ("declare void @f() argmemonly", "has function attributes that `memory(...)` has replaced"),
        ("declare void @f(x86_mmx)", "has `x86_mmx`"),
    ],
)
def test_evidence_of_an_older_release_makes_it_an_error(evidence, reason):
    [found] = reported(TENTH + evidence)
    assert found.severity == "error"
    assert f"but this file {reason}" in found.message
    assert not any(each.code == "invalid-constant" for each in reported(TENTH + evidence, 23))


@pytest.mark.parametrize(
    "evidence",
    [
        made_by("clang version 23.1.0"),
        made_by("clang version 24.0.0git"),
        "@g = global float +inf",
        "declare void @f(ptr nocapture) noipa",
        "@g = global float +inf\n" + made_by("clang version 22.1.8"),
    ],
)
def test_evidence_of_llvm_23_makes_it_fine(evidence):
    assert reported(TENTH + evidence) == []


@pytest.mark.parametrize(
    "text", [made_by("Apple clang version 17.0.0"), "; clang version 22.1.8, nocapture", '@s = global [2 x i8] c"8*"']
)
def test_what_is_no_evidence(text):
    assert [each.severity for each in reported(TENTH + text)] == ["remark"]


def test_a_float_that_no_release_reads_is_always_an_error():
    assert not any(is_read("@g = global float 1.0e99", release) for release in (None, 22, 23))


def test_an_unknown_word_is_an_error_once_the_release_is_set():
    text = "declare void @f() nounwnd"
    assert [each.severity for release in (None, 22) for each in reported(text, release)] == ["warning", "error"]


def test_a_rule_of_later_releases_is_a_warning_until_one_is_meant():
    text = "@g = hidden dllexport global i32 0\n"
    found = [*reported(text), *reported(text, 14), *reported(text, 22), *reported(text + "@h = global b8 0")]
    assert [each.severity for each in found] == ["warning", "warning", "error", "error"]


@pytest.mark.parametrize("release", range(15, 24))
def test_edits_write_what_the_release_reads(release):
    text = "define i32 @f(ptr %p) {\n  %x = load i32, ptr %p\n  ret i32 %x\n}\n"
    fixed = irls.fix(text, irls.Settings(llvm_version=release))
    assert is_read(fixed, release)
    assert ("captures(none)" in fixed, "memory(" in fixed) == (release >= 21, release >= 16)
