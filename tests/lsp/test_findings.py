"""The analyses' warnings in an editor: their chains, their quick fixes, and turning them off."""

from lsprotocol import types as lsp

TEXT = """\
; é😀
define i32 @get(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @f() {
  %slot = alloca i32
  store i32 1, ptr %slot
  %v = tail call i32 @get(ptr %slot)
  ret i32 %v
}
"""


def warnings(found):
    return [each for each in found if each.severity == lsp.DiagnosticSeverity.Warning]


async def test_a_warning_has_its_chain_and_its_quick_fix_removes_it(editor):
    buffer = editor.open(TEXT.replace("\n", "\r\n"))
    [warning] = warnings(await buffer.analysed())
    assert (warning.code, warning.range.start) == ("tail-call-alloca", buffer.at("%v = tail"))
    assert [each.location.range.start for each in warning.related_information] == [
        buffer.at("%slot = alloca"),
        buffer.at("%v = load"),
    ]
    context = lsp.CodeActionContext([warning], [lsp.CodeActionKind.QuickFix], lsp.CodeActionTriggerKind.Automatic)
    [action] = await buffer.ask("codeAction", range=warning.range, context=context)
    assert (action.title, list(action.diagnostics)) == ("Remove `tail`", [warning])
    action = await editor.request(lsp.CODE_ACTION_RESOLVE, action) if action.data else action
    assert buffer.apply(action.edit)
    assert "  %v = call i32 @get" in buffer.text
    buffer.save()
    assert warnings(await buffer.analysed()) == []


async def test_a_code_can_be_turned_off(start):
    editor = await start(settings={"warnings": {"off": ["tail-call-alloca"]}})
    buffer = editor.open(TEXT)
    assert warnings(await buffer.analysed()) == []
    editor.configure({"warnings.off": ["leak"]})
    assert [each.code for each in warnings(await buffer.diagnostics(warnings))] == ["tail-call-alloca"]
