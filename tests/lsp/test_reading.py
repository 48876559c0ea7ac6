"""Fragments and pasted text in an editor."""

from lsprotocol import types as lsp

CALLER = "define void @f() {\n  call void @callee()\n  ret void\n}\n"


def codes(*wanted):
    return lambda found: [each.code for each in found if each.severity == lsp.DiagnosticSeverity.Error] == [*wanted]


async def test_the_setting_applies_to_an_open_file(start):
    editor = await start()
    buffer = editor.open(CALLER)
    await buffer.diagnostics(codes("undefined-symbol"))
    editor.configure({"fragment": "always"})
    await buffer.diagnostics(codes())
    editor.configure({})
    await buffer.diagnostics(codes("undefined-symbol"))


async def test_a_fence_is_removed_by_its_quick_fix(editor):
    buffer = editor.open(f"```llvm\ndeclare void @callee()\n{CALLER}```\n")
    [found] = await buffer.diagnostics(codes("pasted-text"))
    actions = await buffer.ask("codeAction", range=found.range, context=lsp.CodeActionContext([found]))
    assert [action.title for action in actions] == ["Remove the fences"]


async def test_a_disputed_float_keeps_its_quick_fix_and_follows_the_release(start):
    editor = await start()
    buffer = editor.open("@tenth = global float 0.1\n")
    [found] = await buffer.diagnostics(lambda found: found and codes()(found))
    actions = await buffer.ask("codeAction", range=found.range, context=lsp.CodeActionContext([found]))
    assert [action.title for action in actions] == ["Change to `0x3FB99999A0000000`"]
    editor.configure({"llvmVersion": 22})
    await buffer.diagnostics(codes("invalid-constant"))
    editor.configure({"llvmVersion": 23})
    await buffer.diagnostics(lambda found: not found)
