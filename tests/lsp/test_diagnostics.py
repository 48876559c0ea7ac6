"""Live errors and remarks: where they point, when they come, and when they go."""

from pathlib import Path

import pytest
from lsprotocol import types as lsp

TOUR = Path(__file__).parents[2].joinpath("examples", "tour.ll").read_text(encoding="utf-8")
PADDING = "".join(f'!{n} = !{{!"{"x" * 200}"}}\n' for n in range(600))
"""Makes a text large enough to be checked in stages."""


def coded(found, code):
    return [diagnostic for diagnostic in found if diagnostic.code == code]


def errors(found):
    return [diagnostic for diagnostic in found if diagnostic.severity == lsp.DiagnosticSeverity.Error]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_an_error_comes_and_goes_at_its_place_in_awkward_text(start, encoding):
    editor = await start(encoding=encoding)
    text = (
        '\ufeff; é\f\u2028\x85😀\r\ndefine i32 @f(i32 %"é😀") {\r\n\t%"😀" = add i32 %"é😀", 1\r\n  ret i32 %"😀"\r\n}'
    )
    buffer = editor.open(text)
    assert not errors(await buffer.analysed())
    buffer.replace(", 1", ", %nowhere")
    (error,) = errors(await buffer.diagnostics())
    assert buffer.slice(error.range) == "%nowhere"
    buffer.replace("%nowhere", "2")
    assert not errors(await buffer.diagnostics())


async def test_remarks_have_severities_and_a_chain_of_causes(editor):
    buffer = editor.open(TOUR)
    found = await buffer.analysed()
    (movable,), (missed,) = coded(found, "heap-to-stack"), coded(found, "heap-to-stack-missed")
    assert (movable.range.start.line, movable.severity) == (buffer.at("%scratch =").line, 3)
    assert (missed.range.start.line, missed.severity) == (buffer.at("%kept =").line, 4)
    assert buffer.at("store ptr %p, ptr @last").line in [
        link.location.range.start.line for link in missed.related_information
    ]


async def test_few_remarks_are_listed_as_problems_and_each_names_its_function(editor):
    function = """define i8 @_Z3f{:02}v() {{
      %call = call ptr @malloc(i64 8)
      %slot = alloca i64, align 8
      store i8 0, ptr %slot, align 1
      call void @free(ptr %call)
      ret i8 0
    }}
    """
    text = "declare ptr @malloc(i64)\ndeclare void @free(ptr)\n@g = global ptr @missing\n"
    text += "".join(map(function.format, range(60)))
    found = await editor.open(text).analysed()
    listed = [each.code for each in found if each.severity != lsp.DiagnosticSeverity.Hint]
    assert listed == ["undefined-symbol"] + ["heap-to-stack"] * 49
    for code in ("heap-to-stack", "raise-alignment", "deduced-attributes"):
        assert [each.message.split(":")[0] for each in coded(found, code)] == [f"In `f{n:02}()`" for n in range(60)]


async def test_an_edit_keeps_the_remarks_of_other_functions_until_the_save(editor):
    buffer = editor.open(TOUR)
    await buffer.analysed()
    buffer.replace("  store ptr %p, ptr @last, align 8\n", "")
    (missed,) = coded(await buffer.diagnostics(), "heap-to-stack-missed")
    assert missed.range.start.line == buffer.at("%kept =").line
    assert editor.states[buffer.uri] == "stale"
    buffer.save()
    found = await buffer.analysed()
    assert (len(coded(found, "heap-to-stack")), coded(found, "heap-to-stack-missed")) == (2, [])
    buffer.replace("ret i64 %first", "ret i64 0")
    assert not coded(await buffer.diagnostics(), "heap-to-stack")


async def test_a_large_file_keeps_other_errors_while_it_is_checked_in_stages(editor):
    buffer = editor.open(TOUR.replace("i64 7", "i64 %seven") + PADDING + "!600 = !{!9999}\n")
    assert [buffer.slice(error.range) for error in errors(await buffer.analysed())] == ["%seven", "!9999"]
    buffer.replace("mul i64 %k, 3", "mul i64 %k,\n %three")
    await buffer.diagnostics()
    first = next(each for each in editor.got(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS) if each.version == buffer.version)
    assert [buffer.slice(error.range) for error in errors(first.diagnostics)] == ["%seven", "%three", "!9999"]
    buffer.replace("!0 = ", "!9999 = !{}\n!0 = ")
    assert await buffer.diagnostics(lambda found: len(errors(found)) == 2)


async def test_the_limit_spares_heap_to_stack_and_says_what_it_hid(start):
    editor = await start(settings={"remarks": {"limit": 2}})
    found = await editor.open(TOUR).analysed()
    assert [diagnostic.code for diagnostic in found] == ["heap-to-stack", "heap-to-stack-missed", "remark-limit"]
    assert "irls.remarks.limit" in found[-1].message


async def test_a_flood_of_errors_is_cut_off(editor):
    found = await editor.open("".join(f"@g{n} = global ptr @missing{n}\n" for n in range(1200))).analysed()
    assert (len(errors(found)), found[-1].code) == (1000, "error-limit")


async def test_closing_clears_the_diagnostics(editor):
    buffer = editor.open(TOUR)
    assert await buffer.analysed()
    buffer.close()
    assert await buffer.diagnostics(lambda found: not found) == []
    assert await buffer.ask("documentSymbol") is None


async def test_an_analysis_shows_progress_and_ends_with_a_refresh(start):
    editor = await start()
    buffer = editor.open(TOUR)
    await buffer.analysed()
    await editor.until(lambda: len(editor.got(lsp.PROGRESS)) == 2 and editor.got(lsp.WORKSPACE_INLAY_HINT_REFRESH))
    assert [report.value["kind"] for report in editor.got(lsp.PROGRESS)] == ["begin", "end"]
    assert [status.state for status in editor.got("irls/status")] == ["analysing", "current"]


async def test_llvm_as_has_its_say_on_save_until_the_next_edit(start, tmp_path):
    program = tmp_path / "llvm as"
    program.write_text("#!/bin/sh\necho 'llvm-as: <stdin>:3:1: error: not today' >&2\nexit 1\n")
    program.chmod(0o755)
    editor = await start(settings={"llvmAs": str(program)})
    buffer = editor.open(TOUR)
    assert not any("not today" in each.message for each in await buffer.analysed())
    buffer.save()
    await buffer.diagnostics(lambda found: any("not today" in each.message for each in found))
    buffer.replace("i64 7", "i64 8")
    assert not any("not today" in each.message for each in await buffer.diagnostics())


async def test_a_long_name_at_the_head_of_a_message_loses_its_parameters(editor):
    text = "".join(f"define void @_Z1f{'3Abc' * count}() {{\n  ret void\n}}\n" for count in (2, 40))
    found = coded(await editor.open(text).analysed(), "deduced-attributes")
    assert [each.message.split(":")[0] for each in found] == ["In `f(Abc, Abc)`", "In `f(…)`"]
