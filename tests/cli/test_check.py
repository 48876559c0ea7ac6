import json
import os

import jsonschema
import pytest

from irls import api


def listed(result):
    return json.loads(result.stdout)


def codes(result):
    return {problem["code"] for problem in listed(result)}


def test_an_error_shows_its_line_and_a_caret(irls):
    result = irls("check", "--no-remarks", "broken.ll")
    heading, source, caret = result.stdout.splitlines()[:3]
    assert result.exit_code == 1
    assert heading.startswith("broken.ll:2:20: error: ")
    assert source == "    2 |   %a = add i32 %n, %missing"
    assert caret == "      |                    ^~~~~~~~"
    assert result.stderr == "1 error in 1 file.\n"


def test_remarks_are_no_failure_and_can_be_left_out(irls):
    result = irls("check", "--format", "json", "sample.ll")
    assert result.exit_code == 0
    assert {"heap-to-stack", "deduced-attributes"} <= codes(result)
    assert codes(irls("check", "--format", "json", "--hide", "heap-to-stack", "sample.ll")) == codes(result) - {
        "heap-to-stack"
    }
    assert listed(irls("check", "--format", "json", "--no-remarks", "sample.ll")) == []


@pytest.mark.parametrize(
    ("limit", "code"), [(3, "heap-to-stack-missed"), (4, "heap-to-stack"), ("none", "heap-to-stack")]
)
def test_the_heap_limit_decides_the_remark(irls, limit, code):
    found = codes(irls("check", "--format", "json", "--heap-limit", limit, "sample.ll"))
    assert found & {"heap-to-stack", "heap-to-stack-missed"} == {code}


def test_json_has_the_path_as_given_and_counts_from_one(irls):
    [problem] = listed(irls("check", "--no-remarks", "--format", "json", "./broken.ll"))
    where = [problem[key] for key in ("path", "line", "column", "end_line", "end_column", "severity")]
    assert where == ["./broken.ll", 2, 20, 2, 28, "error"]


@pytest.mark.parametrize("saved", [lambda b: b.replace(b"\n", b"\r\n"), lambda b: b"\xef\xbb\xbf" + b, bytes.rstrip])
def test_line_ends_and_a_byte_order_mark_change_nothing(irls, saved):
    clean = b"define i32 @f() { ret i32 %first\n}\ndefine i32 @g() {\n  ret i32 %second\n}\n"
    expected = irls("check", "-", stdin=clean).stdout
    assert "<stdin>:1:27: error" in expected
    assert irls("check", "-", stdin=saved(clean)).stdout == expected


def test_the_caret_follows_tabs_and_wide_characters_and_escapes_stay_inert(irls):
    text = 'define i32 @f() {\n\t%"値" = add i32 %x, 1 ; \x1b[2J\n ret i32 0\n}'.encode()
    _, source, caret = irls("check", "-", stdin=text).stdout.splitlines()[:3]
    assert caret.index("^") == source.index("%x") + 1
    assert "\x1b" not in source


def test_a_long_line_is_cut_around_the_mistake(irls):
    text = f"@a = global [2001 x ptr] [{'ptr null, ' * 1000}ptr @missing{', ptr null' * 1000}]"
    _, source, caret = irls("check", "-", stdin=text).stdout.splitlines()[:3]
    assert len(source) < 250
    assert caret.index("^") == source.index("@missing")


def test_folders_are_searched_and_jobs_change_nothing(irls, folder):
    for name in ("tree/b.ll", "tree/a/deep.ll", "tree/c.txt"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("nonsense\n")
    alone = irls("check", "--format", "json", "tree", "sample.ll")
    assert list(dict.fromkeys(problem["path"] for problem in listed(alone))) == [
        "tree/a/deep.ll",
        "tree/b.ll",
        "sample.ll",
    ]
    assert irls("check", "--format", "json", "--jobs", 2, "tree", "sample.ll").stdout == alone.stdout


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "cannot read bad.ll: No such file"),
        (b"BC\xc0\xde5\x14\0\0", "llvm-dis"),
        (b"\x7fELF\2\1\1" + bytes(64), "not UTF-8 text"),
        ("declare void @f()\n".encode("utf-16"), "not UTF-8 text"),
    ],
)
def test_an_unreadable_file_gets_one_line_and_the_others_are_checked(irls, folder, content, words):
    if content:
        (folder / "bad.ll").write_bytes(content)
    result = irls("check", "--no-remarks", "--format", "json", "bad.ll", "broken.ll")
    assert result.exit_code == 2
    assert words in result.stderr and result.stderr.count("\n") == 1
    assert [problem["path"] for problem in listed(result)] == ["broken.ll"]


