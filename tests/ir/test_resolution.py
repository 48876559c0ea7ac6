"""A scope gives the module that LLVM builds, whatever the spelling."""

import irls
from irls.document import Document
from irls.ir import types
from irls.text import Edit

ALIASES = '%Byte = type i8\n%Far = type ptr addrspace("G")\n%Row = type [2 x <4 x %Byte>]\n'
TEMPLATE = """target datalayout = "G1"
ALIASES%Struct = type { ROW, FAR }
@g = addrspace(SPACE) global { BYTE, FAR } { BYTE 1, FAR getelementptr (ROW, FAR null, BYTE 1) }
declare FAR @d(ptr byval(ROW), target("t", BYTE, 1), ...)
define ROW @f(FAR %p, ptr sret(ROW) %q) {
  %a = alloca ROW, addrspace(SPACE)
  %c = icmp eq <4 x BYTE> zeroinitializer, splat (BYTE 1)
  %r = call FAR (ptr, target("t", BYTE, 1), ...) @d(ptr byval(ROW) %q, target("t", BYTE, 1) poison), !x !{BYTE 1}
  %v = load ROW, FAR %p
  ret ROW %v
}
!0 = !{BYTE 3}
"""


def meaning(**spellings):
    text = TEMPLATE
    for hole, spelling in spellings.items():
        text = text.replace(hole, spelling)
    [module] = Document.parse(text).modules
    scope, (header, body) = module.scope, module.functions[0].built(module.scope)
    variable, declared = scope.definition("@g"), scope.header("@d")
    return (
        [(each.type, [(p.type, p.attributes) for p in each.parameters]) for each in (header, declared)],
        (variable.type, variable.initializer, variable.words, scope.resolve(types.named("%Struct")), scope.node("!0")),
        [(i.form.types, i.form.type, i.form.result, i.form.call, i.args, i.metadata) for i in body.instructions],
    )


def test_an_alias_is_resolved_wherever_it_stands():
    aliased = meaning(ALIASES=ALIASES, BYTE="%Byte", FAR="%Far", ROW="%Row", SPACE='"G"')
    assert aliased == meaning(ALIASES="", BYTE="i8", FAR="ptr addrspace(1)", ROW="[2 x <4 x i8>]", SPACE="1")


def test_a_module_without_aliases_is_not_copied():
    [module] = Document.parse("%S = type { i8 }\ndefine void @f(%S %s, ptr addrspace(1) %p) {\n ret void\n}").modules
    header, body = module.functions[0].built(module.scope)
    assert header is module.functions[0].header is module.scope.header("@f")
    assert body is module.functions[0].body


def test_editing_an_alias_reaches_the_callers_of_what_uses_it():
    text = "%T = type i8\ndeclare %T @g()\n@p = alias i8 (), ptr @f\n"
    text += "define i8 @f() {\n  %x = call i8 @g()\n  ret i8 %x\n}"
    before = Document.parse(text)
    assert irls.verify.check(before) == []
    after = before.edit(Edit(text.index("i8"), text.index("i8") + 2, "i9"))
    assert irls.verify.check(after) == irls.verify.check(Document.parse(after.text)) != []


def test_aliases_that_double_are_never_expanded():
    text = "%A0 = type i8\n%B0 = type i8\n"
    for n in range(1, 2000):
        text += "".join(f"%{x}{n} = type [1 x {{ %{x}{n - 1}, %{x}{n - 1} }}]\n" for x in "AB")
    text += "define %A1999 @f(%B1999 %x) {\n  ret %A1999 %x\n}"
    assert irls.check(text, remarks=False) == []
    assert Document.parse(text).modules[0].scope.extent(types.named("%A40")).size == 2**40


def test_a_numbered_convention_is_its_name():
    functions = "declare cc 18 void @a()\ndeclare cc18 void @b()\ndeclare cc0 void @c()\ndeclare cc 999 void @d()"
    found = [entity.header.convention for entity in Document.parse(functions).modules[0].entities]
    assert found == ["tailcc", "tailcc", "ccc", "cc999"]
