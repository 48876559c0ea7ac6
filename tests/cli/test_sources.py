"""`irls check` names the user's source line, in each format."""

import json

import pytest

TEXT = """\
declare ptr @malloc(i64)
declare void @keep(ptr)

define void @f() !dbg !3 {
  %m = call ptr @malloc(i64 4), !dbg !7
  call void @keep(ptr %m), !dbg !8
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "src/a.c", directory: "/build")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 10, type: !9, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DIFile(filename: "/usr/include/stdlib.h", directory: "/build")
!5 = distinct !DISubprogram(name: "get", file: !4, line: 90, type: !9, unit: !0, spFlags: DISPFlagDefinition)
!6 = distinct !DILocation(line: 12, column: 9, scope: !3)
!7 = !DILocation(line: 91, column: 2, scope: !5, inlinedAt: !6)
!8 = !DILocation(line: 13, column: 3, scope: !3)
!9 = !DISubroutineType(types: !{null})
"""
CALL = {"path": "src/a.c", "line": 12, "column": 9}


def remark(irls, text=TEXT):
    found = json.loads(irls("check", "--format", "json", "-", stdin=text).stdout)
    return next(each for each in found if each["code"] == "heap-to-stack-missed")


def test_json_has_the_source_of_the_diagnostic_and_of_its_notes(irls):
    found = remark(irls)
    assert (found["line"], found["source"], found["notes"][0]["source"]["line"]) == (5, CALL, 13)


@pytest.mark.parametrize(
    "header",
    [
        "/usr/lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/bits/new_allocator.h",
        "../usr/include/stdlib.h",
        "/opt/llvm/bin/../include/c++/v1/vector",
        "/opt/llvm/lib/clang/22/include/mm_malloc.h",
        "/Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr/include/stdlib.h",
        r"C:\\Program Files\\Microsoft Visual Studio\\2022\\VC\\Tools\\MSVC\\14.3\\include\\xmemory",
        "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/alloc/src/alloc.rs",
        "/home/a/.rustup/toolchains/stable/lib/rustlib/src/rust/library/alloc/src/boxed.rs",
        "/home/a/.cargo/registry/src/index/smallvec-1.0/src/lib.rs",
    ],
)
def test_a_librarys_frame_is_passed_over(irls, header):
    assert remark(irls, TEXT.replace("/usr/include/stdlib.h", header))["source"] == CALL


@pytest.mark.parametrize("header", ["include/pool.h", "/usr/src/app/pool.h", "/home/a/lib/pool.h", "library/alloc.rs"])
def test_the_users_own_header_is_not(irls, header):
    source = remark(irls, TEXT.replace("/usr/include/stdlib.h", header))["source"]
    assert source == {"path": header, "line": 91, "column": 2}


def test_the_compiled_file_is_the_users_wherever_it_lies(irls):
    assert remark(irls, TEXT.replace('"/build"', '"/usr/lib/app"'))["source"] == CALL


def test_a_merged_location_stands_at_its_function(irls):
    assert remark(irls, TEXT.replace("line: 12, column: 9", "line: 0"))["source"] == {**CALL, "line": 10, "column": 0}


def test_there_is_no_source_without_debug_info(irls):
    found = json.loads(irls("check", "--format", "json", "sample.ll", "broken.ll").stdout)
    assert found and not [each for each in found if "source" in each]


def test_an_error_has_a_source_too(irls):
    [error] = json.loads(irls("check", "--format", "json", "-", stdin=TEXT.replace("(ptr %m)", "(ptr %x)")).stdout)
    assert (error["severity"], error["source"]["line"]) == ("error", 13)


def test_the_path_leads_to_the_file_from_the_working_folder(irls, folder):
    (folder / "app/src").mkdir(parents=True)
    (folder / "app/src/a.c").touch()
    assert remark(irls, TEXT.replace("/build", f"{folder}/app"))["source"]["path"] == "app/src/a.c"


def test_text_gives_it_under_the_excerpt(irls):
    assert "      = source: src/a.c:12:9\n" in irls("check", "-", stdin=TEXT).stdout


def test_sarif_marks_the_source_and_links_to_the_ir(irls, folder):
    def place(location):
        physical = location["physicalLocation"]
        return physical["artifactLocation"]["uri"], physical["region"]["startLine"]

    (folder / "a.ll").write_text(TEXT)
    results = json.loads(irls("check", "--format", "sarif", "a.ll").stdout)["runs"][0]["results"]
    [found] = [each for each in results if each["ruleId"] == "heap-to-stack-missed"]
    related = list(map(place, found["relatedLocations"]))
    assert (place(found["locations"][0]), related[0], related[-1]) == (("src/a.c", 12), ("src/a.c", 13), ("a.ll", 5))
    assert "[Line 13](0)" in found["message"]["text"]