@pytest.mark.parametrize("content", [b"", b"; \0 \xff\xfe\ndeclare void @f()\n"])
def test_an_empty_file_and_stray_bytes_in_a_comment_are_fine(irls, content):
    assert irls("check", "-", stdin=content).exit_code == 0


def test_a_folder_without_ir_is_not_passed_in_silence(irls, folder):
    (folder / "empty").mkdir()
    result = irls("check", "empty")
    assert (result.exit_code, result.stderr) == (2, "Error: empty holds no .ll file\n")


def test_a_fault_costs_one_file(irls, monkeypatch):
    check = api.check_document
    monkeypatch.setattr(api, "check_document", lambda d, *a: 1 / 0 if "@scratch" in d.text else check(d, *a))
    found = listed(irls("check", "--no-remarks", "--format", "json", "sample.ll", "broken.ll"))
    assert [(each["path"], each["code"] == "internal-error") for each in found] == [
        ("sample.ll", True),
        ("broken.ll", False),
    ]


def test_sarif_says_what_json_says(irls, folder):
    (folder / "a b#.ll").write_text("define i32 @f({ i8 } %s) {\n  ret i32 %s\n}\n")
    paths = ["a b#.ll", folder / "sample.ll", "missing.ll"]
    log, problems = (listed(irls("check", "--format", form, *paths)) for form in ("sarif", "json"))
    if schema := os.environ.get("SARIF_SCHEMA"):
        with open(schema, encoding="utf-8") as file:
            jsonschema.validate(log, json.load(file))
    [run] = log["runs"]
    assert log["version"] == "2.1.0" and not run["invocations"][0]["executionSuccessful"]
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == {problem["code"] for problem in problems}
    places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert [place["region"]["startLine"] for place in places] == [problem["line"] for problem in problems]
    assert {place["artifactLocation"]["uri"] for place in places} == {"a%20b%23.ll", (folder / "sample.ll").as_uri()}
    assert {result["level"] for result in run["results"]} == {"error", "note"}
    assert "{{ i8 }}" in run["results"][0]["message"]["text"]


@pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")
def test_a_folder_gives_only_its_regular_files(irls, folder):
    (folder / ".#sample.ll").symlink_to("user@host.123")
    (folder / "gone.ll").symlink_to("missing")
    (folder / "round.ll").symlink_to("round.ll")
    (folder / "._sample.ll").write_bytes(bytes(64))
    os.mkfifo("pipe.ll")
    (folder / "linked.ll").symlink_to("sample.ll")
    assert irls("check", "--no-remarks", ".").stderr == "1 error in 3 files.\n"
    assert irls("check", "gone.ll").exit_code == 2


def test_the_fragment_flags_overrule_the_text(irls, folder):
    (folder / "part.ll").write_text("define void @f() {\n  call void @g()\n  ret void\n}\n")
    (folder / "julia.ll").write_text("define void @f() #0 {\n  call void @g()\n  ret void\n}\n")
    calls = [["part.ll"], ["--fragment", "part.ll"], ["julia.ll"], ["--no-fragment", "julia.ll"]]
    assert [irls("check", *call).exit_code for call in calls] == [1, 0, 0, 1]


def test_many_colour_codes_are_no_binary_data(irls, folder):
    (folder / "bright.ll").write_text("\x1b[1mdeclare\x1b[0m \x1b[33mvoid\x1b[0m @f()\n" * 9)
    assert [each["code"] for each in listed(irls("check", "--format", "json", "bright.ll"))] == ["pasted-text"]


def test_a_second_module_is_one_error():
    module = 'source_filename = "a.c"\ndeclare void @f()\n!0 = !{}\n'
    assert [(each.place.line, each.code) for each in api.check(module * 2)] == [(4, "pasted-text")]
    assert [each.code for each in api.check("declare void @g()\n" + module)] == ["order"]


def test_the_llvm_version_decides_what_releases_disagree_about(irls, folder):
    (folder / "tenth.ll").write_text("@tenth = global float 0.1\n")
    calls = [[], ["--llvm-version", "23"], ["--llvm-version", "22"], ["--llvm-version", "12"]]
    assert [irls("check", *call, "tenth.ll").exit_code for call in calls] == [0, 0, 1, 2]
